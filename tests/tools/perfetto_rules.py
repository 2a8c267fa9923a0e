#!/usr/bin/env python3
"""Checks Chrome JSON against what Perfetto's importer needs in order to drop nothing.

perfetto_rules.py FILE prints each flow as `SLICE@TID > SLICE@TID`, and fails if a rule is broken.
"""

import json
import sys
from collections import defaultdict
from decimal import Decimal
from pathlib import Path


def main(path: Path) -> None:
    events = json.loads(path.read_text(encoding="utf-8"), parse_float=Decimal)["traceEvents"]
    stacks: dict[int, list[str]] = defaultdict(list)
    starts: dict[int, str] = {}
    now = Decimal(0)
    for event in (event for event in events if event["ph"] != "M"):
        phase, stack = event["ph"], stacks[event["tid"]]
        assert event["ts"] >= now, f"the importer would move {event}"
        assert phase != "X", "with an X, the importer puts each E first at its time"
        now = event["ts"]
        if phase == "B":
            stack.append(event["name"])
        elif phase == "E":
            assert stack and stack.pop() == event["name"], f"{event} ends no slice"
        elif phase in "sf":
            assert stack, f"{event} is in no slice"
            place = f"{stack[-1]}@{event['tid']}"
            assert (event["id"] in starts) == (phase == "f"), f"{event} is out of turn"
            if phase == "s":
                starts[event["id"]] = place
            else:
                print(starts.pop(event["id"]), ">", place)
    assert not starts, "flows have no end"
    assert not any(stacks.values()), "slices have no end"


if __name__ == "__main__":
    main(Path(sys.argv[1]))
