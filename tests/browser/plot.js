// The plot: where points lie, their colours and tooltips, zoom and pan, and the saved figures.
import assert from "node:assert/strict";
import { BURSTS, NAMES, SPECIAL, assertNear, gflopsOf, intensityOf } from "./fixture.js";
import { settle } from "./harness.js";

/** @import {Visit} from "./harness.js" */
/** @import {Checks} from "./run.js" */
/** @import {Burst} from "./solver.js" */

/**
 * @param {Visit} visit
 * @param {Burst} burst
 */
const placeOf = (visit, burst) => visit.locate(intensityOf(burst), gflopsOf(burst));

/**
 * @param {Visit} visit
 * @param {{x: number, y: number}} position
 */
async function hover(visit, { x, y }) {
    await visit.page.mouse.move(x, y);
    return visit.tooltip();
}

/**
 * Checks that a lone burst's dot is a tint of a colour on white.
 * @param {Visit} visit
 * @param {Burst} burst
 * @param {number[]} colour
 */
async function assertTint(visit, burst, colour) {
    const painted = await visit.colourAt(await placeOf(visit, burst));
    const [inks, wanted] = [painted, colour].map((channels) => channels.map((channel) => 255 - channel));
    const opacity = Math.max(...inks) / Math.max(...wanted);
    const isTint = opacity > 0.4 && inks.every((ink, at) => Math.abs(ink - opacity * wanted[at]) < 5);
    assert.ok(isTint, `${painted} is no tint of ${colour}`);
}

/**
 * Pixels between two intensities a factor of ten apart.
 * @param {Visit} visit
 */
const decadeWidth = async (visit) => (await visit.locate(1, 1)).x - (await visit.locate(0.1, 1)).x;

