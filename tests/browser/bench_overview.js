// Times the overview on the traces of `make bench`, with no GPU: node bench_overview.js TRACE...
import { statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { LAPTOP, Visit, launchBrowser, scratchFolder, startServer, travert } from "./harness.js";

/** @type {(what: string, value: number, unit: string, target: number) => void} */
function report(what, value, unit, target) {
    const verdict = value <= target ? "ok" : "MISSED";
    console.log(
        `  ${what.padEnd(44)} ${value.toFixed(2).padStart(6)} ${unit} (at most ${target}: ${verdict})`,
    );
}

/**
 * Runs in the page. The time from a click until its exact picture and figures have been drawn.
 * @param {string} id
 * @returns {Promise<number>}
 */
function answerTime(id) {
    const start = performance.now();
    document.getElementById(id)?.click();
    return new Promise((done) => {
        const observer = new MutationObserver(() => {
            if (document.body.ariaBusy === "true") return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
        });
        observer.observe(document.body, { attributes: true });
    });
}

/**
 * The first zoom is the slowest, since it has half of the trace in view.
 * @type {(visit: Visit, form: string) => Promise<void>}
 */
async function measureZoom(visit, form) {
    const times = [];
    for (let run = 0; run < 7; run++) {
        times.push(await visit.page.evaluate(answerTime, "span-in"));
        await visit.page.evaluate(answerTime, "span-all");
    }
    report(`${form}: a zoom to one half, median of 7`, times.sort((a, b) => a - b)[3], "ms", 200);
    await visit.close();
}

const browser = await launchBrowser();
for (const trace of process.argv.slice(2).map((path) => resolve(path))) {
    console.log(`overview of ${relative(".", trace)}`);
    const folder = scratchFolder();
    let page = await browser.newPage({ viewport: LAPTOP });
    let begun = performance.now();
    const server = await startServer(folder, [trace]);
    const served = new Visit(page, server, server.address);
    await served.reload();
    report("served: from the command to the drawn page", (performance.now() - begun) / 1000, "s", 3);
    await measureZoom(served, "served");

    travert(folder, ["view", trace, "--html", "page.html"]);
    report("single file: size", statSync(join(folder, "page.html")).size / 1e6, "MB", 10);
    page = await browser.newPage({ viewport: LAPTOP });
    begun = performance.now();
    const single = new Visit(page, null, pathToFileURL(join(folder, "page.html")).href);
    await single.reload();
    report("single file: from opening to the drawn page", (performance.now() - begun) / 1000, "s", 3);
    await measureZoom(single, "single file");
}
await browser.close();
