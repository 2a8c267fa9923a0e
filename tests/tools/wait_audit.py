#!/usr/bin/env python3
"""Works out the waiting times of an archive from what otf2-print shows, and compares travert's.

  wait_audit.py ANCHOR STATS.csv     the CSV is that of `travert stats --csv --per-container`

It handles blocking collectives, and ranks that call MPI on one thread.
"""

import csv
import re
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field

FROM_ROOT = ("BCAST", "SCATTER", "SCATTERV")
TO_ROOT = ("REDUCE", "GATHER", "GATHERV")

# The kind, the call, the region around it, who waits, and for whom.
Key = tuple[str, str, str, str, str]


@dataclass
class Call:
    location: int
    name: str
    region: str
    enter: int
    leave: int = 0
    partners: list[tuple[str, "Call"]] = field(default_factory=list)


def find(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    return match[1] if match else ""


def printed(*arguments: str) -> list[str]:
    return subprocess.run(["otf2-print", *arguments], check=True, capture_output=True, text=True).stdout.splitlines()


def join_members(operation: str, members: list[tuple[Call, str]]) -> None:
    for call, root in members:
        is_root = root == str(call.location)
        if operation in FROM_ROOT:
            call.partners += [("collective_wait", other) for other, _ in members if str(other.location) == root]
        elif "HANDLE" not in operation and (is_root or operation not in TO_ROOT):
            call.partners += [("collective_wait", other) for other, _ in members]


def self_communicators(definitions: list[str]) -> set[str]:
    """Each of these has one id for all ranks, and yet one member."""
    groups = {line.split()[1] for line in definitions if line.startswith("GROUP ") and "Type: COMM_SELF" in line}
    communicators = (line for line in definitions if line.startswith("COMM "))
    return {line.split()[1] for line in communicators if find(r"Group: .*? <(\d+)>", line) in groups}


def read_calls(anchor: str, alone: set[str]) -> list[Call]:
    calls: list[Call] = []
    stacks: dict[int, list[Call]] = defaultdict(list)
    sends: dict[tuple[int, int, str], list[Call]] = defaultdict(list)
    receives: dict[tuple[int, int, str], list[tuple[int, Call]]] = defaultdict(list)
    postings: dict[tuple[int, str], int] = {}
    counts: Counter[tuple[int, str]] = Counter()
    instances: dict[tuple[str, int, str], list[tuple[Call, str]]] = defaultdict(list)
    for position, line in enumerate(printed(anchor)):
        if not (match := re.match(r"([A-Z_]+) +(\d+) +(\d+) *(.*)", line)):
            continue
        kind, location, time, rest = match[1], int(match[2]), int(match[3]), match[4]
        stack = stacks[location]
        envelope = find(r"(Communicator: .*, Tag: \d+)", rest)
        if kind == "ENTER":
            stack.append(Call(location, find(r'Region: "(.*)" <', rest), stack[-1].name if stack else "", time))
            calls.append(stack[-1])
        elif kind == "LEAVE":
            stack.pop().leave = time
        elif kind in ("MPI_SEND", "MPI_ISEND"):
            sends[location, int(find(r"<(\d+)>", rest)), envelope].append(stack[-1])
        elif kind == "MPI_IRECV_REQUEST":
            postings[location, find(r"Request: (\d+)", rest)] = position
        elif kind in ("MPI_RECV", "MPI_IRECV"):
            posted = postings.get((location, find(r"Request: (\d+)", rest)), position)
            receives[int(find(r"<(\d+)>", rest)), location, envelope].append((posted, stack[-1]))
        elif kind == "MPI_COLLECTIVE_END" and (communicator := find(r"Communicator: .*? <(\d+)>", rest)) not in alone:
            counts[location, communicator] += 1
            instance = communicator, counts[location, communicator], find(r"Operation: (\w+)", rest)
            instances[instance].append((stack[-1], find(r"Root: .*<(\d+)>", rest)))
    for pair, ends in receives.items():
        for (_, call), send in zip(sorted(ends, key=lambda end: end[0]), sends[pair], strict=True):
            call.partners.append(("late_sender", send))
    for (_, _, operation), members in instances.items():
        join_members(operation, members)
    return calls


def main() -> None:
    anchor, stats = sys.argv[1:]
    definitions = printed("-G", anchor)
    tick = 1e9 / int(find(r"Ticks per Seconds: (\d+)", "\n".join(definitions)))
    ranks = {int(line.split()[1]): find(r'Group: "(.*)"', line) for line in definitions if line.startswith("LOCATION ")}

    expected: dict[Key, float] = defaultdict(float)
    counts: Counter[Key] = Counter()
    for call in read_calls(anchor, self_communicators(definitions)):
        if call.partners:
            kind, latest = max(call.partners, key=lambda partner: partner[1].enter)
            key = kind, call.name, call.region, ranks[call.location], ranks[latest.location]
            expected[key] += max(0, min(latest.enter, call.leave) - call.enter) * tick
            counts[key] += 1

    found: Counter[Key] = Counter()
    with open(stats, encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["kind"] in ("late_sender", "collective_wait"):
                waiter, cause = (row[column].split("/")[0] for column in ("container", "peer"))
                found[row["kind"], row["channel"], row["name"], waiter, cause] += int(row["exclusive_ns"])

    # Each call's times are rounded to nanoseconds.
    faults = [f"{key}: {found[key]} ns, not {expected[key]:.0f}"
              for key in {*found, *expected} if abs(found[key] - expected[key]) > counts[key]]
    if faults or not found:
        sys.exit("\n".join(faults) or "nobody waits")


if __name__ == "__main__":
    main()
