// Draws what lies over the points: axes, roofs, ridge points and their labels.
import { drawAxes } from "view/axes.js";
import { svg } from "view/dom.js";
import { significant } from "view/format.js";
import { Labels, textWidth } from "view/labels.js";
import { NAME_WIDTH, shortNames } from "view/names.js";
import { BOUND_NAMES, LEVEL_NAMES } from "view/roofline.js";
import { regionName } from "view/trace.js";

/** @import {Theme} from "view/colour.js" */
/** @import {Dots} from "view/dots.js" */
/** @import {Frame, Range} from "view/frame.js" */
/** @import {Spot} from "view/labels.js" */
/** @import {Roofline} from "view/roofline.js" */
/** @import {Selection} from "view/selection.js" */
/** @import {Trace} from "view/trace.js" */

/** @typedef {{roofLabels: boolean, ridges: boolean, zones: boolean}} Details */
/** @typedef {{x: number, y: number, roofline: Roofline, level: number}} Ridge */

/**
 * The visible part of a roof. Its label is tried from the end (x, y) onwards.
 * @typedef {Spot & {length: number, text: string, dashes: string, colour: string}} Line
 */

const LEVEL_DASHES = ["none", "10 4", "5 4", "2.5 3.5"];
const LABEL_REACH = 640;
const NAMED_REGIONS = 60;
const AVOIDED_BURSTS = 400;
const RING_GAP = 2.5;
// Where a dot's name is tried: to the right, left, below and above, and then at the corners.
// prettier-ignore
const SIDES = [[1, 0], [-1, 0], [0, 1], [0, -1], [0.9, 0.7], [0.9, -0.7], [-0.9, 0.7], [-0.9, -0.7]];

/**
 * A range that holds the points and the knees of the roofs, with room for labels.
 * @param {Range} extent of the points
 * @param {Roofline[]} rooflines
 * @returns {Range}
 */
export function fittedRange(extent, rooflines) {
    const ridges = rooflines.flatMap((each) => each.levels.map((level) => Math.log10(each.ridge(level))));
    const peaks = rooflines.map(({ roof }) => Math.log10(roof.peak));
    const left = Math.min(extent.left - 0.4, ...ridges.map((ridge) => ridge - 1.2));
    const right = Math.max(extent.right + 0.4, ...ridges.map((ridge) => ridge + 0.7));
    const bottom = Math.min(extent.bottom - 0.4, ...peaks.map((peak) => peak - 2));
    const top = Math.max(extent.top + 0.3, ...peaks.map((peak) => peak + 0.4));
    return {
        ...(left < right ? { left, right } : { left: -2, right: 2 }),
        ...(bottom < top ? { bottom, top } : { bottom: -1, top: 2 }),
    };
}

/**
 * @param {Frame} frame
 * @param {Roofline} roofline
 * @param {number} level
 * @param {string} colour
 * @returns {Line}
 */
function slopeLine(frame, roofline, level, colour) {
    const { range } = frame;
    const bandwidth = roofline.roof.bandwidth[level];
    const lift = Math.log10(bandwidth);
    const from = Math.max(range.left, range.bottom - lift);
    const to = Math.min(range.right, range.top - lift, Math.log10(roofline.ridge(level)));
    return {
        x: frame.x(from),
        y: frame.y(from + lift),
        angle: -Math.atan2(frame.yScale, frame.xScale),
        length: (to - from) * Math.hypot(frame.xScale, frame.yScale),
        text: `${LEVEL_NAMES[level]} ${significant(bandwidth)} GB/s`,
        dashes: LEVEL_DASHES[level],
        colour,
    };
}

/**
 * @param {Frame} frame
 * @param {Roofline} roofline
 * @param {number} peak
 * @param {string} colour
 * @returns {Line}
 */
function peakLine(frame, { roof }, peak, colour) {
    const y = frame.y(Math.log10(peak));
    const start = Math.max(0, frame.x(Math.log10(peak / Math.max(...roof.bandwidth))));
    return {
        x: frame.width,
        y,
        angle: Math.PI,
        length: frame.holds(0, y) ? frame.width - start : 0,
        text: `${peak === roof.peak ? "Peak" : "Without FMA"} ${significant(peak)} GFLOP/s`,
        dashes: peak === roof.peak ? "none" : "0.1 4",
        colour,
    };
}

/**
 * @param {Frame} frame
 * @param {Roofline} roofline
 * @param {string} colour
 */
function linesOf(frame, roofline, colour) {
    const peaks = [roofline.roof.peak, roofline.lowerPeak].filter((peak) => peak > 0);
    return [
        ...peaks.map((each) => peakLine(frame, roofline, each, colour)),
        ...roofline.levels.map((level) => slopeLine(frame, roofline, level, colour)),
    ].filter((line) => line.length > 0);
}

/**
 * A spot so far along a line and so far above it, upright.
 * @param {Line} line
 * @param {number} distance
 * @returns {Spot}
 */
