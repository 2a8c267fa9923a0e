#!/usr/bin/env python3
"""Judges by `otf2-print` what prv_audit.py leaves out. Exits 1 and lists what is wrong.

  otf2_audit.py judge  OUT.prv ANCHOR WARNINGS  messages, collectives, Running time, metrics, and
                                                that each kind of record is written or counted
  otf2_audit.py totals ANCHOR                   prints what a copy of the archive must keep
  otf2_audit.py calls  ANCHOR                   prints every record of a collective or a request
  otf2_audit.py show   OUT.prv                  prints the records with labels, on the source's clock
"""

import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from prv_audit import Thread, Trace, lines_of

WAITING_ROLES = {"BARRIER", "IMPLICIT_BARRIER", "TASK_WAIT", "TASK_CREATE", "CRITICAL", "FILE_IO", "DATA_TRANSFER"}
WAITING_NAMES = re.compile(r"MPI_|acc_wait|BUFFER FLUSH|[fl]?(open|close|read|write|seek)$"
                           r"|(cu|hip).*(Synchronize|Memcpy|Memset|Launch|[Aa]lloc|Free|StreamCreate|EventRecord)"
                           r"|pthread_(create|join|mutex_lock|barrier_wait|cond_wait|rwlock_(rd|wr)lock)")


@dataclass
class Event:
    kind: str
    location: int
    ns: int
    rest: str
    call: int = 0  # when the MPI call around it began, or else its own time

    def number(self, name: str) -> int:
        return int(re.findall(rf"{name}: (\d+)", self.rest)[0])

    def reference(self, name: str) -> int | None:
        found = re.search(rf'{name}: (?:\d+ \()?".*?" <(\d+)>', self.rest)
        return int(found[1]) if found else None

    def region(self) -> str:
        return self.rest[self.rest.find('"') + 1 : self.rest.rfind('"')]


def leave(stack: list[Event], event: Event) -> Event | None:
    """A Leave ends the innermost region of its name, or else the innermost of all."""
    named = [i for i, entry in enumerate(stack) if entry.region() == event.region()]
    return stack.pop(named[-1] if named else -1) if stack else None


