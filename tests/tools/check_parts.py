#!/usr/bin/env python3
"""Checks cut, filter and merge on random traces. Exits 1 at the first that goes wrong.

  check_parts.py cuts|filters FIRST_SEED COUNT

It writes its files into the current folder.
"""

import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from random_trace import LENGTH, Item, RandomTrace

ORDERS = ("time", "thread", "shuffled")

CONDITIONS: list[tuple[str, Callable[[Item], bool]]] = [
    ("duration > 20ns", lambda item: item.duration is not None and item.duration > 20),
    ('value == "alpha" or value == "beta"', lambda item: item.value in ("alpha", "beta")),
    ('container == "t1"', lambda item: item.container == "t1"),
    ('channel == "cycles" or channel == "flat"', lambda item: item.channel in ("cycles", "flat")),
    ("time >= 50ns and time < 120ns", lambda item: 50 <= item.time < 120),
    ('size > 500 or kind == "gauge"', lambda item: (item.size or 0) > 500 or item.kind == "gauge"),
    ('value != "gamma" and duration <= 40ns', lambda i: i.value != "gamma" and i.duration in range(41)),
]


def travert(*arguments: object, data: bytes = b"") -> bytes:
    done = subprocess.run(["travert", *map(str, arguments)], input=data, capture_output=True, check=False)
    assert done.returncode == 0, (arguments, done.stderr)
    return done.stdout


def expect(what: object, found: Counter[object], expected: Counter[object]) -> None:
    assert found == expected, f"{what}: surplus {found - expected}, missing {expected - found}"


class Player:
    """Plays the text form back, into the items that it holds."""

    def __init__(self, text: bytes) -> None:
        rows = [line.split("\t") for line in text.decode().splitlines()]
        facts = dict(cell.partition("=")[::2] for row in rows if row[1:2] == ["trace"] for cell in row[2:])
        self.items: list[Item] = []
        self.stacks: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
        self.levels: Counter[str] = Counter()
        self.halves: dict[tuple[str, str], list[list[str]]] = defaultdict(list)
        for row in sorted((row for row in rows if row[0][0] != "#"), key=lambda row: int(row[0])):
            self._play(int(row[0]), row[1], row[3], row[4:])
        for container, channel in self.stacks:
            self._leave(int(facts["end"]), container, channel, everything=True)
        for (kind, key), sends in list(self.halves.items()):
            for send, receive in zip(sends, self.halves["receive", key] if kind == "send" else []):
                self._add_message(int(send[0]), send[1], int(receive[0]), int(send[2]))

    def _leave(self, time: int, container: str, channel: str, everything: bool) -> None:
        stack = self.stacks[container, channel]
        for _ in range(len(stack) if everything else 1):
            since, value = stack.pop()
            self.items.append(Item("state", container, channel, since, value, time - since))

    def _add_message(self, time: int, sender: str, arrival: int, size: int) -> None:
        self.items.append(Item("link", sender, "links", time, duration=arrival - time, size=size))

    def _read(self, time: int, container: str, field: str) -> None:
        name, number = field.split("=")
        if name.startswith("level"):
            self.levels[container] = int(number) + (self.levels[container] if name == "level+" else 0)
            self.items.append(Item("gauge", container, "level", time, number=self.levels[container]))
        else:
            self.items.append(Item("counter", container, name, time, number=int(number)))

    def _play(self, time: int, container: str, kind: str, rest: list[str]) -> None:
        if kind in ("pop", "set", "reset"):
            self._leave(time, container, rest[0], everything=kind != "pop")
        if kind in ("push", "set"):
            self.stacks[container, rest[0]].append((time, rest[1]))
        elif kind == "interval":
            self.items.append(Item("state", container, rest[0], time, rest[1], int(rest[2]) - time))
        elif kind == "point":
            self.items.append(Item("event", container, rest[0], time, rest[1]))
        elif kind == "message":
            self._add_message(time, container, int(rest[5]), int(rest[3]))
        elif kind in ("send", "receive") and "@edge" not in rest:
            self.halves[kind, rest[5]].append([str(time), container, rest[3]])
        for field in rest if kind == "sample" else []:
            if not field.startswith("@"):
                self._read(time, container, field)


def paraver_records(trace: str) -> list[tuple[str, ...]]:
    """One record for each type and value. Only the order within one thread's type has a meaning."""
    travert("convert", trace, "-o", "records.prv")
    records: list[tuple[str, ...]] = []
    for line in Path("records.prv").read_text().splitlines():
        cells = tuple(line.split(":"))
        if cells[0] == "2":
            records += [cells[:6] + cells[i : i + 2] for i in range(6, len(cells), 2)]
        else:
            records.append(cells)
    return sorted(records, key=lambda record: record[:7] if record[0] == "2" else record)


