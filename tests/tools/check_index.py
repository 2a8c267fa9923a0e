#!/usr/bin/env python3
"""check_index.py SEED ORDER [CUTS]: cuts of a stored stream, which use its index, must be those of the same bytes from a pipe.

The trace is as disorderly as the model allows, and its times are coarse, so that much lies on the marks.
ORDER is time, thread or shuffled.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

LENGTH = 4000
EVENTS = 90000
THREADS = [f"t{i}" for i in range(7)]
DEFINITIONS = ["state\tstack\tpriority=3", "state\tflat\tpriority=2", "state\tlate\tpriority=1", "state\tspans",
               "counter\tcycles", "counter\tloads", "gauge\tlevel", "event\tmarks", "link\tlinks"]


def fields(draw: random.Random) -> list[str]:
    choices = [f"cycles={draw.randrange(10**6)}", f"loads={draw.randrange(99)}", f"level+={draw.randrange(-9, 9)}",
               'marks="text"']
    return draw.sample(choices, draw.randint(1, 3))


def event(draw: random.Random, time: int, depth: list[int]) -> list[object]:
    def near() -> int:
        return time + draw.choice((0, 1, 3, 3, 5, draw.randrange(LENGTH) if draw.random() < 0.05 else 2))

    value, kind = draw.choice("abcd"), draw.random()
    if kind < 0.3:
        enters = draw.randrange(12) > depth[0]
        depth[0] += 1 if enters else -1
        return ["push", "stack", value] if enters else ["pop", "stack", draw.choice((value, "-"))]
    if kind < 0.35:
        channel = "late" if time > LENGTH * 0.7 else "flat"
        return ["set", channel, value] if draw.random() < 0.5 else ["reset", channel, "-"]
    if kind < 0.45:
        return ["interval", "spans", value, near()]
    if kind < 0.5:
        return ["point", "marks", value, "-"]
    if kind < 0.6:
        return ["message", "links", "-", draw.choice(THREADS), 8, 0, near() - 1]
    return [draw.choice(("send", "receive")), "links", "-", "-", draw.randrange(99), 0, draw.randrange(40), 0,
            f"@posting={draw.randrange(3)}", f"@physical={near() - 1}"]


def trace(draw: random.Random, order: str) -> str:
    instants: dict[tuple[int, str], list[list[object]]] = {}
    for index, thread in enumerate(THREADS):
        begin, end = (LENGTH * index // 9, LENGTH * (index + 3) // 9) if index % 2 else (10, LENGTH)
        depth, reads = [0], draw.choice((0.0005, 0.01, 0.3))
        for time in sorted(draw.randrange(begin, end) for _ in range(EVENTS // len(THREADS))):
            columns = event(draw, time, depth)
            if draw.random() < reads:
                columns = [*(columns if draw.random() < 0.5 else ["sample"]), *fields(draw)]
            instants.setdefault((time, thread), []).append(columns)
        if index in (1, 3):
            instants.setdefault((begin + index - 1, thread), []).insert(0, ["create"])
            instants.setdefault((end - 20, thread), []).append(["destroy"])
    keys = sorted(instants, key=lambda key: key[::-1] if order == "thread" else key)
    if order == "shuffled":
        draw.shuffle(keys)
    rows = [f"container\t{thread}\trole=thread" for thread in THREADS] + DEFINITIONS
    lines = [f"#{number:08}\t{row}" for number, row in enumerate(rows, 1)]
    lines += ["\t".join(map(str, (*key, f"{turn:02}", *columns)))
              for key in keys for turn, columns in enumerate(instants[key])]
    return "\n".join(["# travert text 1", *lines, "#end", ""])


def cut(bounds: list[str], stream: bytes | None) -> tuple[bytes, list[bytes]]:
    subprocess.run(["rm", "-f", "cut.txt"], check=True)
    done = subprocess.run(["travert", "cut", *([] if stream else ["run.tvs"]), *bounds, "-o", "cut.txt"],
                          input=stream, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"{bounds}: {done.stderr.decode()}")
    return Path("cut.txt").read_bytes(), re.findall(rb"\d+ messages cross", done.stderr)


def main() -> None:
    draw = random.Random(int(sys.argv[1]))
    Path("run.txt").write_text(trace(draw, sys.argv[2]))
    subprocess.run(["travert", "convert", "-q", "run.txt", "-o", "run.tvs"], check=True)
    stream = Path("run.tvs").read_bytes()
    if not int.from_bytes(stream[-8:], "little"):
        sys.exit("the stream has no index")
    spans = [["--end", "3%"], ["--begin", "97%", "--end", "100%"], ["--begin", "41%", "--end", "44%", "--keep-origin"]]
    for _ in range(int(sys.argv[3]) if len(sys.argv) > 3 else 4):
        begin = draw.randrange(LENGTH)
        spans.append(["--begin", f"{begin}ns", "--end", f"{begin + draw.choice((1, 30, 900))}ns"])
    for bounds in spans:
        if cut(bounds, None) != cut(bounds, stream):
            sys.exit(f"the index changes the cut {' '.join(bounds)}")


if __name__ == "__main__":
    main()
