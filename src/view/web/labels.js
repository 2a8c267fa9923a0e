// Finds room for the plot's labels, among its lines and each other.
import { contextOf, html, svg } from "view/dom.js";

/** @import {Theme} from "view/colour.js" */
/** @import {Frame} from "view/frame.js" */

/** @typedef {{x: number, y: number, angle: number}} Spot a label's centre, and its turn in radians */
/** @typedef {{x: number, y: number, radius: number}} Disc */

const SLIGHT_COST = 8;

const ruler = contextOf(html("canvas"));

/**
 * @param {string} text
 * @param {number} fontSize
 * @param {Theme} theme
 */
export function textWidth(text, fontSize, theme) {
    ruler.font = `500 ${fontSize}px ${theme.font}`;
    return ruler.measureText(text).width;
}

/**
 * @param {string} text
 * @param {number} length in characters
 */
export function shortened(text, length) {
    const characters = [...text];
    return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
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
            // So a label would rather cross a line than another label or a dot.
            if (discs.some(touches)) cost += other.radius ** 2;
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
            if (!best || cost < best.cost) best = { spot, discs, cost };
            if (cost === 0) break;
        }
        return best;
    }

    /**
     * A label that is not needed is written only where it covers no more than a line.
     * @param {string} text
     * @param {{size: number, colour: string, needed: boolean}} style
     * @param {(width: number) => Spot[]} spotsFor
     */
    add(text, { size, colour, needed }, spotsFor) {
        const width = textWidth(text, size, this.theme);
        const chosen = this.#choose(spotsFor(width), width, size);
        if (!chosen || (!needed && chosen.cost > SLIGHT_COST)) return;
        this.taken.push(...chosen.discs);
        const { x, y, angle } = chosen.spot;
        const turn = ((angle * 180) / Math.PI).toFixed(2);
        const transform = `translate(${x.toFixed(1)} ${y.toFixed(1)}) rotate(${turn})`;
        const halo = { stroke: this.theme.paper, "stroke-width": 3, "paint-order": "stroke" };
        this.node.append(
            svg("text", { transform, y: size * 0.35, "font-size": size, fill: colour, ...halo }, [text]),
        );
    }
}