def check_merge(trace: RandomTrace, parts: list[str]) -> None:
    trace.random.shuffle(parts)
    travert("merge", *parts, "-o", "merged.tvs")
    found, expected = paraver_records("merged.tvs"), paraver_records("whole.tvs")
    expect(("merge", parts), Counter(found), Counter(expected))
    assert found == expected, f"merge {parts}: the order within an instant differs"


def bare(item: Item) -> Item:
    return replace(item, since=None)


def both_ways(arguments: list[str], whole: bytes, part: str) -> Iterator[list[Item]]:
    """From a file, which is put in order first, and from a pipe, which is not. Either may stay as `part`."""
    for text in travert(*arguments, "whole.tvs", "--to", "text"), travert(*arguments, "--to", "text", data=whole):
        if not Path(part).exists() or len(text) % 2:
            Path(part).write_bytes(text)
        yield Player(text).items


def check_filters(trace: RandomTrace, seed: int, whole: bytes) -> None:
    condition, holds = CONDITIONS[seed % len(CONDITIONS)]
    parts = [f"{seed}-kept.txt", f"{seed}-removed.txt"]
    for part, where, wanted in zip(parts, (condition, f"not ({condition})"), (True, False)):
        for found in both_ways(["filter", "--where", where], whole, part):
            expect(where, Counter(found), Counter(bare(item) for item in trace.items if holds(item) == wanted))
    check_merge(trace, parts)


def state_times(items: list[Item], begin: int, end: int) -> Counter[object]:
    times: Counter[object] = Counter()
    for item in items:
        if item.kind == "state" and item.duration:
            times[item.container, item.channel, item.value] += max(
                0, min(item.time + item.duration, end) - max(item.time, begin)
            )
    return +times


def level_at(items: list[Item], container: str, time: int) -> int | None:
    levels = [i.number for i in items if i.kind == "gauge" and i.container == container and i.time <= time]
    return levels[-1] if levels else None


def counts(items: list[Item], container: str, channel: str) -> list[Item]:
    return [item for item in items if (item.kind, item.container, item.channel) == ("counter", container, channel)]


def share(reading: Item, begin: int, end: int) -> Fraction:
    if reading.since is None:
        return Fraction((reading.number or 0) * (begin <= reading.time < end))
    overlap = max(0, min(reading.time, end) - max(reading.since, begin))
    return Fraction((reading.number or 0) * overlap, reading.time - reading.since)


def check_cut(trace: RandomTrace, found: list[Item], begin: int, end: int) -> None:
    """`end` is past the trace's for the last cut, which has the last instant."""
    what = ("cut", begin, end)
    assert all(begin <= item.time <= item.time + (item.duration or 0) <= end for item in found), what
    expect(what, state_times(found, 0, LENGTH), state_times(trace.items, begin, end))
    inside = [item for item in trace.items if begin <= item.time < end and item.time + (item.duration or 0) <= end]
    for kind in "event", "link":
        expect(what, Counter(i for i in found if i.kind == kind), Counter(i for i in inside if i.kind == kind))
    for thread in trace.threads:
        for time in begin, end - 1:
            assert level_at(found, thread, time) == level_at(trace.items, thread, time), (what, thread)
        exact = sum((share(reading, begin, end) for reading in counts(trace.items, thread, "cycles")), Fraction())
        kept: int = sum(item.number or 0 for item in counts(found, thread, "cycles"))
        assert exact - 1 <= kept <= exact + 1, (what, thread)


def check_cuts(trace: RandomTrace, seed: int, whole: bytes) -> None:
    edges = [0, *sorted(trace.random.sample([*range(5, LENGTH, 5), 1, 77, LENGTH - 1], 2)), LENGTH]
    parts = [f"{seed}-{begin}.txt" for begin in edges[:-1]]
    totals: list[Item] = []
    for part, begin, end in zip(parts, edges, edges[1:]):
        for found in both_ways(["cut", "--begin", f"{begin}ns", "--end", f"{end}ns"], whole, part):
            check_cut(trace, found, begin, end + (end == LENGTH))
        totals += found
    for thread in trace.threads:
        sums = [sum(item.number or 0 for item in counts(items, thread, "loads")) for items in (totals, trace.items)]
        assert sums[0] == sums[1], (edges, thread, sums)
    check_merge(trace, parts)


def main(what: str, first: str, count: str) -> None:
    for seed in range(int(first), int(first) + int(count)):
        print("seed", seed, flush=True)
        trace = RandomTrace(seed)
        travert("convert", "-o", "whole.tvs", data=trace.text(ORDERS[seed % len(ORDERS)]))
        {"cuts": check_cuts, "filters": check_filters}[what](trace, seed, Path("whole.tvs").read_bytes())


if __name__ == "__main__":
    main(*sys.argv[1:])
