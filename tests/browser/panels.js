// The tabs, the roof cards, the settings and the table of regions.
import assert from "node:assert/strict";
import { BURSTS, NAMES, SPECIAL, assertNear, gflopsOf, intensityOf, sum } from "./fixture.js";
import { settle } from "./harness.js";
import { endOf } from "./solver.js";

/** @import {Visit} from "./harness.js" */
/** @import {Checks} from "./run.js" */
/** @import {Burst} from "./solver.js" */

/**
 * @param {Visit} visit
 * @param {number} card from 1
 * @param {string} field
 * @param {string} value
 */
export async function chooseRoof(visit, card, field, value) {
    await visit.page.selectOption(`.card:nth-child(${card}) [name=${field}]`, value);
    await settle(visit.page);
}

/**
 * @param {Visit} visit
 * @param {Burst[]} bursts
 */
async function checkTable(visit, bursts) {
    const rows = await visit.rows();
    assert.equal(rows.length, new Set(bursts.map((burst) => burst.kernel)).size);
    for (const row of rows) {
        const own = bursts.filter((burst) => burst.kernel === NAMES.indexOf(row.Region) + 1);
        const [time, flops, bytes] = /** @type {const} */ (["duration", "flops", "bytes"]).map((key) =>
            sum(own, (burst) => burst[key]),
        );
        assert.equal(row.Bursts, String(own.length), row.Region);
        assertNear(row.Time, time / (row.Time.endsWith("ms") ? 1e6 : 1e3));
        assertNear(row["GFLOP/s"], flops / time);
        if (flops > 0) assertNear(row["FLOP/B"], flops / bytes);
    }
}

/** @param {Visit} visit */
const paintedPixels = (visit) =>
    visit.page.locator("#dots").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
        const image = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
        return new Int32Array(image?.data.buffer ?? new ArrayBuffer(0)).filter((pixel) => pixel !== -1)
            .length;
    });

