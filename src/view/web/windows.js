// The files of src/carm/export/windows.c, byte for byte, for the single file to download.
import { printf } from "view/format.js";
import { FLOPS_COUNTED, MASKED } from "view/points.js";

/** @import {Points} from "view/points.js" */
/** @import {Roofline} from "view/roofline.js" */
/** @import {Metric, Trace} from "view/trace.js" */

// As in `enum metric` and `enum roof_code`.
const [GFLOPS, INTENSITY, LOAD_PERCENT, ROOF, BOUND, PROXIMITY] = [0, 1, 2, 3, 4, 5];
const [ROOF_NO_FLOPS, ROOF_ABOVE] = [5, 6];

// Paraver keeps a value's digits in 64 bits.
const LARGEST = 9e12;
const ROWS_PER_PART = 20_000;

/**
 * @param {Points} bursts
 * @param {number} index
 */
function loadPercent(bursts, index) {
    const share = bursts.loadShare(index);
    if (bursts.flops[index] === 0 || Number.isNaN(share)) return 0;
    const tenths = 100 * share * 10;
    // As C's rint, which rounds a tie to even.
    const rounded = tenths % 2 === 0.5 ? Math.floor(tenths) : Math.round(tenths);
    return Math.max(0.01, rounded / 10);
}

/**
 * @param {Points} bursts
 * @param {number} index
 * @param {number} metric
 * @param {Roofline | undefined} roofline
 */
function valueOf(bursts, index, metric, roofline) {
    const [intensity, gflops] = [bursts.intensity(index), bursts.gflops(index)];
    if (metric === GFLOPS) return gflops;
    if (metric === INTENSITY) return intensity === Infinity ? 0 : intensity;
    if (metric === LOAD_PERCENT) return loadPercent(bursts, index);
    if (metric === ROOF && gflops === 0 && bursts.flags[index] & FLOPS_COUNTED) return ROOF_NO_FLOPS;
    if (!roofline || intensity === 0) return 0;
    if (metric === ROOF) return roofline.levelAbove(intensity, gflops) + 1 || ROOF_ABOVE;
    if (metric === BOUND) return roofline.bound(intensity);
    return Math.min(1, gflops / roofline.ceiling(metric - PROXIMITY, intensity));
}

/**
 * Calls `addRow` for each burst, and with 0 for each gap from time 0 to the trace's end.
 * @param {Trace} trace
 * @param {(index: number) => number} valueAt
 * @param {(id: string, start: number, duration: number, value: number) => void} addRow
 */
function walkRows({ bursts, threads, end }, valueAt, addRow) {
    let index = 0;
    threads.forEach(({ id }, thread) => {
        let time = 0;
        for (; index < bursts.count && bursts.thread[index] === thread; index++) {
            if (bursts.start[index] > time) addRow(id, time, bursts.start[index] - time, 0);
            addRow(id, bursts.start[index], bursts.duration[index], valueAt(index));
            time = bursts.start[index] + bursts.duration[index];
        }
        if (time < end) addRow(id, time, end - time, 0);
    });
}

/**
 * @param {Trace} trace
 * @param {Metric} metric
 * @param {boolean} mask
 * @param {(index: number) => number} valueAt
 */
function windowFile(trace, { legend, range, maskedRange }, mask, valueAt) {
    const decimals = legend.length > 0 ? 2 : 6;
    /** @type {Blob[]} */
    const parts = [];
    /** @type {string[]} */
    const rows = [];
    walkRows(trace, valueAt, (id, start, duration, value) => {
        rows.push(`${id}\t${start}.00\t${duration}.00\t${printf(Math.min(value, LARGEST), decimals)}\n`);
        if (rows.length === ROWS_PER_PART) parts.push(new Blob([rows.splice(0).join("")]));
    });
    const bounds = (mask ? maskedRange : range).map((bound) => printf(Math.min(bound, LARGEST), 6));
    const mode = legend.length > 0 ? "window_in_code_mode" : "window_in_null_gradient_mode";
    const header = `${trace.header}${mode}:${bounds.join(":")}\n`;
    return new Blob([header, ...parts, rows.join("")], { type: "text/csv" });
}

/** @param {Metric} metric */
function legendFile({ legend }) {
    const lines = legend.map(
        ({ text, colour }, n) =>
            `${n + 1} "${text}" ${colour >> 16},${(colour >> 8) & 255},${colour & 255}\n`,
    );
    return new Blob(lines, { type: "text/csv" });
}

/**
 * @param {Roofline | undefined} roofline
 * @param {number} metric
 */
export const hasMetric = (roofline, metric) =>
    metric < PROXIMITY || roofline?.levels.includes(metric - PROXIMITY);

/**
 * The files of one metric: none if the roof lacks its level, and two if it has a legend.
 * @param {Trace} trace
 * @param {number} metric
 * @param {Roofline | undefined} roofline
 * @param {boolean} mask
 */
export function filesOf(trace, metric, roofline, mask) {
    if (!hasMetric(roofline, metric)) return [];
    const [{ bursts }, info] = [trace, trace.metrics[metric]];
    /** @param {number} index */
    const valueAt = (index) =>
        mask && bursts.flags[index] & MASKED ? 0 : valueOf(bursts, index, metric, roofline);
    const files = [{ name: `${info.stem}.csv`, content: windowFile(trace, info, mask, valueAt) }];
    if (info.legend.length > 0) files.push({ name: `${info.stem}.legend.csv`, content: legendFile(info) });
    return files;
}
