// What src/view/overview writes: asked of the server, or stored in this page at a fixed resolution.
import { unpack } from "view/trace.js";

/** @typedef {{begin: number, end: number}} Span in nanoseconds */
/** @typedef {Span & {first: number, count: number}} Area of some neighbouring threads */

/**
 * @typedef {object} Names
 * @property {number} duration
 * @property {string[]} labels the activities, and from `outside` on the regions and other states
 * @property {number} none the label of nothing at all
 * @property {number} outside the label of computation outside regions
 * @property {string[]} threads
 * @property {number[]} unitOf by thread: an index of `useful`, or -1
 * @property {number} devices how many of the units are GPUs
 * @property {number} otherRows meters, and threads without states
 * @property {{size: number, ends: string[]}[]} groups the rows of the matrix, with their first and last thread
 */

/**
 * @typedef {object} Run
 * @property {string} name
 * @property {boolean} served
 * @property {boolean} opensOnRoofline
 * @property {string[]} input the words that read the trace
 * @property {string[]} span the options of the cut that is shown, if it is one
 * @property {{count: number, text: string}[]} notes
 */

/**
 * @typedef {object} Sums
 * @property {number[][]} states a label and its time
 * @property {number[][]} regions the same, and if known: threads, least, most, and the thread with the most
 * @property {number[]} useful by unit
 * @property {number[][]} messages sender × groups + receiver, count, bytes
 */

/** @typedef {Sums & Span} Figures */
/** @typedef {Names & Run & {whole: Figures}} Facts */
/** @typedef {{columns: number, bands: number[][]}} Cells each band is pairs of a label and a number of columns */
/** @typedef {Cells & Area & {layer: number}} Picture */
/** @typedef {{labels: number[][], interval?: number[]}[]} Spot by layer, the longest first; a time may be unknown */

export const [STATE, REGION] = [0, 1];
/** How many pixels a dragged edge may move to reach figures that the file holds. */
const SNAP = 2;

/** @type {(length: number, count: number, index: number) => number} */
export const partStart = (length, count, index) =>
    Math.floor(length / count) * index + Math.floor(((length % count) * index) / count);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(picture: Picture, thread: number) => number[] | undefined} */
export const bandOf = ({ bands, first, count }, thread) =>
    bands[Math.ceil(((thread - first + 1) * bands.length) / count) - 1];

/** @type {(picture: Picture, time: number) => number} */
export const columnOf = ({ columns, begin, end }, time) =>
    Math.floor(((time - begin) / (end - begin)) * columns);

/** @param {Element} script */
const parse = async (script) => JSON.parse(new TextDecoder().decode(await unpack(script)));

/** @returns {Promise<Facts>} */
export async function loadFacts() {
    const [facts, sums] = await parse(document.querySelectorAll("script.facts")[0]);
    return { ...facts, whole: { ...sums, begin: 0, end: facts.duration } };
}

/**
 * @param {string} route
 * @param {Record<string, number>} numbers
 */
async function ask(route, numbers) {
    const query = Object.entries(numbers).map(([name, number]) => `&${name}=${BigInt(number)}`);
    const response = await fetch(route + location.search + query.join(""));
    if (!response.ok) throw new Error(await response.text());
    return response.json();
}

/** Exact at any depth. */
export class Served {
    /** @type {(area: Area, layer: number, width: number, height: number) => Promise<Picture>} */
    picture = async (area, layer, columns, bands) => ({
        ...area,
        layer,
        ...(await ask("picture", { ...area, layer, columns, bands })),
    });

    /** @type {(span: Span) => Promise<Figures>} */
    figures = async (span) => ({ ...span, ...(await ask("figures", span)) });

    /** @type {(area: Area) => Promise<Spot>} */
    spot = (area) => ask("spot", area);

    /** @type {(span: Span, width: number) => Span} */
    snap = (span) => span;
}

/**
 * Adds up rows that start with the same key.
 * @param {number[][][]} lists
 */
