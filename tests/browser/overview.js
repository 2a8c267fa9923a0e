// The overview, against `travert stats` and against what the made-up runs are known to hold.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { BURSTS, NAMES } from "./fixture.js";
import { settle, travert } from "./harness.js";
import { TASK_NAMES, writeGpu, writeHalo, writeTasks } from "./runs.js";
import { writeSolver } from "./solver.js";

/** @import {Visit} from "./harness.js" */

/**
 * @template T
 * @typedef {object} Case
 * @property {string} name
 * @property {(folder: string) => T} write
 * @property {string[]} words
 * @property {(visit: Visit, folder: string, written: T) => Promise<void>} check
 * @property {string} [form] the only one that it applies to
 * @property {boolean} [skip]
 */

/** @type {<T>(each: Case<T>) => Case<any>} */
const define = (each) => each;

const TASKS = ["my tasks.log", "--tdl", "tasks.tdl"];
const REAL_GPU = fileURLToPath(
    new URL("../../../shared/otf2/data/scorep4-mpi-cuda/traces.otf2", import.meta.url),
);
/** @type {Record<string, number>} */
const UNITS = { ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9 };

/** @param {string} text "1.5 ms" */
const nanoseconds = (text) => parseFloat(text) * UNITS[text.split(" ")[1]];

/** @type {(shown: number, expected: number, slack: number, what: string) => void} */
const assertWithin = (shown, expected, slack, what) =>
    assert.ok(Math.abs(shown - expected) <= slack, `${what} is ${shown}, not ${expected}`);

/** @param {Visit} visit */
async function spanOf({ page }) {
    const texts = await Promise.all(["#span-begin", "#span-end"].map((id) => page.inputValue(id)));
    return texts.map((text) => Math.round(1e9 * Number(text)));
}

/** @type {(visit: Visit, from: number, to: number) => Promise<void>} */
async function dragOver(visit, from, to) {
    const { x, y, width } = await visit.box("#cells");
    await visit.drag({ x: x + from * width, y: y + 10 }, { x: x + to * width, y: y + 10 });
}

/** @type {(visit: Visit, folder: string, words: string[]) => Promise<void>} */
async function compareWithStats(visit, folder, words) {
    const summary = travert(folder, ["stats", ...words]);
    const [terms, values] = await Promise.all(["dt", "dd"].map((tag) => visit.texts(`#efficiencies ${tag}`)));
    assert.equal(terms.length, 3);
    terms.forEach((term, at) =>
        assert.equal(values[at], new RegExp(`${term} +([\\d.]+ %)`).exec(summary)?.[1]),
    );

    const legend = await visit.texts("#key button");
    const activities = [
        ...(/all thread time.*\n +(.*)/.exec(summary)?.[1] ?? "").matchAll(/(\w[\w ]*) ([\d.]+ %)/g),
    ];
    assert.ok(activities.length > 0);
    for (const [, name, share] of (await visit.page.isChecked("#by-state")) ? activities : []) {
        if (name !== "the rest")
            assert.ok(legend.includes(name.replace("_", " ") + share), `${name} in ${legend}`);
    }

    const table = summary.split("\n\n").find((part) => part.startsWith("region")) ?? "";
    const expected = table
        .split("\n")
        .slice(1)
        .map((line) => line.split(/ {2,}/));
    const rows = await visit.page
        .locator("#span-regions tr")
        .evaluateAll((lines) =>
            lines.map((line) => [...line.children].map((cell) => cell.textContent ?? "")),
        );
    assert.ok(expected.length > 2);
    expected.forEach(([name, , time, share, least, mean, most, thread], at) => {
        if (nanoseconds(time) === 0) return;
        const [, ownShare, , ownTime, threads, ...spread] = rows[at];
        assert.equal(rows[at][0].slice(0, 4), name.slice(0, 4));
        assert.equal(ownShare, `${share} %`);
        const pairs = [
            [ownTime, time],
            ...(threads === "–" ? [] : [least, mean, most].map((text, n) => [spread[n], text])),
        ];
        for (const [a, b] of pairs) assertWithin(nanoseconds(a), nanoseconds(b), nanoseconds(b) / 1000, name);
        // The summary leaves out what all names end with.
        if (threads !== "–") assert.ok([spread[3], spread[3].split("/")[0]].includes(thread), spread[3]);
    });
}

/**
 * Over the whole trace, and then over a dragged span, against the cut that the page's command makes.
 * @type {(visit: Visit, folder: string, words: string[]) => Promise<void>}
 */