/** @type {Checks} */
export default {
    async "the tabs follow the arrow keys"(visit) {
        assert.deepEqual(await visit.page.getByRole("tab").allInnerTexts(), [
            "CARM View",
            "Paraver",
            "Settings",
        ]);
        await visit.page.keyboard.press("Tab");
        for (const panel of ["paraver", "settings", "carm"]) {
            await visit.page.keyboard.press("ArrowRight");
            assert.equal(await visit.page.locator("[role=tabpanel]:visible").getAttribute("id"), panel);
        }
    },

    async "roof cards are chosen, added, promoted and removed"(visit) {
        const figures = () => visit.texts(".card dd");
        assert.deepEqual(await figures(), ["380", "110", "30", "7", "72"]);
        await chooseRoof(visit, 1, "ratio", "1:1");
        assert.deepEqual(await figures(), ["300", "37.5", "40", "6", "72"]);
        await chooseRoof(visit, 1, "threads", "1");
        assert.deepEqual(await figures(), ["400", "120", "36", "14", "80"]);
        await chooseRoof(visit, 1, "precision", "sp");
        assert.equal((await figures())[4], "144");

        await visit.click("button", "Add a roof");
        await chooseRoof(visit, 2, "isa", "scalar");
        await chooseRoof(visit, 2, "machine", "example");
        const labels = await visit.texts("#plot text");
        assert.ok(labels.includes("Peak 144 GFLOP/s") && labels.includes("Peak 10 GFLOP/s"));
        await visit.click("button", "Make first");
        assert.equal((await visit.rows()).find((row) => row.Region === "dgemm")?.Roof, "above all");
        await visit.press(".card:nth-child(2) [data-key$=remove]", "Enter");
        assert.deepEqual(await figures(), ["60", "40", "5", "10"]);
    },

    async "the theme follows the system unless it is set"(visit) {
        const corner = await visit.box("#dots");
        await visit.page.emulateMedia({ colorScheme: "dark" });
        await visit.page.waitForSelector("[data-theme=dark]");
        await settle(visit.page);
        assert.ok(Math.max(...(await visit.colourAt(corner))) < 50);
        await visit.click("tab", "Settings");
        await visit.click("radio", "Light");
        assert.deepEqual(await visit.colourAt(corner), [255, 255, 255]);
        await visit.page.emulateMedia({ colorScheme: "light" });
        await visit.click("radio", "Dark");
        assert.ok(Math.max(...(await visit.colourAt(corner))) < 50);
    },

    async "the settings change the drawing"(visit) {
        await visit.click("tab", "Settings");
        const switches = {
            "Label the roofs": "text:has-text('GB/s')",
            "Mark ridge points": ".ridge",
            "Name the zones": ".zone",
        };
        for (const [name, selector] of Object.entries(switches)) {
            assert.notEqual(await visit.page.locator(selector).count(), 0);
            await visit.click("switch", name);
            assert.equal(await visit.page.locator(selector).count(), 0);
        }
        const sized = await paintedPixels(visit);
        await visit.click("switch", "Size points by duration");
        const even = await paintedPixels(visit);
        await visit.set("Point size", 2);
        assert.ok(even !== sized && (await paintedPixels(visit)) > 1.5 * even);
        const small = await visit.box(".ticks text");
        await visit.set("Text size", 20);
        assert.ok((await visit.box(".ticks text")).height > 1.4 * small.height);
    },

    async "the table sums each region within the time window"(visit) {
        await checkTable(visit, BURSTS);
        const [begin, end] = [0.13, 0.71].map((share) => Math.round(share * endOf(BURSTS)));
        await visit.set("Begin in seconds", begin / 1e9);
        await visit.set("End in seconds", end / 1e9);
        await checkTable(
            visit,
            BURSTS.filter(({ start }) => start >= begin && start <= end),
        );
    },

    async "every column sorts, both ways"(visit) {
        for (const title of ["Bursts", "Share", "GFLOP/s", "FLOP/B", "GB/s", "Headroom"]) {
            for (const direction of [-1, 1]) {
                await visit.click("button", title);
                const values = (await visit.rows())
                    .map((row) => parseFloat(row[title]))
                    .filter(Number.isFinite);
                assert.deepEqual(
                    values,
                    [...values].sort((a, b) => direction * (a - b)),
                    title,
                );
            }
        }
        for (const title of ["Region", "Bound", "Roof"]) {
            await visit.click("button", title);
            const texts = (await visit.rows()).map((row) => row[title]).filter((text) => text !== "–");
            assert.deepEqual(texts, [...texts].sort(new Intl.Collator("en").compare), title);
        }
        await visit.click("button", "Time");
        const longest = Math.max(
            ...NAMES.map((_, at) => sum(BURSTS, (burst) => (burst.kernel === at + 1 ? burst.duration : 0))),
        );
        assertNear((await visit.rows())[0].Time, longest / 1e6);
        await visit.page.click("summary");
        assert.ok(await visit.page.isHidden("#table"));
    },

    async "a region is one point when accumulated, linked to its row"(visit) {
        await visit.click("switch", "One point per region");
        assert.deepEqual(await visit.counts(), {
            drawn: NAMES.length,
            of: NAMES.length + 1,
            "without FLOPs": 1,
        });
        const own = BURSTS.filter((burst) => NAMES[burst.kernel - 1] === "fft");
        const flops = sum(own, (burst) => burst.flops);
        const place = () =>
            visit.locate(
                flops / sum(own, (burst) => burst.bytes),
                flops / sum(own, (burst) => burst.duration),
            );
        const { x, y } = await place();
        await visit.page.mouse.move(x, y);
        const tooltip = await visit.tooltip();
        assert.deepEqual(
            [tooltip.title, tooltip.Bursts, tooltip.Thread],
            ["fft", String(own.length), "several"],
        );
        assertNear(tooltip.FLOPs, flops);
        assert.deepEqual(await visit.texts("tr.pointed th"), ["fft"]);

        await visit.page.locator("tr", { hasText: "fft" }).hover();
        const ring = await visit.box("#ring");
        assert.ok(Math.abs(ring.x + ring.width / 2 - (await place()).x) < 1);
    },

    async "choosing a region dims the others"(visit) {
        /** @param {Burst} burst */
        const place = (burst) => visit.locate(intensityOf(burst), gflopsOf(burst));
        /** @param {Burst} burst */
        const isDim = async (burst) => Math.min(...(await visit.colourAt(await place(burst)))) > 200;
        const dims = async () => [await isDim(SPECIAL.abovePeak), await isDim(SPECIAL.allIsas)];
        await visit.click("button", "dgemm");
        assert.deepEqual(await dims(), [false, true]);
        const other = await place(SPECIAL.allIsas);
        await visit.drag(other, other);
        assert.deepEqual(await dims(), [true, false]);
        assert.deepEqual(await visit.texts("tr.chosen th"), [NAMES[7]]);
        await visit.press("#plot", "Escape");
        assert.deepEqual(await dims(), [false, false]);
    },
};
