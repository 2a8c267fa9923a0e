// Where a point lies under a roof. It repeats src/carm/roofs/roofline.c operation for operation, since the
// single file has no server to ask; the browser tests hold the two together.

/**
 * Per thread, in GB/s and GFLOP/s. What is not known is "".
 * @typedef {object} Roof
 * @property {string} machine
 * @property {string} isa
 * @property {string} precision
 * @property {string} threads
 * @property {string} ratio
 * @property {string} frequency
 * @property {number[]} bandwidth by level; 0 where there is none
 * @property {number} peak
 * @property {number} lowerPeak or 0
 */

export const LEVEL_NAMES = ["L1", "L2", "L3", "DRAM"];
export const BOUND_NAMES = ["", "Memory Bound", "Mixed", "Compute Bound"];

export class Roofline {
    /** @param {Roof} roof */
    constructor(roof) {
        this.roof = roof;
        /** Those that the roof has, from L1 to DRAM. */
        this.levels = [0, 1, 2, 3].filter((level) => roof.bandwidth[level] > 0);
        this.slowestFirst = [...this.levels].sort((a, b) => roof.bandwidth[a] - roof.bandwidth[b] || b - a);
        /** Without fused multiply-add; 0 if that is not known, or no lower. */
        this.lowerPeak = roof.lowerPeak < roof.peak ? roof.lowerPeak : 0;
        this.memoryRidge = this.ridge(this.levels[0]);
        this.computeRidge = this.ridge(this.levels[this.levels.length - 1]);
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
        return { name: ceiling === this.roof.peak ? "peak" : LEVEL_NAMES[level], headroom: ceiling / gflops };
    }
}

/** @param {Roof} roof */
export function describeRoof({ machine, isa, precision, threads, ratio, frequency }) {
    const parts = [machine, isa, precision, threads && `${threads} thread${threads === "1" ? "" : "s"}`];
    parts.push(ratio && `${ratio} loads to stores`, frequency);
    return parts.filter(Boolean).join(", ") || "Given figures";
}
