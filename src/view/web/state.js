// What the user has chosen. Parts of the page change it through `update`, and are told to draw again.

/** @import {Scheme} from "view/colourings.js" */
/** @import {Range} from "view/frame.js" */
/** @import {Trace} from "view/trace.js" */

/**
 * Its members are replaced and never changed in place, so that `memo` can compare them.
 * @typedef {object} State
 * @property {number} begin of the time window, in nanoseconds
 * @property {number} end
 * @property {number} minimumIntensity 0 is off
 * @property {number} minimumDuration in nanoseconds; 0 is off
 * @property {boolean} mask
 * @property {boolean} accumulate
 * @property {Scheme} scheme
 * @property {Uint8Array} hidden by key of the legend
 * @property {number} region the chosen one, or -1
 * @property {number[]} cards indices of the trace's roofs
 * @property {Range | null} range null fits the plot to what it holds
 * @property {string} theme "system", "light" or "dark"
 * @property {number} markScale
 * @property {number} fontSize
 * @property {boolean} sizeByDuration
 * @property {boolean} roofLabels
 * @property {boolean} ridges
 * @property {boolean} zones
 * @property {string} title
 * @property {string} tab the id of the one that is open, or "" for the first
 * @property {string} sortBy the title of a column of the regions
 * @property {boolean} ascending
 * @property {boolean} showRegions
 * @property {string} lastSync what Paraver's Time Sync last sent, which is followed only once
 */

export const NOTHING_HIDDEN = new Uint8Array(0);

/**
 * @param {Trace} trace
 * @returns {State}
 */
export function initialState({ initial, end, name }) {
    return {
        begin: 0,
        end,
        minimumIntensity: 1e-5,
        minimumDuration: initial.minimumDuration,
        mask: initial.mask,
        accumulate: initial.accumulate,
        scheme: "paraver",
        hidden: NOTHING_HIDDEN,
        region: -1,
        cards: initial.roof >= 0 ? [initial.roof] : [],
        range: null,
        theme: "system",
        markScale: 1,
        fontSize: 12,
        sizeByDuration: true,
        roofLabels: true,
        ridges: true,
        zones: true,
        title: name,
        tab: "",
        sortBy: "Time",
        ascending: false,
        showRegions: true,
        lastSync: "",
    };
}

export class Store {
    #pending = false;
    /** @type {((state: State) => void)[]} */
    #watchers = [];

    /** @param {Trace} trace */
    constructor(trace) {
        this.state = initialState(trace);
    }

    /** @param {(state: State) => void} watcher */
    watch(watcher) {
        this.#watchers.push(watcher);
    }

    /**
     * However many changes come before the next frame, the page is drawn once.
     * @param {Partial<State>} changes
     */
    update(changes) {
        this.state = { ...this.state, ...changes };
        if (this.#pending) return;
        this.#pending = true;
        document.body.setAttribute("aria-busy", "true");
        requestAnimationFrame(() => {
            this.#pending = false;
            for (const watcher of this.#watchers) watcher(this.state);
            if (!this.#pending) document.body.setAttribute("aria-busy", "false");
        });
    }
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
const isPlain = (value) => value instanceof Object && Object.getPrototypeOf(value) === Object.prototype;

/**
 * The same thing, or plain objects with the same members.
 * @param {unknown} a
 * @param {unknown} b
 */
function isSame(a, b) {
    if (Object.is(a, b)) return true;
    return isPlain(a) && isPlain(b) && Object.keys(a).every((key) => Object.is(a[key], b[key]));
}

/**
 * A function that does its work again only when an argument differs from the last call's.
 * @template {unknown[]} A
 * @template R
 * @param {(...values: A) => R} work
 * @returns {(...values: A) => R}
 */
export function memo(work) {
    /** @type {{values: A, result: R} | undefined} */
    let last;
    return (...values) => {
        if (!last?.values.every((value, index) => isSame(value, values[index]))) {
            last = { values, result: work(...values) };
        }
        return last.result;
    };
}
