// The plot's geometry: which part of the log-log plane lies where, and the ticks of an axis.
import { powerOfTen, significant } from "view/format.js";

/**
 * Decimal logarithms of intensity (left, right) and of GFLOP/s (bottom, top).
 * @typedef {{left: number, right: number, bottom: number, top: number}} Range
 */
/** @typedef {{at: number, label: string}} Tick a minor one has no label */

const NARROWEST = 1e-3;
const WIDEST = 40;
const GUTTER = 30;

/** Positions are CSS pixels from the top left corner of the area inside the axes. */
export class Frame {
    /**
     * @param {Range} range
     * @param {{width: number, height: number}} outer with the axes
     * @param {number} fontSize
     * @param {boolean} hasGutter a strip at the right holds the points of infinite intensity
     */
    constructor(range, outer, fontSize, hasGutter) {
        this.range = range;
        this.outer = outer;
        this.fontSize = fontSize;
        this.left = Math.round(fontSize * 5.2);
        this.top = 10;
        this.width = Math.max(60, outer.width - this.left - 14);
        this.height = Math.max(60, outer.height - this.top - Math.round(fontSize * 3.7));
        this.finiteWidth = this.width - (hasGutter ? GUTTER : 0);
        this.infinity = this.width - GUTTER / 2;
        this.xScale = this.finiteWidth / (range.right - range.left);
        this.yScale = this.height / (range.top - range.bottom);
    }

    /** @param {number} logIntensity */
    x(logIntensity) {
        return logIntensity === Infinity ? this.infinity : (logIntensity - this.range.left) * this.xScale;
    }

    /** @param {number} logGflops */
    y(logGflops) {
        return (this.range.top - logGflops) * this.yScale;
    }

    /**
     * @param {number} x
     * @param {number} y
     */
    holds(x, y) {
        return x >= 0 && x < this.width && y >= 0 && y < this.height;
    }

    /**
     * The range that fills a box, or the present one if that would be too small or too large.
     * @param {number} x
     * @param {number} y
     * @param {number} width
     * @param {number} height
     * @returns {Range}
     */
    box(x, y, width, height) {
        const left = this.range.left + x / this.xScale;
        const top = this.range.top - y / this.yScale;
        const spans = [width / this.xScale, height / this.yScale];
        if (spans.some((span) => span < NARROWEST || span > WIDEST)) return this.range;
        return { left, right: left + spans[0], bottom: top - spans[1], top };
    }

    /**
     * @param {number} right
     * @param {number} down
     */
    panned(right, down) {
        return this.box(right, down, this.finiteWidth, this.height);
    }

    /** @param {number} factor above 1 moves in, keeping the point (x, y) in its place */
    zoomed(factor, x = this.finiteWidth / 2, y = this.height / 2) {
        return this.box(x - x / factor, y - y / factor, this.finiteWidth / factor, this.height / factor);
    }
}

/**
 * Round values between two bounds, at most about `wanted` of them.
 * @param {number} low
 * @param {number} high
 * @param {number} wanted
 */
export function roundValues(low, high, wanted) {
    const rough = (high - low) / Math.max(1, wanted);
    if (!(rough > 0)) return [];
    const unit = 10 ** Math.floor(Math.log10(rough));
    const step = unit * ([1, 2, 5].find((multiple) => multiple * unit >= rough) ?? 10);
    const values = [];
    for (let index = Math.ceil(low / step); index * step <= high; index++) values.push(index * step);
    return values;
}

/**
 * @param {number} multiple
 * @param {number} exponent
 */
function tickLabel(multiple, exponent) {
    if (exponent >= -3 && exponent <= 4) return significant(multiple * 10 ** exponent);
    return (multiple === 1 ? "" : `${multiple}×`) + powerOfTen(exponent);
}

/**
 * @param {number} low a logarithm, as is `high`
 * @param {number} high
 * @param {number} room how many labels fit the axis
 * @returns {Tick[]}
 */
export function logTicks(low, high, room) {
    if (high - low < 0.9) {
        const values = roundValues(10 ** low, 10 ** high, room * 0.7);
        return values.map((value) => ({ at: Math.log10(value), label: significant(value, 6) }));
    }
    const perDecade = room / (high - low);
    const stride = Math.ceil(1 / perDecade);
    const labelled = perDecade >= 3.3 ? [1, 2, 5] : [1];
    const ticks = [];
    for (let exponent = Math.floor(low); exponent <= high; exponent++) {
        for (let multiple = 1; multiple < (stride > 1 ? 2 : 10); multiple++) {
            const hasLabel = labelled.includes(multiple) && exponent % stride === 0;
            const label = hasLabel ? tickLabel(multiple, exponent) : "";
            ticks.push({ at: exponent + Math.log10(multiple), label });
        }
    }
    return ticks.filter((tick) => tick.at >= low && tick.at <= high);
}
