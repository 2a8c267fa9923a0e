#!/usr/bin/env python3
"""Compares a converted CTF trace with what Babeltrace printed of it.

  ctf_facts.py FACTS.tsv SAMPLE OUT.prv MESSAGES
"""

import csv
import re
import sys
from pathlib import Path

from sample_facts import Converted


def measure(out: Converted, messages: str) -> dict[str, int]:
    def counted(what: str) -> int:
        found = re.search(r"(\d+) " + what, messages)
        return int(found[1]) if found else 0

    spans = out.spans("Region")
    names = out.labels("Event")
    for span in spans:
        entry, leave = (("lttng_ust_cyg_profile:func_entry", "lttng_ust_cyg_profile:func_exit") if "0x" in span.label
                        else (span.label + "_begin", span.label + "_end"))
        names[entry] += 1
        names[leave] += 1
    extent = out.extent()
    return {
        "event names": len(names), "first event": extent["first_time"], "last event": extent["last_time"],
        "events": sum(names.values()), "begin/end pairs": len(spans),
        "their summed duration": sum(span.length for span in spans),
        "distinct vtid": out.row_count("Event|Region"),
        "discarded events reported": counted("events were lost"),
        "discarded packets reported": counted("packets of events were lost"),
        **{"events named " + name: count for name, count in names.items()}}


def main() -> None:
    table, sample, converted, messages = sys.argv[1:]
    found = measure(Converted(Path(converted)), Path(messages).read_text())
    with open(table, newline="") as file:
        facts = {row["fact"]: row["value"] for row in csv.DictReader(file, delimiter="\t") if row["file"] == sample}
    del facts["CTF version"]
    if facts["discarded events reported"] != "0" and any("func_exit" in fact for fact in facts):
        # A region that a loss closed looks like one that its exit did.
        del facts["events"], facts["events named lttng_ust_cyg_profile:func_exit"]
    wrong = [f"{fact}: {found.get(fact)}, not {value}" for fact, value in facts.items() if found.get(fact) != int(value)]
    sys.exit("\n".join(wrong) or 0)


if __name__ == "__main__":
    main()
