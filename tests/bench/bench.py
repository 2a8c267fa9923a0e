"""Measures travert against floors and peers. `make bench` and `make bench-scale` run this."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from shlex import quote

import inputs
from measure import Chain, Group, Job, Ratio, measure

MEMORY = 256
ROOFS = quote(str(inputs.HERE.parent.parent / "examples" / "example-roofs.csv"))

# A suite yields its groups one by one, and may discard an input once its group has been measured.
Suite = Callable[[], Iterator[Group]]


def text_floor(path: str) -> Job:
    return Job("text_floor", f"text_floor < {path} > out/floor")


def otf2_floor(path: str) -> Job:
    return Job("otf2_floor", f"otf2_floor {path}")


def convert(name: str, arguments: str, megabytes: int = MEMORY) -> Job:
    return Job(name, f"travert convert {arguments} -o out/out.prv", megabytes)


def renamed(description: str, path: str) -> Job:
    return convert("renamed description", f"{path} --tdl {inputs.renamed_description(description)}")


def carm(name: str, path: str) -> Job:
    return Job(name, f"travert carm {path} --roofs {ROOFS} -d out", MEMORY)


def paje() -> Iterator[Group]:
    path = inputs.simgrid_paje()
    floor, ours, copy = text_floor(path), convert("Paje to Paraver", path), renamed("paje", path)
    peer = Job("pj_dump", f"pj_dump {path} > out/dump", peer=True)
    pipeline = Job(
        "cut | filter | convert",
        f"travert cut {path} --begin 0s --end 1h | travert filter --where 'duration > 10us or time >= 0'"
        " | travert convert -o out/out.prv",
        MEMORY,
    )
    yield Group(
        [floor, ours, copy, pipeline, peer],
        [Ratio(ours, floor, 1.3), Ratio(copy, ours, 1.05), Ratio(pipeline, floor, 10), Ratio(peer, ours, at_least=8)],
        [Chain(ours, 15)],
    )


def otf2() -> Iterator[Group]:
    path = inputs.otf2("big", 64, 2500)
    floor, ours, copy = otf2_floor(path), convert("OTF2 to Paraver", path), renamed("otf2", path)
    peer = Job("otf2-print", f"otf2-print {path} > out/dump", peer=True)
    yield Group(
        [floor, ours, copy, peer],
        [Ratio(ours, floor, 1.8), Ratio(copy, ours, 1.05), Ratio(peer, ours, at_least=4)],
        [Chain(ours, 10)],
    )


def paraver() -> Iterator[Group]:
    path = inputs.paraver("big", 8000)
    floor, ours, copy = text_floor(path), convert("Paraver to Paraver", path), renamed("paraver", path)
    cut = Job("cut, keeping 90 %", f"travert cut {path} --begin 5% --end 95% -o out/out.prv", MEMORY)
    ratios = [Ratio(ours, floor, 1), Ratio(copy, ours, 1.05), Ratio(cut, floor, 2)]
    yield Group([floor, ours, copy, cut], ratios, [Chain(ours, 10)])


def windows() -> Iterator[Group]:
    path = inputs.paraver("big", 8000)
    floor, ours = text_floor(path), carm("all CARM windows", path)
    yield Group([floor, ours], [Ratio(ours, floor, 1.3)])


def pytorch() -> Iterator[Group]:
    if path := inputs.kineto(1):
        floor, ours = Job("json_verify", f"json_verify < {path}", optional=True), convert("PyTorch to Paraver", path)
        yield Group([floor, ours], [Ratio(ours, floor, 1.5)], [Chain(ours, 10)])


def nsight() -> Iterator[Group]:
    if path := inputs.nsys(1):
        tables = " ".join(f"CUPTI_ACTIVITY_KIND_{kind}" for kind in ("RUNTIME", "KERNEL", "MEMCPY"))
        floor, ours = Job("sqlite_floor", f"sqlite_floor {path} {tables}"), convert("Nsight Systems to Paraver", path)
        yield Group([floor, ours], [Ratio(ours, floor, 1.5)], [Chain(ours)])


def parts() -> Iterator[Group]:
    """The archive's stream has one location after another, and the other two are in order of time."""
    prv = inputs.paraver("big", 8000)
    for name, path in (("paje", inputs.simgrid_paje()), ("otf2", inputs.otf2("big", 64, 2500)), ("paraver", prv)):
        stream = inputs.stream(name, path)
        whole = convert(f"all of {stream}", stream)
        cuts = [
            Job(f"{begin} % to {begin + 1} % of it",
                f"travert cut {stream} --begin {begin}% --end {begin + 1}% -o out/out.prv", MEMORY)
            for begin in (0, 47, 99)
        ]
        yield Group([whole, *cuts], [Ratio(cut, whole, 0.1) for cut in cuts])
    peer = Job("paramedir -c", f"paramedir -c -o out/out.prv {prv} {inputs.cutter_options()}", optional=True)
    ours = Job("the first 1 % of a sorted .prv", f"travert cut {prv} --sorted --end 1% -o out/out.prv", MEMORY)
    yield Group([peer, ours], [Ratio(ours, peer, 0.5)])


