#!/usr/bin/env python3
"""usage: roofline_facts.py FOLDER

Checks the work, bytes and roofs that travert finds in real GPU reports against FOLDER/FACTS.tsv.
"""
import csv
import functools
import math
import re
import subprocess
import sys
from pathlib import Path

Kernel = dict[str, float]

OF_A_KERNEL = {"work": "FLOPs", "roof": "peak", "DRAM traffic": "DRAM bytes", "DRAM roof": "DRAM bandwidth"}
SUMS = {"L1 traffic": "L1 bytes", "L2 traffic": "L2 bytes", "HBM traffic": "DRAM bytes", "summed": "duration"}
ROOF_COLUMNS = {"HBMBw": ("dp", "HBM"), "L2Bw": ("dp", "L2"), "L1Bw": ("dp", "L1")}
ROOF_COLUMNS |= {"FP32Flops": ("sp", "peak"), "FP64Flops": ("dp", "peak")}
# What each instruction is worth.
WEIGHTS = {"add": 1, "mul": 1, "fma": 2}
LETTERS = {"d": ("FP64", 1), "f": ("FP32", 1), "h": ("FP16", 2)}


def travert(*arguments: str) -> list[str]:
    return subprocess.run(["travert", *arguments], check=True, capture_output=True, text=True).stdout.splitlines()


@functools.cache
def kernels_of(path: str) -> list[Kernel]:
    kernels: list[Kernel] = []
    for cells in (line.split("\t") for line in travert("dump", path)):
        counts = dict(re.findall(r"\tDevice ([^=\t]+)=(\d+)", "\t".join(cells)))
        if cells[3:4] == ["interval"] and (counts or not path.endswith(".gz")):
            kernels.append({"duration": int(cells[6]) - int(cells[0]), **{key: float(n) for key, n in counts.items()}})
    return kernels


def total(path: str, quantity: str) -> float:
    return math.fsum(kernel[quantity] for kernel in kernels_of(path))


def found(path: str, fact: str) -> float | None:
    """What travert has for a fact; None for one that says nothing of a roofline."""
    if fact in ("kernels", "dispatches", "X count, cat cuda_profiler_range"):
        return len(kernels_of(path))
    if match := re.match(r"kernel (\d+): (?:(FP\d+ )(work|roof)|(DRAM \w+))", fact):
        return kernels_of(path)[int(match[1])][(match[2] or "") + OF_A_KERNEL[match[3] or match[4]]]
    if match := re.match(r"(FP\d+) vector work", fact):
        return total(path, match[1] + " FLOPs")
    if fact.startswith("matrix work"):
        return sum(total(path, f"Matrix FP{bits} FLOPs") for bits in (16, 32, 64))
    if fact == "sum of FETCH_SIZE":
        return total(path, "DRAM bytes") / 1024
    if match := re.match(r"device 0 (\w+)", fact):
        precision, title = ROOF_COLUMNS[match[1]]
        _, titles, row = travert("roofs", path, "--machine", "GPU0", "--isa", "vector", "--precision", precision)
        return float(dict(zip(titles.split(), row.split()))[title])
    return next((total(path, quantity) for start, quantity in SUMS.items() if fact.startswith(start)), None)


def main() -> None:
    folder = Path(sys.argv[1])
    pairs = []
    flops: dict[tuple[str, str], float] = {}
    with open(folder / "FACTS.tsv", encoding="utf-8") as facts:
        for row in csv.DictReader(facts, delimiter="\t"):
            path, fact = str(folder / row["file"]), row["fact"]
            if match := re.match(r"sum of smsp__sass_thread_inst_executed_op_(.)(...)", fact):
                precision, values = LETTERS[match[1]]
                weight = values * WEIGHTS[match[2]]
                flops[path, precision] = flops.get((path, precision), 0) + weight * float(row["value"])
            elif (got := found(path, fact)) is not None:
                pairs.append((f"{path}: {fact}", got, float(row["value"])))
    pairs += [(f"{path}: {name}", total(path, name + " FLOPs"), wanted) for (path, name), wanted in flops.items()]
    # The facts have six digits, and a count is whole.
    wrong = [pair for pair in pairs if not math.isclose(pair[1], pair[2], rel_tol=1e-5, abs_tol=0.5)]
    if wrong:
        sys.exit("\n".join(f"{what} is {got}, not {wanted}" for what, got, wanted in wrong))
    print(len(pairs))


if __name__ == "__main__":
    main()