class Archive:
    def __init__(self, anchor: str) -> None:
        def printed(*flags: str) -> str:
            return subprocess.run(["otf2-print", *flags, anchor], capture_output=True, errors="replace").stdout

        self.definitions = printed("-G")
        rate, offset = map(int, self.defined(r"Ticks per Seconds: (\d+), Global Offset: (\d+)")[0])
        self.events: dict[int, list[Event]] = defaultdict(list)
        for kind, where, ticks, rest in re.findall(r"^([A-Z_0-9]+) +(\d+) +(\d+) *(.*)", printed(), re.M):
            ns = ((int(ticks) - offset) * 2 * 10**9 + rate) // (2 * rate)
            self.events[int(where)].append(Event(kind, int(where), ns, rest))
        creators = {group: by for group, by in self.defined(r"^LOCATION_GROUP +(\d+) .*Creator: .*<(\d+)>")}
        locations = self.defined(r"^LOCATION +(\d+) .*Type: (\w+),.*Group: .*<(\d+)>")
        self.process = {int(n): int(creators.get(group, group)) for n, _, group in locations}
        self.type = {int(n): kind for n, kind, _ in locations}
        self.threads = self.number_threads()
        for events in self.events.values():
            self.find_calls(events)

    def defined(self, pattern: str) -> list[tuple[str, ...]]:
        return [found.groups() for found in re.finditer(pattern, self.definitions, re.M)]

    def number_threads(self) -> dict[int, Thread]:
        """In these archives, processes are defined in the order of their ranks."""
        rows = sorted((n for n in self.type if self.type[n] != "METRIC" and n in self.events),
                      key=lambda n: self.type[n] != "CPU_THREAD")
        tasks = sorted({self.process[n] for n in rows})
        return {n: (1, task, thread) for task, process in enumerate(tasks, 1)
                for thread, n in enumerate((n for n in rows if self.process[n] == process), 1)}

    @staticmethod
    def find_calls(events: list[Event]) -> None:
        stack: list[Event] = []
        for event in events:
            if event.kind == "ENTER":
                stack.append(event)
            elif event.kind == "LEAVE":
                leave(stack, event)
            event.call = stack[-1].ns if stack and stack[-1].region().startswith("MPI_") else event.ns

    def of_kind(self, *kinds: str) -> Iterator[Event]:
        return (event for events in self.events.values() for event in events if event.kind in kinds)

    def messages(self) -> Counter[tuple[object, ...]]:
        """First in, first out, with receives in the order of their posting."""
        sends: dict[tuple[int | None, ...], list[tuple[int, int, Event]]] = defaultdict(list)
        receives: dict[tuple[int | None, ...], list[tuple[int, int, Event]]] = defaultdict(list)
        posted: dict[tuple[int, int], tuple[int, int]] = {}
        for place, e in enumerate(self.of_kind("MPI_SEND", "MPI_ISEND", "MPI_RECV", "MPI_IRECV", "MPI_IRECV_REQUEST")):
            me = self.process[e.location]
            if e.kind == "MPI_IRECV_REQUEST":
                posted[me, e.number("Request")] = (e.ns, place)
            elif (peer := e.reference("Receiver")) is not None:
                sends[me, self.process[peer], e.reference("Communicator"), e.number("Tag")].append((e.call, place, e))
            elif (peer := e.reference("Sender")) is not None:
                start = posted.pop((me, e.number("Request"))) if e.kind == "MPI_IRECV" else (e.call, place)
                receives[self.process[peer], me, e.reference("Communicator"), e.number("Tag")].append((*start, e))
        return Counter((self.threads[s.location], called, s.ns, self.threads[r.location], began, r.ns,
                        s.number("Length"), key[3])
                       for key in sends
                       for (called, _, s), (began, _, r) in zip(sorted(sends[key]), sorted(receives[key])))

    def collectives(self) -> Counter[tuple[object, ...]]:
        found: Counter[tuple[object, ...]] = Counter()
        for e in self.of_kind("MPI_COLLECTIVE_END"):
            root = e.reference("Root")
            group = self.defined(rf"^COMM +{e.reference('Communicator')} .*Group: .*?<(\d+)>")[0][0]
            listed = self.defined(rf"^GROUP +{group} .*Type: COMM_(?:GROUP|SELF).* Members?(.*)")[0][0]
            members = tuple(self.threads[int(n)][1] for n in re.findall(r"<(\d+)>", listed) or [e.location])
            is_root = root is not None and self.process[root] == self.process[e.location]
            found[self.threads[e.location], e.call, e.number("Sent"), e.number("Received"), is_root, members] += 1
        return found

    def running_ns(self, location: int) -> int:
        regions = self.defined(r'^REGION +\d+ +Name: "(.*?)" <.*Role: (\w+).*?, Paradigm: (.*?),')
        waiting = {name for name, role, paradigm in regions
                   if role in WAITING_ROLES or WAITING_NAMES.match(name) and paradigm.upper().strip('"') != "COMPILER"}
        events = self.events[location]
        is_main = self.threads[location][2] == 1
        is_worker = not is_main and any(event.kind == "THREAD_TEAM_BEGIN" for event in events)
        stack: list[Event] = []
        total, teams, started, paused = 0, 0, False, is_worker
        for event, following in zip(events, events[1:]):
            if event.kind == "ENTER":
                stack.append(event)
            elif event.kind == "LEAVE":
                leave(stack, event)
            teams += {"THREAD_TEAM_BEGIN": 1, "THREAD_TEAM_END": -1}.get(event.kind, 0)
            started = {"THREAD_BEGIN": True, "THREAD_END": False}.get(event.kind, started)
            if event.kind in ("THREAD_FORK", "THREAD_TEAM_END", "IO_OPERATION_BEGIN"):
                paused = True
            elif event.kind in ("THREAD_JOIN", "THREAD_TEAM_BEGIN", "IO_OPERATION_COMPLETE"):
                paused = False
            elif self.type[location] != "CPU_THREAD" and event.kind.startswith("RMA_"):
                paused = event.kind in ("RMA_PUT", "RMA_GET")
            runs = stack[-1].region() not in waiting if stack else is_main or started or teams > 0
            total += following.ns - event.ns if runs and not paused else 0
        return total

    def readings(self) -> dict[str, list[list[Decimal]]]:
        """By member: the series of each location."""
        series: dict[str, dict[int, list[Decimal]]] = defaultdict(lambda: defaultdict(list))
        for event in self.of_kind("METRIC"):
            for name, value in re.findall(r'\("(.*?)" <\d+>; \w+; ([^)]*)\)', event.rest):
                series[name][event.location].append(Decimal(value))
        return {name: list(by_location.values()) for name, by_location in series.items()}


