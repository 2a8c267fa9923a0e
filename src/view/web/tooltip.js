// Tells all that is known of a burst, a region or a ridge point.
import { css } from "view/colour.js";
import { element, html, swatch } from "view/dom.js";
import {
    counted,
    percent,
    prefixed,
    printf,
    seconds,
    significant,
    timeSpan,
    times,
    whole,
} from "view/format.js";
import { shortNames } from "view/names.js";
import { IN_WINDOW, ISA_NAMES, SEVERAL } from "view/points.js";
import { LEVEL_NAMES, describeRoof } from "view/roofline.js";
import { memo } from "view/state.js";
import { regionName, threadName } from "view/trace.js";

/** @import {Picture} from "view/picture.js" */
/** @import {Points} from "view/points.js" */
/** @import {Ridge} from "view/scene.js" */
/** @import {Label, Trace} from "view/trace.js" */

/** @typedef {[string, string]} Row */

const NAME_LENGTH = 240;

/** @param {Label[]} labels */
function shortLabels(labels) {
    const texts = shortNames(
        labels.map(({ text }) => text),
        (text) => text.length <= NAME_LENGTH,
    );
    return labels.map((label, at) => ({ ...label, text: texts[at] }));
}

const [shortRegions, shortValues] = [memo(shortLabels), memo(shortLabels)];

/**
 * "AVX2 75.0 %" for each ISA that has a share.
 * @param {Points} points
 * @param {number} index
 */
function isaShares(points, index) {
    const shares = ISA_NAMES.map((name, isa) => ({
        name,
        share: points.isa[isa][index] / points.flops[index],
    }));
    return shares.filter(({ share }) => share > 0).map(({ name, share }) => `${name} ${percent(share)}`);
}

/**
 * @param {Points} points
 * @param {number} index
 * @returns {Row[]}
 */
function workRows(points, index) {
    const about = points.mark(index);
    const perSecond = 1e9 / points.duration[index];
    const intensity = points.intensity(index);
    const intensityText = intensity >= 1 && intensity < 1e7 ? printf(intensity, 3) : significant(intensity);
    const loads = points.loadShare(index);
    return [
        ["Arithmetic intensity", `${about}${intensityText} FLOP/B`],
        ["Performance", `${about}${significant(points.gflops(index))} GFLOP/s`],
        ["Bandwidth", about + prefixed(points.bytes[index] * perSecond, "B/s")],
        ["Duration", timeSpan(points.duration[index], 7)],
        ["FLOPs", about + whole(points.flops[index])],
        ["Bytes", about + whole(points.bytes[index])],
        ["Loads / stores", Number.isNaN(loads) ? "–" : `${percent(loads)} / ${percent(1 - loads)}`],
        ["ISA", isaShares(points, index).join("\n") || "–"],
    ];
}

/**
 * @param {Trace} trace
 * @param {Points} points
 * @param {number} index
 */
function paraverValue(trace, points, index) {
    if ((points.flags[index] & IN_WINDOW) === 0) return "–";
    const [value, label] = [points.value[index], points.label[index]];
    const number = Number.isNaN(value) ? "several" : String(value);
    return label === 0 || label === SEVERAL ? number : `${number} (${shortValues(trace.labels)[label].text})`;
}

/**
 * @param {Trace} trace
 * @param {Points} points
 * @param {number} index
 * @returns {Row[]}
 */
function placeRows(trace, points, index) {
    const [thread, state] = [points.thread[index], points.state[index]];
    return [
        ["Paraver value", paraverValue(trace, points, index)],
        ["State", state === SEVERAL ? "several" : trace.states[state].text || "–"],
        ["Thread", thread === SEVERAL ? "several" : threadName(trace, thread)],
        [points.members ? "First start" : "Start", `${seconds(points.start[index])} s`],
    ];
}

/** @param {Row[]} rows */
function list(rows) {
    return html(
        "dl",
        {},
        rows.flatMap(([term, value]) => [html("dt", {}, [term]), html("dd", {}, [value])]),
    );
}

/**
 * @param {Picture} picture
 * @param {number} cell
 */
export function describeCell({ trace, marks, colouring, rooflines }, cell) {
    const { points } = marks;
    const index = marks.leader[cell];
    const rows = workRows(points, index);
    if (rooflines.length > 0) {
        const { name, headroom } = rooflines[0].judge(points.intensity(index), points.gflops(index));
        rows.push(["Roof", name]);
        if (headroom > 0) rows.push(["Headroom", points.mark(index) + times(headroom)]);
    }
    if (points.members) rows.push(["Bursts", whole(points.members[index])]);
    const named = { ...trace, regions: shortRegions(trace.regions) };
    const title = trace.regionName || points.members ? regionName(named, points.region[index]) : "Burst";
    const others = marks.crowd[cell] - 1;
    const more = `and ${counted(others, points.members ? "more region" : "more burst")} on this spot`;
    return [
        html("h3", {}, [swatch(css(colouring.colour(points, index))), html("span", {}, [title])]),
        list(rows),
        ...(points.members && trace.inclusive ? [] : [list(placeRows(trace, points, index))]),
        ...(others > 0 ? [html("p", {}, [more])] : []),
    ];
}

/** @param {Ridge} ridge */
export function describeRidge({ roofline, level }) {
    const { roof } = roofline;
    return [
        html("h3", {}, [`${LEVEL_NAMES[level]} ridge point`]),
        list([
            ["Arithmetic intensity", `${significant(roofline.ridge(level))} FLOP/B`],
            ["Performance", `${significant(roof.peak)} GFLOP/s`],
            ["Bandwidth", `${significant(roof.bandwidth[level])} GB/s`],
        ]),
        html("p", {}, [describeRoof(roof)]),
    ];
}

/**
 * Shows the tooltip beside a position in the browser's window, and wholly inside it.
 * @param {Node[]} content
 * @param {number} x
 * @param {number} y
 */
export function showTooltip(content, x, y) {
    const tooltip = element("tooltip");
    tooltip.replaceChildren(...content);
    tooltip.hidden = false;
    const { offsetWidth: width, offsetHeight: height } = tooltip;
    const left = x + 22 + width < innerWidth ? x + 18 : Math.max(4, x - 18 - width);
    const top = Math.max(4, Math.min(innerHeight - height - 8, y - height / 2));
    tooltip.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px)`;
}

export function hideTooltip() {
    element("tooltip").hidden = true;
}
