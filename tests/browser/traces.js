// Traces and options that the main fixture does not have. Each check opens a page of its own.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compareExports } from "./exports.js";
import { BURSTS, NAMES, TRACE, WITH_WINDOW, assertNear } from "./fixture.js";
import { settle, travert } from "./harness.js";
import { makeBurst, simulate } from "./solver.js";

/** @import {Visit} from "./harness.js" */
/** @import {Burst} from "./solver.js" */

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {string[]} forms
 * @property {string[]} words
 * @property {() => Burst[]} [bursts] the main fixture's, unless given
 * @property {string[]} [names]
 * @property {(visit: Visit, folder: string) => Promise<void>} check
 */

export const [SERVED, SINGLE, BOTH] = [["served"], ["single file"], ["served", "single file"]];

// Each millisecond has 2,000,000 FLOPs and 1,000,000 accesses, but only one of the two is read.
export function rotatingSets() {
    const sets = [
        [2e6, 0, 0, 0, NaN, NaN],
        [NaN, NaN, NaN, NaN, 750_000, 250_000],
    ];
    return Array.from({ length: 10 }, (_, at) => makeBurst(1, at * 1e6, 1e6, 1, sets[at % 2]));
}

export const ARCHIVE = fileURLToPath(new URL("../../examples/kernels", import.meta.url));
export const MANY_NAMES = Array.from({ length: 300 }, (_, at) => `function ${at}`);

/** @type {Case[]} */
export default [
    {
        name: "without roofs or a window, it says so and exports three files",
        forms: BOTH,
        words: ["solver.prv", "--roofline"],
        async check(visit, folder) {
            assert.ok(await visit.page.isVisible("#no-roofs"));
            assert.ok(await visit.page.isDisabled("#mask"));
            assert.deepEqual((await visit.texts("#legend .name")).sort(), [...NAMES].sort());
            await compareExports(visit, folder, ["solver.prv"], 3);
        },
    },
    {
        name: "many blocks of bursts arrive whole, under a roof that lacks a level",
        forms: BOTH,
        words: [...TRACE, "--isa", "scalar"],
        bursts: () => simulate(16, 720),
        async check(visit, folder) {
            assert.equal((await visit.counts()).of, 16 * 720 * 3);
            if (!visit.server) await compareExports(visit, folder, this.words, 10);
        },
    },
    {
        name: "a gradient window gets a ramp",
        forms: SINGLE,
        words: [...TRACE, "--window", "Length.csv"],
        async check(visit) {
            const durations = BURSTS.filter((burst) => burst.flops > 0).map((burst) => burst.duration);
            const [low, , high] = await visit.texts("#legend .marks span");
            assertNear(low, 100);
            assertNear(high, Math.max(...durations) / 1000);
        },
    },
    {
        name: "options set the first state",
        forms: SINGLE,
        words: [...WITH_WINDOW, "--mask", "--accumulate", "--min-duration", "250us"],
        async check(visit) {
            assert.deepEqual(await visit.counts(), { drawn: 6, of: 7, "shorter than 250 µs": 1 });
        },
    },
    {
        name: "rotating counter sets give an estimate for the region",
        forms: SINGLE,
        words: TRACE,
        bursts: rotatingSets,
        async check(visit, folder) {
            assert.deepEqual(await visit.counts(), { drawn: 0, of: 10, "lacking counters": 10 });
            await visit.click("button", "Estimate one point per region");
            await visit.press("#plot", "n");
            const tooltip = await visit.tooltip();
            assert.deepEqual(
                [tooltip["Arithmetic intensity"], tooltip.FLOPs],
                ["≈ 0.25 FLOP/B", "≈ 20,000,000"],
            );
            assert.equal((await visit.rows())[0]["GFLOP/s"], "≈ 2");
            await compareExports(visit, folder, TRACE, 10);
        },
    },
    {
        name: "inclusive regions of an OTF2 archive are those of travert carm",
        forms: SINGLE,
        words: [ARCHIVE, "-d", ".", "--by", "Region", "--inclusive"],
        async check(visit, folder) {
            const summary = travert(folder, ["carm", ...this.words]).split("\n");
            const running = summary
                .map((line) => line.split(/ +/))
                .filter((cells) => /^\w+ Running/.test(cells.join(" ")));
            await visit.set("Begin in seconds", 0.005);
            const rows = (await visit.rows()).filter((row) => !row.Region.endsWith("(waiting)"));
            assert.deepEqual(
                rows.map((row) => [row.Region, row.Bursts]),
                running.map(([name, , bursts]) => [name, bursts]),
            );
            rows.forEach((row, at) => assertNear(row["GFLOP/s"], Number(running[at][4])));
            assert.equal(rows[0].Region, "main");
        },
    },
    {
        name: "long lists say how much more there is",
        forms: SINGLE,
        words: TRACE,
        names: MANY_NAMES,
        bursts: () =>
            MANY_NAMES.map((_, at) => makeBurst(1, at * 1e6, 1e6, at + 1, [1e4 * (at + 1), 0, 0, 0, 9e5, 1])),
        async check(visit) {
            assert.deepEqual(await visit.texts("#legend p"), ["and 45 more"]);
            assert.equal((await visit.rows()).length, 100);
            await visit.click("button", "Show more of the 300 regions");
            assert.equal((await visit.rows()).length, 300);
        },
    },
    {
        name: "it fits a small laptop",
        forms: SINGLE,
        words: WITH_WINDOW,
        async check(visit) {
            await visit.page.setViewportSize({ width: 1024, height: 620 });
            await visit.click("tab", "Paraver");
            for (const selector of ["#exports", "#plot", "#legend", "#status", "#whole-time", "#save-svg"]) {
                const { x, y, width, height } = await visit.box(selector);
                assert.ok(x + width <= 1024 && y + height <= 620, selector);
            }
        },
    },
    {
        name: "it follows Paraver's time sync file",
        forms: SERVED,
        words: WITH_WINDOW,
        async check(visit, folder) {
            const steps = [
                ["Microseconds\n1000.00\n2500.50\n", "0.001", "0.0025005"],
                ["Nanoseconds\r\n7\r\n3000000\r\n", "0.000000007", "0.003"],
            ];
            for (const [text, begin, end] of steps) {
                writeFileSync(join(folder, "Kernel.paraver_sync.csv"), text);
                await visit.page.getByText(`Time window from Paraver: ${begin} s to ${end} s`).waitFor();
                await settle(visit.page);
                assert.equal(await visit.page.inputValue("#end-field"), end);
            }
        },
    },
];
