#!/usr/bin/env python3
"""Judges the views beside a trace by what Paraver needs, without Paraver. Exits 1 and lists what is wrong.

  audit_views.py OUT.prv...
"""

import itertools
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from prv_audit import Thread, Trace

Colour = tuple[int, ...]
RUNNING = 1
FIRST_OWN_STATE = 50
MPI_TYPES = range(50000001, 50000006)
KERNEL_TYPES = (63000006, 63500006)
INSTRUCTIONS, CYCLES = 42000050, 42000059
SCREEN_TILES = 8
MANY_MESSAGES = 200  # their lines would hide the rows between the ranks
TABLE_BARS = 64  # pixels that a table takes beyond its height


@dataclass
class Cfg:
    name: str
    text: str

    @property
    def window(self) -> str:
        """The last one: it opens, or gives a table its columns."""
        return self.text.split("\nwindow_name ")[-1]

    def setting(self, key: str) -> str:
        return "".join(re.findall(rf"^{re.escape(key)}:? (.*)", self.window, re.M))

    @property
    def statistic(self) -> str:
        return self.setting("Analyzer2D.Statistic")

    @property
    def function(self) -> str:
        return self.setting("window_operation") or re.findall(r"\{thread, ([^}]*)", self.window)[0]

    @property
    def is_stack(self) -> bool:
        return "Stacked Val" in self.text

    def types(self, of_all_windows: bool = False) -> list[int]:
        """A product shows the values of the window before it."""
        windows = self.text.split("\nwindow_name ")
        text = self.text if of_all_windows else windows[-2] if self.function == "product" else "".join(windows[-3:])
        return [int(n) for line in re.findall(r"^window_filter_module evt_type \d+ (.*)", text, re.M)
                for n in line.split()]

    def hidden_rows(self) -> set[Thread]:
        lines = re.findall(r"^window_object thread \{ (\d+), (\d+), \d+, \{ (.*) \} \}$", self.window, re.M)
        return {(int(app) + 1, int(task) + 1, thread) for app, task, flags in lines
                for thread, flag in enumerate(flags.split(", "), 1) if flag == "0"}

    def colours(self) -> dict[int, Colour]:
        entries = re.findall(r"\{(\d+):([\d,]+)\}", self.setting("window_custom_color_palette"))
        is_enabled = self.setting("window_custom_color_enabled") == "true"
        return {int(code): colour_of(text) for code, text in entries if is_enabled}

    def frame(self) -> tuple[int, ...]:
        keys = ["Analyzer2D." + key for key in ("X", "Y", "Width", "Height")] if self.statistic else \
            ["window_" + key for key in ("position_x", "position_y", "width", "height")]
        x, y, width, height = (int(self.setting(key)) for key in keys)
        return x, y, width, height + (TABLE_BARS if self.statistic else 0)


def colour_of(text: str) -> Colour:
    return tuple(map(int, re.findall(r"\d+", text)))


def cfgs_beside(trace: Trace) -> dict[Path, Cfg]:
    stem = trace.beside("").name + "."
    return {path: Cfg(path.name[len(stem):-len(".cfg")], path.read_text(errors="replace"))
            for path in sorted(trace.path.parent.glob("*.cfg")) if path.name.startswith(stem)}


