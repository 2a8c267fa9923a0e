// Numbered slots, each of which adds bursts up.
import { ACCESSES_COUNTED, ESTIMATED, FLOPS_COUNTED, IN_WINDOW, SEVERAL } from "view/points.js";

/** @import {Points} from "view/points.js" */
/** @import {Total} from "view/trace.js" */

// Where each sum lies among a slot's own.
const [COUNT, DURATION, FLOPS, BYTES, LOADS, STORES, PARTS] = [0, 1, 2, 3, 4, 5, 6];

// Bits for what is not the same in all of a slot's bursts.
const [MIXED_THREAD, MIXED_STATE, MIXED_LABEL, MIXED_VALUE] = [1, 2, 4, 8];

export class Sums {
    /**
     * @param {Points} bursts
     * @param {number} slots
     */
    constructor(bursts, slots) {
        this.bursts = bursts;
        this.width = PARTS + bursts.parts.length;
        this.sums = new Float64Array(slots * this.width);
        this.earliest = new Uint32Array(slots);
        this.flags = new Uint8Array(slots);
        this.mixed = new Uint8Array(slots);
    }

    /** @param {number} slot */
    count(slot) {
        return this.sums[slot * this.width + COUNT];
    }

    /** @param {number} slot */
    duration(slot) {
        return this.sums[slot * this.width + DURATION];
    }

    /**
     * Compares a burst with those that a slot has so far.
     * @param {number} slot
     * @param {number} index
     */
    #meet(slot, index) {
        const { start, thread, state, label, value } = this.bursts;
        const other = this.count(slot) === 0 ? index : this.earliest[slot];
        this.earliest[slot] = start[index] < start[other] ? index : other;
        this.mixed[slot] |=
            (thread[index] === thread[other] ? 0 : MIXED_THREAD) |
            (state[index] === state[other] ? 0 : MIXED_STATE) |
            (label[index] === label[other] ? 0 : MIXED_LABEL) |
            (value[index] === value[other] ? 0 : MIXED_VALUE);
    }

    /**
     * @param {number} slot
     * @param {number} index of a burst
     */
    add(slot, index) {
        const { sums, bursts } = this;
        const at = slot * this.width;
        this.#meet(slot, index);
        this.flags[slot] |= bursts.flags[index];
        sums[at + COUNT]++;
        sums[at + DURATION] += bursts.duration[index];
        sums[at + BYTES] += bursts.bytes[index];
        sums[at + LOADS] += bursts.loads[index];
        sums[at + STORES] += bursts.stores[index];
        if (bursts.flops[index] === 0 && !bursts.device) return;
        sums[at + FLOPS] += bursts.flops[index];
        for (let part = 0; part < bursts.parts.length; part++)
            sums[at + PARTS + part] += bursts.parts[part][index];
    }

    /**
     * @param {number} slot
     * @param {Sums} source
     * @param {number} from a slot of the source
     */
    merge(slot, source, from) {
        if (source.count(from) === 0) return;
        this.#meet(slot, source.earliest[from]);
        this.flags[slot] |= source.flags[from];
        this.mixed[slot] |= source.mixed[from];
        for (let sum = 0; sum < this.width; sum++)
            this.sums[slot * this.width + sum] += source.sums[from * this.width + sum];
    }

    /**
     * Replaces the work in a region's slot by what the rates of the whole trace give for its time.
     * @param {Total} total
     */
    estimate({ region, estimated, duration, flags, flops, bytes, loads, stores, parts }) {
        const share = this.duration(region) / duration;
        const work = [flops, bytes, loads, stores, ...parts].map((amount) => amount * share);
        this.sums.set(work, region * this.width + FLOPS);
        this.flags[region] = (this.flags[region] & IN_WINDOW) | flags | (estimated ? ESTIMATED : 0);
    }

    /**
     * Widens a region's slot to the regions inside it.
     * @param {Total} total
     */
    include({ region, bursts, duration }) {
        this.sums.set([bursts, duration], region * this.width + COUNT);
        this.mixed[region] = MIXED_THREAD | MIXED_STATE | MIXED_LABEL | MIXED_VALUE;
    }

    /**
     * @param {number} slot
     * @param {Points} points
     * @param {number} index of the point to fill
     */
    store(slot, points, index) {
        const sums = this.sums.subarray(slot * this.width);
        const [{ bursts }, first, mixed] = [this, this.earliest[slot], this.mixed[slot]];
        points.start[index] = bursts.start[first];
        points.duration[index] = sums[DURATION];
        points.flops[index] = sums[FLOPS];
        points.bytes[index] = sums[BYTES];
        points.loads[index] = sums[LOADS];
        points.stores[index] = sums[STORES];
        points.parts.forEach((column, part) => (column[index] = sums[PARTS + part]));
        points.thread[index] = mixed & MIXED_THREAD ? SEVERAL : bursts.thread[first];
        points.state[index] = mixed & MIXED_STATE ? SEVERAL : bursts.state[first];
        points.label[index] = mixed & MIXED_LABEL ? SEVERAL : bursts.label[first];
        points.value[index] = mixed & MIXED_VALUE ? NaN : bursts.value[first];
        points.flags[index] = this.flags[slot] & (IN_WINDOW | FLOPS_COUNTED | ACCESSES_COUNTED | ESTIMATED);
    }
}
