// Decides which points are shown, in three steps from what never changes to what changes most often.
// Each point that drops out is counted under the first reason that it meets.
import { FLOPS_COUNTED, MASKED } from "view/points.js";

/** @import {Range} from "view/frame.js" */
/** @import {Points} from "view/points.js" */

/** @typedef {"noFlops" | "notCounted" | "mask" | "intensity" | "duration" | "time" | "legend"} Reason */

/**
 * @typedef {object} Selection
 * @property {Points} points
 * @property {Uint32Array} shown indices of points
 * @property {Partial<Record<Reason, number>>} leftOut
 */

// A stored logarithm is far more exact than this.
const LOGARITHM_SLACK = 1e-3;

/**
 * Those that have a place on a log-log plot.
 * @param {Points} points
 * @returns {Selection}
 */
export function selectPlaced(points) {
    const { x, flops, flags, count } = points;
    const shown = new Uint32Array(count);
    let [kept, noFlops] = [0, 0];
    for (let index = 0; index < count; index++) {
        if (!Number.isNaN(x[index])) shown[kept++] = index;
        else if (flops[index] === 0 && (flags[index] & FLOPS_COUNTED) !== 0) noFlops++;
    }
    const leftOut = { noFlops, notCounted: count - kept - noFlops };
    return { points, shown: shown.subarray(0, kept), leftOut };
}

/**
 * A minimum is inclusive, and 0 is off.
 * @param {Selection} from
 * @param {boolean} useMask
 * @param {number} minimumIntensity
 * @param {number} minimumDuration
 * @returns {Selection}
 */
export function selectSignificant(from, useMask, minimumIntensity, minimumDuration) {
    const [{ points }, candidates] = [from, from.shown];
    const { x, flags, duration: durations } = points;
    const surelyIntense = Math.log10(minimumIntensity) + LOGARITHM_SLACK;
    const shown = new Uint32Array(candidates.length);
    let [kept, mask, intensity, duration] = [0, 0, 0, 0];
    for (let n = 0; n < candidates.length; n++) {
        const index = candidates[n];
        if (useMask && (flags[index] & MASKED) !== 0) mask++;
        else if (x[index] < surelyIntense && points.intensity(index) < minimumIntensity) intensity++;
        else if (durations[index] < minimumDuration) duration++;
        else shown[kept++] = index;
    }
    return {
        points,
        shown: shown.subarray(0, kept),
        leftOut: { ...from.leftOut, mask, intensity, duration },
    };
}

/**
 * Those that start from `begin` to `end`, and are not hidden.
 * @param {Selection} from
 * @param {number} begin
 * @param {number} end
 * @param {Uint32Array | null} keys each point's entry in the legend
 * @param {Uint8Array} hidden by key
 * @returns {Selection}
 */
export function selectWanted(from, begin, end, keys, hidden) {
    const [{ points }, candidates] = [from, from.shown];
    const { start } = points;
    const shown = new Uint32Array(candidates.length);
    let [kept, time, legend] = [0, 0, 0];
    for (let n = 0; n < candidates.length; n++) {
        const index = candidates[n];
        if (start[index] < begin || start[index] > end) time++;
        else if (keys !== null && keys[index] < hidden.length && hidden[keys[index]] === 1) legend++;
        else shown[kept++] = index;
    }
    return { points, shown: shown.subarray(0, kept), leftOut: { ...from.leftOut, time, legend } };
}

/**
 * The bounds of the finite places, which cross if there are none.
 * @param {Selection} selection
 * @returns {Range & {hasInfinite: boolean}}
 */
export function extentOf({ points: { x, y }, shown }) {
    let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
    let hasInfinite = false;
    for (let n = 0; n < shown.length; n++) {
        const index = shown[n];
        if (x[index] === Infinity) hasInfinite = true;
        else if (x[index] > right) right = x[index];
        if (x[index] < left) left = x[index];
        if (y[index] < bottom) bottom = y[index];
        if (y[index] > top) top = y[index];
    }
    return { left, right, bottom, top, hasInfinite };
}