/** @type {Checks} */
export default {
    async "the tooltip tells all about a burst, with markup as text"(visit) {
        const { Thread, ...tooltip } = await hover(visit, await placeOf(visit, SPECIAL.allIsas));
        assert.match(Thread, /^1\.5\.1/);
        // 4,900,000 FLOPs in 1,000,000 instructions, so 4,000 accesses are 39.2 bytes each.
        assert.deepEqual(tooltip, {
            title: NAMES[7],
            "Arithmetic intensity": "31.250 FLOP/B",
            Performance: "12.25 GFLOP/s",
            Bandwidth: "392 MB/s",
            Duration: "400 µs",
            FLOPs: "4,900,000",
            Bytes: "156,800",
            "Loads / stores": "75.0 % / 25.0 %",
            ISA: "Scalar 2.0 %\nSSE 8.2 %\nAVX2 24.5 %\nAVX512 65.3 %",
            Roof: "peak",
            Headroom: "5.878x",
            "Paraver value": `8 (${NAMES[7]})`,
            State: "Running",
            Start: "0.000128 s",
        });
        assert.equal((await hover(visit, await placeOf(visit, SPECIAL.tie))).title, NAMES[6]);
        assert.equal(await visit.page.title(), "solver.prv · travert");
    },

    async "the keys visit the dots, whose tooltips agree with travert carm"(visit, { burstTable }) {
        const seen = new Set();
        for (const key of "nnnnnnnnppppppppppp") {
            await visit.page.press("#plot", key);
            const tooltip = await visit.tooltip();
            const start = String(Math.round(parseFloat(tooltip.Start) * 1e9));
            const row = burstTable.find(
                (each) => each.start_ns === start && tooltip.Thread.startsWith(each.thread),
            );
            assert.ok(row, `travert carm has no burst at ${start}`);
            assertNear(tooltip.Performance, Number(row.gflops));
            assertNear(tooltip.FLOPs, Number(row.flops));
            if (Number(row.bytes) === 0) assert.equal(tooltip["Arithmetic intensity"], "∞ FLOP/B");
            else assertNear(tooltip["Arithmetic intensity"], Number(row.flops) / Number(row.bytes));
            seen.add(row);
        }
        assert.equal(seen.size, 12);
    },

    async "each colouring paints the dots and has a legend"(visit) {
        await visit.click("tab", "Paraver");
        assert.deepEqual(await visit.texts("#legend .name"), ["assemble or MPI", ...NAMES.slice(1)]);
        await assertTint(visit, SPECIAL.abovePeak, [214, 52, 52]);

        await visit.click("radio", "Age");
        const starts = BURSTS.filter((burst) => burst.flops > 0).map((burst) => burst.start);
        assertNear((await visit.texts("#legend .marks span"))[2], Math.max(...starts) / 1e6);
        await assertTint(visit, SPECIAL.tie, [177, 205, 230]);

        await visit.click("radio", "Thread ID");
        const style = await visit.page.locator("#legend .swatch").last().getAttribute("style");
        await assertTint(visit, SPECIAL.tie, (style?.match(/\d+/g) ?? []).map(Number));

        await visit.click("radio", "Load/store ratio");
        assert.deepEqual(await visit.texts("#legend .marks span"), ["Only stores", "1:1", "Only loads"]);
        await assertTint(visit, SPECIAL.justLongEnough, [255, 0, 0]);
        await assertTint(visit, SPECIAL.abovePeak, [0, 0, 255]);

        await visit.click("radio", "ISA");
        assert.deepEqual(await visit.texts("#legend .name"), [
            "Scalar",
            "SSE",
            "AVX2",
            "AVX512",
            "Not known",
        ]);
        await assertTint(visit, SPECIAL.tie, [31, 119, 180]);
        await assertTint(visit, SPECIAL.allIsas, [173, 83, 41]);
    },

    async "roofs have labels, and ridge points tooltips"(visit) {
        const labels = await visit.texts("#plot text");
        for (const text of ["L1 380 GB/s", "L2 110 GB/s", "L3 30 GB/s", "DRAM 7 GB/s", "Peak 72 GFLOP/s"]) {
            assert.ok(labels.includes(text), text);
        }
        const tooltip = await hover(visit, await visit.locate(72 / 380, 72));
        assert.equal(tooltip.title, "L1 ridge point");
        assertNear(tooltip["Arithmetic intensity"], 72 / 380);
    },

    async "the buttons and the keys zoom and pan"(visit) {
        const [width, home] = [await decadeWidth(visit), await visit.locate(1, 1)];
        await visit.click("button", "Zoom in");
        await visit.press("#plot", "+");
        assertNear(String(await decadeWidth(visit)), 2.25 * width);
        const { drawn, of, ...absent } = await visit.counts();
        assert.ok(absent["beyond the axes"] > 0);
        assert.equal(
            Object.values(absent).reduce((total, count) => total + Number(count), drawn),
            of,
        );
        await visit.click("button", "Zoom out");
        await visit.press("#plot", "-", "ArrowRight", "ArrowDown");
        const moved = await visit.locate(1, 1);
        assert.deepEqual([home.x - moved.x, home.y - moved.y].map(Math.round), [60, 60]);
        await visit.click("button", "Fit");
        assert.deepEqual(await visit.locate(1, 1), home);
    },

    async "the pointer zooms and pans"(visit) {
        const [width, home] = [await decadeWidth(visit), await visit.locate(1, 1)];
        await visit.drag(home, { x: home.x - 50, y: home.y + 20 });
        const moved = await visit.locate(1, 1);
        assert.deepEqual([moved.x - home.x, moved.y - home.y].map(Math.round), [-50, 20]);
        await visit.page.dispatchEvent("#plot", "wheel", {
            deltaY: -150,
            clientX: moved.x,
            clientY: moved.y,
        });
        await settle(visit.page);
        assertNear(String(await decadeWidth(visit)), Math.SQRT2 * width);
        assert.ok(Math.abs((await visit.locate(1, 1)).x - moved.x) < 1);

        const corners = [await visit.locate(0.02, 20), await visit.locate(0.6, 0.3)];
        await visit.page.keyboard.down("Shift");
        await visit.drag(corners[0], corners[1]);
        await visit.page.keyboard.up("Shift");
        assert.ok(Math.abs((await visit.locate(0.02, 20)).x - (await visit.box("#dots")).x) < 8);
        await visit.page.dblclick("#plot", { position: { x: 5, y: 5 } });
        await settle(visit.page);
        assert.deepEqual(await visit.locate(1, 1), home);
    },

    async "the figure is saved as SVG and as PNG"(visit) {
        await visit.click("tab", "Settings");
        await visit.set("Title of saved figures", "A <talk>");
        const svg = String((await visit.downloads("Download SVG", 1)).get("roofline.svg"));
        const figure = await visit.page.context().browser()?.newPage();
        assert.ok(figure);
        await figure.goto(`data:image/svg+xml,${encodeURIComponent(svg)}`);
        const texts = await figure.locator("text").allTextContents();
        const [circles, scripts] = await Promise.all(
            [".dots circle", "script"].map((s) => figure.locator(s).count()),
        );
        await figure.close();
        for (const text of ["A <talk>", "DRAM 7 GB/s", "stencil"]) assert.ok(texts.includes(text), text);
        const { drawn } = await visit.counts();
        assert.ok(circles > drawn / 2 && circles <= drawn && scripts === 0);

        const png = (await visit.downloads("Download PNG", 1)).get("roofline.png");
        assert.equal(png?.toString("latin1", 1, 4), "PNG");
        assert.equal(png?.readUInt32BE(16), 3 * Number(/width="(\d+)"/.exec(svg)?.[1]));
    },
};
