#!/usr/bin/env python3
"""Judges what `travert carm` writes, by calculations of its own.

    carm_judge.py windows TRACE.prv DIR    every window, for Intel's doubles and the roofs of ROOFS
    carm_judge.py reference EXPECTED DIR   against the CARM tool's results for the tiny trace
    carm_judge.py estimate TRACE.prv       prints GFLOP/s and FLOP/B inside user functions, from PAPI's counters
    carm_judge.py timelines DIR SHOWN       each window against paramedir's export of the same name
    carm_judge.py sum TABLE.csv COLUMN     prints it
"""
import bisect
import csv
import math
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Callable, Iterator

Pairs = list[tuple[int, int]]

ROOFS = {"l1": 100.0, "l2": 50.0, "l3": 25.0, "dram": 12.5}
PEAK = 100.0
LANES = {44548973: 1, 44561246: 2, 44995982: 4, 44021956: 8}
LOADS, STORES = 44723342, 44604811
WINDOWS = ["gflops", "ai", "ldst_percent", "roofs", "roofline_region"] + ["rel_" + level for level in ROOFS]
CODES = ("roofs", "roofline_region")


def require(condition: bool, complaint: str) -> None:
    if not condition:
        sys.exit(complaint)


def lines_of(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def events(trace: str) -> Iterator[tuple[str, int, Pairs]]:
    for line in lines_of(Path(trace)):
        if line.startswith("2:"):
            fields = [int(field) for field in line.split(":")]
            yield ".".join(map(str, fields[2:5])), fields[5], list(zip(fields[6::2], fields[7::2]))


def classify(gflops: float, intensity: float) -> dict[str, float]:
    ceilings = {level: min(bandwidth * intensity, PEAK) for level, bandwidth in ROOFS.items()}
    above = [code for code, level in enumerate(ROOFS, 1) if gflops < ceilings[level]]
    values = {"rel_" + level: min(gflops / ceiling, 1) for level, ceiling in ceilings.items()}
    values["roofs"] = max(above, default=6)
    values["roofline_region"] = 1 if intensity < PEAK / ROOFS["l1"] else 3 if intensity > PEAK / ROOFS["dram"] else 2
    return values


def burst_values(counts: dict[int, int], duration: int) -> dict[str, float]:
    if not any(kind in counts for kind in LANES):
        return {}
    flops = sum(counts.get(kind, 0) * lanes for kind, lanes in LANES.items())
    if flops == 0:
        return {"roofs": 5}
    if LOADS not in counts:
        return {"gflops": flops / duration}
    accesses = counts[LOADS] + counts[STORES]
    if accesses == 0:
        return {"gflops": flops / duration, **classify(flops / duration, math.inf)}
    intensity = flops / (accesses * (8 * flops / sum(counts.get(kind, 0) for kind in LANES)))
    percent = max(round(100 * (counts[LOADS] / accesses) * 10) / 10, 0.01)
    return {"gflops": flops / duration, "ai": intensity, "ldst_percent": percent, **classify(flops / duration, intensity)}


def expected_rows(trace: str) -> Iterator[tuple[str, int, int, dict[str, float]]]:
    header = lines_of(Path(trace))[0]
    end = int(header.split(":")[2].removesuffix("_ns"))
    readings: dict[str, dict[int, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    for thread, time, pairs in events(trace):
        for kind, count in pairs:
            if kind in LANES or kind in (LOADS, STORES):
                readings[thread][time][kind] += count
    for task, threads in enumerate(re.findall(r"(\d+):\d+", header[header.rindex("(") :]), 1):
        for thread in (f"1.{task}.{number + 1}" for number in range(int(threads))):
            times = sorted({0, end, *readings[thread]})
            for start, stop in zip(times, times[1:]):
                yield thread, start, stop - start, burst_values(readings[thread][stop], stop - start)


def windows(trace: str, folder: str) -> None:
    rows = list(expected_rows(trace))
    for name in WINDOWS:
        header, *lines = lines_of(Path(folder, f"carm_{name}.csv"))
        values = [row[3].get(name, 0) for row in rows]
        require(len(lines) == len(rows), f"{name}: {len(lines)} rows, not {len(rows)}")
        for line, (thread, start, duration, _), value in zip(lines, rows, values):
            expected = f"{thread}\t{start}.00\t{duration}.00\t{value:.{2 if name in CODES else 6}f}"
            require(line == expected, f"{name}: {line!r}, not {expected!r}")
        low, high = {"roofs": (1, 6), "roofline_region": (1, 3)}.get(name, (min(values), max(values)))
        low, high = (0, 1) if name.startswith("rel_") else (low, high)
        mode = "code" if name in CODES else "null_gradient"
        require(header.endswith(f":Nanoseconds:window_in_{mode}_mode:{low:.6f}:{high:.6f}"), f"{name}: {header}")


def window_rows(path: Path) -> list[tuple[str, float, float, float]]:
    rows = (line.split("\t") for line in lines_of(path) if not line.startswith("#"))
    return [(thread, float(start), float(duration), float(value)) for thread, start, duration, value in rows]


def intended_difference(name: str, burst: dict[str, str], is_tail: bool) -> float | None:
    """Where travert differs from the CARM tool on purpose."""
    if is_tail or burst["state_code"] == "0.0":
        return 0
    if float(burst["flops"]) == 0:
        return 5 if name == "roofs" else 0
    if float(burst["bytes"]) == 0:
        return classify(float(burst["perf"]) / 1e9, math.inf).get(name)
    return None


def reference(expected: str, folder: str) -> None:
    with open(Path(expected, "bursts.tsv"), encoding="utf-8") as table:
        bursts = sorted(csv.DictReader(table, delimiter="\t"), key=lambda row: (row["thread_id"], float(row["time_s"])))
    for name in WINDOWS:
        ours, theirs = (Path(place, f"carm_{name}.csv") for place in (folder, expected))
        require(lines_of(ours)[0].split(":")[5:] == lines_of(theirs)[0].split(":")[5:], f"{name}: the header differs")
        require(len(window_rows(ours)) == len(bursts), f"{name}: the number of rows differs")
        for row, other, burst in zip(window_rows(ours), window_rows(theirs), bursts):
            same_times = max(abs(row[1] - 1000 * other[1]), abs(row[2] - 1000 * other[2])) <= 5
            require(row[0] == other[0] and same_times, f"{name}: {row}, not {other}")
            value = intended_difference(name, burst, row[1] + row[2] == 10_000_000)
            # The CARM tool rounds both the duration and the value.
            close = abs(row[3] - other[3]) <= 0.00501 + other[3] * 5 / row[2] if value is None else abs(row[3] - value) < 1e-6
            require(close, f"{name}: {row}, not {other if value is None else value}")
    for legend in ("carm_roofs.legend.csv", "carm_roofline_region.legend.csv"):
        require(Path(folder, legend).read_bytes() == Path(expected, legend).read_bytes(), f"{legend} differs")


def estimate(trace: str) -> None:
    """One thread. Counters that follow the set's number on a line are the new set's zeros."""
    counts: Counter[int] = Counter()
    times: Counter[int] = Counter()
    previous, inside = 0, False
    for _, time, pairs in events(trace):
        kinds = [kind for kind, _ in pairs]
        measured = pairs[: kinds.index(41999999)] if 41999999 in kinds else pairs
        for kind, count in measured if inside else []:
            counts[kind] += count
            times[kind] += time - previous
        previous = time if any(kind // 1000000 == 42 for kind in kinds) else previous
        inside = bool(dict(pairs).get(60000019, inside))
    flops, loads, stores = (counts[kind] / times[kind] for kind in (42000102, 42000053, 42000054))
    print(flops, flops / (8 * (loads + stores)))


def timelines(folder: str, exports: str) -> None:
    """Paraver's value at the middle of each row. paramedir prints two decimals."""
    for name in WINDOWS:
        shown = defaultdict(list)
        for thread, start, _, value in window_rows(Path(exports, f"carm_{name}.csv")):
            shown[thread].append((start, value))
        for thread, start, duration, value in window_rows(Path(folder, f"carm_{name}.csv")):
            seen = shown[thread][bisect.bisect(shown[thread], (start + duration / 2, math.inf)) - 1][1]
            require(abs(seen - value) < 0.00501, f"{name}: {thread} at {start} shows {seen}, not {value}")


def column_sum(table: str, column: str) -> None:
    with open(table, encoding="utf-8") as file:
        print(sum(int(row[column] or 0) for row in csv.DictReader(file)))


if __name__ == "__main__":
    commands: dict[str, Callable[..., None]] = {
        "windows": windows,
        "reference": reference,
        "estimate": estimate,
        "timelines": timelines,
        "sum": column_sum,
    }
    commands[sys.argv[1]](*sys.argv[2:])
