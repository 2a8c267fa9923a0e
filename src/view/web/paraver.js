// What passes between the page and Paraver: the exported windows, and Paraver's time sync.
import { download, element, html, messageOf, notify } from "view/dom.js";
import { seconds } from "view/format.js";
import { filesOf } from "view/windows.js";

/** @import {Content} from "view/picture.js" */
/** @import {Store} from "view/state.js" */
/** @import {Trace} from "view/trace.js" */

/** @typedef {{title: string, metrics: number[], needsRoof: boolean}} Export metrics as in `enum metric` */

/** @type {Export[]} */
const EXPORTS = [
    { title: "Performance (GFLOPS)", metrics: [0], needsRoof: false },
    { title: "Arithmetic intensity", metrics: [1], needsRoof: false },
    { title: "Load percentage", metrics: [2], needsRoof: false },
    { title: "Roof labels", metrics: [3], needsRoof: true },
    { title: "Roofline region", metrics: [4], needsRoof: true },
    { title: "Roof proximity", metrics: [5, 6, 7, 8], needsRoof: true },
];

const SYNC_PERIOD = 500;
// Browsers drop downloads that follow each other too closely.
const DOWNLOAD_PAUSE = 150;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Gives the paths that the server has written.
 * @param {number[]} metrics
 * @param {Content} content
 */
async function writeOnServer(metrics, { state }) {
    const query = new URLSearchParams(location.search);
    query.set("metrics", String(metrics.reduce((bits, metric) => bits | (1 << metric), 0)));
    query.set("roof", String(state.cards[0] ?? 0));
    query.set("mask", String(Number(state.mask)));
    const response = await fetch(`export?${query}`, { method: "POST" }).catch(() => {
        throw new Error("travert view is no longer running");
    });
    if (!response.ok) throw new Error(await response.text());
    return `Written:\n${(await response.text()).trim()}`;
}

/**
 * @param {number[]} metrics
 * @param {Content} content
 */
async function downloadFromPage(metrics, { trace, rooflines, state }) {
    const names = [];
    for (const metric of metrics) {
        await pause(DOWNLOAD_PAUSE);
        for (const { name, content } of filesOf(trace, metric, rooflines[0], state.mask)) {
            download(name, content);
            names.push(name);
        }
    }
    return `Downloaded ${names.join(", ")}`;
}

/**
 * @param {Export} choice
 * @param {() => Content} content
 */
function exportButton({ title, metrics, needsRoof }, content) {
    const { served, roofs } = content().trace;
    const disabled = needsRoof && roofs.length === 0;
    const button = html("button", { type: "button", disabled, title: disabled && "It needs roofs" }, [title]);
    button.onclick = async () => {
        if (button.ariaDisabled === "true") return;
        button.ariaDisabled = "true";
        try {
            notify(await (served ? writeOnServer : downloadFromPage)(metrics, content()));
        } catch (error) {
            notify(`Cannot export: ${messageOf(error)}`, true);
        }
        button.ariaDisabled = "false";
    };
    return button;
}

/** @param {() => Content} content */
export function bindExports(content) {
    element("exports").replaceChildren(...EXPORTS.map((choice) => exportButton(choice, content)));
}

/**
 * Sets the time window whenever Paraver writes its sync file.
 * @param {Trace} trace
 * @param {Store} store
 */
export async function followParaver(trace, store) {
    let last = "";
    for (;;) {
        const response = await fetch(`sync${location.search}`).catch(() => null);
        if (!response?.ok)
            return notify("travert view has stopped. The plot still works, but exports do not.", true);
        const text = await response.text();
        if (text !== last && text !== "") {
            const [begin, end] = text
                .split(" ", 2)
                .map((time) => Math.max(0, Math.min(trace.end, Number(time))));
            store.update({ begin, end });
            notify(`Time window from Paraver: ${seconds(begin)} s to ${seconds(end)} s`);
        }
        last = text;
        await pause(SYNC_PERIOD);
    }
}
