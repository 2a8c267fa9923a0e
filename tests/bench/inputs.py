"""Makes the benchmark's inputs in the current folder, once."""

import shutil
import subprocess
import sys
from pathlib import Path
from shlex import quote

HERE = Path(__file__).resolve().parent
SHARED = HERE.parents[2] / "shared"


def make(path: str, command: str) -> str:
    """`command` writes `path` in a folder of its own, so that an interrupt leaves no half-made input."""
    if Path(path).exists():
        return path
    print(f"  making {path}", file=sys.stderr)
    folder = Path("making")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    subprocess.run(command, shell=True, check=True, cwd=folder, stdout=subprocess.DEVNULL)
    for entry in folder.iterdir():
        entry.rename(entry.name)
    folder.rmdir()
    return path


def synthetic_paje(shape: str, scale: int) -> str:
    name = f"{shape}-{scale}.paje"
    return make(name, f"make_paje {shape} 8 {140000 * scale} > {name}")


def simgrid_paje() -> str:
    if not Path("big.trace").exists() and not shutil.which("smpirun"):
        print("  SimGrid (Debian's libsimgrid-dev) is not installed: using a synthetic trace of the same size")
        return synthetic_paje("sorted", 1)
    return make(
        "big.trace",
        f"cp -R {quote(str(HERE / 'smpi'))} . && chmod u+w smpi && (cd smpi && sh gen.sh flat 60000 big.trace)"
        " && mv smpi/big.trace . && rm -rf smpi",
    )


def otf2(name: str, ranks: int, iterations: int) -> str:
    return make(f"{name}/traces.otf2", f"make_otf2 {name} {ranks} {iterations}")


def paraver(name: str, iterations: int) -> str:
    return make(f"{name}.prv", f"make_prv {name} 64 {iterations}")


def tasks(kind: str, scale: int = 1) -> str:
    name = f"tasks-{scale}.{kind}"
    return make(name, f"make_tasks {kind} {5000000 * scale} > {name}")


def repeated(name: str, sample: str, copies: int) -> str | None:
    """A real trace, many times in a row. None where the samples are absent."""
    if not Path(name).exists() and not (SHARED / sample).exists():
        print(f"  skipped: there is no {SHARED / sample}")
        return None
    return make(name, f"python3 {quote(str(HERE / 'repeat_trace.py'))} {quote(str(SHARED / sample))} {copies} {name}")


def kineto(scale: int) -> str | None:
    return repeated(f"kineto-{scale}.json", "chrome/data/kineto-cuda-nccl.json.gz", 20 * scale)


def nsys(scale: int) -> str | None:
    return repeated(f"nsys-{scale}.sqlite", "nsys/data/h100-2gpu-nccl.sqlite.gz", 300 * scale)


def stream(name: str, path: str) -> str:
    return make(f"{name}.tvs", f"travert convert -q ../{path} -o {name}.tvs")


def cutter_options() -> str:
    """The first 1 %, for paramedir."""
    options = {"by_time": 0, "minimum_time_percentage": 0, "maximum_time_percentage": 1, "max_trace_size": 0,
               "original_time": 0, "break_states": 1, "remove_first_states": 0, "remove_last_states": 0}
    elements = "".join(f"<{name}>{value}</{name}>" for name, value in options.items())
    Path("cutter.xml").write_text(f'<?xml version="1.0"?>\n<config><cutter>{elements}</cutter></config>\n')
    return "cutter.xml"


def awkward(shape: str, count: int) -> str:
    name = f"{shape}-{count}"
    if shape in ("irecv", "fifo", "window", "shuffled"):
        return make(name, f"awkward_otf2 {name} {shape} {count}")
    name += ".prv" if shape == "tasks" else ".paje"
    return make(name, f"python3 {quote(str(HERE.parent / 'tools' / 'awkward_trace.py'))} {shape} {count} > {name}")


def renamed_description(name: str) -> str:
    """Made anew each time, since it must follow the program."""
    shown = subprocess.run(["travert", "tdl", "show", name], check=True, capture_output=True).stdout
    renamed = shown.replace(f"\nformat {name} ".encode(), b"\nformat renamed ")
    if renamed == shown:
        raise SystemExit(f"the description {name} has no format line to rename")
    path = Path(f"renamed-{name}.tdl")
    path.write_bytes(renamed)
    return path.name


def discard(*paths: str) -> None:
    subprocess.run(["rm", "-rf", *paths], check=True)
