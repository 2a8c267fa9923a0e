#!/usr/bin/env python3
"""Runs Paraver's paramedir on the views beside a trace. Exits 1 and lists what is wrong.

  check_views.py OUT.prv STATS.csv
      they load silently, timelines show the trace's states and counts, and tables what `stats --csv` does
  check_views.py OUT.prv STATS.csv paje DUMP.csv s|ms|us  they also show the totals of `pj_dump -l 9`
  check_views.py OUT.prv STATS.csv otf2 ANCHOR.otf2       they also show the totals of `otf2-print`

The first line printed is the parallel efficiency in percent: the mean Running time of the first
application's threads over the trace's length.
"""

import csv
import itertools
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from audit_views import CYCLES, INSTRUCTIONS, MPI_TYPES, RUNNING, Cfg, cfgs_beside
from prv_audit import NS_PER, Location, Trace, call_name

Stats = list[dict[str, str]]
# EZTrace's and MPE's names for MPI calls.
CALLS = {"Sending": "MPI_Send", "Receiving": "MPI_Recv", "SEND": "MPI_Send", "RECV": "MPI_Recv",
         "BARRIER": "MPI_Barrier"}


@dataclass
class View:
    cfg: Cfg
    types: list[int]
    rows: list[tuple[str, float, float]]  # of a timeline: thread, duration, value
    totals: list[tuple[str, float]]  # of a table: each column's label and sum


def read_view(cfg: Cfg, export: Path) -> View:
    lines = export.read_bytes().decode(errors="replace").split("\n") if export.exists() else []
    cells = [line.split("\t") for line in lines if line]
    view = View(cfg, cfg.types(), [], [])
    if not cfg.statistic:
        view.rows = [(thread, float(duration), float(value)) for thread, _, duration, value in cells]
    elif cells:
        sums = [row for row in cells if row[0] == "Total"][-1]
        view.totals = list(zip(cells[0][1:-1], map(float, sums[1:-1])))
    return view


def run_views(trace: Trace) -> tuple[list[View], str]:
    """Also gives what paramedir complains of."""
    cfgs = cfgs_beside(trace)
    with tempfile.TemporaryDirectory() as folder:
        exports = {path: Path(folder, path.name + ".csv") for path in cfgs}
        command = ["paramedir", str(trace.path), *(str(path) for pair in exports.items() for path in pair)]
        done = subprocess.run(command, capture_output=True, errors="replace", check=True)
        return [read_view(cfg, exports[path]) for path, cfg in cfgs.items()], done.stderr.strip()


def time_by_value(view: View) -> dict[int, float]:
    totals: dict[int, float] = defaultdict(float)
    for _, duration, value in view.rows:
        totals[int(value)] += duration
    return totals


def check_timeline(trace: Trace, view: View) -> Iterator[str]:
    if not view.rows:
        yield "no output"
    elif view.cfg.function == "State As Is":
        shown = time_by_value(view)[RUNNING]
        if shown != trace.running_ns():
            yield f"Running for {shown} ns, and for {trace.running_ns()} in the records"
    elif view.cfg.function == "State Record Dur.":
        lengths = sorted(r[6] - r[5] for r in trace.records if r[0] == 1 and r[7] == RUNNING)
        if sorted(value for _, duration, value in view.rows if value and duration) != lengths:
            yield "does not show the length of each Running state"
    elif view.cfg.function == "divide":
        yield from check_ipc(trace, view)
    elif view.cfg.function == "Next Evt Val":
        scale = 10.0 ** -int(trace.precision.get(view.types[0], "0"))
        counts = (value for _, time, kind, value in trace.events() if kind in view.types and time)
        counted = scale * sum(count - 2**64 if count >= 2**63 else count for count in counts)  # as Paraver reads them
        shown = sum(value for _, _, value in view.rows)
        if abs(shown - counted) > 1e-9 * abs(counted) + (0.005 * len(view.rows) if scale < 1 else 0):
            yield f"adds up to {shown}, and to {counted} in the records"