def trickle() -> Iterator[Group]:
    """A line every 2 ms. The processor time includes that of the writer."""
    script = "import sys, time\nfor line, _ in zip(open(sys.argv[1]), range(1000)): print(line, end='', flush=True); time.sleep(0.002)"
    writer = f"python3 -c {quote(script)} {inputs.simgrid_paje()}"
    yield Group([Job("a trickle, thrown away", f"{writer} > /dev/null"),
                 Job("a trickle, converted", f"{writer} | travert dump --from paje -q > out/dump", MEMORY)], [])


def stats_group(name: str, path: str, convert_megabytes: int = MEMORY) -> Group:
    ours = Job(f"stats of {name}", f"travert stats {path}", MEMORY)
    conversion = convert("its conversion", path, convert_megabytes)
    return Group([conversion, ours], [Ratio(ours, conversion, 1), Ratio(ours, conversion, by_cpu=True)])


def stats() -> Iterator[Group]:
    yield stats_group("Paje", inputs.simgrid_paje())
    yield stats_group("OTF2", inputs.otf2("big", 64, 2500))
    yield stats_group("Paraver", inputs.paraver("big", 8000))


def tasks(kind: str, scale: int = 1) -> str:
    return f"{inputs.tasks(kind, scale)} --tdl {quote(str(inputs.HERE / f'tasks-{kind}.tdl'))}"


def user() -> Iterator[Group]:
    """The binary file holds the tasks of the CSV, so they share its floor."""
    floor = text_floor(inputs.tasks("csv"))
    jobs = [convert(f"a user's {kind}", tasks(kind)) for kind in ("csv", "binary")]
    yield Group([floor, *jobs], [Ratio(job, floor, 3) for job in jobs])


def view(name: str, path: str) -> Job:
    return Job(name, f"travert view {path} --html out/page.html", MEMORY)


def overview() -> Iterator[Group]:
    """`make bench-overview` then times the page on the first two inputs."""
    jobs = [
        view("the single file, Paraver with counters", inputs.paraver("big", 8000)),
        view("the single file, Paje", inputs.synthetic_paje("sorted", 1)),
        view("the single file, 20,000 threads", inputs.awkward("tasks", 20000)),
    ]
    yield Group(jobs, [])


def growth(name: str, small: str, large: str, job: Callable[[str, str], Job] = convert) -> Group:
    once, tenfold = job(name, small), job("ten times the input", large)
    return Group([once, tenfold], [Ratio(tenfold, once, 1.2, work=10)])


def little_memory(path: str) -> Job:
    return convert("ten times the input, --memory 64M", f"{path} --memory 64M", 64)


def paje_scale() -> Iterator[Group]:
    large = inputs.synthetic_paje("sorted", 10)
    yield growth("Paje to Paraver", inputs.synthetic_paje("sorted", 1), large)
    piped = Job("ten times the input, from a pipe", f"cat {large} | travert convert -o out/out.prv", MEMORY)
    yield Group([piped, little_memory(large)], [])
    inputs.discard(large)


def paje_shapes() -> Iterator[Group]:
    for shape in ("by-thread", "open-state", "open-message"):
        large = inputs.synthetic_paje(shape, 10)
        yield Group([convert(shape, large), convert(f"{shape}, --memory 64M", f"{large} --memory 64M", 64)], [])
        inputs.discard(large)


def otf2_scale() -> Iterator[Group]:
    large = inputs.otf2("huge", 64, 25000)
    yield growth("OTF2 to Paraver", inputs.otf2("big", 64, 2500), large)
    yield Group([little_memory(large)], [])
    inputs.discard("huge")


def paraver_scale() -> Iterator[Group]:
    small, large = inputs.paraver("big", 8000), inputs.paraver("huge", 80000)
    yield growth("Paraver to Paraver", small, large)
    yield growth("all CARM windows", small, large, carm)
    yield growth("the overview's single file", small, large, view)
    yield Group([little_memory(large)], [])
    store = Job("ten times the input, to a stream", f"travert convert {large} -o huge.tvs", MEMORY)
    cut = Job("1 % of that", "travert cut huge.tvs --begin 47% --end 48% -o out/out.prv", MEMORY)
    yield Group([store, cut], [])
    inputs.discard("huge.prv", "huge.pcf", "huge.tvs")


