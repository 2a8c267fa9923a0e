#!/usr/bin/env python3
"""Judges what travert makes of a Pajé trace, without using travert. Exits 1 and lists what is wrong.

  paje_audit.py paraver OUT.prv IN.trace UNIT       variables, events, user fields and each message
  paje_audit.py running OUT.prv DUMP.csv UNIT RULE  Running time per thread; RULE is a key of RULES
  paje_audit.py dump    OUT.csv DUMP.csv UNIT       two outputs of `pj_dump -l 9` have the same totals
  paje_audit.py stats   OUT.csv DUMP.csv UNIT       `travert stats --csv --per-container`
  paje_audit.py chrome  OUT.json DUMP.csv UNIT      slices and flows

UNIT is that of IN or DUMP: s, ms or us.
"""

import csv
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import TypeVar

from prv_audit import NS_PER, Trace

Key = TypeVar("Key", bound=Hashable)
Record = dict[str, str]

TIMES = ("inclusive_ns", "exclusive_ns")
WIRING = ("topology", "G")
SYNONYMS = {"EntityType": "Type", "ContainerType": "Type", "SourceContainer": "StartContainer",
            "DestContainer": "EndContainer"}
OWN_FIELDS = {"event", "Time", "Type", "Container", "Value"}


def nanoseconds(text: str, unit: str) -> int:
    return int((Decimal(text) * NS_PER[unit]).to_integral_value(ROUND_HALF_UP))


def differences(what: str, ours: Counter[Key], theirs: Counter[Key]) -> Iterator[str]:
    yield from (f"{what} lost: {item}" for item in theirs - ours)
    yield from (f"{what} invented: {item}" for item in ours - theirs)


def records_of(path: Path) -> Iterator[Record]:
    layouts: dict[str, list[str]] = {}
    layout: list[str] = []
    for line in path.read_text(encoding="latin-1").splitlines():
        words = re.findall(r'"([^"]*)"|(#.*)|([^\s#]+)', line.removeprefix("%"))
        tokens = [quoted or bare for quoted, comment, bare in words if not comment]
        if not tokens:
            continue
        if not line.startswith("%"):
            event, *names = layouts[tokens[0]]
            yield {"event": event.removeprefix("Paje"), **dict(zip(names, tokens[1:]))}
        elif tokens[0] == "EventDef":
            layout = layouts[tokens[2]] = [tokens[1]]
        elif tokens[0] != "EndEventDef":
            layout.append(SYNONYMS.get(tokens[0], tokens[0]))


