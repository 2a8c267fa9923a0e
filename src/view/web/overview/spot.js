// The timeline's tooltip: the states and regions in one pixel.
import { html } from "view/dom.js";
import { counted, percent, seconds, timeSpan } from "view/format.js";
import { shortNames } from "view/names.js";

/** @import {Area, Facts, Spot} from "view/overview/data.js" */
/** @import {Palette} from "view/overview/palette.js" */

const LAYER_NAMES = ["State", "Region"];
const NAME_LENGTH = 160;

/** @param {(Node | string)[][]} rows a term, and then its value */
export function termList(rows) {
    return html(
        "dl",
        {},
        rows.flatMap(([term, ...value]) => [html("dt", {}, [term]), html("dd", {}, value)]),
    );
}

/** @type {(first: string, last: string, count: number) => string} */
export const nameThreads = (first, last, count) =>
    count === 1 ? first : `${first} to ${last} (${counted(count, "thread")})`;

/**
 * @param {Facts} facts
 * @param {Palette} palette
 * @param {Area} area of the pixel
 * @param {Spot} spot
 * @param {number} useful the threads' share of useful time in the span, or NaN
 */
export function describeSpot({ threads, none }, palette, { begin, end, first, count }, spot, useful) {
    const layers = spot.flatMap(({ labels, interval }, layer) => {
        const shown = labels.filter(([label]) => label !== none);
        if (shown.length === 0) return [];
        const names = shortNames(
            shown.map(([label]) => palette.name(label)),
            (text) => text.length <= NAME_LENGTH,
        );
        const lines = shown.map(([label, time], at) =>
            html("li", {}, [
                palette.swatch(layer, label),
                html("span", {}, [names[at]]),
                html("small", {}, labels.length > 1 ? [percent(time / (end - begin) / count)] : []),
            ]),
        );
        if (interval && labels[0][0] !== none) {
            const [from, to] = interval;
            const times = `${timeSpan(to - from, 6)}, from ${seconds(from)} s`;
            lines.splice(1, 0, html("li", { class: "interval" }, [times]));
        }
        return [html("section", {}, [html("small", {}, [LAYER_NAMES[layer]]), html("ul", {}, lines)])];
    });
    return [
        html("h3", {}, [nameThreads(threads[first], threads[first + count - 1], count)]),
        ...layers,
        termList([
            ["Time", `${seconds(begin)} s`],
            ["One pixel", timeSpan(end - begin, 3)],
            ...(useful >= 0 ? [["Useful in this span", percent(useful)]] : []),
        ]),
    ];
}
