// Made-up runs for the overview: a halo exchange in MPI, a GPU with two streams, and a user's log of tasks.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** The same numbers from 0 to 1 on every run. */
function randomNumbers() {
    let state = 12345;
    return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

const [FUNCTION, POINT_TO_POINT, COLLECTIVE, OTHER_MPI] = [60000019, 50000001, 50000002, 50000003];

/** @type {Record<string, [number, number, number]>} Paraver's state, type and value */
const STEPS = {
    read_mesh: [12, FUNCTION, 1],
    stencil: [1, FUNCTION, 2],
    smooth: [1, FUNCTION, 3],
    residual: [1, FUNCTION, 4],
    checkpoint: [12, FUNCTION, 5],
    prepare: [1, FUNCTION, 6],
    "void gemm<float>(Tile<64, 8>)": [1, FUNCTION, 7],
    "void reduce<float>(int)": [1, FUNCTION, 8],
    wait_for_device: [5, FUNCTION, 9],
    MPI_Isend: [10, POINT_TO_POINT, 3],
    MPI_Waitall: [8, POINT_TO_POINT, 6],
    MPI_Allreduce: [13, COLLECTIVE, 10],
    MPI_Init: [15, OTHER_MPI, 31],
    MPI_Finalize: [15, OTHER_MPI, 32],
};
const TYPES = {
    [FUNCTION]: "User function",
    [POINT_TO_POINT]: "MPI Point-to-point",
    [COLLECTIVE]: "MPI Collective Comm",
    [OTHER_MPI]: "MPI Other",
};

class Paraver {
    /** @type {[number, string][]} */
    records = [];

    /** @param {string[][]} tasks the names of each one's threads */
    constructor(tasks) {
        this.tasks = tasks;
        this.places = tasks.flatMap((names, task) =>
            names.map((_, thread) => `0:1:${task + 1}:${thread + 1}`),
        );
        this.clocks = this.places.map(() => 0);
    }

    /** @type {(row: number, step: string, duration: number) => void} */
    spend = (row, step, duration) => {
        const [state, type, value] = STEPS[step];
        const [place, begin] = [this.places[row], this.clocks[row]];
        const end = (this.clocks[row] += Math.round(duration));
        this.records.push(
            [begin, `1:${place}:${begin}:${end}:${state}`],
            [begin, `2:${place}:${begin}:${type}:${value}`],
            [end, `2:${place}:${end}:${type}:0`],
        );
    };

    /** @type {(folder: string, stem: string) => void} */
    write = (folder, stem) => {
        const tasks = this.tasks.map(({ length }) => `${length}:1`);
        const header = `#Paraver (01/01/2026 at 00:00):${Math.max(...this.clocks)}_ns:1(1):1:${tasks.length}(${tasks})`;
        const body = this.records.sort((a, b) => a[0] - b[0]).map(([, line]) => line);
        const labels = Object.entries(TYPES).flatMap(([type, name]) => [
            `\nEVENT_TYPE\n0 ${type} ${name}\nVALUES\n0 End`,
            ...Object.entries(STEPS).flatMap(([step, [, own, value]]) =>
                own === +type ? [`${value} ${step}`] : [],
            ),
        ]);
        const rows = [`LEVEL THREAD SIZE ${this.places.length}`, ...this.tasks.flat()];
        for (const [suffix, lines] of Object.entries({ prv: [header, ...body], pcf: labels, row: rows })) {
            writeFileSync(join(folder, `${stem}.${suffix}`), `${lines.join("\n")}\n`);
        }
    };
}

/**
 * Ranks on a square grid, of which those near one spot have more work. Gives the messages.
 * @param {string} folder
 * @param {number} side
 * @param {number} iterations
 */
export function writeHalo(folder, side, iterations) {
    const ranks = Array.from({ length: side * side }, (_, rank) => rank);
    const trace = new Paraver(ranks.map((rank) => [`rank ${rank}`]));
    const { clocks, places, spend } = trace;
    const random = randomNumbers();
    /** @type {(a: number, b: number) => number} */
    const distance = (a, b) =>
        Math.hypot((a % side) - (b % side), Math.floor(a / side) - Math.floor(b / side));
    /** @type {(step: string, duration: number) => void} */
    const together = (step, duration) => {
        const end = Math.max(...clocks) + duration;
        for (const rank of ranks) spend(rank, step, end - clocks[rank]);
    };
    /** @type {(step: string, duration: number) => void} */
    const compute = (step, duration) => {
        for (const rank of ranks)
            spend(rank, step, duration * (1 + 0.6 / (1 + distance(rank, side + 2) ** 2) + 0.1 * random()));
    };
    /** @type {{from: number, to: number, time: number, size: number}[]} */
    const messages = [];
    const exchange = () => {
        const sent = [...clocks];
        for (const to of ranks) {
            const neighbours = ranks.filter((rank) => distance(rank, to) === 1);
            const end = Math.max(sent[to], ...neighbours.map((rank) => sent[rank])) + 700_000;
            spend(to, "MPI_Isend", 150_000);
            spend(to, "MPI_Waitall", end - clocks[to]);
            for (const from of neighbours) {
                const [time, size] = [sent[from], Math.abs(from - to) === 1 ? 32768 : 131072];
                messages.push({ from, to, time, size });
                trace.records.push([
                    time,
                    `3:${places[from]}:${time}:${time}:${places[to]}:${end}:${end}:${size}:1`,
                ]);
            }
        }
    };

    together("MPI_Init", 4e6);
    spend(0, "read_mesh", 9e6);
    together("MPI_Allreduce", 3e5);
    for (let iteration = 1; iteration <= iterations; iteration++) {
        compute("stencil", 7e6);
        exchange();
        compute("smooth", 3e6);
        compute("residual", 1.5e6);
        if (iteration % 5 === 0) spend(0, "checkpoint", 8e6);
        together("MPI_Allreduce", 3e5);
    }
    together("MPI_Finalize", 2e6);
    trace.write(folder, "halo");
    return messages;
}

/**
 * In each 10 ms, the host computes for 2 ms, and the device for 6: its streams' 4 and 3 overlap by 1.
 * @param {string} folder
 */
export function writeGpu(folder) {
    const trace = new Paraver([["host", "CUDA-D0.S1-node", "CUDA-D0.S2-node"]]);
    for (let start = 0; start < 200e6; start += 10e6) {
        trace.spend(0, "prepare", 2e6);
        trace.spend(0, "wait_for_device", 8e6);
        [trace.clocks[1], trace.clocks[2]] = [start + 2e6, start + 5e6];
        trace.spend(1, "void gemm<float>(Tile<64, 8>)", 4e6);
        trace.spend(2, "void reduce<float>(int)", 3e6);
    }
    trace.write(folder, "gpu");
}

export const TASK_NAMES = ["load", "sort", "<img src=x onerror=lost()>", "</script><!--"];

/**
 * A table and its description. Tasks last from 10 ns to 10 ms, so a pixel may hold many.
 * @param {string} folder
 * @param {number} workers
 * @param {number} count for each
 */
export function writeTasks(folder, workers, count) {
    const random = randomNumbers();
    const tasks = Array.from({ length: workers }, () => {
        let end = 0;
        return Array.from({ length: count }, () => {
            const begin = end && end + Math.round(random() ** 4 * 1e6);
            end = begin + Math.round(10 ** (1 + 6 * random()));
            return { name: TASK_NAMES[Math.floor(random() * TASK_NAMES.length)], begin, end };
        });
    });
    const lines = tasks.flatMap((own, at) =>
        own.map(({ name, begin, end }) => `w${at}|${name}|${begin}|${end}\n`),
    );
    writeFileSync(join(folder, "my tasks.log"), lines.join(""));
    writeFileSync(
        join(folder, "tasks.tdl"),
        `tdl 1;
        format tasks "A log of tasks";
        source text { separator "|"; }
        clock nanoseconds;
        state task "Task" { activity: "running" };
        record row { worker: name; kind: name; start: time; end: time; }
        on row { interval task = kind in worker from start to end; }\n`,
    );
    return tasks;
}
