"""Times shell commands in turn, and prints ratios of medians against their targets."""

import os
import re
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

SCRATCH = Path("out")
PEER_RUNS = 3
CHAIN_RUNS = 3


@dataclass
class Job:
    """A command that writes only under SCRATCH. `megabytes` is the most that any of its processes may hold."""

    name: str
    command: str
    megabytes: int | None = None
    peer: bool = False  # a slow program that may be absent
    optional: bool = False  # a quick one
    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    peak: float = 0
    log: str = ""

    def run(self) -> None:
        shutil.rmtree(SCRATCH, ignore_errors=True)
        SCRATCH.mkdir()
        with open(SCRATCH / "log", "wb") as log:
            start = time.perf_counter()
            child = subprocess.Popen(["bash", "-o", "pipefail", "-c", self.command], stdout=log, stderr=log)
            _, status, usage = os.wait4(child.pid, 0)
            self.wall.append(time.perf_counter() - start)
        self.log = (SCRATCH / "log").read_text(errors="replace")[-2000:]
        if status:
            raise SystemExit(f"{self.command}: failed\n{self.log}")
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
class Chain:
    """The share of a job's processor time that must run in order, as timed_workers.c finds it."""

    job: Job
    at_most: int | None = None  # percent


@dataclass
class Group:
    jobs: list[Job]
    ratios: list[Ratio]
    chains: list[Chain] = field(default_factory=list)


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


def measure_chain(chain: Chain, runs: int) -> None:
    timed = Job(chain.job.name, chain.job.command.replace("travert", "travert_timed", 1) + " --threads 64")
    shares = []
    for _ in range(min(runs, CHAIN_RUNS)):
        timed.run()
        in_order, whole = map(float, re.findall(r"in order: (\S+) of (\S+) s", timed.log)[0])
        shares.append(in_order / whole)
    share = statistics.median(shares)
    line = f"  {timed.name}, in order: {100 * share:.0f} %"
    if chain.at_most:
        line += f" (at most {chain.at_most}: {verdict(100 * share <= chain.at_most)})"
    gains = " and ".join(f"{1 / (share + (1 - share) / cores):.1f} on {cores}" for cores in (8, 64))
    print(f"{line}; predicts {gains} cores")


def measure(group: Group, runs: int, peers: bool) -> None:
    for index in range(runs):
        for job in group.jobs:
            is_installed = shutil.which(job.command.split()[0]) if job.peer or job.optional else True
            if is_installed and (not job.peer or (peers and index < PEER_RUNS)):
                job.run()
    for job in group.jobs:
        if job.wall:
            print_job(job)
        elif peers or job.optional:
            print(f"  {job.name} is not installed")
    for ratio in group.ratios:
        if ratio.job.wall and ratio.base.wall:
            print_ratio(ratio)
    for chain in group.chains:
        measure_chain(chain, runs)
