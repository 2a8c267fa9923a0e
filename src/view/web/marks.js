// Sorts the shown points into a grid of one cell a pixel. Each occupied cell is drawn as one mark,
// that of its longest point, so drawing costs no more than the plot has pixels. The same grid finds
// the point under the pointer.

/** @import {Frame} from "view/frame.js" */
/** @import {Points} from "view/points.js" */

/** @param {number} index */
const scrambled = (index) => Math.imul(index + 1, 0x9e3779b1) >>> 0;

// Added to the durations of the chosen region's points, so that no other point covers them.
const PRECEDENCE = 2 ** 60;

export class Marks {
    /**
     * @param {Points} points
     * @param {Uint32Array} shown indices of points
     * @param {Frame} frame
     * @param {number} region whose points stay on top, or -1
     */
    constructor(points, shown, frame, region) {
        this.points = points;
        this.frame = frame;
        this.region = region;
        const size = frame.width * frame.height;
        /** The point that stands for each cell. */
        this.leader = new Uint32Array(size);
        /** How many points each cell holds. */
        this.crowd = new Uint32Array(size);
        /** The occupied cells. */
        this.cells = new Uint32Array(Math.min(size, shown.length));
        /** Shown points that lie beyond the axes. */
        this.outside = 0;
        this.#gather(shown);
    }

    /** @param {Uint32Array} shown */
    #gather(shown) {
        const { x, y, duration, region } = this.points;
        const { width, finiteWidth, height, xScale, yScale, infinity, range } = this.frame;
        const { leader, crowd, cells } = this;
        const longest = new Float32Array(leader.length);
        let occupied = 0;
        for (let n = 0; n < shown.length; n++) {
            const point = shown[n];
            const isFinite = x[point] !== Infinity;
            const column = isFinite ? (x[point] - range.left) * xScale : infinity;
            const row = (range.top - y[point]) * yScale;
            if (column < 0 || (isFinite && column >= finiteWidth) || row < 0 || row >= height) {
                this.outside++;
                continue;
            }
            const cell = (row | 0) * width + (column | 0);
            const weight = Math.fround(duration[point] * (region[point] === this.region ? PRECEDENCE : 1));
            if (crowd[cell]++ === 0) cells[occupied++] = cell;
            else if (weight < longest[cell]) continue;
            // Points come thread by thread: without this, the last thread would win every tie.
            else if (weight === longest[cell] && scrambled(point) < scrambled(leader[cell])) continue;
            longest[cell] = weight;
            leader[cell] = point;
        }
        this.cells = cells.subarray(0, occupied);
    }

    /**
     * The occupied cell nearest to a position, or -1.
     * @param {number} x
     * @param {number} y
     * @param {number} reach in pixels
     */
    nearest(x, y, reach) {
        const { width, height } = this.frame;
        let best = -1;
        let least = reach * reach;
        for (let row = Math.max(0, Math.floor(y - reach)); row < Math.min(height, y + reach); row++) {
            for (let at = Math.max(0, Math.floor(x - reach)); at < Math.min(width, x + reach); at++) {
                const distance = (at + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2;
                if (distance >= least || this.crowd[row * width + at] === 0) continue;
                best = row * width + at;
                least = distance;
            }
        }
        return best;
    }

    /**
     * The occupied cell after or before `cell` from left to right, going round; -1 if there is none.
     * @param {number} cell or -1, for the first or last of all
     * @param {1 | -1} direction
     */
    neighbour(cell, direction) {
        const { width, height } = this.frame;
        const size = width * height;
        /** @param {number} at */
        const rank = (at) => (at % width) * height + Math.floor(at / width);
        const origin = cell >= 0 ? rank(cell) : direction > 0 ? -1 : size;
        let best = -1;
        let least = Infinity;
        for (const other of this.cells) {
            const distance = (direction * (rank(other) - origin) + size - 1) % size;
            if (distance >= least) continue;
            best = other;
            least = distance;
        }
        return best;
    }
}
