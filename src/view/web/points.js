// Bursts, or the sums of regions, as one typed array a quantity.

/** The bits of `flags`. All but the last come from src/view/columns.c. */
export const IN_WINDOW = 1;
export const MASKED = 2;
export const FLOPS_COUNTED = 4;
export const ACCESSES_COUNTED = 8;
export const ESTIMATED = 16;

/** In `thread`, `state` or `label`, for a sum whose bursts differ. */
export const SEVERAL = 0xffffffff;

export const ISA_NAMES = ["Scalar", "SSE", "AVX2", "AVX512"];

/** Times are nanoseconds, and `thread`, `state` and `label` index the lists of the trace's outline. */
export class Points {
    /** @param {number} count */
    constructor(count) {
        this.count = count;
        this.start = new Float64Array(count);
        this.duration = new Float64Array(count);
        this.flops = new Float64Array(count);
        this.bytes = new Float64Array(count);
        this.loads = new Float64Array(count);
        this.stores = new Float64Array(count);
        /** FLOPs by ISA. */
        this.isa = ISA_NAMES.map(() => new Float32Array(count));
        /** Of the semantic window. */
        this.value = new Float64Array(count);
        this.thread = new Uint32Array(count);
        this.state = new Uint32Array(count);
        this.label = new Uint32Array(count);
        /** Twice the region's number, and one more for a burst spent waiting. */
        this.region = new Uint32Array(count);
        this.flags = new Uint8Array(count);
        /** The logarithms of intensity and GFLOP/s; NaN for what has no place on the plot. */
        this.x = new Float32Array(count);
        this.y = new Float32Array(count);
        /** @type {Uint32Array | null} In sums, the number of bursts. */
        this.members = null;
        /** In sums, the time of all the bursts, each counted once. */
        this.time = 0;
    }

    /**
     * FLOPs per byte: Infinity without accesses, and 0 unless both were counted.
     * @param {number} index
     */
    intensity(index) {
        const isKnown = this.flops[index] > 0 && (this.flags[index] & ACCESSES_COUNTED) !== 0;
        return isKnown ? this.flops[index] / this.bytes[index] : 0;
    }

    /** @param {number} index */
    gflops(index) {
        return this.flops[index] / this.duration[index];
    }

    /**
     * What goes before a point's name or figures if they are estimates.
     * @param {number} index
     */
    mark(index) {
        return this.flags[index] & ESTIMATED ? "≈ " : "";
    }

    /**
     * NaN unless loads and stores were counted apart.
     * @param {number} index
     */
    loadShare(index) {
        return this.loads[index] / (this.loads[index] + this.stores[index]);
    }

    /**
     * Works out `x` and `y`.
     * @param {number} first
     * @param {number} end
     */
    place(first, end) {
        for (let index = first; index < end; index++) {
            const intensity = this.intensity(index);
            this.x[index] = intensity > 0 ? Math.log10(intensity) : NaN;
            this.y[index] = intensity > 0 ? Math.log10(this.gflops(index)) : NaN;
        }
    }
}
