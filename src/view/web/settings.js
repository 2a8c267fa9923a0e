// Keeps the state over a reload. How the page looks is shared by all traces; the rest is kept for one
// trace in one tab. What comes back is checked, since another version of the page may have stored it.
import { element } from "view/dom.js";
import { NOTHING_HIDDEN, initialState, memo } from "view/state.js";

/** @import {State, Store} from "view/state.js" */
/** @import {Trace} from "view/trace.js" */

/** @typedef {Partial<Record<keyof State, (value: any) => boolean>>} Checks */
/** @typedef {"localStorage" | "sessionStorage"} Place */

const LOOKS_KEY = "travert looks";

/** @param {unknown} value */
const isFlag = (value) => typeof value === "boolean";

/** @param {unknown} value */
const isText = (value) => typeof value === "string";

/** @type {(low: number, high: number) => (value: unknown) => boolean} */
const between = (low, high) => (value) => typeof value === "number" && value >= low && value <= high;

/** @type {(count: number) => (value: unknown) => boolean} */
const indicesBelow = (count) => (value) =>
    Array.isArray(value) && value.every((index) => Number.isInteger(index) && index >= 0 && index < count);

/** @type {Checks} */
const LOOKS = {
    theme: (value) => ["system", "light", "dark"].includes(value),
    markScale: between(0.5, 2.5),
    fontSize: between(10, 22),
    sizeByDuration: isFlag,
    roofLabels: isFlag,
    ridges: isFlag,
    zones: isFlag,
};

/**
 * @param {Trace} trace
 * @returns {Checks}
 */
function choicesFor({ end, roofs, regions, labels, states, threads }) {
    return {
        begin: between(0, end),
        end: between(0, end),
        minimumIntensity: between(0, Infinity),
        minimumDuration: between(0, Infinity),
        mask: isFlag,
        accumulate: isFlag,
        scheme: (value) => ["paraver", "age", "thread", "loads", "isa"].includes(value),
        hidden: indicesBelow(Math.max(2 * regions.length, labels.length, states.length, threads.length)),
        region: between(-1, 2 * regions.length),
        cards: (value) => indicesBelow(roofs.length)(value) && value.length > 0,
        range: (value) => value?.left < value?.right && value.bottom < value.top,
        title: isText,
        tab: isText,
        sortBy: isText,
        ascending: isFlag,
        showRegions: isFlag,
        lastSync: isText,
    };
}

/**
 * It differs with the trace, the roofs and the options, but not with the date that the header has.
 * @param {Trace} trace
 */
function keyOf(trace) {
    const text = JSON.stringify({ ...trace, bursts: null, header: null });
    let hash = 0;
    for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
    return `travert ${trace.name} ${hash >>> 0}`;
}

/**
 * @param {Place} place
 * @param {string} key
 * @param {Checks} checks
 */
function load(place, key, checks) {
    try {
        const stored = JSON.parse(window[place].getItem(key) ?? "{}");
        const valid = Object.entries(checks).filter(([name, isValid]) => isValid(stored[name]));
        return Object.fromEntries(valid.map(([name]) => [name, stored[name]]));
    } catch {
        return {};
    }
}

/**
 * @param {Place} place
 * @param {string} key
 * @param {string} text
 */
function save(place, key, text) {
    try {
        window[place].setItem(key, text);
    } catch {
        // A browser may forbid storage, and the page works without it.
    }
}

/**
 * @param {State} state
 * @param {Checks} checks
 */
function textOf(state, checks) {
    const plain = { ...state, hidden: [...state.hidden.keys()].filter((key) => state.hidden[key]) };
    return JSON.stringify(Object.fromEntries(Object.entries(plain).filter(([name]) => name in checks)));
}

/** "system", "light" or "dark", also before the roofline has loaded. */
export function chosenTheme() {
    const radio = document.querySelector("[name=theme]:checked");
    return radio?.getAttribute("value") ?? load("localStorage", LOOKS_KEY, LOOKS).theme ?? "system";
}

/**
 * Restores the state, and from then on stores each change.
 * @param {Trace} trace
 * @param {Store} store
 */
export function keepSettings(trace, store) {
    const [key, choices] = [keyOf(trace), choicesFor(trace)];
    const { hidden: keys = [], ...chosen } = load("sessionStorage", key, choices);
    const hidden = keys.length > 0 ? new Uint8Array(Math.max(...keys) + 1) : NOTHING_HIDDEN;
    for (const each of keys) hidden[each] = 1;
    store.update({ ...load("localStorage", LOOKS_KEY, LOOKS), ...chosen, hidden });

    // Only a change is written, so that one tab does not undo the looks that another has set.
    const [saveLooks, saveChoices] = [memo(save), memo(save)];
    store.watch((state) => {
        saveLooks("localStorage", LOOKS_KEY, textOf(state, LOOKS));
        saveChoices("sessionStorage", key, textOf(state, choices));
    });
    element("reset").onclick = () => {
        const { tab, lastSync } = store.state;
        store.update({ ...initialState(trace), tab, lastSync });
    };
}
