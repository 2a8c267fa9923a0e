// The figures of the span in view: efficiencies, the legend, the regions, and the command that cuts it out.
import { css } from "view/colour.js";
import { element, html, rebuild } from "view/dom.js";
import { counted, percent, printf, seconds, timeSpan, whole } from "view/format.js";
import { fitNames, shortNames } from "view/names.js";
import { REGION, STATE } from "view/overview/data.js";
import { longestFirst } from "view/overview/palette.js";

/** @import {Facts, Figures, Span} from "view/overview/data.js" */
/** @import {Palette} from "view/overview/palette.js" */

/** @typedef {(layer: number, label: number) => void} Choose */

const LEGEND_ENTRIES = 12;
const LEGEND_NAME = 28;

/**
 * @param {number} share
 * @param {string} [colour]
 */
function meter(share, colour) {
    const fill = html("span");
    Object.assign(fill.style, { width: `${100 * (share || 0)}%`, background: colour });
    return html("span", { class: "meter", "aria-hidden": "true" }, [fill]);
}

/** @type {(facts: Facts, span: Span) => number} What percentages are of. */
const threadTime = ({ threads }, { begin, end }) => threads.length * (end - begin);

/**
 * @param {Facts} facts
 * @param {Figures} figures
 * @param {Span} span in view
 */
export function drawEfficiency({ devices }, { useful, begin, end }, span) {
    const most = useful.reduce((a, b) => Math.max(a, b), 0);
    const mean = useful.reduce((a, b) => a + b, 0) / useful.length;
    /** @type {[string, number, string][]} */
    const rows = [
        [
            "Parallel efficiency",
            mean / (end - begin),
            "Mean useful time over the span: the product of the two below",
        ],
        ["Load balance", mean / most, "Mean useful time over the most"],
        ["Communication efficiency", most / (end - begin), "The most useful time over the span"],
    ];
    const nodes = rows.map(([name, share, title]) =>
        html("div", { title }, [
            html("dt", {}, [name]),
            html("dd", {}, [most > 0 ? `${printf(100 * share, 2)} %` : "–", meter(share)]),
        ]),
    );
    element("efficiencies").replaceChildren(...nodes);

    const idle = useful.length > 0 ? "Nothing runs in this span." : "No state has the activity “running”.";
    const units = [
        counted(useful.length - devices, "thread"),
        ...(devices ? [counted(devices, "device")] : []),
    ];
    element("efficiency-scope").textContent =
        most > 0 ? `Over ${units.join(" and ")}, for ${timeSpan(end - begin)}` : idle;
    element("figures-span").textContent =
        begin === span.begin && end === span.end
            ? ""
            : `All figures are for ${seconds(begin)} to ${seconds(end)} s, the nearest span that this file holds.`;
}

/**
 * @param {Palette} palette
 * @param {number} layer
 * @param {number} label
 * @param {number} chosen
 * @param {Choose} choose
 */
function labelButton(palette, layer, label, chosen, choose) {
    const name = palette.name(label);
    const button = html(
        "button",
        { type: "button", "aria-pressed": String(label === chosen), "data-key": label },
        [palette.swatch(layer, label), html("span", { class: "name", title: name }, [name])],
    );
    button.onclick = () => choose(layer, label);
    return button;
}

/**
 * The labels with the most time, as many as fit on one line.
 * @param {Facts} facts
 * @param {Figures} figures
 * @param {Palette} palette
 * @param {{layer: number, chosen: number, width: number}} choices
 * @param {Choose} choose
 */
