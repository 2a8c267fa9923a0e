// Makes the trace of an imaginary solver, with a semantic window and roofs, and remembers each burst so
// that tests can work out what the page should show. To get the files: node solver.js FOLDER
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Burst
 * @property {number} rank from 1
 * @property {number} start in nanoseconds
 * @property {number} duration
 * @property {number} kernel from 1; 0 is a wait in MPI
 * @property {number[]} counts in the order of COUNTERS
 * @property {number} flops
 * @property {number} bytes
 */

/** @typedef {{name: string, colour: string, time: number, gflops: number, intensity: number, loads: number, isa: number[], phase: number}} Kernel */

const COUNTERS = [
    "FP_ARITH_INST_RETIRED:SCALAR_DOUBLE",
    "FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE",
    "FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE",
    "FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE",
    "MEM_INST_RETIRED:ALL_LOADS",
    "MEM_INST_RETIRED:ALL_STORES",
];
const [FIRST_COUNTER, KERNEL_TYPE, LANES] = [44000001, 60000019, [1, 2, 4, 8]];

/** @type {[string, string, number, number, number, number, number[]][]} */
const KERNEL_ROWS = [
    ["assemble", "137,99,186", 900e3, 2.6, 0.17, 0.62, [0.75, 0.25, 0, 0]],
    ["spmv", "31,119,180", 1400e3, 0.75, 0.075, 0.93, [1, 0, 0, 0]],
    ["axpy", "23,170,190", 110e3, 2.2, 0.036, 0.45, [0, 0.9, 0.1, 0]],
    ["stencil", "44,160,44", 1100e3, 11, 0.36, 0.84, [0.03, 0.02, 0.95, 0]],
    ["fft", "240,140,30", 700e3, 17, 1.5, 0.55, [0.02, 0.08, 0.4, 0.5]],
    ["dgemm", "214,52,52", 1800e3, 44, 9, 0.96, [0, 0, 0.02, 0.98]],
];

/** @type {Kernel[]} */
export const KERNELS = KERNEL_ROWS.map(([name, colour, time, gflops, intensity, loads, isa], at) => {
    return { name, colour, time, gflops, intensity, loads, isa, phase: [0, 1, 1, 0, 2, 2][at] };
});

/** Totals over 8 threads, of no real machine: ISA, precision, threads, loads, stores, 4 GB/s, 2 GFLOP/s. */
export const ROOFS = [
    ["avx512", "dp", 8, 2, 1, 3040, 880, 240, 56, 288, 576],
    ["avx512", "dp", 8, 1, 1, 2400, 300, 320, 48, 288, 576],
    ["avx512", "dp", 1, 2, 1, 400, 120, 36, 14, 40, 80],
    ["avx512", "sp", 8, 2, 1, 3040, 880, 240, 56, 576, 1152],
    ["scalar", "dp", 8, 2, 1, 480, 320, 0, 40, 40, 80],
];

/** @param {number} seed */
function randomNumbers(seed) {
    const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    /** @param {number} spread */
    return (spread) => Math.exp(spread * 2 * (uniform() + uniform() + uniform() - 1.5));
}

/**
 * @param {number} rank
 * @param {number} start
 * @param {number} duration
 * @param {number} kernel
 * @param {number[]} counts
 * @returns {Burst}
 */
export function makeBurst(rank, start, duration, kernel, counts) {
    const flops = LANES.reduce((sum, lanes, isa) => sum + lanes * counts[isa], 0);
    const instructions = LANES.reduce((sum, _, isa) => sum + counts[isa], 0);
    const bytes = flops > 0 ? (counts[4] + counts[5]) * ((8 * flops) / instructions) : 0;
    return { rank, start, duration, kernel, counts, flops, bytes };
}

/**
 * @param {Kernel} kernel
 * @param {number} size of the work, about 1
 * @param {number} speed about 1
 * @param {(spread: number) => number} around a factor near 1
 */
function runKernel({ time, gflops, intensity, loads, isa }, size, speed, around) {
    const reuse = around(0.16);
    const flops = time * gflops * size;
    const counts = isa.map((share, at) => Math.round((flops * share * around(0.1)) / LANES[at]));
    const instructions = counts.reduce((sum, count) => sum + count);
    const accesses = instructions / (8 * intensity * reuse);
    const duration = Math.round(
        (time * size) / (speed * reuse ** (intensity < 1 ? 0.7 : 0.15) * around(0.08)),
    );
    return {
        duration,
        counts: [...counts, Math.round(accesses * loads), Math.round(accesses * (1 - loads))],
    };
}

/**
 * In a round, every rank runs the kernels of one phase and then waits for the slowest.
 * @param {number} ranks
 * @param {number} rounds
 */