class Contents:
    """The values of each type and the states, by row; and who sends and receives."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.values: dict[int, dict[Thread, set[int]]] = defaultdict(lambda: defaultdict(set))
        self.states: dict[Thread, set[int]] = defaultdict(set)
        for thread, _, kind, value in trace.events():
            self.values[kind][thread].add(value)
        for record in (record for record in trace.records if record[0] == 1):
            self.states[record[2:5]].add(record[7])
        self.senders = {message[2:5] for message in trace.messages()}
        self.partners = self.senders | {message[8:11] for message in trace.messages()}

    def rows_of(self, cfg: Cfg) -> set[Thread]:
        if cfg.function == "State Record Dur.":
            return {row for row, states in self.states.items() if RUNNING in states}
        if not cfg.types():
            return self.partners | (set() if cfg.statistic else set(self.states))
        found = [{row for row, values in self.values[kind].items() if any(values) or not cfg.is_stack}
                 for kind in cfg.types()]
        return set.intersection(*found) if cfg.function == "divide" else set.union(*found)

    def values_of(self, *kinds: int) -> set[int]:
        return {value for kind in kinds for values in self.values[kind].values() for value in values} - {0}


def check_drawing(contents: Contents, cfg: Cfg) -> Iterator[str]:
    for kind in cfg.types(of_all_windows=True):
        if not contents.values[kind]:
            yield f"lists type {kind}, which does not occur"
    if cfg.setting("window_drawmode") != "draw_last" or cfg.setting("window_drawmode_rows") != "draw_last":
        yield "does not draw in proportion"
    rows = contents.rows_of(cfg)
    shown = set(contents.trace.cpus_of) - cfg.hidden_rows()
    if shown != (rows or set(contents.trace.cpus_of)):
        yield f"is wrong about the rows {sorted(shown ^ rows)[:5]}"
    draws_messages = cfg.setting("window_comm_lines_enabled") == "true"
    callers = {row for kind in MPI_TYPES for row, values in contents.values[kind].items() if any(values)}
    would_hide = len(contents.trace.messages()) >= MANY_MESSAGES and callers & contents.senders and shown != callers
    if cfg.name in ("states", "mpi") and draws_messages != bool(shown & contents.senders and not would_hide):
        yield "is wrong about messages"
    if max(map(len, contents.trace.rows)) > 60 and not cfg.setting("window_object_axis_position"):
        yield "leaves all its width to the names of the rows"


def check_scale(contents: Contents, cfg: Cfg) -> Iterator[str]:
    if cfg.setting("window_compute_y_max") != "true":
        low, high = (float(cfg.setting(f"window_{end}_y")) for end in ("minimum", "maximum"))
        factor = 10.0 ** -int(contents.trace.precision.get(cfg.types()[0], "0"))
        for value in contents.values_of(*cfg.types()):
            if not low <= value * factor <= high:
                yield f"{value * factor} is out of its range"
    if cfg.statistic and cfg.types():
        highest = max(contents.values_of(*cfg.types()))
        if int(cfg.setting("Analyzer2D.Maximum")) < highest or cfg.setting("Analyzer2D.Delta") != "1":
            yield "lacks a column for each value"


def check_colours(contents: Contents, cfg: Cfg) -> Iterator[str]:
    """A dozen codes must differ clearly. Extrae's states keep the colours that analysts know."""
    trace = contents.trace
    if cfg.setting("window_color_mode") != "window_in_code_mode" or cfg.statistic:
        return
    known: dict[int, Colour] = {}
    codes = {code for code in contents.values_of(*cfg.types())
             if any((kind, code) in trace.value_label for kind in cfg.types())}
    if not cfg.types():
        states = {state for states in contents.states.values() for state in states}
        codes = {state for state in states if state >= FIRST_OWN_STATE and state in trace.state_label}
        known = {state: colour_of(text) for state, text in trace.state_colour.items()
                 if state in states and 0 < state < FIRST_OWN_STATE}
    colours = cfg.colours()
    if missing := {code for code in codes if 0 < code < 2000} - set(colours):
        yield f"has no colour for {sorted(missing)[:5]}"
    own = {code: colour for code, colour in colours.items() if code in codes}
    rivals: dict[int, Colour] = {0: (0, 0, 0)}
    if len(colours) + len(known) <= 12:
        for (code, colour), (other, rival) in itertools.product(own.items(), (rivals | known | own).items()):
            if code != other and sum(abs(a - b) for a, b in zip(colour, rival)) < 64:
                yield f"{code} looks like {other}"


def check_set(contents: Contents, cfgs: list[Cfg]) -> Iterator[str]:
    has_calls = bool(contents.values_of(*MPI_TYPES))
    wanted = {
        "states": True,
        "mpi_profile": has_calls,
        "useful_duration": any(RUNNING in states for states in contents.states.values()),
        "gpu_kernels": bool(contents.values_of(*KERNEL_TYPES)),
        "ipc": bool(set(contents.values[INSTRUCTIONS]) & set(contents.values[CYCLES])),
        "communication_matrix": bool(contents.senders),
        "communication_bytes": any(message[13] for message in contents.trace.messages()),
    }
    for name, is_wanted in wanted.items():
        if is_wanted != any(cfg.name == name for cfg in cfgs):
            yield f"{name} is {'missing' if is_wanted else 'there without data'}"
    for a, b in itertools.combinations(cfgs, 2):
        (x, y, width, height), (left, top, across, down) = a.frame(), b.frame()
        overlap = -across < left - x < width and -down < top - y < height
        if (x, y) == (left, top) or (overlap and len(cfgs) <= SCREEN_TILES):
            yield f"{a.name} covers {b.name}"


def audit(trace: Trace) -> Iterator[str]:
    contents = Contents(trace)
    cfgs = list(cfgs_beside(trace).values())
    for cfg, check in itertools.product(cfgs, (check_drawing, check_scale, check_colours)):
        yield from (f"{cfg.name}: {fault}" for fault in check(contents, cfg))
    yield from check_set(contents, cfgs)


def main(paths: list[str]) -> int:
    if not paths:
        print(__doc__, file=sys.stderr)
        return 2
    faults = [f"{path}: {fault}" for path in paths for fault in itertools.islice(audit(Trace(Path(path))), 10)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
