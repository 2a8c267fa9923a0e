// The five ways to colour points, each with its legend.
import { GREY, along, distinct, greyed, legible } from "view/colour.js";
import { significant, timeSpan } from "view/format.js";
import { IN_WINDOW, ISA_NAMES, SEVERAL } from "view/points.js";
import { regionName, threadName } from "view/trace.js";

/** @import {Theme} from "view/colour.js" */
/** @import {Points} from "view/points.js" */
/** @import {Selection} from "view/selection.js" */
/** @import {Label, Trace} from "view/trace.js" */

/** @typedef {"paraver" | "age" | "thread" | "loads" | "isa"} Scheme */

/**
 * @typedef {object} Entry
 * @property {string} text
 * @property {number} colour
 * @property {number} [key] one that has it can be hidden
 * @property {number} [count] of its points
 * @property {number} [time] that they take
 * @property {boolean} [isGreyed] none of them is in the chosen region
 */

/**
 * @typedef {object} Colouring
 * @property {(points: Points, index: number) => number} colour
 * @property {string} title
 * @property {{stops: number[], ticks: string[]} | null} ramp both from low to high
 * @property {Entry[]} entries
 */

/**
 * A colouring by the entries of a list.
 * @typedef {object} Categories
 * @property {string} title
 * @property {number} count
 * @property {(points: Points) => Uint32Array} keys
 * @property {(key: number) => Label} label
 */

const AGE_STOPS = { light: [0xb5d2ec, 0x4a94c9, 0x08306b], dark: [0x2a5599, 0x58a6e0, 0xe4f1fd] };
const LOAD_STOPS = [0xff0000, 0x969696, 0x0000ff];
const UNKNOWN_LOADS = 0xc9a227;
const PARAVER_STOPS = [0x00ff00, 0x0000ff];
const ISA_COLOURS = [0x1f77b4, 0xff7f0e, 0x2ca02c, 0xd73027];
const AGE_BINS = 4096;

/**
 * @param {Label[]} labels
 * @param {number} index
 * @param {string} text
 * @returns {Label}
 */
function coloured(labels, index, text = labels[index].text) {
    if (index === 0) return { text, colour: GREY };
    return { text, colour: labels[index].colour >= 0 ? labels[index].colour : distinct(index - 1) };
}

/**
 * Paraver's colours are the window's; without one, the regions' or else the states'.
 * @param {Trace} trace
 * @returns {Categories | null}
 */
function paraverCategories(trace) {
    if (trace.gradient) return null;
    if (!trace.windowName && trace.regionName) {
        return {
            title: trace.regionName,
            count: 2 * trace.regions.length,
            keys: (points) => points.region,
            label: (key) => coloured(trace.regions, key >> 1, regionName(trace, key)),
        };
    }
    const labels = trace.windowName ? trace.labels : trace.states;
    return {
        title: trace.windowName || "State",
        count: labels.length,
        keys: (points) => (trace.windowName ? points.label : points.state),
        label: (key) => coloured(labels, key, key === 0 ? "No label" : labels[key].text),
    };
}

/**
 * Null if the scheme has a ramp or mixes its colours.
 * @param {Trace} trace
 * @param {Scheme} scheme
 * @returns {Categories | null}
 */
export function categoriesOf(trace, scheme) {
    if (scheme === "paraver") return paraverCategories(trace);
    if (scheme !== "thread") return null;
    return {
        title: "Thread",
        count: trace.threads.length,
        keys: (points) => points.thread,
        label: (key) => ({ text: threadName(trace, key), colour: distinct(key) }),
    };
}

/**
 * @param {Categories} categories
 * @param {Selection} selection
 * @param {Uint8Array} hidden
 * @param {number} chosen
 * @param {Theme} theme
 * @returns {Colouring}
 */
function byCategory({ title, count, keys, label }, { points, shown }, hidden, chosen, theme) {
    const counts = new Uint32Array(count + 1);
    const times = new Float64Array(count + 1);
    const hasChosen = new Uint8Array(count + 1);
    const [column, { duration, region }] = [keys(points), points];
    for (let n = 0; n < shown.length; n++) {
        const key = Math.min(column[shown[n]], count);
        counts[key]++;
        times[key] += duration[shown[n]];
        if (chosen >= 0 && region[shown[n]] === chosen) hasChosen[key] = 1;
    }
    /** @type {(key: number, colour: number) => Omit<Entry, "text">} */
    const figuresOf = (key, colour) => {
        const isGreyed = chosen >= 0 && hasChosen[key] === 0;
        return { colour: isGreyed ? greyed(theme) : colour, count: counts[key], time: times[key], isGreyed };
    };
    const labels = Array.from({ length: count }, (_, key) => label(key));
    const palette = Int32Array.from(labels, ({ colour }) => legible(colour, theme));
    /** @type {Entry[]} */
    const entries = labels
        .map(({ text }, key) => ({ text, key, ...figuresOf(key, palette[key]) }))
        .filter((entry) => entry.count || hidden[entry.key] === 1);
    if (counts[count] > 0) entries.push({ text: "Several", ...figuresOf(count, GREY) });
    return {
        title,
        ramp: null,
        entries,
        colour: (of, index) => (keys(of)[index] === SEVERAL ? GREY : palette[keys(of)[index]]),
    };
}

