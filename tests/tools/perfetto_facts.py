#!/usr/bin/env python3
"""Compares the text form of a Perfetto sample with what Perfetto's trace processor found in it.

  perfetto_facts.py FACTS.tsv SAMPLE DUMP.txt
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

SUMMED = "summed duration of ended slices"
# Perfetto merges some tracks and knows a thread from a track, which a row does not show.
NOT_COMPARED = ("tracks with slices", "threads with slices")


def measure(dump: Path) -> Counter[str]:
    facts: Counter[str] = Counter()
    events = [line.split("\t") for line in dump.read_text().splitlines() if not line.startswith("#")]
    stacks: dict[tuple[str, str], list[tuple[str, int]]] = defaultdict(list)
    for at, row, _, kind, channel, *rest in sorted(events, key=lambda event: int(event[0])):
        time = int(at)
        facts["flows"] += kind == "message"
        facts["counter values"] += kind == "sample"
        if kind == "push" or (kind == "point" and rest[0] != "no events"):
            facts.setdefault("first slice start", time)
            facts.update(["slices", f"slices named {rest[0]}"])
            facts["slices of length 0"] += kind == "point"
        if kind == "push":
            stacks[row, channel].append((rest[0], time))
        elif kind == "pop":
            name, start = stacks[row, channel].pop()
            facts.update({SUMMED: time - start, f"{SUMMED} named {name}": time - start})
            facts["slices of length 0"] += time == start
    facts["slices never ended"] = sum(map(len, stacks.values()))
    return facts


def main() -> None:
    table, sample, dump = sys.argv[1:]
    found = measure(Path(dump))
    rows = [line.split("\t") for line in Path(table).read_text().splitlines()]
    wanted = {row[1]: int(row[2]) for row in rows if row[0] == sample and "trace_processor" in row[4]}
    wrong = [f"{fact}: {found[fact]}, not {value}" for fact, value in wanted.items()
             if found[fact] != value and fact not in NOT_COMPARED]
    if wrong or not wanted:
        raise SystemExit("\n".join(wrong) or f"no facts of {sample}")


if __name__ == "__main__":
    main()
