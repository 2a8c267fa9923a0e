// Runs every check in one browser, on the served page and on the single file: node run.js [PATTERN]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import controls from "./controls.js";
import exports from "./exports.js";
import figures from "./figures.js";
import filters from "./filters.js";
import { BURSTS, NAMES, WITH_WINDOW } from "./fixture.js";
import gpu from "./gpu.js";
import { Visit, launchBrowser, scratchFolder, travert } from "./harness.js";
import overview from "./overview.js";
import panels from "./panels.js";
import plot from "./plot.js";
import { writeSolver } from "./solver.js";
import traces from "./traces.js";

/** @typedef {{folder: string, burstTable: Record<string, string>[]}} Setting */
/** @typedef {Record<string, (visit: Visit, setting: Setting) => Promise<void>>} Checks */

const pattern = new RegExp(process.argv[2] ?? "");

/**
 * The rows of `travert carm --table`.
 * @param {string} folder
 */
function readBurstTable(folder) {
    travert(folder, ["carm", ...WITH_WINDOW, "-d", scratchFolder(), "--table", "bursts.csv"]);
    const lines = readFileSync(join(folder, "bursts.csv"), "utf8").split("\n");
    const [titles, ...rows] = lines.filter((line) => /^\w/.test(line)).map((line) => line.split(","));
    return rows.map((cells) => Object.fromEntries(titles.map((title, at) => [title, cells[at]])));
}

/**
 * @param {string} name
 * @param {() => Promise<Visit>} open
 * @param {(visit: Visit) => Promise<void>} check
 */
async function run(name, open, check) {
    if (!pattern.test(name)) return;
    await test(name, async () => {
        const visit = await open();
        try {
            await check(visit);
        } finally {
            await visit.close();
        }
    });
}

const browser = await launchBrowser();
const main = scratchFolder();
writeSolver(main, BURSTS, NAMES);
const setting = { folder: main, burstTable: readBurstTable(main) };

for (const form of ["served", "single file"]) {
    for (const [name, check] of Object.entries({ ...filters, ...plot, ...panels, ...exports })) {
        const open = () => Visit.open(browser, form, main, WITH_WINDOW);
        await run(`${form}: ${name}`, open, (visit) => check(visit, setting));
    }
    for (const each of [...traces, ...figures, ...controls, ...gpu].filter(({ forms }) =>
        forms.includes(form),
    )) {
        const folder = scratchFolder();
        writeSolver(folder, each.bursts?.() ?? BURSTS, each.names ?? NAMES);
        const open = () => Visit.open(browser, form, folder, each.words);
        await run(`${form}: ${each.name}`, open, (visit) => each.check(visit, folder));
    }
    for (const each of overview.filter((one) => (one.form ?? form) === form)) {
        const [name, folder] = [`${form}: overview: ${each.name}`, scratchFolder()];
        if (!pattern.test(name)) continue;
        const written = each.write(folder);
        const open = () => Visit.open(browser, form, folder, each.words);
        if (each.skip) await test(name, { skip: "../shared is absent" });
        else await run(name, open, (visit) => each.check(visit, folder, written));
    }
}
await browser.close();
