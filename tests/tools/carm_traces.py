#!/usr/bin/env python3
"""Writes synthetic Paraver traces whose roofline is known by construction.

    carm_traces.py kernel FAMILY STEM    one kernel at 6 GFLOP/s, in a family's counters
    carm_traces.py rotating STEM SETS    nested regions, barriers and rotating counter sets
"""
import sys

Counts = dict[int, int]

USER_FUNCTION, COLLECTIVE, COUNTER_SET, CYCLES = 60000019, 50000002, 41999999, 42000059
RUNNING, GROUP_COMMUNICATION, BARRIER = 1, 13, 8

# Type, label and count per microsecond. The types are deliberately not Extrae's for these names.
INTEL_ACCESSES = [(44000011, "MEM_INST_RETIRED:ALL_LOADS [text]", 600), (44000012, "MEM_INST_RETIRED:ALL_STORES", 150)]
AMD_ACCESSES = [(44000011, "ls_dispatch:ld_dispatch", 600), (44000012, "ls_dispatch:store_dispatch", 150)]
FAMILIES = {
    "intel-dp": [
        (42001040, "FP_ARITH_INST_RETIRED:SCALAR_DOUBLE ([cut text)", 2000),
        (42001041, "FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE [text]", 1000),
        (42001053, "RESOURCE_STALLS:ANY [not FP_ARITH_INST_RETIRED:SCALAR_SINGLE]", 777),
        *INTEL_ACCESSES,
    ],
    "intel-sp": [
        (44827185, "fp_arith_inst_retired.scalar_single", 1200),
        (44548973, "fp_arith_inst_retired.512b_packed_single", 300),
        *INTEL_ACCESSES,
    ],
    "amd-zen1": [
        (44000001, "retired_sse_avx_operations:dp_mult_add_flops", 4000),
        (44000002, "retired_sse_avx_operations:dp_add_sub_flops", 1500),
        (44000003, "retired_sse_avx_operations:sp_div_flops", 500),
        *AMD_ACCESSES,
    ],
    "amd-zen2": [
        (44000001, "RETIRED_SSE_AVX_FLOPS:ANY", 6000),
        (44000002, "RETIRED_SSE_AVX_FLOPS:MAC_FLOPS", 4000),
        *AMD_ACCESSES,
    ],
    "papi": [
        (42000104, "(PAPI_DP_OPS) Double precision operations", 6000),
        (42000052, "(PAPI_FP_INS) FP instructions", 3000),
        (42000053, "(PAPI_LD_INS) Loads", 600),
        (42000054, "(PAPI_SR_INS) Stores", 150),
    ],
}

SCALAR, PACKED, LOADS, STORES, MISSES = 44000001, 44000002, 44000003, 44000004, 42000000
ROTATING_LABELS = {
    SCALAR: "FP_ARITH_INST_RETIRED:SCALAR_DOUBLE",
    PACKED: "FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE",
    LOADS: "MEM_INST_RETIRED:ALL_LOADS",
    STORES: "MEM_INST_RETIRED:ALL_STORES",
    MISSES: "PAPI_L1_DCM",
    CYCLES: "PAPI_TOT_CYC",
}
ROTATIONS = {
    "one": [[SCALAR, PACKED, LOADS, STORES]],
    "two": [[SCALAR, PACKED], [LOADS, STORES]],
    "three": [[CYCLES, SCALAR, PACKED], [CYCLES, MISSES], [CYCLES, LOADS, STORES]],
    "split": [[CYCLES, SCALAR, LOADS], [CYCLES, PACKED, STORES]],
}
REGIONS = {"solve": 1, "spmv": 2, "dgemm": 3}
RATES = {
    "solve": {SCALAR: 100, LOADS: 150, STORES: 50},  # 0.1 GFLOP/s at 0.0625 FLOP/B
    "spmv": {SCALAR: 1000, LOADS: 1500, STORES: 500},  # 1 at 0.0625
    "dgemm": {PACKED: 5000, LOADS: 200, STORES: 50},  # 20 at 2.5
    "barrier": {LOADS: 3000, STORES: 10},
}
# What runs, for how many microseconds, and the event that ends it.
ITERATION = [
    ("solve", 100, USER_FUNCTION, REGIONS["spmv"]),
    ("spmv", 300, USER_FUNCTION, REGIONS["dgemm"]),
    ("dgemm", 400, USER_FUNCTION, 0),
    ("spmv", 100, USER_FUNCTION, 0),
    ("solve", 50, COLLECTIVE, BARRIER),
    ("barrier", 700, COLLECTIVE, 0),
    ("solve", 50, 0, 0),
]


