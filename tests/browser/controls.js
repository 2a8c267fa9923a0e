// What is typed, what outlasts a reload or a failed request, and the words that the page uses.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TRACE, WITH_WINDOW, assertNear } from "./fixture.js";
import { settle, travert, until } from "./harness.js";
import { chooseRoof } from "./panels.js";
import { simulate, writeSolver } from "./solver.js";
import { BOTH, SERVED, SINGLE } from "./traces.js";

/** @import {Visit} from "./harness.js" */

/**
 * All that the page shows, and the values of its controls.
 * @param {Visit} visit
 */
const appearance = (visit) =>
    visit.page.evaluate(() => ({
        text: document.body.innerText,
        plot: document.querySelector("#layers > g")?.innerHTML,
        pressed: [...document.querySelectorAll("[aria-pressed]")].map((node) => node.ariaPressed),
        values: [...document.querySelectorAll("input")].map(({ value, checked }) => [value, checked]),
    }));

/** @param {Visit} visit */
async function changeEverything(visit) {
    await visit.click("button", "Add a roof");
    await visit.click("tab", "Paraver");
    await visit.set("Minimum duration", 5.4);
    await visit.click("switch", "Use semantic window");
    await visit.click("radio", "Thread ID");
    await visit.press("#legend li:nth-child(2) button", "Enter");
    await visit.set("Begin in seconds", 0.01);
    await visit.click("button", "Zoom in");
    await visit.click("button", "GB/s");
    await visit.click("button", "dgemm");
    await visit.click("tab", "Settings");
    await visit.click("radio", "Dark");
    await visit.set("Text size", 15);
    await visit.set("Title of saved figures", "A talk");
    await visit.page.mouse.move(0, 0);
}

/** @param {Visit} visit */
async function reload(visit) {
    await visit.page.reload();
    await settle(visit.page);
}

