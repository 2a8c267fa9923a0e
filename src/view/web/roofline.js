// Where a point lies under a roof. It repeats src/carm/roofs/roofline.c operation for operation, since the
// single file has no server to ask; the browser tests hold the two together.
import { ARITHMETIC_NAMES } from "view/points.js";

/**
 * Per thread or of a whole device, in GB/s and GFLOP/s. What is not known is "".
 * @typedef {object} Roof
 * @property {string} machine
 * @property {string} isa
 * @property {string} precision
 * @property {string} threads
 * @property {string} ratio
 * @property {string} frequency
 * @property {boolean} isDevice
 * @property {string[]} levelNames
 * @property {number[]} bandwidth by level; 0 where there is none
 * @property {number} peak
 * @property {number} lowerPeak or 0
 * @property {number} arithmetic whose peak `peak` is, or 0
 * @property {number[]} peaks of a device, by arithmetic; 0 where `peak` stands in
 */

/** Shared memory, L1, L2, L3 and DRAM, as `enum level` numbers them. */
export const LEVELS_OUTWARD = [4, 0, 1, 2, 3];
export const DRAM = 3;
export const BOUND_NAMES = ["", "Memory Bound", "Mixed", "Compute Bound"];

export class Roofline {
    /** @type {Roofline[]} */
    #byArithmetic = [];

    /** @param {Roof} roof */
    constructor(roof) {
        this.roof = roof;
        /** Those that the roof has, from the cores to DRAM. */
        this.levels = LEVELS_OUTWARD.filter((level) => roof.bandwidth[level] > 0);
        this.slowestFirst = [...this.levels].reverse().sort((a, b) => roof.bandwidth[a] - roof.bandwidth[b]);
        /** Without fused multiply-add; 0 if that is not known, or no lower. */
        this.lowerPeak = roof.lowerPeak < roof.peak ? roof.lowerPeak : 0;
        this.memoryRidge = this.ridge(this.levels[0]);
        this.computeRidge = this.ridge(this.levels[this.levels.length - 1]);
        /** All that it has, the highest first. */
        this.peaks = roof.arithmetic
            ? ARITHMETIC_NAMES.map((name, at) => ({ name, gflops: roof.peaks[at + 1] }))
                  .filter(({ gflops }) => gflops > 0)
                  .sort((a, b) => b.gflops - a.gflops)
            : [{ name: "Peak", gflops: roof.peak }];
    }

    /**
     * The same under the peak of a kernel's arithmetic.
     * @param {number} arithmetic
     * @returns {Roofline}
     */
    of(arithmetic) {
        const peak = this.roof.peaks[arithmetic];
        return peak > 0 ? (this.#byArithmetic[arithmetic] ??= new Roofline({ ...this.roof, peak })) : this;
    }

    /**
     * The intensity at which a level's roof meets the peak.
     * @param {number} level
     */
    ridge(level) {
        return this.roof.peak / this.roof.bandwidth[level];
    }

    /**
     * @param {number} level
     * @param {number} intensity
     */
    ceiling(level, intensity) {
        return Math.min(this.roof.bandwidth[level] * intensity, this.roof.peak);
    }

    /**
     * The slowest level whose roof is above a point, or -1 if it is above them all.
     * @param {number} intensity
     * @param {number} gflops
     */
    levelAbove(intensity, gflops) {
        return this.slowestFirst.find((level) => gflops < this.ceiling(level, intensity)) ?? -1;
    }

    /**
     * An index of BOUND_NAMES.
     * @param {number} intensity
     */
    bound(intensity) {
        if (intensity < this.memoryRidge) return 1;
        return intensity > this.computeRidge ? 3 : 2;
    }

    /**
     * The roof over a point in the words of `travert carm`, and how many times faster it would be there.
     * @param {number} intensity
     * @param {number} gflops
     */
    judge(intensity, gflops) {
        const level = this.levelAbove(intensity, gflops);
        if (level < 0) return { name: "above all", headroom: NaN };
        const ceiling = this.ceiling(level, intensity);
        return {
            name: ceiling === this.roof.peak ? "peak" : this.roof.levelNames[level],
            headroom: ceiling / gflops,
        };
    }
}

/** @param {Roof} roof */
export function describeRoof({ machine, isa, precision, threads, ratio, frequency, arithmetic }) {
    if (arithmetic) return machine;
    const parts = [machine, isa, precision, threads && `${threads} thread${threads === "1" ? "" : "s"}`];
    parts.push(ratio && `${ratio} loads to stores`, frequency);
    return parts.filter(Boolean).join(", ") || "Given figures";
}