async function compareWholeAndCut(visit, folder, words) {
    await compareWithStats(visit, folder, words);
    await dragOver(visit, 0.31, 0.64);
    assert.deepEqual(await visit.texts("#figures-span, #resolution"), ["", ""]);
    const [command] = await visit.texts("#command");
    execSync(command.replace(/prv$/, "tvs"), { cwd: folder, stdio: "pipe" });
    await compareWithStats(visit, folder, ["cut.tvs"]);
}

/**
 * Checks every pixel of the first worker against the tasks themselves.
 * @param {Visit} visit
 * @param {{name: string, begin: number, end: number}[]} tasks
 * @param {number} [columns] if they are not the pixels
 */
async function comparePixels(visit, tasks, columns) {
    const [begin, end] = await spanOf(visit);
    const names = await visit.page.locator("#cells").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
        const legend = [...document.querySelectorAll("#key button")].map((entry) => [
            getComputedStyle(entry.children[0]).backgroundColor,
            entry.children[1].getAttribute("title"),
        ]);
        const pixels = canvas.getContext("2d")?.getImageData(0, 1, canvas.width, 1).data ?? [];
        const colours = Array.from({ length: canvas.width }, (_, x) =>
            pixels.slice(4 * x, 4 * x + 3).join(", "),
        );
        return colours.map((colour) => legend.find(([own]) => own === `rgb(${colour})`)?.[1] ?? "");
    });
    const count = columns ?? names.length;
    names.forEach((name, x) => {
        const column = Math.floor(((x + 0.5) * count) / names.length);
        const [from, to] = [column, column + 1].map((at) => begin + Math.floor((at * (end - begin)) / count));
        const times = Object.fromEntries([...TASK_NAMES.map((each) => [each, 0]), ["", to - from]]);
        for (const task of tasks) {
            const time = Math.max(0, Math.min(to, task.end) - Math.max(from, task.begin));
            times[task.name] += time;
            times[""] -= time;
        }
        assert.equal(times[name], Math.max(...Object.values(times)), `pixel ${x} shows "${name}"`);
    });
}

