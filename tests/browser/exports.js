// The six exports, against the files that `travert carm` writes.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { WITH_WINDOW } from "./fixture.js";
import { scratchFolder, travert, until } from "./harness.js";
import { chooseRoof } from "./panels.js";

/** @import {Visit} from "./harness.js" */
/** @import {Checks} from "./run.js" */

const BUTTONS = {
    "Performance (GFLOPS)": "carm_gflops.",
    "Arithmetic intensity": "carm_ai.",
    "Load percentage": "carm_ldst_percent.",
    "Roof labels": "carm_roofs.",
    "Roofline region": "carm_roofline_region.",
    "Roof proximity": "carm_rel_",
};

/**
 * Clicks a button, and takes away the files whose paths the server prints.
 * @param {Visit} visit
 * @param {string} folder
 * @param {string} button
 * @param {number} count
 */
async function takeWritten(visit, folder, button, count) {
    const lines = () => visit.server?.lines() ?? [];
    const before = lines().length;
    await visit.click("button", button);
    await until(() => lines().length >= before + count, `the paths of ${button}`);
    const names = readdirSync(folder).filter((name) => name.startsWith("carm_"));
    const paths = names.map((name) => join(realpathSync(folder), name));
    assert.deepEqual(lines().slice(before).sort(), paths.sort());
    const files = new Map(names.map((name) => [name, readFileSync(join(folder, name))]));
    for (const path of paths) rmSync(path);
    return files;
}

/**
 * @param {Visit} visit
 * @param {string} folder
 * @param {string[]} words for `travert carm`
 * @param {number} total of the files
 */
export async function compareExports(visit, folder, words, total) {
    const reference = scratchFolder();
    travert(folder, ["carm", ...words, "-d", reference]);
    assert.equal(readdirSync(reference).length, total);
    await visit.click("tab", "Paraver");
    for (const [button, start] of Object.entries(BUTTONS)) {
        const names = readdirSync(reference).filter((name) => name.startsWith(start));
        if (names.length === 0) {
            assert.ok(await visit.page.getByRole("button", { name: button }).isDisabled());
            continue;
        }
        const { length } = names;
        const files = await (visit.server
            ? takeWritten(visit, folder, button, length)
            : visit.downloads(button, length));
        assert.deepEqual([...files.keys()].sort(), names.sort());
        for (const name of names) {
            assert.equal(
                files.get(name)?.toString("latin1"),
                readFileSync(join(reference, name), "latin1"),
                name,
            );
        }
    }
}

/** @type {Checks} */
export default {
    async "the exports are those of travert carm, whatever the filters"(visit, { folder }) {
        await visit.click("tab", "Paraver");
        await visit.set("Minimum duration", 6);
        await visit.set("Minimum arithmetic intensity", 0);
        await visit.set("Begin in seconds", 0.01);
        await compareExports(visit, folder, WITH_WINDOW, 11);
    },

    async "the exports follow the semantic window and the first card"(visit, { folder }) {
        await visit.click("button", "Add a roof");
        await chooseRoof(visit, 2, "ratio", "1:1");
        await visit.click("button", "Make first");
        await visit.click("tab", "Paraver");
        await visit.click("switch", "Use semantic window");
        await compareExports(visit, folder, [...WITH_WINDOW, "--mask", "--ratio", "1:1"], 11);
    },
};
