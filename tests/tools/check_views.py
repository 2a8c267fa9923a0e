#!/usr/bin/env python3
"""Runs Paraver's paramedir on the views beside a trace. Exits 1 and lists what is wrong.

  check_views.py OUT.prv                        they load silently, and show the trace's states and counts
  check_views.py OUT.prv paje DUMP.csv s|ms|us  they also show the totals of `pj_dump -l 9`
  check_views.py OUT.prv otf2 ANCHOR.otf2       they also show the totals of `otf2-print`

The first line printed is the parallel efficiency in percent: the mean Running time of the first
application's threads over the trace's length.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from prv_audit import NS_PER, Location, Trace, call_name

RUNNING = 1


@dataclass
class View:
    name: str
    types: list[int]
    is_stack: bool
    is_counter: bool
    complaint: str
    rows: list[tuple[str, float, float]]  # thread, duration, value


def run_view(trace: Trace, cfg: Path) -> View:
    text = cfg.read_text(errors="replace")
    types = re.findall(r"^window_filter_module evt_type \d+ (.*)", text, re.M)
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "view.csv")
        done = subprocess.run(["paramedir", trace.path, cfg, out], capture_output=True, errors="replace")
        cells = [line.split("\t") for line in out.read_text().splitlines()] if out.exists() else []
    rows = [(thread, float(duration), float(value)) for thread, _, duration, value in cells]
    complaint = done.stderr.strip() or ("" if rows else "no output")
    return View(cfg.name, [int(n) for line in types for n in line.split()], "Stacked Val" in text,
                "Next Evt Val" in text, complaint, rows)


def time_by_value(view: View) -> dict[int, float]:
    totals: dict[int, float] = defaultdict(float)
    for _, duration, value in view.rows:
        totals[int(value)] += duration
    return totals


def check_view(trace: Trace, view: View) -> Iterator[str]:
    if view.complaint:
        yield f"{view.name}: {view.complaint[:300]}"
    elif not view.types:
        shown = time_by_value(view)[RUNNING]
        if shown != trace.running_ns():
            yield f"{view.name}: Running for {shown} ns, and for {trace.running_ns()} in the records"
    elif view.is_counter:
        scale = 10.0 ** -int(trace.precision.get(view.types[0], "0"))
        counted = scale * sum(value for _, time, kind, value in trace.events() if kind in view.types and time)
        shown = sum(value for _, _, value in view.rows)
        if abs(shown - counted) > 1e-9 * abs(counted) + (0.005 * len(view.rows) if scale < 1 else 0):
            yield f"{view.name}: adds up to {shown}, and to {counted} in the records"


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
    for view in (view for view in views if view.is_stack):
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
    rows = [row for view in views if not view.types for row in view.rows if row[0].startswith("1.")]
    running = sum(duration for _, duration, value in rows if value == RUNNING)
    return 100 * running / max(1, len({row[0] for row in rows})) / trace.end


def main(arguments: list[str]) -> int:
    match arguments:
        case [_]:
            expected: dict[str, float] = {}
        case [_, "paje", dump, unit] if unit in NS_PER:
            expected = innermost_times(paje_steps(Path(dump), unit))
        case [_, "otf2", anchor]:
            expected = innermost_times(otf2_steps(Path(anchor)))
        case _:
            print(__doc__, file=sys.stderr)
            return 2
    trace = Trace(Path(arguments[0]))
    stem = trace.beside("").name
    cfgs = [path for path in sorted(trace.path.parent.glob("*.cfg")) if path.name.startswith(stem + ".")]
    views = [run_view(trace, cfg) for cfg in cfgs]
    faults = [fault for view in views for fault in check_view(trace, view)] if views else ["no views"]
    faults += check_totals(trace, views, expected)
    print(f"{efficiency(trace, views):.0f}", *faults[:10], sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
