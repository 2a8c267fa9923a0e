// What passes between the page and Paraver: the exported windows, and Paraver's time sync.
import { download, element, html, messageOf, notify } from "view/dom.js";
import { seconds } from "view/format.js";
import { filesOf, hasMetric } from "view/windows.js";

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
const SYNC_TIMEOUT = 10_000;
// So many polls in a row must fail before the user is told, and from then on they come less often.
const SYNC_PATIENCE = 4;
const RETRY_PERIOD = 2000;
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
        throw new Error("travert view does not answer");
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
 * The server removes a window that the roof cannot give, but a page cannot take back a download.
 * @param {number[]} metrics
 * @param {Content} content
 */
function describeMissing(metrics, { trace, rooflines }) {
    const fate = trace.served ? "any earlier one is removed" : "delete any earlier one";
    return metrics
        .filter((metric) => !hasMetric(rooflines[0], metric))
        .map((metric) => `This roof has no level for ${trace.metrics[metric].stem}.csv: ${fate}.`);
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
            const chosen = content();
            const done = await (served ? writeOnServer : downloadFromPage)(metrics, chosen);
            notify([done, ...describeMissing(metrics, chosen)].join("\n"));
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

/** What Paraver's sync file holds, or else why that is not known. */
async function poll() {
    try {
        const response = await fetch(`sync${location.search}`, { signal: AbortSignal.timeout(SYNC_TIMEOUT) });
        if (response.ok) return { text: await response.text() };
        // A server that was started again has another token.
        if (response.status === 403) return { fault: "refuses this page: open the address that it printed" };
    } catch {
        // A tunnel may be down only for a moment.
    }
    return { fault: "does not answer. The plot still works, and Time Sync and exports resume when it does" };
}

/**
 * Sets the time window whenever Paraver writes its sync file.
 * @param {Trace} trace
 * @param {Store} store
 */
export async function followParaver(trace, store) {
    let failures = 0;
    let withdraw = () => {};
    for (;;) {
        const { text, fault } = await poll();
        failures = fault ? failures + 1 : 0;
        if (failures === 0) withdraw();
        if (failures === SYNC_PATIENCE) withdraw = notify(`travert view ${fault}.`, true);
        if (text && text !== store.state.lastSync) {
            const [begin, end] = text
                .split(" ", 2)
                .map((time) => Math.max(0, Math.min(trace.end, Number(time))));
            store.update({ begin, end, lastSync: text });
            notify(`Time window from Paraver: ${seconds(begin)} s to ${seconds(end)} s`);
        }
        await pause(failures < SYNC_PATIENCE ? SYNC_PERIOD : RETRY_PERIOD);
    }
}