export function drawLegend(facts, figures, palette, { layer, chosen, width }, choose) {
    const rows = longestFirst(layer === STATE ? figures.states : figures.regions).filter(
        ([label]) => label !== facts.none,
    );
    const shown = rows.filter(([label], at) => at < LEGEND_ENTRIES || label === chosen);
    const names = shortNames(
        shown.map(([label]) => palette.name(label)),
        (text) => text.length <= LEGEND_NAME,
    );
    const entries = shown.map(([label, time], at) => {
        const button = labelButton(palette, layer, label, chosen, choose);
        button.children[1].textContent = names[at];
        button.append(html("small", {}, [percent(time / threadTime(facts, figures))]));
        return button;
    });
    const [legend, rest] = [element("key"), html("small")];
    rebuild(legend, [...entries, rest]);
    const spare = entries.filter((entry) => entry.ariaPressed !== "true");
    for (let left = rows.length - shown.length; ; left++) {
        rest.textContent = left > 0 ? `${whole(left)} more` : "";
        if (legend.scrollWidth <= width || spare.length === 0) return;
        spare.pop()?.remove();
    }
}

/**
 * @param {Facts} facts
 * @param {Figures} figures
 * @param {Palette} palette
 * @param {number} limit of rows
 * @param {number} chosen
 * @param {Choose} choose
 */
export function drawRegions(facts, figures, palette, limit, chosen, choose) {
    const rows = longestFirst(figures.regions).filter(([label]) => label !== facts.none);
    const total = threadTime(facts, figures);
    /** @param {string} text */
    const number = (text) => html("td", { class: "number" }, [text]);
    const lines = rows.slice(0, limit).map(([label, time, threads, least, most, thread]) => {
        const spread = threads
            ? [whole(threads), ...[least, time / threads, most].map((each) => timeSpan(each))]
            : ["–", "–", "–", "–"];
        const where = facts.threads[thread] ?? "–";
        return html("tr", { class: label === chosen && "chosen" }, [
            html("th", { scope: "row" }, [labelButton(palette, REGION, label, chosen, choose)]),
            number(percent(time / total)),
            html("td", { class: "share" }, [meter(time / rows[0][1], css(palette.colours[REGION][label]))]),
            ...[timeSpan(time), ...spread].map(number),
            html("td", { class: "where", title: where }, [where]),
        ]);
    });
    rebuild(element("span-regions"), lines);
    fitNames(element("span-regions"));

    const rest = rows.slice(limit);
    const share = percent(rest.reduce((sum, [, time]) => sum + time, 0) / total);
    element("further-regions").hidden = rest.length === 0;
    element("further-regions").textContent =
        `${counted(rest.length, "more region")}, with ${share} of the time`;
    element("no-regions").hidden = rows.length > 0;
    element("region-scope").textContent =
        "Exclusive time, as a share of all thread time" +
        (rows[0]?.length === 2 ? ". This file has the spread for the whole trace only." : "");
}

/** @param {string} word */
const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/**
 * @param {Facts} facts
 * @param {Span} span
 */
export function drawCommand({ input, span }, { begin, end }) {
    const output = input.some((word) => /(^|\/)cut\.prv$/.test(word)) ? "cut2.prv" : "cut.prv";
    const bounds = ["--begin", `${seconds(begin)}s`, "--end", `${seconds(end)}s`];
    const last = [...bounds, "-o", output];
    const cuts = span.length > 0 ? [[...input, ...span], last] : [[...input, ...last]];
    element("command").textContent = cuts
        .map((words) => ["travert", "cut", ...words].map(quoted).join(" "))
        .join(" | ");
}

/** @param {Facts} facts */
export function drawFacts({ name, threads, duration, otherRows, notes }) {
    document.title = `${name} · travert`;
    element("trace-name").textContent = name;
    element("overview-facts").textContent = `${counted(threads.length, "thread")} · ${timeSpan(duration)}`;
    element("no-states").hidden = threads.length > 0;
    const sentences = [
        ...notes.map(({ count, text }) => (count > 0 ? `${whole(count)} ${text}` : text)),
        ...(otherRows > 0
            ? [`The timeline leaves out meters and threads without states: ${counted(otherRows, "row")}`]
            : []),
    ];
    element("remarks").hidden = sentences.length === 0;
    element("remark-count").textContent = counted(sentences.length, "note");
    element("remark-list").replaceChildren(...sentences.map((sentence) => html("li", {}, [sentence])));
}