class Converted(Trace):
    def origin(self) -> int:
        return next(int(line.split(":")[2]) for line in lines_of(self.path) if line.startswith("#travert:origin:"))

    def labelled(self) -> Iterator[tuple[Thread, int, str, str]]:
        origin = self.origin()
        for thread, time, kind, value in self.events():
            number = Decimal(value).scaleb(-int(self.precision.get(kind, 0))).normalize()
            label = self.value_label.get((kind, value), f"{number:f}")
            yield thread, time + origin, re.sub(r" \[.*", "", self.type_label[kind]), label

    def links(self) -> Counter[tuple[object, ...]]:
        o = self.origin()
        return Counter((r[2:5], r[5] + o, r[6] + o, r[8:11], r[11] + o, r[12] + o, r[13], r[14]) for r in self.messages())

    def collectives(self) -> Counter[tuple[object, ...]]:
        """Only those on the line that enters an MPI call."""
        members = {int(c[2]): tuple(map(int, c[4:])) for line in self.communicators if (c := line.split(":"))[0] == "c"}
        origin = self.origin()
        lines = ((r, [pair for pair in zip(r[6::2], r[7::2]) if pair[1] or pair[0] > 50100000])
                 for r in self.records if r[0] == 2)
        return Counter((r[2:5], r[5] + origin, got[50100001], got[50100002], got.get(50100003) == 1,
                        members.get(got.get(50100004, -1), ()))
                       for r, pairs in lines
                       if 50100001 in (got := dict(pairs)) and got.keys() & range(50000001, 50000006))


def differences(what: str, ours: Counter[tuple[object, ...]], theirs: Counter[tuple[object, ...]]) -> Iterator[str]:
    yield from (f"{what} lost: {item}" for item in theirs - ours)
    yield from (f"{what} invented: {item}" for item in ours - theirs)


def judge_running(trace: Converted, archive: Archive) -> Iterator[str]:
    running: Counter[Thread] = Counter()
    for r in trace.records:
        running[r[2:5]] += r[6] - r[5] if r[0] == 1 and r[7] == 1 else 0
    for location, thread in archive.threads.items():
        if running[thread] != (expected := archive.running_ns(location)):
            yield f"thread {thread} runs for {running[thread]} ns; expected {expected}"


def judge_metrics(trace: Converted, archive: Archive) -> Iterator[str]:
    """Each member must have come as a counter or as a gauge. otf2-print gives doubles 6 digits."""
    written: dict[str, list[Decimal]] = defaultdict(list)
    for _, _, name, label in trace.labelled():
        if re.fullmatch(r"-?[\d.]+", label):
            written[name].append(Decimal(label))
    for name, series in archive.readings().items():
        labels = [label for label in written if re.fullmatch(re.escape(name.strip()) + r"( \(.*\))?", label)]
        got = [value for label in labels for value in written[label]]
        is_counter = sum(got) == sum(values[-1] - values[0] for values in series)
        levels = [value for values in series for value in values]
        slack = max(abs(level) for level in levels) / 10**5 + Decimal("0.000001")
        is_gauge = got and abs(max(got) - max(levels)) <= slack and abs(min(got) - min(levels)) <= slack
        if not is_counter and not is_gauge:
            yield f"the readings of {name} are neither its counts nor its levels"


