#!/usr/bin/env python3
"""Compares a converted sample with what other tools found in its source.

  sample_facts.py FACTS.tsv SAMPLE OUT.prv

Each of SAMPLE's facts must be reproduced, unless it is about the source's text alone.
"""

import csv
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from prv_audit import NS_PER, Thread, Trace

# No conversion shows these: they count lines, or describe their order or their agreement.
ABOUT_THE_TEXT = {
    "unmatched_lines", "time_steps_backwards", "start_steps_backwards", "header_records",
    "records_not_26_fields", "elapsed_differs_from_end_minus_start", "unfinished_resumed_pairs",
    "rows_where_list_length_differs_from_request", "switches_whose_prev_pid_is_not_the_last_next_pid",
    "unpaired", "strace/records", "ninja/records", "ovni/records",
}

Facts = dict[str, int]


class Span(NamedTuple):
    thread: Thread
    label: str
    begin: int
    length: int
    innermost: int


class Converted:
    def __init__(self, path: Path) -> None:
        self.trace = Trace(path)
        found = re.search(r"^#travert:origin:(-?\d+)", path.read_text(), re.M)
        self.origin = int(found[1]) if found else 0
        self.row_names = dict(zip(sorted(self.trace.cpus_of), self.trace.rows))

    def readings(self, name: str) -> list[tuple[Thread, int, int, int]]:
        """The events of each type whose label matches."""
        kinds = {kind for kind, label in self.trace.type_label.items() if re.fullmatch(name, label)}
        return [event for event in self.trace.events() if event[2] in kinds]

    def values(self, name: str) -> list[int]:
        return [value for _, _, _, value in self.readings(name)]

    def labels(self, name: str) -> Counter[str]:
        return Counter(self.trace.value_label[kind, value] for _, _, kind, value in self.readings(name) if value)

    def spans(self, name: str) -> list[Span]:
        spans = []
        stacks: dict[tuple[Thread, int], list[tuple[str, int, list[int]]]] = defaultdict(list)
        for thread, time, kind, value in self.readings(name):
            stack = stacks[thread, kind]
            if value:
                stack.append((self.trace.value_label[kind, value], time, []))
                continue
            label, begin, children = stack.pop()
            spans.append(Span(thread, label, begin, time - begin, time - begin - sum(children)))
            if stack:
                stack[-1][2].append(time - begin)
        return spans

    def totals(self, name: str) -> Facts:
        facts: Facts = defaultdict(int)
        for span in self.spans(name):
            facts["count:" + span.label] += 1
            facts["total:" + span.label] += span.length
            facts["total:innermost_" + span.label] += span.innermost
        return dict(facts)

    def counts(self, name: str) -> Facts:
        return {"count:" + label: count for label, count in self.labels(name).items()}

    def extent(self) -> Facts:
        times = [time for _, time, _, _ in self.trace.events()]
        return {"first_time": self.origin + min(times), "last_time": self.origin + max(times)}

    def row_count(self, name: str) -> int:
        return len({thread for thread, _, _, _ in self.readings(name)})


def ovni(out: Converted) -> Facts:
    return {"threads": len(out.row_names), **out.totals("Phase")}


def litl(out: Converted) -> Facts:
    records = len(out.readings("Region")) + len(out.readings("Event code"))
    return {"threads": len(out.row_names), "records": records, **out.totals("Region")}


def strace(out: Converted) -> Facts:
    calls = out.spans("System call")
    return {
        "threads": len(out.row_names),
        "calls": len(calls),
        "calls_without_duration": sum(call.length == 0 for call in calls),
        "exit_lines": len(out.readings("End of thread")),
        "signal_lines": len(out.readings("Signal")),
        **out.totals("System call"),
    }


def ftrace(out: Converted) -> Facts:
    cpus = out.totals("CPU state")
    speakers = {out.row_names[thread] for thread, _, _, _ in out.readings("Kernel event")}
    idle_tasks = {name for name in speakers if name.startswith("CPU ")}
    assert out.trace.running_ns() == cpus["total:busy"]
    return {
        "records": len(out.readings("Kernel event")),
        "pids_in_task_column": len(speakers - idle_tasks) + 1,
        "cpus": out.row_count("CPU state"),
        "total:cpu_busy": cpus["total:busy"],
        "total:cpu_idle": cpus["total:idle"],
        **out.counts("Kernel event"),
    }


def perf(out: Converted) -> Facts:
    return {
        "records": len(out.readings("Sample")),
        "threads": len(out.row_names),
        "stack_frames": len(out.readings("Sampled functions.*")),
        "sum_of_periods": sum(out.values("cpu-clock.*")),
        **out.counts("Sample"),
    }


def ninja(out: Converted) -> Facts:
    commands = len(out.spans("Output"))
    return {"distinct_commands": commands, "lanes_needed": len(out.row_names), **out.totals("Kind of output")}


def alog(out: Converted) -> Facts:
    messages, points = len(out.trace.messages()), len(out.readings("Event"))
    records = len(out.readings("State")) + points + 2 * messages
    return {
        "records": records,
        "records_declared_in_header": records,
        "processes": sum("#" not in name for name in out.row_names.values()),
        "sends": messages,
        "receives": messages,
        "point_events": points,
        **out.totals("State"),
    }


def jobs(out: Converted) -> Facts:
    """Needs each job twice: as a Task on its resources, and as a Job with its Wait."""
    on_resources = out.spans("Task")
    return {
        "records": len(out.spans("Job")),
        "resources": out.row_count("Task"),
        "resource_seconds": sum(span.length for span in on_resources),
        "total:wait": sum(out.values("Wait.*")) * NS_PER["s"],
        **out.totals("Job"),
    }


def sacct(out: Converted) -> Facts:
    spans = out.spans("Job")
    # A lane's jobs and their counts of cpus are in the same order.
    cpus: dict[Thread, list[int]] = defaultdict(list)
    for thread, _, _, count in out.readings("CPUs"):
        cpus[thread].append(count)
    return {
        "records": len(spans),
        "users": len({thread[:2] for thread in out.row_names}),
        "cpu_seconds": sum(span.length * cpus[span.thread].pop(0) for span in spans),
        "total:wait": sum(out.values("Wait.*")) * NS_PER["s"],
        **out.totals("Job"),
    }


READERS: dict[str, Callable[[Converted], Facts]] = {
    "ovni": ovni, "litl": litl, "strace": strace, "ftrace": ftrace, "perf": perf,
    "ninja": ninja, "alog": alog, "csv": jobs, "sacct": sacct,
}


def main(table: str, sample: str, converted: str) -> int:
    folder = sample.split("/")[0]
    out = Converted(Path(converted))
    found = out.extent() | READERS[folder](out)
    with open(table, newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["file"] == sample]
    rows = [row for row in rows if not {row["fact"], f"{folder}/{row['fact']}"} & ABOUT_THE_TEXT]

    faults = 0
    for row in rows:
        expected = int(row["value"]) * NS_PER.get(row["unit"].split(" ")[0], 1)
        if found.get(row["fact"]) != expected:
            print(f"{sample}: {row['fact']} is {found.get(row['fact'])}, not {expected}")
            faults += 1
    print(f"{sample}: {len(rows) - faults} of {len(rows)} facts reproduced")
    return 1 if faults or not rows else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