/** @type {import("./traces.js").Case[]} */
export default [
    {
        name: "the settings outlast a reload, until they are reset",
        forms: BOTH,
        words: WITH_WINDOW,
        async check(visit) {
            await visit.click("tab", "Settings");
            const first = await appearance(visit);
            await visit.click("tab", "CARM View");
            await changeEverything(visit);
            const changed = await appearance(visit);
            await reload(visit);
            assert.deepEqual(await appearance(visit), changed);
            await visit.click("button", "Reset all settings");
            await reload(visit);
            assert.deepEqual((await appearance(visit)).values, first.values);
            assert.equal((await appearance(visit)).text, first.text);
        },
    },
    {
        name: "another trace takes only the looks, and nothing that is damaged",
        forms: SINGLE,
        words: WITH_WINDOW,
        async check(visit, folder) {
            await changeEverything(visit);
            writeSolver(folder, simulate(2, 3));
            travert(folder, ["view", "solver.prv", "--min-duration", "0s", "--html", "page.html"]);
            await reload(visit);
            const counts = { drawn: 4 * 3, of: 6 * 3, "without FLOPs": 2 * 3 };
            assert.deepEqual(await visit.counts(), counts);
            assert.equal(await visit.page.inputValue("#font-size"), "15");

            for (const text of [
                "{",
                "null",
                '{"fontSize":"x","cards":[9],"hidden":7,"scheme":0,"range":{}}',
            ]) {
                await visit.page.evaluate((damaged) => {
                    for (const storage of [localStorage, sessionStorage])
                        for (const key of Object.keys(storage)) storage.setItem(key, damaged);
                }, text);
                await reload(visit);
                assert.deepEqual(await visit.counts(), counts);
            }
        },
    },
    {
        name: "Time Sync outlasts failed polls, and a reload does not repeat it",
        forms: SERVED,
        words: WITH_WINDOW,
        async check(visit, folder) {
            const { page } = visit;
            let failures = 0;
            await page.route("**/sync?*", (route) => (failures++, route.abort()));
            await until(() => failures === 2, "a second poll");
            assert.deepEqual(await visit.texts("#notice"), [""]);
            await page.getByText("travert view does not answer").waitFor();
            await page.unroute("**/sync?*");
            await page.locator("#notice:empty").waitFor({ state: "attached" });
            visit.faults = visit.faults.filter((fault) => !fault.includes("ERR_FAILED"));

            writeFileSync(join(folder, "Kernel.paraver_sync.csv"), "Milliseconds\n1\n2\n");
            await page.getByText("Time window from Paraver: 0.001 s to 0.002 s").waitFor();
            await visit.set("End in seconds", 0.02);
            await reload(visit);
            await page.waitForResponse("**/sync?*");
            await page.waitForRequest("**/sync?*");
            assert.equal(await page.inputValue("#end-field"), "0.02");
        },
    },
    {
        name: "a typed time may have a unit, and nonsense is refused",
        forms: SINGLE,
        words: TRACE,
        async check(visit) {
            /** @param {string} text */
            const type = async (text) => {
                await visit.page.locator("#end-field").selectText();
                await visit.page.keyboard.type(`${text}\n`);
                await settle(visit.page);
                return visit.page.inputValue("#end-slider");
            };
            const times = { "10ms": 0.01, "250 µs": 25e-5, "7e3us": 0.007, "9000ns": 9e-6, ".02s": 0.02 };
            for (const [text, time] of Object.entries(times)) assert.equal(Number(await type(text)), time);
            for (const text of ["10 parsecs", "1,5", "ms", "1.2.3"]) {
                assert.equal(await type(text), "0.02");
                assert.match((await visit.texts("#notice"))[0], /is not a time/);
            }
            assert.equal(await type("0.03"), "0.03");
            assert.deepEqual(await visit.texts("#notice"), [""]);
        },
    },
    {
        name: "without regions, no row claims the whole trace",
        forms: SINGLE,
        words: TRACE,
        async check(visit, folder) {
            const labels = join(folder, "solver.pcf");
            writeFileSync(labels, readFileSync(labels, "utf8").replace("60000019 User function", "7 Other"));
            const records = join(folder, "solver.prv");
            writeFileSync(records, readFileSync(records, "utf8").replaceAll(":60000019:", ":7:"));
            travert(folder, ["view", ...TRACE, "--html", "page.html"]);
            await reload(visit);
            await visit.set("Begin in seconds", 0.005);
            assert.deepEqual(
                (await visit.rows()).map((row) => row.Region),
                ["Total", "Total (waiting)"],
            );
        },
    },
    {
        name: "an export leaves no window of another roof's level",
        forms: BOTH,
        words: TRACE,
        async check(visit, folder) {
            const exportProximity = async () => {
                await visit.click("tab", "Paraver");
                await visit.click("button", "Roof proximity");
                await visit.page.locator("#exports [aria-disabled=false]").waitFor();
                return existsSync(join(folder, "carm_rel_l3.csv"));
            };
            if (visit.server) assert.ok(await exportProximity());
            await visit.click("tab", "CARM View");
            await chooseRoof(visit, 1, "isa", "scalar");
            assert.ok(!(await exportProximity()));
            assert.match((await visit.texts("#notice"))[0], /This roof has no level for carm_rel_l3\.csv/);
        },
    },
    {
        name: "the table has the words and figures of travert carm",
        forms: SINGLE,
        words: [...TRACE, "--by", "User function"],
        async check(visit, folder) {
            const lines = travert(folder, ["carm", ...this.words]).split("\n");
            const [titles, ...table] = lines
                .map((line) => line.split(/  +/))
                .filter(({ length }) => length > 9);
            const rows = (await visit.rows()).filter((row) => /^\w+$/.test(row.Region));
            assert.equal(rows.length, 6);
            for (const row of rows) {
                const cells = table.find(([name]) => name === row.Region) ?? [];
                for (const title of ["Roof", "Bound"]) assert.equal(row[title], cells[titles.indexOf(title)]);
                for (const title of ["FLOP/B", "Headroom"])
                    assertNear(row[title], parseFloat(cells[titles.indexOf(title)]));
            }
            assert.doesNotMatch(
                await visit.page.locator("main, aside").allTextContents().then(String),
                /\/byte/i,
            );
        },
    },
];