def check_ipc(trace: Trace, view: View) -> Iterator[str]:
    """Wherever both counters are read at both ends of an interval. paramedir prints two decimals."""
    readings: dict[tuple[int, ...], dict[int, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
    for thread, time, kind, value in trace.events():
        if kind in (INSTRUCTIONS, CYCLES):
            readings[thread][time].setdefault(kind, value)
    shown = defaultdict(list)
    for name, duration, ratio in view.rows:
        shown[name, duration].append(ratio)
    for thread, by_time in readings.items():
        for (begin, before), (end, counts) in itertools.pairwise(by_time.items()):
            if len(before) == len(counts) == 2 and counts[CYCLES] > 0:
                ipc = counts[INSTRUCTIONS] / counts[CYCLES]
                if all(abs(ratio - ipc) > 0.00501 + 1e-9 * ipc for ratio in shown[".".join(map(str, thread)), end - begin]):
                    yield f"does not show {ipc:.2f} on {thread} at {begin}"


def check_profile(trace: Trace, view: View, stats: Stats) -> Iterator[str]:
    """Regions have their exclusive time. An MPI call also has that of the regions within it.

    Where MPI calls share an instant, the writer may move an entry or an exit by a nanosecond or two.
    """
    is_mpi = view.cfg.name == "mpi_profile"
    has_mpi = any(kind in trace.type_label for kind in MPI_TYPES)
    shown: dict[str, float] = defaultdict(float)
    for label, ns in view.totals:
        shown[label] += ns
    channels: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(lambda: [0, 0]))
    labels = {label.encode("latin-1").decode(errors="replace") for (kind, value), label in trace.value_label.items()
              if kind in view.types and value}
    for row in stats:
        label = call_name(re.sub(r"^'(?=[-+=@])", "", row["name"]))  # the quote is for spreadsheets
        label = CALLS.get(label, label) if is_mpi else label
        if row["kind"] == "state" and (label in labels or label in shown):
            times = channels["" if is_mpi else row["channel"]][label]
            slack = 2 * int(row["count"]) if has_mpi else 0
            times[0] += int(row["exclusive_ns"]) - slack
            times[1] += int(row["inclusive_ns" if is_mpi else "exclusive_ns"]) + slack
    for kind in view.types:
        shown.pop(trace.value_label.get((kind, 0), "value 0"), None)
    faults = [[f"{label!r} has {shown.get(label, 0):.0f} ns, not {expected[label]} as in stats"
               for label in {*shown, *expected} if not expected[label][0] <= shown.get(label, 0) <= expected[label][1]]
              for expected in channels.values()]
    yield from min(faults, key=len, default=["stats has none of its columns"])


def check_matrix(view: View, stats: Stats) -> Iterator[str]:
    """One-sided transfers are no communications."""
    column = "count" if view.cfg.statistic == "#Sends" else "bytes"
    expected = sum(int(row[column]) for row in stats if row["kind"] == "message" and row["channel"] != "One-sided transfer")
    if (shown := sum(total for _, total in view.totals)) != expected:
        yield f"adds up to {shown}, and to {expected} in stats"


def check_view(trace: Trace, view: View, stats: Stats) -> Iterator[str]:
    if not view.cfg.statistic:
        return check_timeline(trace, view)
    return check_profile(trace, view, stats) if view.types else check_matrix(view, stats)


def innermost_times(steps: Iterable[tuple[tuple[str, ...], bool, str, float]]) -> dict[str, float]:
    """Each step is a stack, whether it enters, a label and a time. MPI calls have a view of their own."""
    stacks: dict[tuple[tuple[str, ...], bool], Location] = defaultdict(Location)
    for stack, entering, label, ns in steps:
        stacks[stack, re.fullmatch(r"MPI_[A-Z][a-z0-9_]+", label) is not None].step(entering, label, ns)
    totals: dict[str, float] = defaultdict(float)
    for location in stacks.values():
        for label, ns in location.innermost.items():
            totals[label] += ns
    return totals


def paje_steps(dump: Path, unit: str) -> Iterator[tuple[tuple[str, ...], bool, str, float]]:
    stacks: dict[tuple[str, ...], list[tuple[str, float]]] = defaultdict(list)
    states = [line.split(", ") for line in dump.read_text(errors="replace").splitlines() if line[:6] == "State,"]
    for row in sorted(states, key=lambda row: (Decimal(row[3]), Decimal(row[4]) > Decimal(row[3]), float(row[6]))):
        begin, end = (float(Decimal(cell) * NS_PER[unit]) for cell in row[3:5])
        key = tuple(row[1:3])
        while stacks[key] and stacks[key][-1][1] <= begin:
            yield key, False, *stacks[key].pop()
        stacks[key].append((call_name(row[7]), end))
        yield key, True, stacks[key][-1][0], begin
    for key, stack in stacks.items():
        yield from ((key, False, label, end) for label, end in reversed(stack))


def otf2_steps(anchor: Path) -> Iterator[tuple[tuple[str, ...], bool, str, float]]:
    printed = subprocess.run(["otf2-print", "-A", anchor], capture_output=True, errors="replace").stdout
    ticks = int(re.findall(r"Ticks per Seconds: (\d+)", printed)[0])
    steps = re.findall(r'^(ENTER|LEAVE) +(\d+) +(\d+) +Region: "(.*)"', printed, re.M)
    for kind, where, stamp, label in steps:
        yield (where,), kind == "ENTER", call_name(label), (int(stamp) - int(steps[0][2])) * 1e9 / ticks


def check_totals(trace: Trace, views: list[View], expected: dict[str, float]) -> Iterator[str]:
    """A label may be spread over views or repeated in several: their sum or any one may match."""
    shown: dict[str, list[float]] = defaultdict(list)
    for view in (view for view in views if view.cfg.is_stack):
        labels = {value: label for (kind, value), label in trace.value_label.items() if kind in view.types}
        for value, ns in time_by_value(view).items():
            shown[labels.get(value, "")].append(ns)
    entries = Counter(trace.value_label.get((kind, value)) for _, _, kind, value in trace.events())
    for source_label, ns in expected.items():
        label = source_label.encode().decode("latin-1")
        slack = 2 * entries.total() if entries[label] else 0
        if label and all(abs(total - ns) > slack for total in [sum(shown[label]), *shown[label]]):
            yield f"{label!r} is shown for {shown[label]} ns; expected {ns:.0f}"


def efficiency(trace: Trace, views: list[View]) -> float:
    rows = [row for view in views if view.cfg.name == "states" for row in view.rows if row[0].startswith("1.")]
    running = sum(duration for _, duration, value in rows if value == RUNNING)
    return 100 * running / max(1, len({row[0] for row in rows})) / trace.end


def main(arguments: list[str]) -> int:
    match arguments:
        case [_, _]:
            expected: dict[str, float] = {}
        case [_, _, "paje", dump, unit] if unit in NS_PER:
            expected = innermost_times(paje_steps(Path(dump), unit))
        case [_, _, "otf2", anchor]:
            expected = innermost_times(otf2_steps(Path(anchor)))
        case _:
            print(__doc__, file=sys.stderr)
            return 2
    trace = Trace(Path(arguments[0]))
    with open(arguments[1], errors="replace", newline="") as file:
        stats = list(csv.DictReader(file))
    views, complaint = run_views(trace)
    faults = [complaint[:300]] if complaint else [] if views else ["no views"]
    faults += [f"{view.cfg.name}: {fault}" for view in views for fault in check_view(trace, view, stats)]
    faults += check_totals(trace, views, expected)
    print(f"{efficiency(trace, views):.0f}", *faults[:10], sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
