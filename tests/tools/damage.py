#!/usr/bin/env python3
"""Truncates and corrupts a trace at seeded places, and checks that travert copes with each.

  damage.py TRACE FILE COUNT [TRAVERT-OPTION...]

FILE is the part of TRACE to damage: the trace itself, a side file, or a file of its folder. Both are
changed in place and put back. Every run must end within a limit of time and memory, with status 0 and
a whole output, or with status 1, a message that names a file, and no output at all.
"""

import os
import random
import resource
import shutil
import subprocess
import sys
from pathlib import Path

SECONDS = 60
MEMORY = 2 << 30
OUTPUTS = ["out.prv", "out.prv", "out.tvs", "out.paje", "out.json"]


def damaged(original: bytes, chance: random.Random) -> bytes:
    at = chance.randrange(len(original))
    size = chance.choice([1, 1, 2, 8, 64])
    return chance.choice([
        original[:at],
        original[:at],
        original[:at] + bytes(len(original) - at),
        original[:at] + chance.randbytes(size) + original[at + size:],
        original[:at] + b"\xff" * size + original[at + size:],
        original[:at] + b"9" * size + original[at:],
        original[:at] + original[at + size:],
    ])


def limit_memory() -> None:
    # A sanitizer reserves far more address space than it uses.
    if not os.environ.get("SANITIZERS"):
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def fault_of(command: list[str], output: Path, names: list[str]) -> str:
    try:
        done = subprocess.run(command, capture_output=True, timeout=SECONDS, preexec_fn=limit_memory)
    except subprocess.TimeoutExpired:
        return "it hangs"
    said = done.stderr.decode(errors="replace")
    left = [path.name for path in output.parent.iterdir()]
    if done.returncode == 0:
        whole = output.exists() and output.read_bytes() and not any(name.startswith(".") for name in left)
        return "" if whole else f"it succeeds with {left}"
    if done.returncode != 1:
        return f"status {done.returncode}: {said}"
    if left:
        return f"it fails and leaves {left}"
    return "" if any(name in said for name in names) else f"the message names no place: {said}"


def main(trace: str, part: Path, count: int, options: list[str]) -> int:
    original, chance, faults = part.read_bytes(), random.Random(part.name), 0
    for turn in range(count):
        part.write_bytes(damaged(original, chance))
        output = Path("damage-output") / OUTPUTS[turn % len(OUTPUTS)]
        output.parent.mkdir()
        command = ["travert", "convert", trace, "-o", str(output), *options, *["--keep-going"] * (turn % 2)]
        if fault := fault_of(command, output, [Path(trace).stem, part.name, "the trace has no"]):
            print(f"{part}, turn {turn}: {fault}")
            faults += 1
        shutil.rmtree(output.parent)
    part.write_bytes(original)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4:]))
