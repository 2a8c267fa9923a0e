// The trace of the tests: a short run of the solver, and one more rank whose bursts are awkward.
import assert from "node:assert/strict";
import { KERNELS, makeBurst, simulate } from "./solver.js";

/** @import {Burst} from "./solver.js" */

export const NAMES = [
    ...KERNELS.map(({ name }) => name),
    "</script><script>document.title='lost'</script>",
    "<img src=x onerror=document.title='lost'> & <!--",
];

/** @type {Record<string, [number, number, number[]]>} duration, kernel and counts */
const AWKWARD = {
    // GFLOP/s and intensity are 0.0078125 and the load share is 56.25 %: all halfway for printf.
    tie: [128_000, 7, [1000, 0, 0, 0, 9000, 7000]],
    allIsas: [400_000, 8, [100_000, 200_000, 300_000, 400_000, 3000, 1000]],
    noAccesses: [500_000, 2, [1_000_000, 0, 0, 0, 0, 0]],
    feeble: [200_000, 2, [10, 0, 0, 0, 1_000_000, 1_000_000]],
    justLongEnough: [100_000, 3, [0, 0, 1000, 0, 0, 50]],
    justTooShort: [99_999, 3, [0, 0, 1000, 0, 500, 50]],
    abovePeak: [300_000, 6, [0, 0, 0, 30_000_000, 400_000, 0]],
    onTheL3Roof: [800_000, 4, [3_000_000, 0, 0, 0, 2_000_000, 1_000_000]],
};

export const RANKS = 5;
export const BURSTS = simulate(RANKS - 1, 18);
/** @type {Record<string, Burst>} */
export const SPECIAL = {};
let time = 0;
for (const [name, [duration, kernel, counts]] of Object.entries(AWKWARD)) {
    SPECIAL[name] = makeBurst(RANKS, time, duration, kernel, counts);
    BURSTS.push(SPECIAL[name]);
    time += duration;
}

export const TRACE = ["solver.prv", "--roofs", "example_roofline.csv"];
export const WITH_WINDOW = [...TRACE, "--window", "Kernel.csv", "--by", "User function"];

/** @param {Burst} burst */
export const intensityOf = (burst) => burst.flops / burst.bytes;

/** @param {Burst} burst */
export const gflopsOf = (burst) => burst.flops / burst.duration;

/**
 * Checks a number that the page shows with four digits.
 * @param {string} text
 * @param {number} expected
 */
export function assertNear(text, expected) {
    const shown = parseFloat(text.replaceAll(",", "").replace("≈ ", ""));
    assert.ok(Math.abs(shown - expected) <= 5.1e-4 * expected, `"${text}" is not ${expected}`);
}

/**
 * @param {Burst[]} bursts
 * @param {(burst: Burst) => number} amountOf
 */
export const sum = (bursts, amountOf) => bursts.reduce((total, burst) => total + amountOf(burst), 0);