def pairs(counts: Counts) -> str:
    return "".join(f":{kind}:{count}" for kind, count in counts.items())


def write(stem: str, tasks: int, end: int, records: list[tuple[int, str]], labels: dict[int, str]) -> None:
    with open(stem + ".prv", "w", encoding="utf-8") as prv:
        prv.write(f"#Paraver (01/01/2026 at 00:00):{end}_ns:1({tasks}):1:{tasks}({','.join(['1:1'] * tasks)})\n")
        prv.writelines(line + "\n" for _, line in sorted(records, key=lambda record: record[0]))
    with open(stem + ".pcf", "w", encoding="utf-8") as pcf:
        pcf.write("STATES\n0 Idle\n1 Running\n13 Group Communication\n\nEVENT_TYPE\n")
        pcf.writelines(f"7 {kind} {label}\n" for kind, label in labels.items())
        pcf.write(f"7 {COUNTER_SET} Active hardware counter set\n\n")
        pcf.write(f"EVENT_TYPE\n9 {COLLECTIVE} MPI Collective Comm\nVALUES\n0 End\n{BARRIER} MPI_Barrier\n\n")
        pcf.write(f"EVENT_TYPE\n0 {USER_FUNCTION} User function\nVALUES\n0 End\n")
        pcf.writelines(f"{number} {name}\n" for name, number in REGIONS.items())


def kernel(family: str, stem: str) -> None:
    counters = FAMILIES[family]
    records = [(0, f"1:1:1:1:1:0:600000:{RUNNING}")]
    now = 0
    for microseconds in (0, 100, 200, 300):
        now += 1000 * microseconds
        counts = {kind: rate * microseconds for kind, _, rate in counters}
        records.append((now, f"2:1:1:1:1:{now}{pairs(counts)}"))
    write(stem, 1, now, records, {kind: label for kind, label, _ in counters})


def rotating_task(task: int, sets: list[list[int]]) -> list[tuple[int, str]]:
    """As Extrae does: the old set's counts, the new set's number, and a 0 for each new counter."""
    where = f"{task}:1:{task}:1"
    zeros = dict.fromkeys(sets[0], 0)
    records = [(0, f"2:{where}:0:{USER_FUNCTION}:{REGIONS['solve']}:{COUNTER_SET}:1{pairs(zeros)}")]
    now = active = 0
    for step, (name, microseconds, kind, value) in enumerate(ITERATION * 10):
        start, now = now, now + 1000 * microseconds
        records.append((start, f"1:{where}:{start}:{now}:{GROUP_COMMUNICATION if name == 'barrier' else RUNNING}"))
        rates = {CYCLES: 2000, MISSES: 7, **RATES[name]}
        line = f"2:{where}:{now}" + pairs({counter: rates.get(counter, 0) * microseconds for counter in sets[active]})
        line += f":{kind}:{value}" if kind else ""
        # The first task changes its set at every reading, and the second at every fifth.
        if len(sets) > 1 and (task == 1 or step % 5 == 4):
            old, active = sets[active], (active + 1) % len(sets)
            line += f":{COUNTER_SET}:{active + 1}" + pairs({new: 0 for new in sets[active] if new not in old})
        records.append((now, line))
    return records + [(now, f"2:{where}:{now}:{USER_FUNCTION}:0")]


def rotating(stem: str, rotation: str) -> None:
    records = rotating_task(1, ROTATIONS[rotation]) + rotating_task(2, ROTATIONS[rotation])
    write(stem, 2, records[-1][0], records, ROTATING_LABELS)


if __name__ == "__main__":
    {"kernel": kernel, "rotating": rotating}[sys.argv[1]](sys.argv[2], sys.argv[3])