function addUp(lists) {
    /** @type {Map<number, number[]>} */
    const totals = new Map();
    for (const list of lists) {
        for (const row of list) {
            const total = totals.get(row[0]);
            if (!total) totals.set(row[0], [...row]);
            else for (let at = 1; at < row.length; at++) total[at] += row[at];
        }
    }
    return [...totals.values()];
}

/** Pictures of the whole trace, each level twice as fine as the last, and sums for equal slices of it. */
export class Stored {
    #scripts = [...document.querySelectorAll("script.level")];
    /** @type {Cells[][]} */
    #levels = [];
    /** @type {Picture[]} The layers of the level in use. */
    #shown = [];
    #facts;
    #slices;

    /**
     * @param {Facts} facts
     * @param {Sums[]} slices
     */
    constructor(facts, slices) {
        this.#facts = facts;
        this.#slices = slices;
    }

    /** @param {Facts} facts */
    static async load(facts) {
        return new Stored(facts, await parse(document.querySelectorAll("script.slices")[0]));
    }

    /** @param {number} index */
    async #level(index) {
        return (this.#levels[index] ??= await parse(this.#scripts[index]));
    }

    /**
     * The finest level whose columns are no narrower than a pixel, so that none is skipped.
     * @type {(area: Area, layer: number, width: number, height: number) => Promise<Picture>}
     */
    picture = async ({ begin, end }, layer, width) => {
        const { duration, threads } = this.#facts;
        const fewest = (await this.#level(0))[0].columns;
        const doublings = Math.floor(Math.log2((width * duration) / (end - begin) / fewest));
        const level = await this.#level(clamp(doublings, 0, this.#scripts.length - 1));
        const whole = { begin: 0, end: duration, first: 0, count: threads.length };
        this.#shown = level.map((cells, index) => ({ ...cells, ...whole, layer: index }));
        return this.#shown[layer];
    };

    /** @param {Span} span */
    #nearest({ begin, end }) {
        const [{ duration }, { length }] = [this.#facts, this.#slices];
        let [from, to] = [begin, end].map((time) => Math.round((time / duration) * length));
        if (from === to) {
            from = Math.min(length - 1, Math.floor(((begin + end) / 2 / duration) * length));
            to = from + 1;
        }
        return { from, to, begin: partStart(duration, length, from), end: partStart(duration, length, to) };
    }

    /**
     * Exact for the span that they state, which is the nearest one of whole slices.
     * @type {(span: Span) => Promise<Figures>}
     */
    figures = async (span) => {
        const { from, to, begin, end } = this.#nearest(span);
        const slices = this.#slices.slice(from, to);
        const useful = slices[0].useful.map(() => 0);
        for (const slice of slices) slice.useful.forEach((time, unit) => (useful[unit] += time));
        const [states, regions, messages] = /** @type {const} */ (["states", "regions", "messages"]).map(
            (key) => addUp(slices.map((slice) => slice[key])),
        );
        return { begin, end, states, regions, useful, messages };
    };

    /** @type {(area: Area) => Promise<Spot>} */
    spot = async ({ begin, end, first }) =>
        this.#shown.map((picture) => {
            const runs = bandOf(picture, first) ?? [];
            let [at, left] = [0, columnOf(picture, (begin + end) / 2)];
            for (; at + 2 < runs.length && left >= runs[at + 1]; at += 2) left -= runs[at + 1];
            return { labels: [[runs[at]]] };
        });

    /** @type {(span: Span, width: number) => Span} */
    snap = (span, width) => {
        const { begin, end } = this.#nearest(span);
        const moved = Math.max(Math.abs(begin - span.begin), Math.abs(end - span.end));
        return moved <= (SNAP * (span.end - span.begin)) / width ? { begin, end } : span;
    };
}

/**
 * A function that runs `work` one call at a time, and once more if it was called meanwhile.
 * @param {() => Promise<void>} work
 * @param {() => void} done
 */
export function latest(work, done = () => {}) {
    let [running, again] = [false, false];
    return async () => {
        again = true;
        if (running) return;
        running = true;
        try {
            while (again) {
                again = false;
                await work();
            }
        } finally {
            running = false;
            done();
        }
    };
}
