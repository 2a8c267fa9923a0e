// The legend beside the plot. A click on an entry of a list hides its points, or shows them again.
import { css } from "view/colour.js";
import { element, html, rebuild, swatch } from "view/dom.js";
import { whole } from "view/format.js";
import { fitNames } from "view/names.js";
import { NOTHING_HIDDEN } from "view/state.js";

/** @import {Colouring, Entry} from "view/colourings.js" */
/** @import {Store} from "view/state.js" */

const ENTRY_LIMIT = 256;

/**
 * The entries that take the most time, in their own order, and then one line for all the others.
 * @param {Entry[]} entries
 * @param {number} limit
 */
export function mainEntries(entries, limit) {
    if (entries.length <= limit) return { entries, rest: "" };
    // Hidden entries take no time, and must stay within reach.
    const ranked = [...entries].sort(
        (a, b) =>
            Number(!b.count) - Number(!a.count) ||
            Number(a.isGreyed) - Number(b.isGreyed) ||
            Number(b.time) - Number(a.time),
    );
    const kept = new Set(ranked.slice(0, limit - 1));
    return {
        entries: entries.filter((entry) => kept.has(entry)),
        rest: `and ${whole(entries.length - kept.size)} more`,
    };
}

/**
 * @param {Store} store
 * @param {number} key
 */
function toggle(store, key) {
    const hidden = new Uint8Array(Math.max(key + 1, store.state.hidden.length));
    hidden.set(store.state.hidden);
    hidden[key] ^= 1;
    store.update({ hidden: hidden.includes(1) ? hidden : NOTHING_HIDDEN });
}

/**
 * @param {Entry} entry
 * @param {Store} store
 */
function drawEntry({ text, colour, key, count }, store) {
    const parts = [swatch(css(colour)), html("span", { class: "name", title: text }, [text])];
    if (count && !store.state.accumulate) parts.push(html("span", { class: "count" }, [whole(count)]));
    if (key === undefined) return html("li", {}, [html("div", {}, parts)]);
    const pressed = String(store.state.hidden[key] !== 1);
    const button = html("button", { type: "button", "data-key": key, "aria-pressed": pressed }, parts);
    button.onclick = () => toggle(store, key);
    return html("li", {}, [button]);
}

/** @param {NonNullable<Colouring["ramp"]>} ramp */
function drawRamp({ stops, ticks }) {
    const bar = html("div", { class: "bar" });
    bar.style.background = `linear-gradient(to top, ${stops.map(css).join(", ")})`;
    const marks = ticks.map((tick) => html("span", {}, [tick]));
    return html("div", { class: "ramp" }, [bar, html("div", { class: "marks" }, marks)]);
}

/**
 * @param {Colouring} colouring
 * @param {Store} store
 */
export function drawLegend(colouring, store) {
    const { entries, rest } = mainEntries(colouring.entries, ENTRY_LIMIT);
    const items = entries.map((entry) => drawEntry(entry, store));
    rebuild(element("legend"), [
        html("h2", { title: colouring.title }, [colouring.title]),
        ...(colouring.ramp ? [drawRamp(colouring.ramp)] : []),
        html("ul", {}, items),
        ...(rest ? [html("p", { class: "hint" }, [rest])] : []),
    ]);
    fitNames(element("legend"));
}
