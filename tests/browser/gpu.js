// A GPU's kernels, from the samples whose figures tests/cli/carm_gpu.sh works out.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { compareExports } from "./exports.js";
import { BOTH, SINGLE } from "./traces.js";

/** @import {Visit} from "./harness.js" */

/** @param {string} name */
const sample = (name) => [
    fileURLToPath(new URL(`../data/gpu/${name}`, import.meta.url)),
    "-d",
    ".",
    "--roofline",
];

/** @param {Visit} visit */
async function savedText(visit) {
    const [file] = (await visit.downloads("Download SVG", 1)).values();
    return file.toString().replaceAll(/(<[^>]*>|\s)+/g, " ");
}

/** @type {typeof import("./traces.js").default} */
export default [
    {
        name: "a device's kernels lie under the peaks of their own arithmetic",
        forms: BOTH,
        words: sample("raw.csv"),
        async check(visit) {
            assert.deepEqual(await visit.counts(), { drawn: 4, of: 4 });
            const labels = await visit.texts("#layers text");
            for (const label of ["Matrix FP16 80000 GFLOP/s", "FP32 10000 GFLOP/s", "FP64 200 GFLOP/s"])
                assert.ok(labels.includes(label), `${label} is not in ${labels}`);
            assert.match((await visit.texts("#roof-units"))[0], /whole device/);
            const rows = (await visit.rows()).map((row) => [row.Roof, row.Headroom].join(" "));
            assert.deepEqual(rows, ["peak 4x", "peak 2x", "peak 2x", "peak 2x"]);

            const { x, y } = await visit.locate(5, 5000);
            await visit.page.mouse.move(x, y);
            const tooltip = await visit.tooltip();
            assert.equal(tooltip.title, "blur(float *, int)");
            assert.equal(tooltip.Arithmetic, "FP32 100.0 %");
            assert.equal(tooltip["At L2"], "10 FLOP/B, 500 GB/s");
            assert.equal(tooltip["At DRAM"], "20 FLOP/B, 250 GB/s");
        },
    },
    {
        name: "a device's levels keep their names, and its windows are those of travert carm",
        forms: BOTH,
        words: sample("pmc_perf.csv"),
        async check(visit, folder) {
            const names = await visit.texts("#cards dt");
            assert.deepEqual(names, ["LDS", "L1", "L2", "MALL", "HBM", "FP64", "FP32", "Matrix FP16"]);
            assert.ok((await visit.texts("#layers text")).includes("LDS 16000 GB/s"));
            await compareExports(visit, folder, sample("pmc_perf.csv").slice(0, 1), 12);
        },
    },
    {
        name: "a figure over DRAM's bytes says that it is the classical roofline",
        forms: SINGLE,
        words: sample("details.csv"),
        async check(visit) {
            assert.deepEqual(await visit.texts("#chart-title"), ["Classical roofline"]);
            const text = await savedText(visit);
            assert.match(text, /Roofs of the whole device/);
            assert.match(text, /bytes at DRAM, as in the classical roofline/);
        },
    },
];
