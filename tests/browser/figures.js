// What a saved figure says, and what the plot lets a reader tell apart.
import assert from "node:assert/strict";
import { TRACE, WITH_WINDOW } from "./fixture.js";
import { settle } from "./harness.js";
import { chooseRoof } from "./panels.js";
import { makeBurst } from "./solver.js";
import { ARCHIVE, MANY_NAMES, SINGLE, rotatingSets } from "./traces.js";

/** @import {Visit} from "./harness.js" */

const SHORT_SCREEN = { width: 1366, height: 625 };

const FUNCTORS = ["Stencil", "Smoother"].flatMap((functor) => [128, 256].map((size) => ({ functor, size })));
const LONG_NAMES = FUNCTORS.map(
    ({ functor, size }) =>
        `void Kokkos::Impl::cuda_parallel_launch<Kokkos::Impl::ParallelFor<${"Kokkos::View<double**>, ".repeat(12)}` +
        `solver::${functor}<double>, Kokkos::LaunchBounds<${size}u, 1u>, Kokkos::Cuda> >(Kokkos::Impl::Closure)`,
);

/**
 * One burst a region, each longer than the one before.
 * @param {number} count
 */
function growingRegions(count) {
    let end = 0;
    return Array.from({ length: count }, (_, at) => {
        const duration = 1e6 * (at + 1);
        end += duration;
        return makeBurst(1, end - duration, duration, at + 1, [2e5 * (at + 1) ** 2, 0, 0, 0, 9e5, 1]);
    });
}

/** 20,000 bursts of 0.1 ms near 2 GFLOP/s and 0.25 FLOP/B, and two that are much slower. */
function crowdAndStragglers() {
    const bursts = Array.from({ length: 20_000 }, (_, at) => {
        const [flops, accesses] = [0.618034, 0.754878].map((step) => 1 + 0.3 * ((at * step) % 1) ** 4);
        return makeBurst(1, at * 1e5, 1e5, 1, [2e5 * flops, 0, 0, 0, 1e5 * accesses, 0].map(Math.round));
    });
    const long = makeBurst(2, 0, 1e7, 1, [2e5, 0, 0, 0, 1e5, 0]);
    return [...bursts, long, makeBurst(2, 1e7, 1e5, 1, [2e3, 0, 0, 0, 1e2, 0])];
}

/**
 * Runs in the page. Each label of a roof with the lines that touch it, and the texts that stick out.
 * @param {SVGSVGElement} root
 */
function inspectDrawing(root) {
    const texts = [...root.querySelectorAll("text")];
    const outer = root.getBoundingClientRect();
    const clipped = texts.filter((text) => {
        const { left, right, top, bottom } = text.getBoundingClientRect();
        return left < outer.left || right > outer.right || top < outer.top || bottom > outer.bottom;
    });
    /** @type {(text: SVGTextElement, line: SVGLineElement) => boolean} */
    const touches = (text, line) => {
        const matrix = text
            .getCTM()
            ?.inverse()
            .multiply(line.getCTM() ?? new DOMMatrix());
        const [box, size] = [text.getBBox(), Number(text.getAttribute("font-size"))];
        return Array.from({ length: line.getTotalLength() / 2 }).some((_, step) => {
            const { x, y } = line.getPointAtLength(2 * step).matrixTransform(matrix);
            return x > box.x && x < box.x + box.width && Math.abs(y) < size / 2;
        });
    };
    const lines = [...root.querySelectorAll("line")];
    const labels = texts.filter((text) => /^[\w ]+ [\d.]+ G(B|FLOP)\/s$/.test(text.textContent));
    const entries = [...root.querySelectorAll(".entry")];
    const [struck, cut] = [labels.filter((text) => lines.some((line) => touches(text, line))), clipped];
    return {
        texts: texts.map((text) => text.textContent),
        labels: labels.map((text) => text.textContent),
        faults: [...struck, ...cut].map((text) => text.textContent),
        title: [...root.querySelectorAll(".title")].map((text) => text.textContent),
        caption: [...root.querySelectorAll(".caption")].map((text) => text.textContent).join(" "),
        rings: root.querySelectorAll(".estimate").length,
        fills: [...root.querySelectorAll(".dots circle")].map((dot) => dot.getAttribute("fill")),
        legend: Object.fromEntries(
            entries.map((entry) => [
                entry.querySelector("text")?.textContent,
                entry.querySelector("circle")?.getAttribute("fill"),
            ]),
        ),
    };
}

