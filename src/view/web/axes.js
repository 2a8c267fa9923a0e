// Draws the grid and the two axes. Styles are attributes, so that a saved figure needs no style sheet.
import { svg } from "view/dom.js";
import { logTicks } from "view/frame.js";
import { textWidth } from "view/labels.js";

/** @import {Theme} from "view/colour.js" */
/** @import {Frame} from "view/frame.js" */

/** @param {number} position */
const crisp = (position) => Math.floor(position) + 0.5;

/**
 * @param {Frame} frame
 * @param {Theme} theme
 */
export function drawAxes(frame, theme) {
    const { range, width, finiteWidth, height, fontSize } = frame;
    const across = logTicks(range.left, range.right, finiteWidth / (fontSize * 5.5));
    const upward = logTicks(range.bottom, range.top, height / (fontSize * 3));
    const rules = [
        ...across.map(({ at, label }) => ({ label, path: `M${crisp(frame.x(at))} 0V${height}` })),
        ...upward.map(({ at, label }) => ({ label, path: `M0 ${crisp(frame.y(at))}H${width}` })),
    ];
    const [major, minor] = [true, false].map((labelled) =>
        rules.flatMap(({ label, path }) => ((label !== "") === labelled ? [path] : [])).join(""),
    );
    const below = { y: height + fontSize * 1.35 };
    const beside = { x: -7, dy: fontSize * 0.35, "text-anchor": "end" };
    const numbers = [
        ...across
            .filter(isLabelled)
            .map(({ at, label }) => svg("text", { x: frame.x(at), ...below }, [label])),
        ...upward
            .filter(isLabelled)
            .map(({ at, label }) => svg("text", { y: frame.y(at), ...beside }, [label])),
    ];
    if (finiteWidth < width) numbers.push(svg("text", { x: frame.infinity + 4, ...below }, ["∞"]));
    const gutter = finiteWidth < width ? `M${crisp(finiteWidth)} 0V${height}` : "";
    return svg("g", { "font-size": fontSize, "text-anchor": "middle" }, [
        svg("g", { fill: "none", stroke: theme.ink }, [
            svg("path", { d: minor, opacity: 0.035 }),
            svg("path", { d: major, opacity: 0.1 }),
            svg("path", { d: `M.5 .5H${width - 0.5}V${height - 0.5}H.5Z${gutter}`, opacity: 0.3 }),
        ]),
        svg("g", { class: "ticks", fill: theme.muted }, numbers),
        drawTitles(frame, theme),
    ]);
}

/** @param {{label: string}} tick */
const isLabelled = (tick) => tick.label !== "";

/**
 * @param {Frame} frame
 * @param {Theme} theme
 */
function drawTitles({ width, height, left, fontSize }, theme) {
    const performance = "Performance (GFLOP/s)";
    const size = Math.min(fontSize * 1.05, (fontSize * height) / textWidth(performance, fontSize, theme));
    const upright = `translate(${fontSize * 1.35 - left} ${height / 2}) rotate(-90)`;
    return svg("g", { fill: theme.ink, "font-size": size, "font-weight": 500 }, [
        svg("text", { x: width / 2, y: height + fontSize * 3 }, ["Arithmetic intensity (FLOP/B)"]),
        svg("text", { transform: upright }, [performance]),
    ]);
}
