// The filters, with counts worked out from the generator's own bursts.
import assert from "node:assert/strict";
import { BURSTS, RANKS, intensityOf } from "./fixture.js";
import { endOf, windowValue } from "./solver.js";

/** @import {Checks} from "./run.js" */
/** @import {Burst} from "./solver.js" */

const END = endOf(BURSTS);

/**
 * What the status line should say.
 * @param {Record<string, (burst: Burst) => boolean>} reasons in the order in which they apply
 */
function expected(reasons) {
    let left = BURSTS.filter((burst) => burst.flops > 0);
    const counts = { of: BURSTS.length, "without FLOPs": BURSTS.length - left.length };
    for (const [words, applies] of Object.entries(reasons)) {
        assert.ok(left.some(applies), `the fixture has no burst ${words}`);
        Object.assign(counts, { [words]: left.filter(applies).length });
        left = left.filter((burst) => !applies(burst));
    }
    return { ...counts, drawn: left.length };
}

/** @type {Record<string, (burst: Burst) => boolean>} */
const AT_FIRST = {
    "below 1e-5 FLOP/B": (burst) => intensityOf(burst) < 1e-5,
    "shorter than 100 µs": (burst) => burst.duration < 100_000,
};

/**
 * @param {import("./harness.js").Visit} visit
 * @returns {Promise<number[]>} in nanoseconds
 */
async function checkTimeWindow(visit) {
    const texts = await Promise.all(["#begin-field", "#end-field"].map((id) => visit.page.inputValue(id)));
    const [begin, end] = texts.map((text) => Math.round(Number(text) * 1e9));
    /** @param {Burst} burst */
    const isOutside = (burst) => burst.start < begin || burst.start > end;
    assert.deepEqual(await visit.counts(), expected({ ...AT_FIRST, "outside the time window": isOutside }));
    return [begin, end];
}

/** @type {Checks} */
export default {
    async "starts with the default minimums, and accounts for every burst"(visit) {
        assert.deepEqual(await visit.texts("[id^=minimum-][id$=-value]"), ["1e-5 FLOP/B", "100 µs"]);
        assert.deepEqual(await visit.counts(), expected(AT_FIRST));
    },

    async "the minimums are off at the left, and bite further right"(visit) {
        await visit.click("tab", "Paraver");
        await visit.press("#minimum-intensity", "Home");
        await visit.press("#minimum-duration", "Home");
        assert.deepEqual(await visit.texts("[id^=minimum-][id$=-value]"), ["Off", "Off"]);
        assert.deepEqual(await visit.counts(), expected({}));

        await visit.set("Minimum arithmetic intensity", -0.8);
        await visit.set("Minimum duration", 6);
        const reasons = {
            "below 0.16 FLOP/B": (/** @type {Burst} */ burst) => intensityOf(burst) < 0.16,
            "shorter than 1 ms": (/** @type {Burst} */ burst) => burst.duration < 1e6,
        };
        assert.deepEqual(await visit.counts(), expected(reasons));
    },

    async "the semantic window masks the bursts where it is 0"(visit) {
        await visit.click("tab", "Paraver");
        await visit.click("switch", "Use semantic window");
        /** @param {Burst} burst */
        const isMasked = (burst) => windowValue(burst) === 0;
        assert.deepEqual(
            await visit.counts(),
            expected({ "masked by the semantic window": isMasked, ...AT_FIRST }),
        );
        assert.ok((await visit.rows()).every((row) => row.Region !== "assemble"));
    },

    async "the time window takes typed bounds, both inclusive"(visit) {
        const [first, last] = BURSTS.filter((burst) => burst.kernel === 5 && burst.rank === 2);
        await visit.set("Begin in seconds", first.start / 1e9);
        await visit.set("End in seconds", last.start / 1e9);
        assert.deepEqual(await checkTimeWindow(visit), [first.start, last.start]);
        await visit.click("button", "Whole trace");
        assert.deepEqual(await visit.counts(), expected(AT_FIRST));
    },

    async "the time window follows its handles, by pointer and by key"(visit) {
        const { x, y, width } = await visit.box("#threads");
        await visit.drag({ x, y: y + 9 }, { x: x + width / 4, y: y + 9 });
        await visit.press("#end-slider", "PageDown", "PageDown");
        const [begin, end] = await checkTimeWindow(visit);
        assert.deepEqual(
            [begin, end].map((time) => (time / END).toFixed(2)),
            ["0.25", "0.80"],
        );
        await visit.press("#begin-slider", "End");
        assert.equal(await visit.page.inputValue("#begin-field"), String(end / 1e9));
    },

    async "a drag on the timeline draws a window, and another moves it"(visit) {
        const box = await visit.box("#threads");
        /** @param {number} share */
        const at = (share) => ({ x: box.x + share * box.width, y: box.y + 9 });
        const shares = async () => (await checkTimeWindow(visit)).map((time) => (time / END).toFixed(2));
        await visit.drag(at(0.5), at(0.2));
        assert.deepEqual(await shares(), ["0.20", "0.50"]);
        await visit.drag(at(0.3), at(0.6));
        assert.deepEqual(await shares(), ["0.50", "0.80"]);
    },

    async "the legend hides a thread, and shows it again"(visit) {
        await visit.click("tab", "Paraver");
        await visit.click("radio", "Thread ID");
        assert.equal((await visit.texts("#legend li")).length, RANKS);
        await visit.press("#legend li:nth-child(2) button", "Enter");
        /** @param {Burst} burst */
        const isHidden = (burst) => burst.rank === 2;
        assert.deepEqual(await visit.counts(), expected({ ...AT_FIRST, "hidden in the legend": isHidden }));
        await visit.press("#legend :focus", "Enter");
        assert.deepEqual(await visit.counts(), expected(AT_FIRST));
    },

    async "an empty plot says why, and offers the way back"(visit) {
        await visit.click("tab", "Paraver");
        await visit.press("#minimum-duration", "End");
        assert.match((await visit.texts("#empty"))[0], /^No burst is left to draw.*shorter than 10 s/);
        await visit.click("button", "Turn off the minimum duration");
        assert.ok(await visit.page.isHidden("#empty"));
        assert.deepEqual(await visit.texts("#minimum-duration-value"), ["Off"]);
    },
};
