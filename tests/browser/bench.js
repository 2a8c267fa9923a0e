// Times the served page on the trace of `make bench`, with no GPU: node bench.js TRACE
import { resolve } from "node:path";
import { LAPTOP, Visit, launchBrowser, scratchFolder, settle, startServer } from "./harness.js";

/** @import {Page} from "playwright-core" */

const RUNS = 7;
const ROOFS = ["--peak", "72", "--l1", "380", "--l2", "110", "--l3", "30", "--dram", "7"];

/** @param {number[]} times */
const median = (times) => [...times].sort((a, b) => a - b)[times.length >> 1];

/**
 * Runs in the page. The time from an input event until the frame that answers it has been drawn.
 * @param {{selector: string, value: string | null}} step without a value, the control is clicked
 * @returns {Promise<number>}
 */
function answerTime({ selector, value }) {
    const control = /** @type {HTMLInputElement} */ (document.querySelector(selector));
    const start = performance.now();
    if (value === null) control.click();
    else if (control.id === "plot") {
        const [clientX, clientY] = value.split(" ").map(Number);
        control.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
    } else {
        control.value = value;
        control.dispatchEvent(new Event("input"));
    }
    return new Promise((done) =>
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start))),
    );
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {string} selector
 * @param {(run: number) => string | null} valueFor
 * @param {() => Promise<unknown>} undo
 */
async function measure(page, name, selector, valueFor, undo = () => settle(page)) {
    const times = [];
    for (let run = 0; run < RUNS; run++) {
        times.push(await page.evaluate(answerTime, { selector, value: valueFor(run) }));
        await undo();
    }
    const figures = [median(times), Math.max(...times)].map((time) => time.toFixed(0).padStart(7));
    console.log(name.padEnd(30) + figures.join(""));
}

/** @param {Visit} visit */
async function measureControls(visit) {
    const { page } = visit;
    const end = Number(await page.inputValue("#end-slider"));
    /** @param {string} selector */
    const clicking = (selector) => () => page.evaluate(answerTime, { selector, value: null });
    const byClick = () => null;
    console.log(`${"answer in ms".padEnd(30)} median  worst`);
    await measure(page, "minimum duration", "#minimum-duration", (run) => (run % 2 ? "5.4" : "3"));
    await measure(page, "minimum intensity", "#minimum-intensity", (run) => (run % 2 ? "-1" : "-6"));
    await measure(page, "time window", "#end-slider", (run) => String(end * (0.94 + run / 100)));
    for (const scheme of ["age", "thread", "loads", "isa"]) {
        await measure(
            page,
            `colouring: ${scheme}`,
            `[value=${scheme}]`,
            byClick,
            clicking("[value=paraver]"),
        );
    }
    await measure(page, "one point per region", "#accumulate", byClick, clicking("#accumulate"));
    await measure(page, "zoom", "#zoom-in", byClick, clicking("#zoom-fit"));

    await visit.press("#plot", "n");
    const ring = await visit.box("#ring");
    await measure(
        page,
        "hover",
        "#plot",
        (run) => `${ring.x + ring.width / 2 + run} ${ring.y + ring.height / 2}`,
    );
    await visit.tooltip();
}

const browser = await launchBrowser();
const page = await browser.newPage({ viewport: LAPTOP });
const begun = performance.now();
const server = await startServer(scratchFolder(), [
    resolve(process.argv[2]),
    "-d",
    ".",
    "--by",
    "Kernel",
    ...ROOFS,
]);
const served = performance.now();
const visit = new Visit(page, server, server.address);
await visit.reload();
const [reading, loading] = [served - begun, performance.now() - served].map((time) =>
    (time / 1000).toFixed(2),
);
console.log(`view: ${reading} s until the address is printed, then ${loading} s until the page is drawn`);
console.log((await visit.texts("#status"))[0]);

const { of, ...parts } = await visit.counts();
if (Object.values(parts).reduce((sum, count) => sum + count) !== of) throw new Error("bursts are missing");
await measureControls(visit);
await visit.close();
await browser.close();