export function simulate(ranks, rounds) {
    const around = randomNumbers(20260101);
    /** @type {Burst[]} */
    const bursts = [];
    let now = 0;
    for (let round = 0; round < rounds; round++) {
        const ends = Array.from({ length: ranks }, (_, row) => {
            let time = now;
            KERNELS.forEach((kernel, at) => {
                const phase = Math.floor((9 * round) / rounds) % 3;
                if (phase !== kernel.phase) return;
                const speed = (1.12 - (0.24 * round) / rounds) * (1.06 - (0.12 * row) / ranks);
                const { duration, counts } = runKernel(kernel, around(0.12), speed, around);
                bursts.push(makeBurst(row + 1, time, duration, at + 1, counts));
                time += duration;
            });
            return time;
        });
        now = Math.max(...ends) + 30_000;
        ends.forEach((end, row) =>
            bursts.push(makeBurst(row + 1, end, now - end, 0, [0, 0, 0, 0, 900, 300])),
        );
    }
    return bursts;
}

/** @param {Burst[]} bursts */
export const endOf = (bursts) =>
    bursts.reduce((end, burst) => Math.max(end, burst.start + burst.duration), 0);

/**
 * @param {Burst[]} bursts those of one rank follow each other without gaps; a count of NaN is not read
 * @param {number} ranks
 */
function traceText(bursts, ranks) {
    const records = bursts.flatMap(({ rank, start, duration, kernel, counts }) => {
        const [place, end] = [`${rank}:1:${rank}:1`, start + duration];
        const readings = counts.flatMap((count, at) =>
            Number.isNaN(count) ? [] : [FIRST_COUNTER + at, count],
        );
        const [entry, exit] = kernel
            ? [[`2:${place}:${start}:${KERNEL_TYPE}:${kernel}`], [KERNEL_TYPE, 0]]
            : [[], []];
        return [
            { time: start, line: `1:${place}:${start}:${end}:${kernel ? 1 : 13}` },
            ...entry.map((line) => ({ time: start, line })),
            { time: end, line: `2:${place}:${end}:${[...exit, ...readings].join(":")}` },
        ];
    });
    const tasks = Array(ranks).fill("1:1").join(",");
    const header = `#Paraver (01/01/2026 at 00:00):${endOf(bursts)}_ns:1(${ranks}):1:${ranks}(${tasks})`;
    return [header, ...records.sort((a, b) => a.time - b.time).map(({ line }) => line), ""].join("\n");
}

/** @param {string[]} names */
function configurationText(names) {
    return [
        "STATES\n0 Idle\n1 Running\n13 Group Communication\n",
        `EVENT_TYPE\n0 ${KERNEL_TYPE} User function\nVALUES\n0 End`,
        ...names.map((name, at) => `${at + 1} ${name}`),
        "\nEVENT_TYPE",
        ...COUNTERS.map((name, at) => `7 ${FIRST_COUNTER + at} ${name}`),
        "",
    ].join("\n");
}

function roofsText() {
    const rows = ROOFS.map(([isa, precision, threads, loads, stores, ...figures]) => {
        const setting = ["2026-01-01 00:00:00", isa, precision, threads, loads, stores, "No", 524288, "add"];
        return [...setting, ...figures.flatMap((figure) => [figure, 0])].join(",");
    });
    const titles = "Date,ISA,Precision,Threads,Loads,Stores,Interleaved,DRAM Bytes,FP Inst.";
    return ["Name:,example,L1 Size:,32,L2 Size:,1024,L3 Size:,32768", titles, ...rows, ""].join("\n");
}

/**
 * The window gives each burst its kernel's number, and 0 to waits and to the first kernel.
 * @param {Burst} burst
 */
export const windowValue = (burst) => (burst.kernel === 1 ? 0 : burst.kernel);

/**
 * @param {Burst[]} bursts
 * @param {string} mode
 * @param {(burst: Burst) => number} valueOf
 */
function windowText(bursts, mode, valueOf) {
    const rows = [...bursts]
        .sort((a, b) => a.rank - b.rank || a.start - b.start)
        .map(
            (burst) =>
                `1.${burst.rank}.1\t${burst.start}.00\t${burst.duration}.00\t${valueOf(burst).toFixed(2)}`,
        );
    return [`#20260101000000:CSV:RUNAPP:solver.prv:Nanoseconds:${mode}:0:6`, ...rows, ""].join("\n");
}

/**
 * @param {string} folder
 * @param {Burst[]} bursts
 * @param {string[]} names of the kernels
 */
export function writeSolver(folder, bursts, names = KERNELS.map(({ name }) => name)) {
    const ranks = bursts.reduce((most, { rank }) => Math.max(most, rank), 0);
    const legend = names.map((name, at) => `${at + 1} "${name}" ${KERNELS[at % KERNELS.length].colour}\n`);
    const files = {
        "solver.prv": traceText(bursts, ranks),
        "solver.pcf": configurationText(names),
        "example_roofline.csv": roofsText(),
        "Kernel.csv": windowText(bursts, "window_in_code_mode", windowValue),
        "Kernel.legend.csv": ['0 "assemble or MPI" 137,99,186\n', ...legend.slice(1)].join(""),
        "Length.csv": windowText(bursts, "window_in_null_gradient_mode", (burst) => burst.duration / 1000),
    };
    mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeSolver(process.argv[2], simulate(8, 144));
