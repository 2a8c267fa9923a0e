#!/usr/bin/env python3
"""Counts the bytes and FLOPs of the instructions that run_kernels executes under QEMU.

    arm_counts.py PROGRAM BITS...    for each length of SVE vectors, or 0 for none; prints the ISAs that ran
"""
import os
import re
import subprocess
import sys

SIZES = {"s": 4, "d": 8, "q": 16}
FLOPS = {"fadd": 1, "fmul": 1, "fmla": 2, "fmadd": 2}


def output(*command: str) -> str:
    one_by_one = {**os.environ, "QEMU_ONE_INSN_PER_TB": "1", "QEMU_SINGLESTEP": "1"}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=one_by_one).stdout


def work(mnemonic: str, operands: str, vector_bytes: int) -> tuple[int, int, int]:
    """Bytes loaded, bytes stored and FLOPs."""
    if mnemonic in FLOPS:
        scalable, fixed = re.match(r"z\d+\.([sd])", operands), re.match(r"v\d+\.(\d+)", operands)
        elements = vector_bytes // SIZES[scalable[1]] if scalable else int(fixed[1]) if fixed else 1
        return 0, 0, FLOPS[mnemonic] * elements
    if not re.fullmatch(r"(ld|st)(u?r|p)", mnemonic) or "[sp" in operands:
        return 0, 0, 0
    size = {**SIZES, "z": vector_bytes}.get(operands[0], 0) * (2 if mnemonic.endswith("p") else 1)
    return (size, 0, 0) if mnemonic.startswith("ld") else (0, size, 0)


def main() -> None:
    program = sys.argv[1]
    listing = output("aarch64-linux-gnu-objdump", "-d", "--no-show-raw-insn", program)
    code = {int(at, 16): (name, rest) for at, name, rest in re.findall(r"(?m)^ +([0-9a-f]+):\t(\S+)\t?(.*)", listing)}
    mark = int(re.findall(r"(?m)^([0-9a-f]+) <mark_loop", listing)[0], 16)
    for bits in map(int, sys.argv[2:]):
        cpu = f"max,sve-default-vector-length={bits // 8}" if bits else "neoverse-n1"
        only = f"{min(code):#x}..{max(code):#x}"
        claims = output("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-cpu", cpu, "-d", "exec,nochain",
                        "-dfilter", only, "-D", "executed", program).splitlines()
        with open("executed", encoding="utf-8") as log:
            addresses = [int(at, 16) for at in re.findall(r"\[[0-9a-f]+/([0-9a-f]+)/", log.read())]
        marks = [index for index, at in enumerate(addresses) if at == mark]
        for claim, first, last in zip(claims, marks[::2], marks[1::2], strict=True):
            done = [sum(column) for column in zip(*(work(*code[at], bits // 8) for at in addresses[first:last]))]
            wanted = [int(word) for word in claim.split()[1:]]
            if done[2] != wanted[2] or (not wanted[2] and done != wanted):
                sys.exit(f"{bits} bits: {claim}, but the instructions give {done}")
        print(bits, *dict.fromkeys(claim.split()[0] for claim in claims))


if __name__ == "__main__":
    main()
