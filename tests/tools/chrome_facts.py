#!/usr/bin/env python3
"""chrome_facts.py OUT.prv FACTS.tsv SAMPLE...: compares the conversion of Chrome's JSON or of spans with the facts
of its samples, which another program computed. It also applies `prv_audit.py check`. Exits 1 and lists what is wrong."""

import csv
import sys
from collections import Counter
from pathlib import Path

from prv_audit import Total, Trace, check

# PyTorch's categories -> the label of their event type
STACKS = {
    "Operator": ("cpu_op", "Operator"),
    "Annotation": ("user_annotation",),
    "GPU call": ("cuda_runtime", "Runtime"),
    "GPU kernel": ("kernel", "Kernel"),
    "GPU copy": ("gpu_memcpy", "gpu_memset", "Memcpy", "Memset"),
    "GPU annotation": ("gpu_user_annotation",),
    "GPU synchronization": ("cuda_sync",),
    "Profiler": ("Trace",),
}
USER_FUNCTION = 60000019
KERNEL_TYPES = (63000006, 63500006)
RUNNING, GROUP_COMMUNICATION = 1, 13

Comparison = tuple[str, object, object]


def stack_totals(trace: Trace) -> dict[str, Total]:
    totals: dict[str, Total] = {}
    for (_, kind, _), total in trace.stacked().items():
        if kind == USER_FUNCTION or kind in KERNEL_TYPES or trace.value_label.get((kind, 0)) == "End (stacked)":
            name = "Extrae's kernels" if kind in KERNEL_TYPES else trace.type_label[kind]
            totals.setdefault(name, Total()).add(total.count, total.ns)
    return totals


def compare_kineto(trace: Trace, facts: Counter[str]) -> list[Comparison]:
    totals = stack_totals(trace)
    found: list[Comparison] = []
    for label, categories in [*STACKS.items(), ("Extrae's kernels", STACKS["GPU kernel"])]:
        total = totals.get(label, Total())
        expected = [sum(facts[f"X {what}, cat {c}"] for c in categories) for what in ("count", "summed dur")]
        found.append((label, [total.count, total.ns], expected))
    streams = [thread for thread, name in zip(trace.cpus_of, trace.rows) if name.startswith(("CUDA-D", "HIP-D"))]
    states: Counter[int] = Counter()
    for record in trace.records:
        if record[0] == 1 and record[2:5] in streams:
            states[record[7]] += record[6] - record[5]
    tags = Counter(message[14] for message in trace.messages())
    communication = facts["their summed dur"]
    return [
        *found,
        ("launches", tags.pop(55001, 0), facts["launch-to-kernel links by args.correlation"]),
        ("copies", tags.pop(55002, 0), facts["call-to-copy or memset links by args.correlation"]),
        ("other messages", tags.total(), 0),
        ("backward arrows", sum(m[12] < m[6] for m in trace.messages()),
         facts["GPU operations that start before their call"]),
        ("NCCL's time", states[GROUP_COMMUNICATION], communication),
        ("useful time", states[RUNNING], totals["GPU kernel"].ns - communication),
    ]  # fmt: skip


def compare_slices(trace: Trace, facts: Counter[str]) -> list[Comparison]:
    totals = stack_totals(trace)
    count, time = sum(t.count for t in totals.values()), sum(t.ns for t in totals.values())
    if facts["spans"]:
        return [
            ("spans", [count, time], [facts["spans"], facts["summed duration"]]),
            ("tasks", len({thread[1] for thread in trace.cpus_of}), facts["services"] or 1),
            ("references", len(trace.messages()), facts["references to a span in the file"]),
        ]
    waits = totals.get("Async slice", Total())
    found: list[Comparison] = [
        ("slices", count - waits.count, facts["events with ph X"] + facts["B/E pairs"]),
        ("their time", time - waits.ns, facts["X summed dur"] + facts["B/E summed duration"]),
        ("async slices", waits.count, facts["events with ph b"]),
        ("flows", len(trace.messages()), facts["flow f with an s of the same cat and id"]),
    ]
    if waits.count:
        found.append(("all time", time, facts["as Perfetto sees it: summed duration of ended slices"]))
    return found


def main(output: str, table: str, *samples: str) -> None:
    facts: Counter[str] = Counter()
    with Path(table).open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["file"] in samples and row["unit"] in ("count", "ns"):
                facts[row["fact"]] += int(row["value"])
    if not facts:
        sys.exit(f"no facts of {samples}")
    compare = compare_kineto if samples[0].startswith("kineto") else compare_slices
    trace = Trace(Path(output))
    wrong = list(check(trace))
    wrong += [f"{what}: {got}, not {wanted}" for what, got, wanted in compare(trace, facts) if got != wanted]
    if wrong:
        sys.exit("\n".join([*samples, *wrong]))


if __name__ == "__main__":
    main(*sys.argv[1:])