# The event type, and its value, that a kind of record becomes.
WRITTEN_AS = {
    "PROGRAM_BEGIN": ("Program event", "Begin"), "PROGRAM_END": ("Program event", "End"),
    "THREAD_FORK": ("Threads requested", None), "THREAD_JOIN": ("Thread event", "Join"),
    "THREAD_BEGIN": ("Thread event", "Begin"), "THREAD_END": ("Thread event", "End"),
    "THREAD_TEAM_BEGIN": ("Part of the thread", "Team member"), "THREAD_TEAM_END": ("Part of the thread", "Team member"),
    "THREAD_TASK_CREATE": ("Task event", "Create"), "THREAD_TASK_SWITCH": ("Task event", "Switch"),
    "THREAD_TASK_COMPLETE": ("Task event", "Complete"),
    "COMM_CREATE": ("Communicator created", None), "COMM_DESTROY": ("Communicator destroyed", None),
    "RMA_PUT": ("RMA event", "Put"), "RMA_GET": ("RMA event", "Get"),
    "RMA_OP_COMPLETE_BLOCKING": ("RMA event", "Complete"),
    "RMA_WIN_CREATE": ("RMA event", "Create window"), "RMA_WIN_DESTROY": ("RMA event", "Destroy window"),
    "IO_CREATE_HANDLE": ("I/O event", "Open"), "IO_DESTROY_HANDLE": ("I/O event", "Close"),
    "IO_SEEK": ("I/O event", "Seek"), "IO_OPERATION_BEGIN": ("I/O bytes requested", None),
    "IO_OPERATION_COMPLETE": ("I/O event", "Complete"), "PARAMETER_UINT64": ("callsite id", None),
}
JUDGED_ELSEWHERE = {"ENTER", "LEAVE", "METRIC", "MPI_COLLECTIVE_BEGIN", "MPI_COLLECTIVE_END"}
MESSAGE_RECORDS = {"MPI_SEND", "MPI_ISEND", "MPI_RECV", "MPI_IRECV"}


COUNTED_AS = {
    "MPI_ISEND_COMPLETE": "completions of sends",
    "MPI_REQUEST_TEST": "tests of requests",
    "MPI_IRECV_REQUEST": "receives are posted but",
}


def judge_kinds(trace: Converted, archive: Archive, warnings: str) -> Iterator[str]:
    def counted(pattern: str) -> int:
        return sum(int(n.replace(",", "")) for n in re.findall(rf"([\d,]+) (?:{pattern})", warnings))

    kinds = Counter(event.kind for events in archive.events.values() for event in events)
    written = Counter(key for _, _, name, label in trace.labelled() for key in ((name, None), (name, label)))
    for kind in kinds.keys() - JUDGED_ELSEWHERE - MESSAGE_RECORDS:
        found = written[WRITTEN_AS[kind]] if kind in WRITTEN_AS else 0
        found += kinds["MPI_IRECV"] if kind == "MPI_IRECV_REQUEST" else 0
        found += counted(COUNTED_AS.get(kind, kind.title().replace("_", "") + " records"))
        if found != kinds[kind]:
            yield f"{found} of {kinds[kind]} {kind} are written or counted"
    halves = 2 * len(trace.messages()) + counted("sends (?:have|and receives name)|receives have")
    if halves != (expected := sum(kinds[kind] for kind in MESSAGE_RECORDS)):
        yield f"{halves} of {expected} sends and receives are written or counted"
    moved = sum(int(label) for _, _, name, label in trace.labelled() if name == "RMA bytes")
    if moved != (expected := sum(event.number("Bytes") for event in archive.of_kind("RMA_PUT", "RMA_GET"))):
        yield f"RMA moves {moved} bytes; expected {expected}"


