"""Times shell commands in turn, and prints ratios of medians against their targets."""

import os
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

SCRATCH = Path("out")
PEER_RUNS = 3


@dataclass
class Job:
    """A command that writes only under SCRATCH. `megabytes` is the most that any of its processes may hold."""

    name: str
    command: str
    megabytes: int | None = None
    peer: bool = False
    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    peak: float = 0

    def run(self) -> None:
        shutil.rmtree(SCRATCH, ignore_errors=True)
        SCRATCH.mkdir()
        with open(SCRATCH / "log", "wb") as log:
            start = time.perf_counter()
            child = subprocess.Popen(["bash", "-o", "pipefail", "-c", self.command], stdout=log, stderr=log)
            _, status, usage = os.wait4(child.pid, 0)
            self.wall.append(time.perf_counter() - start)
        if status:
            raise SystemExit(f"{self.command}: failed\n{(SCRATCH / 'log').read_text(errors='replace')[-2000:]}")
        self.cpu.append(usage.ru_utime + usage.ru_stime)
        self.peak = max(self.peak, usage.ru_maxrss / 1024)
        shutil.rmtree(SCRATCH)


@dataclass
class Ratio:
    """The time of `job`, divided by `work`, over the time of `base`."""

    job: Job
    base: Job
    at_most: float | None = None
    at_least: float | None = None
    work: int = 1
    by_cpu: bool = False


@dataclass
class Group:
    jobs: list[Job]
    ratios: list[Ratio]


def verdict(met: bool) -> str:
    return "ok" if met else "MISSED"


def print_job(job: Job) -> None:
    line = f"  {job.name:<44} {statistics.median(job.wall):6.2f} s, cpu {statistics.median(job.cpu):6.2f} s"
    if job.megabytes or job.peer:
        line += f", peak {job.peak:4.0f} MB"
    if job.megabytes:
        line += f" (at most {job.megabytes}: {verdict(job.peak <= job.megabytes)})"
    print(line)


def print_ratio(ratio: Ratio) -> None:
    times, base_times = (ratio.job.cpu, ratio.base.cpu) if ratio.by_cpu else (ratio.job.wall, ratio.base.wall)
    value = statistics.median(times) / ratio.work / statistics.median(base_times)
    per = ", per record" if ratio.work > 1 else ""
    per += ", cpu" if ratio.by_cpu else ""
    line = f"  {ratio.job.name} / {ratio.base.name}{per}: {value:.2f}"
    if ratio.at_most:
        line += f" (at most {ratio.at_most}: {verdict(value <= ratio.at_most)})"
    if ratio.at_least:
        line += f" (at least {ratio.at_least}: {verdict(value >= ratio.at_least)})"
    print(line)


def measure(group: Group, runs: int, peers: bool) -> None:
    for index in range(runs):
        for job in group.jobs:
            if not job.peer or (peers and index < PEER_RUNS and shutil.which(job.name)):
                job.run()
    for job in group.jobs:
        if job.wall:
            print_job(job)
        elif peers:
            print(f"  {job.name} is not installed")
    for ratio in group.ratios:
        if ratio.job.wall and ratio.base.wall:
            print_ratio(ratio)
