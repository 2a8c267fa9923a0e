#!/usr/bin/env python3
"""replay_rules.py TRACE.prv: lists where an MPI trace breaks a rule of prv2dim or Dimemas 5.5.0. Needs neither."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

sys.dont_write_bytecode = True
from prv_audit import Thread, Trace  # noqa: E402

Line = list[tuple[int, int]]
Instants = list[tuple[int, list[Line]]]
MPI = range(50000001, 50000006)
COLLECTIVE, COMMUNICATOR, ROOT = 50000002, 50100004, 50100003
PARALLEL, WORKSHARING, OBSOLETE_CUDA_CALL = 60000001, 60000002, 63000001
PAUSE, END_KIND, END_TASK, END_TAG, END_ID = 0, 9, 10, 13, 14
REDUCE, RECEIVE = 9, 2
BLOCKING = range(1, 154)  # Score-P 2 records nothing of the other collectives, and Dimemas skips them
SENDS, WAITS = {1, 3, 33, 34, 35, 37, 38, 41, 42}, {5, 6, 39, 59, 60, 125, 126}
# By the kind of a message's end, the calls in which prv2dim takes it.
TAKEN_IN = {0: SENDS | {123, 124}, 2: {2, 4, 41, 42, 123, 124, 192, 193}, 3: SENDS | WAITS}


def instants_of(trace: Trace) -> dict[Thread, Instants]:
    lines: dict[Thread, list[tuple[int, Line]]] = defaultdict(list)
    for r in trace.records:
        if r[0] == 2:
            lines[r[2:5]].append((r[5], list(zip(r[6::2], r[7::2]))))
    return {thread: [(time, [line for _, line in group]) for time, group in groupby(own, key=lambda item: item[0])]
            for thread, own in lines.items()}


def frame_faults(trace: Trace) -> Iterator[str]:
    tasks = sorted({thread[:2] for thread in trace.cpus_of})
    if tasks[-1][0] != 1:
        yield "a second application"
    members = {int(line.split(":")[2]): len(line.split(":")) - 4 for line in trace.communicators}
    if members.get(1) != len(tasks):
        yield "communicator 1 is not the world"
    first_end = next((i for i, r in enumerate(trace.records) if r[0] == 2 and END_KIND in r[6::2]), 0)
    calls_of: dict[Thread, int] = {}
    for r in trace.records[:first_end]:
        if r[0] == 2:
            calls_of.update((r[2:5], kind if value else 0) for kind, value in zip(r[6::2], r[7::2]) if kind in MPI)
        elif r[0] == 3 and calls_of.get(r[2:5]) != COLLECTIVE:
            yield f"a communication ahead of the first end of a message, at {r[5]}"
    reductions: Counter[int] = Counter()
    for r in trace.records:
        pairs = dict(zip(r[6::2], r[7::2])) if r[0] == 2 else {}
        calls = {value for kind, value in zip(r[6::2], r[7::2]) if r[0] == 2 and kind == COLLECTIVE and value in BLOCKING}
        if r[0] == 1 and r[7] == 0:
            yield f"an Idle record at {r[5]}"
        if calls and pairs.get(COMMUNICATOR) not in members:
            yield f"a collective with no communicator at {r[5]}"
        elif REDUCE in calls:
            reductions[pairs[COMMUNICATOR]] += 1 - (members[pairs[COMMUNICATOR]] if ROOT in pairs else 0)
        if pairs.get(WORKSHARING) or (pairs.get(PARALLEL) and r[4] != 1) or OBSOLETE_CUDA_CALL in pairs:
            yield f"an event of OpenMP or CUDA where Dimemas expects none, at {r[5]}"
    yield from (f"MPI_Reduce lacks roots on communicator {number}" for number, n in reductions.items() if n)


def message_faults(threads: dict[Thread, Instants]) -> Iterator[str]:
    """All the ends at an instant go to its first call, provided that this call's exit begins a line."""
    ends: dict[bool, Counter[tuple[int, ...]]] = {True: Counter(), False: Counter()}
    for thread, instants in threads.items():
        call = 0
        for time, lines in instants:
            steps = [(value, i) for line in lines for i, (kind, value) in enumerate(line) if kind in MPI]
            first = call or (steps[0][0] if steps else 0)
            call = steps[-1][0] if steps else call
            exit_position = next((i for value, i in steps if not value), 0)
            for end in (dict(line) for line in lines if END_KIND in dict(line)):
                if first not in TAKEN_IN[end[END_KIND]] or exit_position:
                    yield f"call {first} of {thread} does not get its message at {time}"
                pair = (thread[1], end[END_TASK] + 1)
                if end[END_KIND] != 2 or first == RECEIVE:
                    is_send = end[END_KIND] == 0
                    ends[is_send][(*(pair if is_send else pair[::-1]), end[END_TAG], end[END_ID])] += 1
    if ends[True] != ends[False]:
        yield f"{ends[True].total()} sends do not match {ends[False].total()} completed receives"
    print(ends[True].total(), "messages")


def pause_faults(trace: Trace, threads: dict[Thread, Instants]) -> Iterator[str]:
    """Outside MPI calls, parallel regions and pauses, a first thread's time counts as Running."""
    excused: dict[Thread, set[int]] = defaultdict(set)
    for thread, instants in threads.items():
        depth = 0
        for time, lines in instants:
            depth += sum(1 if value else -1 for line in lines for kind, value in line
                         if kind in MPI or kind in (PAUSE, PARALLEL))
            if depth:
                excused[thread].add(time)
    for r in trace.records:
        if r[0] == 1 and r[4] == 1 and r[7] > 2 and r[5] not in excused[r[2:5]]:
            yield f"state {r[7]} of {r[2:5]} at {r[5]} would count as Running"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    judged = Trace(Path(sys.argv[1]))
    by_thread = instants_of(judged)
    found = [*frame_faults(judged), *message_faults(by_thread), *pause_faults(judged, by_thread)]
    print(*found[:10], f"{len(found)} faults", sep="\n")
    sys.exit(1 if found else 0)