export default [
    define({
        name: "an MPI run has the figures of stats, and its messages in the matrix",
        write: (folder) => writeHalo(folder, 4, 10),
        words: ["halo.prv"],
        async check(visit, folder, messages) {
            assert.ok(await visit.page.isHidden("#views"));
            await compareWholeAndCut(visit, folder, this.words);
            const [begin, end] = await spanOf(visit);
            const inside = messages.filter(({ time }) => time >= begin && time < end);
            assert.match(
                (await visit.texts("#message-total"))[0],
                new RegExp(`^${inside.length} messages, `),
            );
            const { x, y, width } = await visit.box("#matrix");
            await visit.page.mouse.move(x + (9.5 * width) / 16, y + (5.5 * width) / 16);
            const { length } = inside.filter(({ from, to }) => from === 5 && to === 9);
            const Bytes = (length * 131072).toLocaleString("en-US");
            assert.deepEqual(await visit.tooltip(), {
                title: `${length} messages`,
                From: "rank 5",
                To: "rank 9",
                Bytes,
            });
        },
    }),
    define({
        name: "a GPU's streams count as one device",
        write: writeGpu,
        words: ["gpu.prv"],
        async check(visit, folder) {
            assert.deepEqual(await visit.texts("#efficiencies dd"), ["40.00 %", "66.67 %", "60.00 %"]);
            assert.deepEqual(await visit.texts("#efficiency-scope"), [
                "Over 1 thread and 1 device, for 200 ms",
            ]);
            await compareWholeAndCut(visit, folder, this.words);
        },
    }),
    define({
        name: "a real run on GPUs has the figures of stats",
        skip: !existsSync(REAL_GPU),
        write() {},
        words: [REAL_GPU],
        check: (visit, folder) => compareWholeAndCut(visit, folder, [REAL_GPU]),
    }),
    define({
        name: "a user's own format has the figures of stats, and its names stay text",
        write: (folder) => writeTasks(folder, 3, 200),
        words: TASKS,
        async check(visit, folder) {
            assert.deepEqual((await visit.texts("#span-regions .name")).sort(), [...TASK_NAMES].sort());
            await visit.page.hover("#canvas");
            assert.equal((await visit.tooltip()).title, "w1");
            assert.equal(await visit.page.title(), "my tasks.log · travert");
            await compareWholeAndCut(visit, folder, TASKS);
        },
    }),
    define({
        name: "each pixel shows what took most of its time",
        write: (folder) => writeTasks(folder, 40, 1500),
        words: [...TASKS, "--memory", "1M"],
        async check(visit, _, [tasks]) {
            await comparePixels(visit, tasks, visit.server ? undefined : 512);
            const short = tasks.slice(1000).find(({ begin, end }) => end - begin < 100) ?? tasks[0];
            await visit.set("Span begin", `${short.begin - 500}ns`);
            await visit.set("Span end", `${short.end + 500}ns`);
            const [limit, span] = await visit.texts("#resolution, #figures-span");
            if (!visit.server) {
                assert.match(limit, /holds no detail below [\d.]+ µs/);
                return assert.match(span, /^All figures are for [\d.]+ to [\d.]+ s/);
            }
            assert.deepEqual([limit, span], ["", ""]);
            await comparePixels(visit, tasks);
            await visit.page.hover("#canvas", {
                position: { x: (await visit.box("#cells")).width / 2, y: 2 },
            });
            await visit.tooltip();
            const interval = `${short.end - short.begin} ns, from ${short.begin / 1e9} s`;
            assert.equal((await visit.texts("#tooltip .interval")).at(-1), interval);
        },
    }),
    define({
        name: "more threads than pixels share lines, and can be zoomed into",
        write: (folder) => writeTasks(folder, 3000, 3),
        words: TASKS,
        async check(visit, folder) {
            await compareWithStats(visit, folder, TASKS);
            await visit.page.hover("#canvas");
            assert.match((await visit.tooltip()).title, /^w\d+ to w\d+ \(\d+ threads\)$/);
            const { x, y, height } = await visit.box("#thread-names");
            await visit.drag({ x: x + 9, y: y + height / 2 }, { x: x + 9, y: y + height / 2 + 6 });
            assert.match((await visit.texts("#threads-shown"))[0], /^\d\d of 3,000$/);
            assert.match((await visit.texts("#resolution"))[0], visit.server ? /^$/ : /below 12 threads/);
        },
    }),
    define({
        name: "a span has the figures of its cut, and its command cuts within it",
        write: writeGpu,
        words: ["gpu.prv", "--begin", "20%", "--end", "90%"],
        async check(visit, folder) {
            execSync(`travert cut ${this.words.join(" ")} -o span.tvs`, { cwd: folder, stdio: "pipe" });
            await compareWholeAndCut(visit, folder, ["span.tvs"]);
        },
    }),
    define({
        name: "keys, the wheel and the legend work the timeline of a small laptop",
        write: writeGpu,
        words: ["gpu.prv"],
        async check(visit) {
            const { page } = visit;
            await page.setViewportSize({ width: 1366, height: 625 });
            await visit.press("#canvas", "+", "ArrowRight");
            assert.deepEqual(await spanOf(visit), [75e6, 175e6]);
            await page.hover("#canvas");
            await page.mouse.wheel(0, -200);
            await page.waitForFunction(
                () => !document.getElementById("command")?.textContent?.includes("0.075s"),
            );
            const [begin, end] = await spanOf(visit);
            assertWithin(end - begin, 50e6, 5e4, "the span");
            await visit.set("Span begin", "nonsense");
            assert.deepEqual(await spanOf(visit), [begin, end]);
            await visit.click("button", "All");
            assert.deepEqual(await spanOf(visit), [0, 200e6]);
            await visit.click("button", "prepare");
            assert.deepEqual(await visit.texts("#key [aria-pressed=true]"), ["prepare6.7 %"]);
            assert.ok(
                await page.locator("#overview").evaluate((node) => node.scrollHeight === node.clientHeight),
            );
        },
    }),
    define({
        name: "a trace with counters opens on the overview, and has the roofline too",
        write: (folder) => writeSolver(folder, BURSTS, NAMES),
        words: ["solver.prv"],
        async check(visit, folder) {
            await compareWithStats(visit, folder, this.words);
            await visit.click("button", "Roofline");
            assert.equal((await visit.counts()).of, BURSTS.length);
            await visit.click("tab", "Settings");
            await visit.click("radio", "Dark");
            await visit.click("button", "Overview");
            await visit.page.reload();
            await settle(visit.page);
            assert.ok(await visit.page.isVisible("#cells"));
            assert.equal(await visit.page.getAttribute("html", "data-theme"), "dark");
        },
    }),
    define({
        name: "a zoom that the server does not answer says so",
        form: "served",
        write: writeGpu,
        words: ["gpu.prv"],
        async check(visit) {
            await visit.server?.stop();
            await visit.press("#canvas", "+");
            assert.match((await visit.texts("#notice"))[0], /^Cannot show this span/);
            visit.faults = visit.faults.filter((fault) => !fault.includes("ERR_CONNECTION_REFUSED"));
        },
    }),
];