/**
 * Saves the figure and opens it. No text may be cut off, and no roof's label may lie on a line.
 * @param {Visit} visit
 */
async function savedFigure(visit) {
    const svg = String((await visit.downloads("Download SVG", 1)).get("roofline.svg"));
    const page = await visit.page.context().browser()?.newPage();
    assert.ok(page);
    await page.setContent(svg);
    const figure = await page.locator("body > svg").evaluate(inspectDrawing);
    await page.close();
    assert.deepEqual(figure.faults, []);
    return figure;
}

/** @type {import("./traces.js").Case[]} */
export default [
    {
        name: "a figure marks its estimates",
        forms: SINGLE,
        words: [...TRACE, "--accumulate"],
        bursts: rotatingSets,
        async check(visit) {
            const { texts, rings, caption } = await savedFigure(visit);
            assert.ok(texts.includes("≈ assemble"));
            assert.equal(rings, 1);
            assert.match(caption, /≈ and a dashed ring mark an estimate \(1 of 1 dot\)/);
            assert.match((await visit.rows())[0].Headroom, /^≈ /);
        },
    },
    {
        name: "a figure names the time that its dots cover",
        forms: SINGLE,
        words: [ARCHIVE, "-d", ".", "--by", "Region", "--inclusive"],
        async check(visit) {
            await visit.set("Begin in seconds", 0.005);
            assert.match((await savedFigure(visit)).caption, /One dot per burst.* 0\.005 s to 0\.0122 s/);
            await visit.click("switch", "One point per region");
            assert.match((await savedFigure(visit)).caption, /inclusive.*Whole trace, 0 s to 0\.0122 s/);
        },
    },
    {
        name: "a figure has all of a long title",
        forms: SINGLE,
        words: TRACE,
        async check(visit) {
            const title = `${"Weak scaling of the solver, ".repeat(8)}${"W".repeat(150)}`;
            await visit.click("tab", "Settings");
            await visit.set("Title of saved figures", title);
            const lines = (await savedFigure(visit)).title;
            assert.equal(lines.join("").replaceAll(" ", ""), title.replaceAll(" ", ""));
        },
    },
    {
        name: "greyed regions are grey in the legends too",
        forms: SINGLE,
        words: WITH_WINDOW,
        async check(visit) {
            await visit.click("button", "dgemm");
            const { legend, fills, caption } = await savedFigure(visit);
            assert.equal(legend.dgemm, "#d63434");
            assert.deepEqual(new Set(Object.values(legend)), new Set(fills));
            assert.equal(new Set(fills).size, 2);
            assert.match(caption, /Only dgemm is in colour/);
            const swatches = await visit.page
                .locator("#legend .swatch")
                .evaluateAll((nodes) => nodes.map((node) => node.style.background));
            assert.equal(new Set(swatches).size, 2);
        },
    },
    ...[44, 300].map((count) => ({
        name: `a figure's legend of ${count} regions has the longest`,
        forms: SINGLE,
        words: TRACE,
        names: MANY_NAMES,
        bursts: () => growingRegions(count),
        /** @param {Visit} visit */
        async check(visit) {
            await visit.page.setViewportSize(SHORT_SCREEN);
            await visit.click("switch", "One point per region");
            const listed = Object.keys((await savedFigure(visit)).legend);
            if (count > 44) assert.equal(listed.pop(), `and ${count - listed.length} more`);
            assert.ok(listed.length >= 44);
            assert.deepEqual(listed, MANY_NAMES.slice(count - listed.length, count));
        },
    })),
    {
        name: "every roof has a label that lies on no line, at any text size",
        forms: SINGLE,
        words: WITH_WINDOW,
        async check(visit) {
            await visit.page.setViewportSize(SHORT_SCREEN);
            /** @param {number} count */
            const checkSizes = async (count) => {
                await visit.click("tab", "Settings");
                for (const size of [12, 22, 18]) {
                    await visit.set("Text size", size);
                    const { faults, labels } = await visit.page
                        .locator("#plot > svg")
                        .evaluate(inspectDrawing);
                    assert.deepEqual(faults, []);
                    if (size <= 18) assert.equal(labels.length, count, `at ${size}: ${labels}`);
                }
                assert.equal((await savedFigure(visit)).labels.length, count);
            };
            await checkSizes(6);
            await visit.click("tab", "CARM View");
            await visit.click("button", "Add a roof");
            await chooseRoof(visit, 2, "ratio", "1:1");
            await checkSizes(10);
        },
    },
    {
        name: "the lower peak is explained",
        forms: SINGLE,
        words: TRACE,
        async check(visit) {
            assert.ok((await visit.texts("#plot text")).includes("Without FMA 36 GFLOP/s"));
            assert.match((await visit.texts(".card p"))[0], /dotted line: 36 without fused multiply-add/);
            await visit.click("tab", "Settings");
            await visit.click("switch", "Label the roofs");
            const { caption } = await savedFigure(visit);
            assert.match(caption, /L1 380, L2 110, L3 30, DRAM 7 GB\/s, peak 72 GFLOP\/s/);
            assert.match(caption, /dotted line: 36 GFLOP\/s without fused multiply-add/);
        },
    },
    {
        name: "slow bursts stand out beside a crowd",
        forms: SINGLE,
        words: TRACE,
        bursts: crowdAndStragglers,
        async check(visit) {
            for (const intensity of [0.25, 2.5]) {
                const { x, y } = await visit.locate(intensity, 0.02);
                // The region's colour has a red of 59, on paper of 255.
                for (const aside of [-2, 0, 2])
                    assert.ok((await visit.colourAt({ x: x + aside, y }))[0] < 90);
            }
        },
    },
    {
        name: "long names keep the words in which they differ",
        forms: SINGLE,
        words: [...TRACE, "--accumulate"],
        names: LONG_NAMES,
        bursts: () => growingRegions(LONG_NAMES.length),
        async check(visit) {
            /** @param {string[]} texts */
            const check = (texts) => {
                const count = FUNCTORS.map(({ functor, size }) =>
                    texts.filter((text) => new RegExp(`${functor}.*${size}`).test(text)),
                );
                assert.deepEqual(
                    count.map(({ length }) => length),
                    [1, 1, 1, 1],
                    texts.join("\n"),
                );
            };
            for (const width of [1366, 1100]) {
                await visit.page.setViewportSize({ width, height: 768 });
                await visit.click("button", "Fit");
                for (const list of ["#legend .name", "#table .name"]) {
                    const shown = (/** @type {HTMLElement[]} */ nodes) =>
                        nodes.map((node) => node.dataset.short ?? "");
                    check(await visit.page.locator(list).evaluateAll(shown));
                    const isWhole = (/** @type {Element[]} */ nodes) =>
                        nodes.every((node) => node.scrollWidth <= node.clientWidth);
                    assert.ok(await visit.page.locator(list).evaluateAll(isWhole), list);
                }
            }
            check(await visit.texts("#plot text"));
            check(Object.keys((await savedFigure(visit)).legend));
            const titles = [];
            while (titles.length < LONG_NAMES.length) {
                await visit.press("#plot", "n");
                titles.push((await visit.tooltip()).title);
            }
            check(titles);
            assert.ok(titles.every((title) => title.includes("cuda_parallel_launch")));
        },
    },
    {
        name: "a short window shows the plot and three regions",
        forms: SINGLE,
        words: WITH_WINDOW,
        async check(visit) {
            await visit.page.setViewportSize(SHORT_SCREEN);
            await settle(visit.page);
            const [row, list] = [await visit.box("#table tbody tr:nth-child(3)"), await visit.box("#rows")];
            assert.ok(row.y + row.height <= Math.min(SHORT_SCREEN.height, list.y + list.height));
            assert.ok((await visit.box("#plot")).height > 240);
        },
    },
];