function spotOn(line, distance, above = 0) {
    const angle = line.angle % Math.PI;
    return {
        x: line.x + distance * Math.cos(line.angle) + above * Math.sin(angle),
        y: line.y + distance * Math.sin(line.angle) - above * Math.cos(angle),
        angle,
    };
}

/** @param {Line} line */
function drawLine(line) {
    const { x, y } = spotOn(line, line.length);
    const stroke = { stroke: line.colour, "stroke-dasharray": line.dashes };
    return svg("line", { x1: line.x, y1: line.y, x2: x, y2: y, ...stroke });
}

/**
 * Writes a line's label beside it, where no other line is as near. Tells whether there was room.
 * @param {Labels} labels
 * @param {Line} line
 */
function labelLine(labels, line) {
    return [0.96, 0.8].some((scale) => {
        const size = labels.frame.fontSize * scale;
        const offset = size / 2 + 3.5;
        return labels.add(line.text, { size, colour: line.colour, needed: true }, (width) => {
            const room = Math.max(0, Math.min(line.length, LABEL_REACH) - width - 12);
            const distances = Array.from({ length: room / 16 + 1 }, (_, step) => width / 2 + 12 + 16 * step);
            // Above the line wherever possible. The band that must be free begins just off the line.
            return [1, -1].flatMap((side) =>
                distances
                    .filter((at) =>
                        labels.isOffLines(spotOn(line, at, side * (offset + 2)), width, 2 * offset + 3),
                    )
                    .map((at) => spotOn(line, at, side * offset)),
            );
        });
    });
}

/**
 * Names a line that has no room beside it in a free corner. Gives the sample of it that goes before the
 * name, and a box that keeps the sample from passing for a roof.
 * @param {Labels} labels
 * @param {Line} line
 */
function addToKey(labels, line) {
    const { frame, theme } = labels;
    const size = frame.fontSize * 0.8;
    const [step, length] = [size * 1.6, size * 2.4];
    const rows = Array.from({ length: frame.height / step }, (_, row) => (row + 0.7) * step);
    const style = { size, colour: line.colour, needed: true, indent: length + 6 };
    const place = labels.add(line.text, style, (width) =>
        [0, 1, 2]
            .map((column) => 10 + width / 2 + column * (width + size * 2))
            .flatMap((x) => [
                ...rows.map((y) => ({ x, y, angle: 0 })),
                ...rows.map((y) => ({ x: frame.finiteWidth - x, y: frame.height - y, angle: 0 })),
            ])
            .filter((spot) => labels.isOffLines(spot, width + 8, step + 4)),
    );
    if (!place) return [];
    const [x, height] = [place.x - place.width / 2, size * 1.4];
    const box = { x: x - 5, y: place.y - height / 2, width: place.width + 10, height, rx: 3 };
    return [
        svg("rect", { ...box, fill: "none", stroke: theme.muted, "stroke-width": 0.5 }),
        drawLine({ ...line, ...place, x, length }),
    ];
}

/**
 * @param {Frame} frame
 * @param {Roofline} roofline
 * @returns {Ridge[]}
 */
function ridgesOf(frame, roofline) {
    const y = frame.y(Math.log10(roofline.roof.peak));
    return roofline.levels
        .map((level) => ({ x: frame.x(Math.log10(roofline.ridge(level))), y, roofline, level }))
        .filter(({ x }) => x < frame.finiteWidth && frame.holds(x, y));
}

/**
 * @param {Labels} labels
 * @param {Ridge} ridge
 * @param {string} colour
 */
function drawRidge(labels, { x, y, roofline, level }, colour) {
    const size = labels.frame.fontSize * 0.88;
    labels.add(significant(roofline.ridge(level), 3), { size, colour, needed: false }, (width) =>
        [0, -0.5, 0.5]
            .map((shift) => ({ x: x + shift * width, y: y - size / 2 - 6, angle: 0 }))
            .filter((spot) => labels.isOffLines(spot, width, size)),
    );
    return svg("circle", { class: "ridge", cx: x, cy: y, r: 3.2, fill: labels.theme.paper, stroke: colour });
}

/**
 * Shades the mixed zone, and names the three.
 * @param {Labels} labels
 * @param {Roofline} roofline
 */
function drawZones(labels, roofline) {
    const { frame, theme } = labels;
    const inner = [roofline.memoryRidge, roofline.computeRidge].map((ridge) => frame.x(Math.log10(ridge)));
    const edges = [0, ...inner, frame.width].map((x) => Math.max(0, Math.min(frame.width, x)));
    const size = frame.fontSize * 0.88;
    BOUND_NAMES.slice(1).forEach((name, zone) => {
        const [middle, room] = [(edges[zone] + edges[zone + 1]) / 2, edges[zone + 1] - edges[zone]];
        labels.add(name, { size, colour: theme.muted, needed: false }, (width) => {
            const slack = (room - width) / 2 - 6;
            const shifts = slack > 0 ? [0, 0.5, -0.5, 1, -1] : [];
            return shifts
                .map((shift) => ({ x: middle + shift * slack, y: frame.height - size, angle: 0 }))
                .filter((spot) => labels.isOffLines(spot, width, size));
        });
    });
    const width = Math.max(0, edges[2] - edges[1]);
    return svg("rect", {
        class: "zone",
        x: edges[1],
        width,
        height: frame.height,
        fill: theme.ink,
        opacity: 0.03,
    });
}

