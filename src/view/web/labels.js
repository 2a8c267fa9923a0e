// Finds room for the plot's labels, among its lines and each other.
import { contextOf, html, svg } from "view/dom.js";

/** @import {Theme} from "view/colour.js" */
/** @import {Frame} from "view/frame.js" */

/** @typedef {{x: number, y: number, angle: number}} Spot a label's centre, and its turn in radians */
/** @typedef {{x: number, y: number, radius: number, isText?: boolean}} Disc */
/** @typedef {Spot & {length: number}} Segment by its middle */

const SLIGHT_COST = 8;

const ruler = contextOf(html("canvas"));

/**
 * @param {string} text
 * @param {number} fontSize
 * @param {{font: string}} theme
 */
export function textWidth(text, fontSize, theme, weight = 500) {
    ruler.font = `${weight} ${fontSize}px ${theme.font}`;
    return ruler.measureText(text).width;
}

/**
 * @param {{x: number, y: number}} point
 * @param {Segment} segment
 */
function distanceTo(point, { x, y, angle, length }) {
    const [right, down] = [point.x - x, point.y - y];
    const along = Math.abs(right * Math.cos(angle) + down * Math.sin(angle));
    return Math.hypot(Math.max(0, along - length / 2), down * Math.cos(angle) - right * Math.sin(angle));
}

/** Whatever takes room is kept as a chain of discs, which serves at any angle. */
export class Labels {
    /**
     * @param {Frame} frame
     * @param {Theme} theme
     */
    constructor(frame, theme) {
        this.frame = frame;
        this.theme = theme;
        /** @type {Disc[]} */
        this.taken = [];
        /** @type {Segment[]} */
        this.lines = [];
        this.node = svg("g", { "text-anchor": "middle", "font-weight": 500, "stroke-linejoin": "round" });
    }

    /**
     * @param {Spot} spot
     * @param {number} length
     * @param {number} radius
     */
    #chain({ x, y, angle }, length, radius) {
        if (length <= 0) return [{ x, y, radius }];
        const steps = Math.ceil(length / 7);
        return Array.from({ length: steps + 1 }, (_, step) => {
            const reach = (step / steps - 0.5) * length;
            return { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle), radius };
        });
    }

    /** @param {Disc} disc */
    #isInside({ x, y, radius }) {
        return this.frame.holds(x - radius, y - radius) && this.frame.holds(x + radius, y + radius);
    }

    /** @param {Disc[]} discs */
    #costOf(discs) {
        const [first, last] = [discs[0], discs[discs.length - 1]];
        const [middle, reach] = [(first.x + last.x) / 2, Math.abs(first.x - last.x) / 2 + first.radius];
        let cost = 0;
        for (const other of this.taken) {
            if (Math.abs(other.x - middle) > reach + other.radius) continue;
            /** @param {Disc} disc */
            const touches = ({ x, y, radius }) =>
                (other.x - x) ** 2 + (other.y - y) ** 2 < (other.radius + radius) ** 2;
            // So a label would rather cross a line than a dot, and never covers another label.
            if (discs.some(touches)) cost += other.isText ? Infinity : other.radius ** 2;
        }
        return cost;
    }

    /**
     * Keeps labels off a line, or off a disc if the length is 0.
     * @param {Spot} middle
     * @param {number} length
     */
    avoid(middle, length, radius = 1) {
        this.taken.push(...this.#chain(middle, length, radius));
        if (length > 0) this.lines.push({ ...middle, length });
    }

    /**
     * Whether no line enters a band of this length and height.
     * @param {Spot} middle
     * @param {number} length
     * @param {number} height
     */
    isOffLines(middle, length, height) {
        const discs = this.#chain(middle, length - height / 2, height / 2);
        return this.lines.every((line) => discs.every((disc) => distanceTo(disc, line) >= disc.radius));
    }

    /**
     * The first spot inside the plot that is free, or else the one where the least is covered.
     * @param {Spot[]} spots
     * @param {number} width
     * @param {number} size
     */
    #choose(spots, width, size) {
        let best;
        for (const spot of spots) {
            const discs = this.#chain(spot, width - size / 2, size / 2);
            if (!discs.every((disc) => this.#isInside(disc))) continue;
            const cost = this.#costOf(discs);
            if (cost < (best?.cost ?? Infinity)) best = { spot, discs, cost };
            if (cost === 0) break;
        }
        return best;
    }

    /**
     * A label that is not needed is written only where it covers no more than a line. Gives its place, if
     * it has found one.
     * @param {string} text
     * @param {{size: number, colour: string, needed: boolean, indent?: number}} style
     * @param {(width: number) => Spot[]} spotsFor
     */
    add(text, { size, colour, needed, indent = 0 }, spotsFor) {
        const width = indent + textWidth(text, size, this.theme);
        const chosen = this.#choose(spotsFor(width), width, size);
        if (!chosen || (!needed && chosen.cost > SLIGHT_COST)) return null;
        this.taken.push(...chosen.discs.map((disc) => ({ ...disc, isText: true })));
        const { x, y, angle } = chosen.spot;
        const turn = ((angle * 180) / Math.PI).toFixed(2);
        const transform = `translate(${x.toFixed(1)} ${y.toFixed(1)}) rotate(${turn})`;
        const halo = { stroke: this.theme.paper, "stroke-width": 3, "paint-order": "stroke" };
        this.node.append(
            svg(
                "text",
                { transform, x: indent / 2, y: size * 0.35, "font-size": size, fill: colour, ...halo },
                [text],
            ),
        );
        return { ...chosen.spot, width };
    }
}