/**
 * The least and greatest of a column among the shown points, passing over NaN.
 * @param {Float64Array} column
 * @param {Uint32Array} shown
 */
function boundsOf(column, shown) {
    let low = Infinity;
    let high = -Infinity;
    for (let n = 0; n < shown.length; n++) {
        if (column[shown[n]] < low) low = column[shown[n]];
        if (column[shown[n]] > high) high = column[shown[n]];
    }
    return low <= high ? [low, high] : [0, 0];
}

/**
 * @param {Points} points
 * @param {number} index
 */
const lacksValue = (points, index) =>
    (points.flags[index] & IN_WINDOW) === 0 || Number.isNaN(points.value[index]);

/**
 * @param {Trace} trace
 * @param {Selection} selection
 * @param {Theme} theme
 * @returns {Colouring}
 */
function byValue(trace, { points, shown }, theme) {
    const [low, high] = boundsOf(points.value, shown);
    const stops = PARAVER_STOPS.map((stop) => legible(stop, theme));
    return {
        title: trace.windowName,
        ramp: { stops, ticks: [low, (low + high) / 2, high].map((value) => significant(value)) },
        entries: shown.some((index) => lacksValue(points, index))
            ? [{ text: "No single value", colour: GREY }]
            : [],
        colour: (of, index) => {
            if (lacksValue(of, index)) return GREY;
            return along(stops, high > low ? (of.value[index] - low) / (high - low) : 0.5);
        },
    };
}

/**
 * By rank in time among the shown points, which a histogram gives without sorting them.
 * @param {Selection} selection
 * @param {Theme} theme
 * @returns {Colouring}
 */
function byAge({ points, shown }, theme) {
    const [first, last] = boundsOf(points.start, shown);
    const scale = last > first ? (AGE_BINS - 1) / (last - first) : 0;
    const upTo = new Uint32Array(AGE_BINS);
    for (let n = 0; n < shown.length; n++) upTo[((points.start[shown[n]] - first) * scale) | 0]++;
    for (let bin = 1; bin < AGE_BINS; bin++) upTo[bin] += upTo[bin - 1];
    const median = scale > 0 ? first + upTo.findIndex((count) => 2 * count >= shown.length) / scale : first;
    const stops = theme.dark ? AGE_STOPS.dark : AGE_STOPS.light;
    const ticks = [first, median, last].map((time) => timeSpan(time, 5));
    return {
        title: "Age (start time)",
        ramp: { stops, ticks },
        entries: [],
        colour: (of, index) => {
            const bin = Math.max(0, Math.min(AGE_BINS - 1, Math.floor((of.start[index] - first) * scale)));
            return along(stops, (upTo[bin] - upTo[0]) / Math.max(1, shown.length - upTo[0]));
        },
    };
}

/**
 * @param {Theme} theme
 * @returns {Colouring}
 */
function byLoads(theme) {
    const stops = LOAD_STOPS.map((stop) => legible(stop, theme));
    return {
        title: "Load/store ratio",
        ramp: { stops, ticks: ["Only stores", "1:1", "Only loads"] },
        entries: [{ text: "Not known", colour: UNKNOWN_LOADS }],
        colour: (of, index) =>
            Number.isNaN(of.loadShare(index)) ? UNKNOWN_LOADS : along(stops, of.loadShare(index)),
    };
}

/**
 * The ISAs' colours, weighted by their FLOPs.
 * @param {Points} points
 * @param {number} index
 */
function isaColour(points, index) {
    let [total, red, green, blue] = [0, 0, 0, 0];
    for (let isa = 0; isa < ISA_COLOURS.length; isa++) {
        const flops = points.isa[isa][index];
        total += flops;
        red += flops * (ISA_COLOURS[isa] >> 16);
        green += flops * ((ISA_COLOURS[isa] >> 8) & 255);
        blue += flops * (ISA_COLOURS[isa] & 255);
    }
    if (total === 0) return GREY;
    return (Math.round(red / total) << 16) | (Math.round(green / total) << 8) | Math.round(blue / total);
}

/** @returns {Colouring} */
function byIsa() {
    const entries = ISA_NAMES.map((text, isa) => ({ text, colour: ISA_COLOURS[isa] }));
    entries.push({ text: "Not known", colour: GREY });
    return { title: "ISA, mixed by FLOPs", ramp: null, entries, colour: isaColour };
}

/**
 * @param {Trace} trace
 * @param {Scheme} scheme
 * @param {Selection} selection
 * @param {Uint8Array} hidden by key
 * @param {number} chosen the region that is not greyed, or -1
 * @param {Theme} theme
 */
export function makeColouring(trace, scheme, selection, hidden, chosen, theme) {
    const categories = categoriesOf(trace, scheme);
    if (categories) return byCategory(categories, selection, hidden, chosen, theme);
    if (scheme === "paraver") return byValue(trace, selection, theme);
    if (scheme === "age") return byAge(selection, theme);
    return scheme === "loads" ? byLoads(theme) : byIsa();
}
