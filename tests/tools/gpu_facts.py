#!/usr/bin/env python3
"""gpu_facts.py FACTS.tsv OUT.prv STDERR FILE...: compares a GPU profile's conversion with the facts of its files.

STDERR is that of `convert -v`, whose counts excuse rows that are left out. Exits 1 and lists what is wrong.
"""

import csv
import re
import sys
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
from prv_audit import Trace, check  # noqa: E402

WORK = "GPU (kernel|copy)/"
HOST = "(GPU call|Library call|ROCTx.*)/"
CUPTI = "CUPTI_ACTIVITY_KIND_"
# A table, as the facts name it -> "type/label" of its intervals
TABLES = {
    f"{CUPTI}KERNEL": "GPU kernel/(?!CUDA graph)",
    f"{CUPTI}GRAPH_TRACE": "GPU kernel/CUDA graph",
    f"{CUPTI}MEMCPY": "GPU copy/Memcpy",
    f"{CUPTI}MEMSET": "GPU copy/Memset",
    f"{CUPTI}RUNTIME": "GPU call/",
    "OSRT_API": "OS runtime call/",
    "MPI_P2P_EVENTS": "[^/]*/MPI_(I?[sS]end|I?[rR]ecv)$",
    "MPI_COLLECTIVES_EVENTS": "[^/]*/MPI_Allreduce",
    "MPI_OTHER_EVENTS": "[^/]*/MPI_(Init|Finalize)",
    "wait calls": "[^/]*/MPI_Wait",
    "eventType 59": "NVTX(?! start/end| mark)",
    "eventType 60": "NVTX start/end",
    "eventType 34": "NVTX mark",
    "rocpd_op": WORK,
    "rocpd_api": HOST,
    "work": WORK,
    "calls": HOST,
}
ALIASES = {
    "distinct wait calls": "wait calls rows",
    "their summed duration": "wait calls summed duration",
    "KERN rows": "rows",
    "kernel_dispatch records": "rows",
}


def expected_facts(path: Path, files: list[str]) -> Counter[str]:
    facts: Counter[str] = Counter()
    for row in csv.DictReader(path.read_text().splitlines(), delimiter="\t"):
        if row["file"] not in files or not row["value"].isdigit():
            continue
        fact = re.sub(r"NVTX (.*) of (eventType \d+)", r"\2 \1", ALIASES.get(row["fact"], row["fact"]))
        if fact in ("rows", "summed duration"):
            fact = ("work " if re.search("kernel|copy|results", row["file"]) else "calls ") + fact
        if re.search("rows with a call of|links", fact):
            fact = "launches"
        facts[fact] += int(row["value"])
        if row["file"].startswith("v1/") and fact == "work rows":  # each has the time of its dispatch
            facts["launches"] += int(row["value"])
    return facts


def found_facts(trace: Trace, stderr: str) -> Counter[str]:
    facts: Counter[str] = Counter()
    for (_, kind, label), total in trace.stacked().items():
        is_mark = trace.type_label[kind].endswith(" mark")
        for table, pattern in TABLES.items():
            if re.match(pattern, f"{trace.type_label[kind]}/{label}"):
                facts[f"{table} rows"] += total.count
                facts[f"{table} summed duration"] += 0 if is_mark else int(total.ns)
    for count, table in re.findall(r"(\d+) rows of (\w+) ", stderr):
        facts[f"{table} rows"] += int(count)
    for message in trace.messages():
        is_launch = message[14] in (55001, 55002)
        facts["launches" if is_launch else "messages in the three files together"] += 1
        facts["their bytes"] += 0 if is_launch else message[13]
        facts["messages that arrive before they leave"] += message[12] < message[5]
    return facts


def main(facts_path: str, prv: str, stderr: str, *files: str) -> int:
    trace = Trace(Path(prv))
    expected = expected_facts(Path(facts_path), list(files))
    found = found_facts(trace, Path(stderr).read_text())
    compared = [f"{table} {what}" for table in TABLES for what in ("rows", "summed duration")]
    compared += [f"{CUPTI}SYNCHRONIZATION rows", "messages in the three files together", "their bytes"]
    compared = [fact for fact in compared if fact in expected]
    faults = list(check(trace)) + ([] if compared else ["no fact was compared"])
    for fact in [*compared, "launches", "messages that arrive before they leave"]:
        if found[fact] != expected[fact]:
            faults.append(f"{fact}: {found[fact]}, not {expected[fact]}")
    print(*faults, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