/**
 * Keeps labels off the clouds of bursts, which a few of them are enough to tell.
 * @param {Labels} labels
 * @param {Selection} selection
 */
function avoidBursts(labels, { points, shown }) {
    const { frame } = labels;
    for (let n = 0; n < Math.min(shown.length, AVOIDED_BURSTS); n++) {
        // Steps of the golden ratio fall in with no period of the trace.
        const point =
            shown[shown.length > AVOIDED_BURSTS ? Math.floor(((n * 0.618034) % 1) * shown.length) : n];
        labels.avoid({ x: frame.x(points.x[point]), y: frame.y(points.y[point]), angle: 0 }, 0, 2.5);
    }
}

/**
 * Names the longest of the accumulated regions.
 * @param {Labels} labels
 * @param {Trace} trace
 * @param {Dots} dots
 */
function labelRegions(labels, trace, dots) {
    const { frame, theme } = labels;
    const size = frame.fontSize;
    /** @param {number} dot */
    const durationOf = (dot) => dots.points.duration[dots.point[dot]];
    /** @param {number} dot */
    const regionOf = (dot) => dots.points.region[dots.point[dot]];
    /** @param {number} dot */
    const isGreyed = (dot) => dots.region >= 0 && regionOf(dot) !== dots.region;
    const longest = [...dots.point.keys()]
        .sort((a, b) => Number(isGreyed(a)) - Number(isGreyed(b)) || durationOf(b) - durationOf(a))
        .slice(0, NAMED_REGIONS);
    for (const dot of longest)
        labels.avoid({ x: dots.x[dot], y: dots.y[dot], angle: 0 }, 0, dots.radius[dot]);
    const names = shortNames(
        longest.map((dot) => regionName(trace, regionOf(dot))),
        (text) => textWidth(text, size, theme) <= NAME_WIDTH * size,
    );
    longest.forEach((dot, rank) => {
        const mark = dots.points.mark(dots.point[dot]);
        const [x, y, gap] = [dots.x[dot], dots.y[dot], dots.radius[dot] + (mark ? RING_GAP : 0) + 4];
        const style = { size, colour: isGreyed(dot) ? theme.muted : theme.ink, needed: rank < 8 };
        labels.add(mark + names[rank], style, (width) =>
            SIDES.map(([right, down]) => ({
                x: x + right * (gap + width / 2),
                y: y + down * (gap + size / 2),
                angle: 0,
            })),
        );
    });
}

/**
 * Not every dot has room for a name, and so for its ≈.
 * @param {Dots} dots
 * @param {Theme} theme
 */
function ringEstimates({ points, point, x, y, radius }, theme) {
    const style = { class: "estimate", fill: "none", stroke: theme.muted, "stroke-dasharray": "3 2" };
    return [...point.keys()]
        .filter((dot) => points.mark(point[dot]))
        .map((dot) => svg("circle", { cx: x[dot], cy: y[dot], r: radius[dot] + RING_GAP, ...style }));
}

/**
 * @param {Trace} trace
 * @param {Frame} frame
 * @param {Theme} theme
 * @param {Roofline[]} rooflines
 * @param {Details} details
 * @param {Dots | Selection} beneath the dots of regions, to be named, or bursts, to be kept clear
 */
export function drawScene(trace, frame, theme, rooflines, details, beneath) {
    const labels = new Labels(frame, theme);
    const lines = rooflines.flatMap((roofline, card) => linesOf(frame, roofline, theme.roofs[card]));
    for (const line of lines) labels.avoid(spotOn(line, line.length / 2), line.length);
    if ("shown" in beneath) avoidBursts(labels, beneath);
    else labelRegions(labels, trace, beneath);
    // Cards often share a peak, which is then named once.
    const named = lines.filter((line) => lines.find((other) => other.text === line.text) === line);
    const unplaced = details.roofLabels ? named.filter((line) => !labelLine(labels, line)) : [];
    const ridges = details.ridges ? rooflines.flatMap((roofline) => ridgesOf(frame, roofline)) : [];
    const knees = ridges.map((ridge) =>
        drawRidge(labels, ridge, theme.roofs[rooflines.indexOf(ridge.roofline)]),
    );
    const samples = unplaced.flatMap((line) => addToKey(labels, line));
    const rings = "shown" in beneath ? [] : ringEstimates(beneath, theme);
    const zones = details.zones && rooflines.length > 0 ? [drawZones(labels, rooflines[0])] : [];
    const strokes = { class: "roofs", "stroke-width": frame.fontSize / 8, "stroke-linecap": "round" };
    const node = svg("g", {}, [
        ...zones,
        drawAxes(frame, theme),
        svg("g", strokes, [...lines.map(drawLine).reverse(), ...knees.reverse()]),
        svg("g", { ...strokes, class: "key" }, samples),
        ...rings,
        labels.node,
    ]);
    return { node, ridges, estimates: rings.length };
}
