// The words under a saved figure, which say what the page's controls and tooltips would.
import { counted, seconds, significant, whole } from "view/format.js";
import { shortNames } from "view/names.js";
import { LEVEL_NAMES, describeRoof } from "view/roofline.js";
import { account } from "view/status.js";
import { regionName } from "view/trace.js";

/** @import {Picture} from "view/picture.js" */
/** @import {Roofline} from "view/roofline.js" */

const NAME_LENGTH = 200;

/** @param {Roofline} roofline */
function describeFigures({ roof, levels, lowerPeak }) {
    const bandwidths = levels.map((level) => `${LEVEL_NAMES[level]} ${significant(roof.bandwidth[level])}`);
    const phrases = [`${bandwidths.join(", ")} GB/s, peak ${significant(roof.peak)} GFLOP/s`];
    const lower = `flat dotted line: ${significant(lowerPeak)} GFLOP/s without fused multiply-add (FMA)`;
    return lowerPeak > 0 ? [...phrases, lower] : phrases;
}

/** @param {Picture} picture */
function describeDots({ trace, state, scene }) {
    const by = trace.regionName && ` by ${trace.regionName}`;
    const phrases = [state.accumulate ? `One dot per region${by}` : "One dot per burst"];
    if (state.accumulate && trace.inclusive) phrases.push("inclusive of the regions inside it");
    if (state.sizeByDuration) phrases.push("larger dots took longer");
    if (scene.ridges.length > 0) phrases.push("small circles mark the ridge points");
    return phrases;
}

/** @param {Picture} picture */
function describeTime({ trace, state }) {
    if (state.accumulate && trace.inclusive) return `Whole trace, 0 s to ${seconds(trace.end)} s`;
    return `${seconds(state.begin)} s to ${seconds(state.end)} s`;
}

/** @param {Picture} picture */
function describeEstimates({ dots, scene }) {
    if (scene.estimates === 0) return [];
    const share = `${whole(scene.estimates)} of ${counted(dots.count, "dot")}`;
    return [`≈ and a dashed ring mark an estimate (${share}), from each counter's rate over the whole trace`];
}

/** @param {Picture} picture */
function describeChoice({ trace, regions, chosen }) {
    if (chosen < 0) return [];
    const names = Array.from(regions.region, (region) => regionName(trace, region));
    const name = shortNames(names, (text) => text.length <= NAME_LENGTH)[regions.region.indexOf(chosen)];
    return [`Only ${name} is in colour; the other regions are greyed`];
}

/**
 * Each paragraph begins a line, and is best broken between its phrases.
 * @param {Picture} picture
 */
export function captionOf(picture) {
    const { rooflines, theme } = picture;
    const roofs = rooflines.map((roofline, card) => ({
        phrases: [`Roofs per thread: ${describeRoof(roofline.roof)}`, ...describeFigures(roofline)],
        colour: theme.roofs[card],
    }));
    const others = [
        describeDots(picture),
        describeEstimates(picture),
        describeChoice(picture),
        [describeTime(picture), ...account(picture)],
    ];
    return [...roofs, ...others.map((phrases) => ({ phrases, colour: theme.muted }))];
}
