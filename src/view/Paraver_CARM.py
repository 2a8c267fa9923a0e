#!/usr/bin/env python3
"""Starts `travert view` from Paraver's CARM menu entry, which runs a program of this name."""

import argparse
import math
import os
import shutil
import subprocess
import sys
from typing import List, Tuple


def find_travert() -> str:
    """Prefers the one that was installed with this launcher."""
    folder = os.path.dirname(os.path.realpath(__file__))
    program = shutil.which("travert", path=folder) or shutil.which("travert")
    if not program:
        sys.exit("Paraver_CARM.py: travert is neither beside it nor in PATH")
    return program


def microseconds(text: str) -> float:
    value = float(text)
    if not 0 <= value < math.inf:
        raise ValueError(text)
    return value


def parse_arguments() -> Tuple[argparse.Namespace, List[str]]:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="TRAVERT_ROOFS names the file or folder of roofs. Other options, written "
        "--name=value, go to `travert view`.",
    )
    parser.add_argument("trace", nargs="?", help="the trace that Paraver has open")
    parser.add_argument("--csv", help="the timeline that Paraver has exported")
    parser.add_argument("--mask_csv", action="store_true", help="use it as a semantic window")
    parser.add_argument("--color_csv", action="store_true", help="use its colours (always so)")
    parser.add_argument("-ac", action="store_true", help="start with one point per region")
    parser.add_argument("--min_dur", type=microseconds, metavar="N", help="in microseconds")
    parser.add_argument("-d", "--debug", action="store_true", help="print the command")
    parser.add_argument("-v", "--version", action="store_true", help="print the version")
    arguments, others = parser.parse_known_args()
    if not arguments.version and not arguments.trace:
        parser.error("a trace is needed")
    return arguments, others


def view_options(arguments: argparse.Namespace) -> List[str]:
    options = ["--paraver"]
    if os.environ.get("TRAVERT_ROOFS"):
        options += ["--roofs", os.environ["TRAVERT_ROOFS"]]
    if arguments.csv:
        options += ["--window", arguments.csv]
    if arguments.csv and arguments.mask_csv:
        options.append("--mask")
    if arguments.ac:
        options.append("--accumulate")
    if arguments.min_dur is not None:
        options += ["--min-duration", f"{round(arguments.min_dur * 1000)}ns"]
    return options


def main() -> None:
    arguments, others = parse_arguments()
    travert = find_travert()
    if arguments.version:
        version = subprocess.check_output([travert, "--version"]).split()[1].decode()
        print(f"Paraver_CARM version {version}")
        return
    command = [travert, "view", *view_options(arguments), *others, "--", arguments.trace]
    if arguments.debug:
        print(*command, file=sys.stderr, flush=True)
    # In this very process, so that Paraver ends the server when it ends the launcher.
    os.execv(travert, command)


if __name__ == "__main__":
    main()