@dataclass
class Source:
    """A Pajé trace with its names resolved and its records in order."""

    path: Path
    unit: str
    types: dict[str, str] = field(default_factory=dict)
    labels: dict[tuple[str, str], str] = field(default_factory=dict)
    rows: dict[str, str] = field(default_factory=lambda: {"0": "0"})
    records: list[Record] = field(default_factory=list)

    def __post_init__(self) -> None:
        for record in records_of(self.path):
            alias = record.get("Alias", record.get("Name", ""))
            if record["event"] == "DefineEntityValue":
                self.labels[record["Type"], alias] = record["Name"]
            elif record["event"].startswith("Define"):
                self.types[alias] = record["Name"]
            elif record["event"] == "CreateContainer":
                self.rows[alias] = record["Name"].strip()
                if self.types[record["Type"]] == "Worker":
                    self.rows[record["Container"]] = record["Name"]
            else:
                self.records.append(record)
        self.records.sort(key=self.time)

    def time(self, record: Record) -> int:
        return nanoseconds(record["Time"], self.unit)

    def place(self, record: Record, name: str) -> tuple[str, str, int]:
        return self.rows[record["Container"]], name.strip(), self.time(record)

    def levels(self) -> dict[tuple[str, str, int], Decimal]:
        current: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
        levels = {}
        for record in self.records:
            if record["event"].endswith("Variable"):
                key, amount = (record["Container"], record["Type"]), Decimal(record["Value"])
                change = {"Add": amount, "Sub": -amount, "Set": amount - current[key]}[record["event"][:3]]
                current[key] += change
                levels[self.place(record, self.types[record["Type"]])] = current[key]
        return levels

    def remarks(self) -> Iterator[tuple[tuple[str, str, int], str]]:
        """Events, and the user fields of events and states."""
        for record in self.records:
            if record["event"] == "NewEvent":
                label = self.labels.get((record["Type"], record["Value"]), record["Value"])
                yield self.place(record, self.types[record["Type"]]), label.strip()
            if record["event"] == "NewEvent" or record["event"].endswith("State"):
                fields = {name: text for name, text in record.items() if name not in OWN_FIELDS and text != "NA"}
                yield from ((self.place(record, name), text) for name, text in fields.items())

    def size_and_tag(self, start: Record) -> tuple[int, int]:
        if found := re.search(r"len=(\d+), tag=(\w+)", start["Value"]):
            return int(found[1]), int(found[2], 16)
        size = start["Value"] if "MPIP" in self.types else start.get("Size", "0")
        found = re.fullmatch(r"\d+_\d+_(-?\d+)_\d+", start["Key"])
        return int(Decimal(size)), int(found[1] if found else start.get("MPITAG", "0"))

    def messages(self) -> Iterator[tuple[str, int, str, int, int, int]]:
        halves: dict[tuple[str, ...], dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
        for record in self.records:
            if record["event"].endswith("Link") and record["Value"] not in WIRING:
                halves[record["Container"], record["Type"], record["Key"]][record["event"]].append(record)
        for queues in halves.values():
            for start, end in zip(queues["StartLink"], queues["EndLink"]):
                yield (self.rows[start["StartContainer"]], self.time(start), self.rows[end["EndContainer"]],
                       self.time(end), *self.size_and_tag(start))


class Converted(Trace):
    def origin(self) -> int:
        found = re.search(r"^#travert:origin:(-?\d+)", self.path.read_text(encoding="latin-1"), re.M)
        return int(found[1]) if found else 0

    def row_names(self) -> dict[tuple[int, ...], str]:
        """Without the parent that goes before a name which repeats."""
        return {thread: name.split("/")[-1] for thread, name in zip(self.cpus_of, self.rows)}

    def values_by_place(self) -> dict[tuple[str, str, int], list[tuple[str | None, Decimal]]]:
        rows, origin = self.row_names(), self.origin()
        values = defaultdict(list)
        for thread, time, kind, value in self.events():
            number = Decimal(value).scaleb(-int(self.precision.get(kind, 0)))
            label = self.value_label.get((kind, value))
            values[rows[thread], self.type_label[kind], time + origin].append((label, number))
        return values


def says(value: tuple[str | None, Decimal], text: str) -> bool:
    label, number = value
    return label == text if label is not None else bool(re.fullmatch(r"-?[\d.]+", text)) and Decimal(text) == number


def paraver(trace: Converted, source: Source) -> Iterator[str]:
    values = trace.values_by_place()
    for place, level in source.levels().items():
        numbers = [number for _, number in values[place]]
        # Paraver holds values in doubles, which limits the decimals of large ones.
        if not any(abs(number - level) <= abs(level) * Decimal("1e-12") for number in numbers):
            yield f"{place} is {numbers}; expected {level}"
    for place, text in source.remarks():
        if found := [value for value in values[place] if says(value, text)]:
            values[place].remove(found[0])
        else:
            yield f"{place} is {values[place]}; expected {text}"
    rows, origin = trace.row_names(), trace.origin()
    ours = Counter((rows[r[2:5]], r[6] + origin, rows[r[8:11]], r[12] + origin, r[13], r[14]) for r in trace.messages())
    yield from differences("message", ours, Counter(source.messages()))


@dataclass
class State:
    container: str
    kind: str
    begin: int
    end: int
    depth: int
    label: str


@dataclass
class Dump:
    path: Path
    unit: str

    def rows(self, kind: str) -> list[list[str]]:
        lines = self.path.read_text(encoding="latin-1").splitlines()
        # pj_dump quotes nothing, and EZTrace's values have commas.
        return [re.split(r", (?!dest=|len=|tag=)", line) for line in lines if line.startswith(kind + ", ")]

    def time(self, text: str) -> int:
        return nanoseconds(text, self.unit)

    def states(self) -> list[State]:
        return [State(row[1], row[2], self.time(row[3]), self.time(row[4]), int(float(row[6])), row[7])
                for row in self.rows("State")]

    def flights(self) -> Counter[int]:
        return Counter(self.time(row[4]) - self.time(row[3]) for row in self.rows("Link") if row[6] not in WIRING)


def outside_mpi(states: list[State], life: int) -> int:
    return life - sum(s.end - s.begin for s in states if s.depth == 0 and "MPI_" in s.label)


def uncovered_work(states: list[State], _: int) -> int:
    return sum((s.end - s.begin) * {0: 1, 1: -1}.get(s.depth, 0) for s in states)


def in_kernels(states: list[State], _: int) -> int:
    kernels = [s for s in states if s.kind == "Worker State" and s.label[0].islower()]
    return sum(s.end - s.begin for s in kernels if s.depth == 0)


RULES: dict[str, Callable[[list[State], int], int]] = {
    "mpi": outside_mpi, "eztrace": uncovered_work, "starpu": in_kernels}


def running(trace: Converted, dump: Dump, rule: str) -> Iterator[str]:
    rows = trace.row_names()
    ours: Counter[str] = Counter()
    for record in trace.records:
        if record[0] == 1 and record[7] == 1:
            ours[rows[record[2:5]]] += record[6] - record[5]
    states = defaultdict(list)
    for state in dump.states():
        states[state.container].append(state)
    for row in dump.rows("Container"):
        life = dump.time(row[5])
        expected = RULES[rule](states[row[6]], life) if states[row[6]] else 0
        # pj_dump gives a container's life to six digits.
        if abs(ours[row[6]] - expected) > (life * 1e-5 if rule == "mpi" else 0):
            yield f"{row[6]} is Running for {ours[row[6]]} ns; expected {expected}"
    if not ours:
        yield "no thread is ever Running"


def entities(dump: Dump) -> Counter[tuple[object, ...]]:
    """Without keys, user fields, and what lasts no time at the very end, which pj_dump may drop."""
    ends = {"State": 8, "Variable": 6, "Link": 9}
    spans = [(dump.time(row[3]), dump.time(row[4]), (*row[:3], *row[6 : ends[row[0]]]))
             for kind in ends for row in dump.rows(kind)]
    end = max((span[1] for span in spans), default=0)
    found = Counter[tuple[object, ...]](span for span in spans if span[0] != end)
    found.update((*row[:3], dump.time(row[3]), row[4]) for row in dump.rows("Event"))
    found.update((*row[:3], row[6]) for row in dump.rows("Container"))
    return found


def levels(dump: Dump) -> dict[tuple[str, str], list[float]]:
    found = defaultdict(list)
    for row in dump.rows("Variable"):
        if Decimal(row[5]):
            found[row[1], row[2]].append(float(row[6]))
    return found


def same_dump(ours: Dump, theirs: Dump) -> Iterator[str]:
    yield from differences("entity", entities(ours), entities(theirs))
    our_levels = levels(ours)
    for variable, expected in levels(theirs).items():
        # pj_dump adds changes up in floats of 32 bits.
        tolerance = 1e-5 * max(abs(level) for level in expected)
        if any(abs(a - b) > tolerance for a, b in zip(sorted(our_levels[variable]), sorted(expected))):
            yield f"{variable} is {our_levels[variable]}; expected {expected}"


def state_totals(states: list[State]) -> dict[tuple[str, str], Counter[str]]:
    """By type and label. pj_dump lists a container's states of one type in the order of their entry."""
    totals: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    stack: list[State] = []
    for state in states:
        stack[state.depth :] = [state]
        duration = state.end - state.begin
        totals[state.kind, state.label].update(count=1, inclusive_ns=duration, exclusive_ns=duration)
        if state.depth:
            totals[state.kind, stack[-2].label]["exclusive_ns"] -= duration
    return totals


def compare_totals(ours: dict[tuple[str, str], Counter[str]], dump: Dump) -> Iterator[str]:
    for key, expected in state_totals(dump.states()).items():
        got = ours[key]
        if got["count"] < expected["count"] or any(got[time] != expected[time] for time in TIMES):
            yield f"{key}: {dict(got)}; expected {dict(expected)}"


def stats(path: Path, dump: Dump) -> Iterator[str]:
    ours: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        if row["kind"] == "state":
            ours[row["channel"], row["name"]].update({name: int(row[name]) for name in ("count", *TIMES)})
    yield from compare_totals(ours, dump)
    messages = [row for row in rows if row["kind"] == "message"]
    got = sum(int(row["count"]) for row in messages), sum(int(row["inclusive_ns"]) for row in messages)
    if got != (expected := (dump.flights().total(), sum(dump.flights().elements()))):
        yield f"messages and their flight: {got}; expected {expected}"


def chrome(path: Path, dump: Dump) -> Iterator[str]:
    events = json.loads(path.read_text(encoding="utf-8"), parse_float=Decimal)["traceEvents"]
    named = {(event["pid"], event["tid"]) for event in events if event["name"] == "thread_name"}
    stacks: dict[tuple[int, int], list[State]] = defaultdict(list)
    slices: dict[tuple[int, int], list[State]] = defaultdict(list)
    flows: Counter[int] = Counter()
    for event in (event for event in events if event["ph"] != "M"):
        lane, time = (event["pid"], event["tid"]), int(event["ts"] * 1000)
        if lane not in named:
            yield f"thread {lane} has no name"
        if event["name"] in ("(send)", "(receive)"):
            continue
        if event["ph"] == "B":
            stacks[lane].append(State("", event["cat"], time, time, len(stacks[lane]), event["name"]))
            slices[lane].append(stacks[lane][-1])
        elif event["ph"] == "E":
            stacks[lane].pop().end = time
        elif event["ph"] in "sf":
            flows[event["id"]] += time if event["ph"] == "f" else -time
    yield from (f"slices never end on {lane}" for lane, stack in stacks.items() if stack)
    yield from compare_totals(state_totals([state for lane in slices.values() for state in lane]), dump)
    yield from differences("flight", Counter(flows.values()), dump.flights())


def main(arguments: list[str]) -> int:
    match arguments:
        case ["paraver", out, source, unit]:
            faults = list(paraver(Converted(Path(out)), Source(Path(source), unit)))
        case ["running", out, dump, unit, rule]:
            faults = list(running(Converted(Path(out)), Dump(Path(dump), unit), rule))
        case ["dump", out, dump, unit]:
            faults = list(same_dump(Dump(Path(out), "s"), Dump(Path(dump), unit)))
        case ["stats", out, dump, unit]:
            faults = list(stats(Path(out), Dump(Path(dump), unit)))
        case ["chrome", out, dump, unit]:
            faults = list(chrome(Path(out), Dump(Path(dump), unit)))
        case _:
            print(__doc__, file=sys.stderr)
            return 2
    print(*faults[:10], f"{len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
