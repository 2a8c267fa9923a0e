#!/usr/bin/env python3
"""awkward_trace.py SHAPE N > FILE: a trace of an awkward shape, in Pajé but for `tasks`, which is a .prv."""

import random
import sys
from collections.abc import Iterator

LAYOUTS = {
    "DefineContainerType": "Alias Type Name", "DefineStateType": "Alias Type Name",
    "DefineLinkType": "Alias Type StartContainerType EndContainerType Name",
    "CreateContainer": "Time Alias Type Container Name", "DestroyContainer": "Time Type Name",
    "PushState": "Time Type Container Value", "PopState": "Time Type Container",
    "StartLink": "Time Type Container Value StartContainer Key", "EndLink": "Time Type Container Value EndContainer Key",
}


def header(processes: int) -> Iterator[str]:
    for name, fields in LAYOUTS.items():
        yield f"%EventDef Paje{name} {name}"
        yield from (f"% {field} {'date' if field == 'Time' else 'string'}" for field in fields.split())
        yield "%EndEventDef"
    yield from ("DefineContainerType P 0 Process", "DefineStateType S P State", "DefineLinkType L 0 P P Link")
    yield from (f"CreateContainer 0 p{p} P 0 p{p}" for p in range(processes))


def state(step: int, container: str, value: str, kind: str = "S") -> str:
    return f"PushState {step}e-6 {kind} {container} {value}\nPopState {step}.5e-6 {kind} {container}"


def plain(n: int) -> Iterator[str]:
    yield from header(4)
    yield from (state(i, f"p{i % 4}", f"f{i % 7}") for i in range(n))


def labels(n: int) -> Iterator[str]:
    yield from header(4)
    yield from (state(i, f"p{i % 4}", f"task_{i}") for i in range(n))


def containers(n: int) -> Iterator[str]:
    yield from header(0)
    for i in range(n):
        yield f"CreateContainer {i}e-6 c{i} P 0 c{i}\n{state(i, f'c{i}', 'run')}\nDestroyContainer {i}.5e-6 P c{i}"


def state_types(n: int) -> Iterator[str]:
    yield from header(4)
    yield from (f"DefineStateType S{i} P type{i}" for i in range(n))
    yield from (state(i, f"p{i % 4}", "f", f"S{i}") for i in range(n))


def open_types(n: int) -> Iterator[str]:
    """All the types have a state at once."""
    yield from header(4)
    yield from (f"DefineStateType S{i} P type{i}" for i in range(n))
    yield from (f"PushState {i}e-6 S{i} p{i % 4} f" for i in range(n))
    yield from (f"PopState {2 * n - i}e-6 S{i} p{i % 4}" for i in reversed(range(n)))


def never_left(n: int) -> Iterator[str]:
    yield from header(4)
    yield from (f"PushState {i}e-6 S p{i % 4} f{i % 5}" for i in range(n))


def all_to_all(n: int) -> Iterator[str]:
    ranks = range(int(n**0.5))
    yield from header(len(ranks))
    yield from (f"StartLink {j}e-6 L 0 m p{i} {i}_{j}" for i in ranks for j in ranks)
    yield from (f"EndLink {len(ranks) + j}e-6 L 0 m p{i} {j}_{i}" for i in ranks for j in ranks)


def late_receives(n: int) -> Iterator[str]:
    """Message i leaves at i microseconds. All arrive afterwards, in random order."""
    yield from header(4)
    yield from (f"StartLink {i}e-6 L 0 m p{i % 4} {i}" for i in range(n))
    order = list(range(n))
    random.Random(1).shuffle(order)
    yield from (f"EndLink {n + turn}e-6 L 0 m p{(i + 1) % 4} {i}" for turn, i in enumerate(order))


def tasks(n: int) -> Iterator[str]:
    yield f"#Paraver (01/01/2024 at 00:00):100_ns:1(1):1:{n}({','.join(['1:1'] * n)})"
    yield from (f"1:1:1:{task}:1:0:100:1" for task in range(1, n + 1))


SHAPES = {
    shape.__name__: shape
    for shape in (plain, labels, containers, state_types, open_types, never_left, all_to_all, late_receives, tasks)
}

if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in SHAPES:
        sys.exit(f"{__doc__}\n{', '.join(SHAPES)}")
    sys.stdout.writelines(f"{line}\n" for line in SHAPES[sys.argv[1]](int(sys.argv[2])))
