// Sums the bursts of each region. Short bursts and those without FLOPs count too, so that over the
// whole trace the figures are those of `travert carm --by`.
import { MASKED, Points } from "view/points.js";
import { Sums } from "view/sums.js";

/** @import {Trace} from "view/trace.js" */

const SLICE_LIMIT = 64;
const SLOT_LIMIT = 100_000;

/** Keeps the sums of equal slices of time, so that a time window needs only the bursts at its edges. */
export class Regions {
    /** @param {Trace} trace */
    constructor(trace) {
        const { bursts } = trace;
        this.trace = trace;
        this.count = 2 * trace.regions.length;
        const slices = Math.max(1, Math.min(SLICE_LIMIT, Math.floor(SLOT_LIMIT / this.count)));
        this.slicesPerTime = (slices - 1) / Math.max(1, trace.end);
        /** By slice, then by region, then with masked bursts apart. */
        this.parts = new Sums(bursts, 2 * slices * this.count);
        this.slice = new Uint8Array(bursts.count);
        for (let index = 0; index < bursts.count; index++) {
            this.slice[index] = bursts.start[index] * this.slicesPerTime;
            const part = this.slice[index] * this.count + bursts.region[index];
            this.parts.add(2 * part + (bursts.flags[index] & MASKED ? 1 : 0), index);
        }
    }

    /**
     * @param {number} begin
     * @param {number} end
     * @param {boolean} mask
     */
    #add(begin, end, mask) {
        const { slice, count } = this;
        const { start, flags, region } = this.trace.bursts;
        const sums = new Sums(this.trace.bursts, count);
        const [first, last] = [Math.floor(begin * this.slicesPerTime), Math.floor(end * this.slicesPerTime)];
        for (let part = (first + 1) * count; part < last * count; part++) {
            sums.merge(part % count, this.parts, 2 * part);
            if (!mask) sums.merge(part % count, this.parts, 2 * part + 1);
        }
        for (let index = 0; index < slice.length; index++) {
            if (slice[index] !== first && slice[index] !== last) continue;
            const isInside = start[index] >= begin && start[index] <= end;
            if (isInside && !(mask && flags[index] & MASKED)) sums.add(region[index], index);
        }
        return sums;
    }

    /**
     * One point for each region that has a burst starting from `begin` to `end`.
     * @param {number} begin
     * @param {number} end
     * @param {boolean} mask
     */
    within(begin, end, mask) {
        const sums = this.#add(begin, end, mask);
        const all = Array.from({ length: this.count }, (_, region) => region);
        const time = all.reduce((sum, region) => sum + sums.duration(region), 0);
        for (const total of this.trace.totals.filter((each) => each.mask === mask)) {
            if (this.trace.inclusive) sums.include(total);
            sums.estimate(total);
        }

        const present = all.filter((region) => sums.count(region) > 0);
        const points = new Points(present.length, this.trace.device);
        points.time = time;
        points.region.set(present);
        points.members = Uint32Array.from(present, (region) => sums.count(region));
        present.forEach((region, index) => sums.store(region, points, index));
        points.place(0, points.count);
        return points;
    }
}