def judge(trace: Converted, archive: Archive, warnings: str) -> Iterator[str]:
    yield from differences("message", trace.links(), archive.messages())
    yield from differences("collective", trace.collectives(), archive.collectives())
    yield from judge_running(trace, archive)
    yield from judge_metrics(trace, archive)
    yield from judge_kinds(trace, archive, warnings)


def totals(archive: Archive) -> Iterator[str]:
    """With no absolute time, since a copy has another clock."""
    for location, thread in archive.threads.items():
        stack: list[Event] = []
        inside: Counter[str] = Counter()
        for event in archive.events[location]:
            if event.kind == "ENTER":
                stack.append(event)
            elif event.kind == "LEAVE" and (entry := leave(stack, event)):
                inside[entry.region()] += event.ns - entry.ns
        yield from (f"region {thread} {name} {ns}" for name, ns in inside.items())
    start = min((event.ns for event in archive.of_kind("MPI_SEND", "MPI_ISEND")), default=0)
    for message in archive.messages().elements():
        times = [time - start for i in (1, 2, 4, 5) if isinstance(time := message[i], int)]
        yield f"message {message[0]} {message[3]} {times} {message[6:]}"
    yield from (f"collective {item[0]} {item[2:]}" for item in archive.collectives().elements())
    readings = archive.readings()
    for (name,) in archive.defined(r'^METRIC_MEMBER +\d+ +Name: "(PAPI_\w+|FP_.*?|cycles)" .*Mode: ACCUMULATED_START'):
        yield f"counter {name} {sum(values[-1] - values[0] for values in readings[name])}"


def show(trace: Converted) -> Iterator[str]:
    def name(thread: object) -> str:
        return ".".join(map(str, thread)) if isinstance(thread, tuple) else str(thread)

    origin = trace.origin()
    yield from (f"row {name(thread)} {row}" for thread, row in zip(trace.cpus_of, trace.rows))
    yield from trace.communicators
    for r in trace.records:
        if r[0] == 1:
            yield f"state {name(r[2:5])} {max(0, r[5] + origin)} {r[6] + origin} {trace.state_label[r[7]]}"
    yield from (f"event {name(thread)} {time} {kind} = {label}" for thread, time, kind, label in trace.labelled())
    yield from ("message " + " ".join(map(name, link)) for link in trace.links().elements())


def calls(archive: Archive) -> Iterator[str]:
    """A location is known by the ends of its life, since a copy numbers them anew."""
    origin = min((event.ns for event in archive.of_kind("ENTER")), default=0)
    for events in archive.events.values():
        life = [event.ns - origin for event in events if event.kind in ("ENTER", "LEAVE")] or [0]
        for event in events:
            if re.search("MPI_I|MPI_REQUEST|MPI_COLLECTIVE|NON_BLOCKING", event.kind):
                said = re.findall(r"(?:Operation|Root|Sent|Received|Request|Tag): \w+", event.rest)
                yield " ".join([f"{life[0]}-{life[-1]}", str(event.ns - origin), event.kind, *said])


def main(arguments: list[str]) -> int:
    match arguments:
        case ["judge", out, anchor, warnings]:
            faults = list(judge(Converted(Path(out)), Archive(anchor), Path(warnings).read_text()))
            print(*faults[:10], f"{len(faults)} faults", sep="\n")
            return 1 if faults else 0
        case ["totals", anchor]:
            print(*sorted(totals(Archive(anchor))), sep="\n")
        case ["calls", anchor]:
            print(*sorted(calls(Archive(anchor))), sep="\n")
        case ["show", out]:
            print(*show(Converted(Path(out))), sep="\n")
        case _:
            print(__doc__, file=sys.stderr)
            return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