def others_scale() -> Iterator[Group]:
    """Their output is thrown away, as it would take up to 8 GB."""
    for name, make in (("PyTorch", inputs.kineto), ("Nsight Systems", inputs.nsys)):
        if path := make(10):
            yield Group([Job(f"ten times {name}", f"travert convert {path} --to paraver --tmpdir out > /dev/null", MEMORY)], [])
            inputs.discard(path)
    for kind in ("csv", "binary"):
        command = f"travert convert {tasks(kind, 10)} --to paraver --tmpdir out > /dev/null"
        yield Group([Job(f"ten times a user's {kind}", command, MEMORY)], [])
        inputs.discard(inputs.tasks(kind, 10))


def locations() -> Iterator[Group]:
    path = inputs.otf2("wide", 20000, 8)
    floor = otf2_floor(path)
    ours = Job("20,000 locations, ulimit -n 256", f"ulimit -n 256; travert convert {path} -o out/out.prv", 512)
    yield Group([floor, ours], [Ratio(ours, floor, 3)])
    yield Group([view("the overview's single file", path)], [])


def stats_scale() -> Iterator[Group]:
    yield stats_group("20,000 locations", inputs.otf2("wide", 20000, 8), 512)
    yield stats_group("2 GB of Paraver", inputs.paraver("huge", 80000))
    inputs.discard("huge.prv", "huge.pcf")


# A shape, its larger size, the command, and the most megabytes.
TO_PARAVER = "convert -o out/out.prv"
SHAPES = [
    ("plain", 1000000, TO_PARAVER, MEMORY),
    ("labels", 1000000, TO_PARAVER, 512),
    ("containers", 1000000, TO_PARAVER, 768),
    ("state_types", 40000, TO_PARAVER, MEMORY),
    ("state_types", 40000, "stats", MEMORY),
    ("open_types", 40000, TO_PARAVER, MEMORY),
    ("never_left", 1000000, "cut --begin 30% --end 60% -o out/out.prv", MEMORY),
    ("all_to_all", 4000000, TO_PARAVER, MEMORY),
    ("late_receives", 2000000, TO_PARAVER, MEMORY),
    ("irecv", 3000000, TO_PARAVER, MEMORY),
    ("fifo", 30000, TO_PARAVER, MEMORY),
    ("window", 30000, TO_PARAVER, MEMORY),
    ("shuffled", 30000, TO_PARAVER, MEMORY),
    ("tasks", 50000, TO_PARAVER, MEMORY),
    ("tasks", 10000, "convert -o out/out.otf2", MEMORY),
]


def shapes() -> Iterator[Group]:
    """On one thread, for steadier times. libotf2 searches a list for each location that it writes."""
    for shape, count, command, megabytes in SHAPES:
        name = f"{shape}, {command.split()[0]}" + (" to OTF2" if command.endswith(".otf2") else "")
        small, large = (
            Job(f"{name}, {size:,}", f"travert {command} --threads 1 {inputs.awkward(shape, size)}", megabytes)
            for size in (count // 10, count)
        )
        target = None if command.endswith(".otf2") else 1.5
        yield Group([small, large], [Ratio(large, small, target, work=10, by_cpu=True)])


SPEED: list[Suite] = [paje, otf2, paraver, windows, pytorch, nsight, user, parts, trickle, stats]
SCALE: list[Suite] = [paje_scale, paje_shapes, otf2_scale, paraver_scale, others_scale, locations, stats_scale, shapes]


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{len(os.sched_getaffinity(0))} cpus, {model[1] if model else os.uname().machine}"


def main() -> None:
    suites = {suite.__name__: suite for suite in [*SPEED, overview, *SCALE]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="where inputs are kept and outputs go")
    parser.add_argument("--scale", action="store_true", help="inputs of about 2 GB, many locations, and awkward shapes")
    parser.add_argument("--runs", type=int, help="of each command (15; 3 with --scale; 2 for the shapes alone)")
    parser.add_argument("--no-peers", action="store_true", help="leave out pj_dump and otf2-print, which are slow")
    parser.add_argument("--only", action="append", choices=suites, help="run this suite; may be repeated")
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    os.chdir(options.folder)
    runs = options.runs or (2 if options.only == ["shapes"] else 3 if options.scale else 15)
    print(f"{hardware()}; medians of {runs} runs")
    for suite in [suites[name] for name in options.only or []] or (SCALE if options.scale else SPEED):
        print(f"\n{suite.__name__}", flush=True)
        for group in suite():
            measure(group, runs, not options.no_peers)
            sys.stdout.flush()


if __name__ == "__main__":
    main()
