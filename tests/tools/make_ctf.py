#!/usr/bin/env python3
"""Writes small traces in CTF 1.8, whose events are listed here.

  make_ctf.py calls|kernel|fields|clockless FOLDER
"""

import struct
import sys
from pathlib import Path

EPOCH = 1700000000
Value = int | float | str | bytes
Event = tuple[int, str, tuple[Value, ...]]  # nanoseconds, name, context and payload
Packet = tuple[int, int, list[Event]]  # sequence number, events lost so far, events

HEAD = """/* CTF 1.8 */
typealias integer { size = 8; align = 8; } := u8;
typealias integer { size = 64; align = 8; } := u64;
typealias integer { size = 64; align = 8; signed = true; } := i64;
typealias floating_point { exp_dig = 11; mant_dig = 53; align = 8; } := f64;
trace { major = 1; minor = 8; byte_order = le; packet.header := struct { integer { size = 32; align = 8; } magic; }; };
"""
STREAM = f"""clock {{ name = c; freq = 1000000000; offset_s = {EPOCH}; }};
typealias integer {{ size = 64; align = 8; map = clock.c.value; }} := stamp;
stream {{
    packet.context := struct {{
        u64 packet_size; u64 content_size; stamp timestamp_begin; stamp timestamp_end;
        u64 packet_seq_num; u64 events_discarded; u64 cpu_id;
    }};
    event.header := struct {{ u64 id; stamp timestamp; }};
"""


def encode(*values: Value) -> bytes:
    return b"".join(
        value if isinstance(value, bytes) else value.encode() + b"\0" if isinstance(value, str)
        else struct.pack("<d", value) if isinstance(value, float) else struct.pack("<Q", value % 2**64)
        for value in values)


def write(folder: Path, env: str, context: str, classes: dict[str, str], streams: list[list[Packet]]) -> None:
    folder.mkdir(parents=True)
    metadata = HEAD + f"env {{ {env} }};\n" + STREAM + (f"event.context := struct {{ {context} }};" if context else "")
    metadata += "};\n"
    for number, (name, fields) in enumerate(classes.items()):
        metadata += f'event {{ name = "{name}"; id = {number}; fields := struct {{ {fields} }}; }};\n'
    (folder / "metadata").write_text(metadata)
    for cpu, packets in enumerate(streams):
        with (folder / f"cpu_{cpu}").open("wb") as out:
            for number, lost, events in packets:
                body = b"".join(encode(list(classes).index(name), time, *values) for time, name, values in events)
                bits = 8 * (60 + len(body))
                out.write(encode(b"\xc1\x1f\xfc\xc1", bits, bits, events[0][0], events[-1][0], number, lost, cpu, body))


def calls(folder: Path) -> None:
    """Two hosts with the same thread's number. The first's thread moves between CPUs, and the second loses events."""
    names = ["app:solve_begin", "app:solve_end", "app:job_end"] + [
        f"lttng_ust_{call}_{edge}" for call in ("mpi:MPI_Send", "cuda:cuLaunchKernel", "hip:hipMemcpy")
        for edge in ("entry", "exit")]

    def events(*listed: tuple[int, int]) -> list[Event]:
        return [(time, names[name], (7, 8)) for time, name in listed]

    hosts: dict[str, list[list[Packet]]] = {
        "a": [[(0, 0, events((0, 0), (100, 3))), (1, 0, events((400, 6), (500, 7), (800, 8), (1000, 1)))],
              [(0, 0, events((150, 4), (200, 5), (1100, 2)))]],
        "b": [[(0, 0, events((2000, 0), (2010, 2))), (1, 5, events((2100, 1))),
               (4, 5, events((2200, 2))), (5, 5, events((2300, 0), (2320, 1)))]],
    }
    for host, streams in hosts.items():
        write(folder / host / "ust", f'hostname = "{host}";', "i64 vpid; i64 vtid;", dict.fromkeys(names, ""), streams)


def kernel(folder: Path) -> None:
    classes = {
        "sched_switch": "string prev_comm; i64 prev_tid; i64 prev_state; string next_comm; i64 next_tid;",
        "sched_waking": "string comm; i64 tid;", "syscall_entry_read": "", "syscall_exit_read": "i64 ret;"}
    write(folder, 'domain = "kernel";', "", classes, [
        [(0, 0, [(0, "sched_switch", ("swapper/0", 0, 0, "app", 42)), (1000, "syscall_entry_read", ()),
                 (2000, "sched_switch", ("app", 42, 2, "swapper/0", 0)), (6000, "sched_waking", ("app", 42))])],
        [(0, 0, [(7000, "sched_switch", ("swapper/1", 0, 0, "app", 42)), (8000, "syscall_exit_read", (1,)),
                 (10000, "sched_switch", ("app", 42, 1, "swapper/1", 0))])]])


def fields(folder: Path) -> None:
    payload = """u64 big; i64 low; f64 real; struct { string name; } inner; u8 count; i64 items[count];
        enum : u8 { idle = 0, busy = 1 ... 9 } mode; variant <mode> { string idle; u64 busy; } detail;"""
    write(folder, 'hostname = "n1";', "i64 vtid;", {"all": payload, "other": ""}, [[
        (0, 0, [(1, "all", (8, 2**64 - 1, -5, 0.1, "deep", b"\2", 3, -4, b"\7", 77)), (2, "other", (8,))]),
        (1, 3, [(9, "all", (8, 0, 0, 2.5, "", b"\0", b"\0", "none"))])]])


def clockless(folder: Path) -> None:
    folder.mkdir()
    (folder / "metadata").write_text(HEAD + 'event { name = "tick"; fields := struct { u64 n; u8 items[n]; }; };\n')
    (folder / "stream").write_bytes(encode(b"\xc1\x1f\xfc\xc1", 0, 0, 0))


if __name__ == "__main__":
    {"calls": calls, "kernel": kernel, "fields": fields, "clockless": clockless}[sys.argv[1]](Path(sys.argv[2]))
