#!/usr/bin/env python3
"""Checks that FLOPs and bytes add up over cuts, and are the same in every format.

    carm_sums.py random SEED... [--otf2]   traces made from each seed, whose totals are known
    carm_sums.py cuts TRACE [--otf2]       a given trace, against its own totals

FLOPs, loads and stores must add up exactly. Bytes depend on a burst's mix of widths, which a cut rounds.
"""
import csv
import math
import random
import subprocess
import sys
from pathlib import Path

Sums = dict[str, float]

COLUMNS = ("flops", "loads", "stores", "bytes")
NAMES = ["FP_ARITH:SCALAR_DOUBLE", "FP_ARITH:256B_PACKED_DOUBLE", "MEM_INST_RETIRED:LOADS", "MEM_INST_RETIRED:STORES"]
FIRST_TYPE, OTHER_COUNTER, COUNTER_SET = 44000001, 42000059, 41999999
TASKS = """tdl 1; format tasks "Tasks"; source text { separator ","; } clock nanoseconds; state task "Task";
counter a "%s"; counter b "%s"; counter c "%s"; counter d "%s";
record row { who: name; start: time; end: time; s: uint; v: uint; ld: uint; st: uint; }
on row { interval task = "work" from start to end in who counting a = s, b = v, c = ld, d = st; }
"""


def shell(command: str) -> str:
    done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    if done.returncode and "no counter of" not in done.stderr:
        sys.exit(f"{command}: {done.stderr}")
    return done.stdout


def counted(command: str) -> Sums:
    """The sums of the table of a command that ends in `travert carm`; none if no counter is read."""
    rows = list(csv.DictReader(shell(command + " -q -d windows --table -").splitlines()))
    return {column: math.fsum(float(row[column] or 0) for row in rows) for column in COLUMNS}


def compare(what: str, got: Sums, wanted: Sums) -> None:
    exact = all(got[column] == wanted[column] for column in COLUMNS[:3])
    if not exact or not math.isclose(got["bytes"], wanted["bytes"], rel_tol=1e-5):
        sys.exit(f"{what}: {got}, not {wanted}")


def same_every_way(command: str, formats: list[str]) -> Sums:
    piped = counted(f"{command} | travert carm")
    for extension in formats:
        shell(f"rm -rf part part.*; {command} -o part.{extension}")
        compare(f"{command} as .{extension}", counted(f"travert carm part.{extension}"), piped)
    return piped


def check(trace: str, edges: list[str], total: Sums, formats: list[str]) -> None:
    compare(trace, counted(f"travert carm {trace}"), total)
    compare(f"{trace}, converted", same_every_way(f"travert convert {trace}", formats), total)
    begins = [""] + [f"--begin {edge}" for edge in edges]
    ends = [f"--end {edge}" for edge in edges] + [""]
    parts = [same_every_way(f"travert cut {trace} {begin} {end}", formats) for begin, end in zip(begins, ends)]
    compare(f"{trace}, cut at {edges}", {key: sum(part[key] for part in parts) for key in COLUMNS}, total)


class Maker:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.total: Sums = dict.fromkeys(COLUMNS, 0)
        self.times: list[int] = []
        self.firsts: list[int] = []

    def instants(self) -> list[int]:
        times = [self.random.choice([2, 3, 500, 2000])]
        for _ in range(self.random.randint(1, 8)):
            times.append(times[-1] + self.random.choice([1, 2, 37, 1000, 4321]))
        self.times += times
        self.firsts.append(times[0])
        return times

    def work(self) -> list[int]:
        counts = [self.random.choice([0, 1, 1, 1]) * self.random.randint(10**10, 10**11) for _ in NAMES]
        scalar, vector, loads, stores = counts
        width = (8 * scalar + 32 * vector) / (scalar + vector or 1)
        for column, count in zip(COLUMNS, (scalar + 4 * vector, loads, stores, width * (loads + stores))):
            self.total[column] += count
        return counts

    def readings(self, task: int) -> list[tuple[int, str]]:
        """With or without a first reading of zeros, and a second set that takes turns as Extrae's do."""
        rotates, in_second = self.random.random() < 0.4, False
        zeros = "".join(f":{FIRST_TYPE + i}:0" for i in range(len(NAMES)))
        records = [(0, f":{COUNTER_SET}:1{zeros}")] if rotates or self.random.random() < 0.5 else []
        for time in self.instants():
            counts = [(OTHER_COUNTER, 10**6)] if in_second else list(enumerate(self.work(), FIRST_TYPE))
            line = "".join(f":{kind}:{count}" for kind, count in counts)
            if rotates and self.random.random() < 0.5:
                in_second = not in_second
                line += f":{COUNTER_SET}:2:{OTHER_COUNTER}:0" if in_second else f":{COUNTER_SET}:1{zeros}"
            records.append((time, line))
        return [(time, f"2:{task}:1:{task}:1:{time}{line}") for time, line in records]

    def paraver(self) -> str:
        records = [record for task in (1, 2, 3) for record in self.readings(task)]
        end = max(self.times) + self.random.choice([0, 100])
        states = [(0, f"1:{task}:1:{task}:1:0:{end}:1") for task in (1, 2, 3) if self.random.random() < 0.7]
        lines = [line for _, line in sorted(states + records, key=lambda record: record[0])]
        header = f"#Paraver (01/01/2026 at 00:00):{end}_ns:1(3):1:3(1:1,1:1,1:1)"
        Path("run.prv").write_text("\n".join([header, *lines, ""]), encoding="utf-8")
        labels = [*enumerate(NAMES, FIRST_TYPE), (OTHER_COUNTER, "PAPI_TOT_CYC")]
        types = "".join(f"7 {kind} {name}\n" for kind, name in labels)
        Path("run.pcf").write_text(f"EVENT_TYPE\n{types}7 {COUNTER_SET} Active hardware counter set\n", "utf-8")
        return "run.prv"

    def tasks(self) -> str:
        """Intervals that carry their counts, with and without gaps between them."""
        lines = []
        for worker in "abc":
            times = [0, *self.instants()]
            for start, end in zip(times, times[1:]):
                if start == 0 or self.random.random() < 0.7:
                    lines.append(",".join(map(str, [worker, start, end, *self.work()])) + "\n")
        Path("run.csv").write_text("".join(lines), encoding="utf-8")
        Path("run.tdl").write_text(TASKS % tuple(NAMES), encoding="utf-8")
        return "run.csv --tdl run.tdl"

    def edges(self) -> list[str]:
        """Anywhere, but most often on a reading or next to one."""
        last = max(self.times)
        near = [self.random.choice(times) + self.random.choice([-1, 0, 0, 1]) for times in (self.times, self.firsts)]
        return [f"{time}ns" for time in sorted({*near, self.random.randrange(last)}) if 0 < time < last]


def main() -> None:
    formats = ["tvs", "prv"] + ["otf2"] * ("--otf2" in sys.argv)
    mode, *arguments = [argument for argument in sys.argv[1:] if argument != "--otf2"]
    if mode == "cuts":
        check(arguments[0], ["13%", "58.1%"], counted(f"travert carm {arguments[0]}"), formats)
        return
    for seed in map(int, arguments):
        print("seed", seed, flush=True)
        maker = Maker(seed)
        trace = maker.paraver() if seed % 3 else maker.tasks()
        check(trace, maker.edges(), maker.total, formats)


if __name__ == "__main__":
    main()
