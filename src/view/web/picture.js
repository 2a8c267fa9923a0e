// Works out everything that is drawn from the state, each step only when its inputs have changed.
import { applyTheme } from "view/colour.js";
import { categoriesOf, makeColouring } from "view/colourings.js";
import { makeDots } from "view/dots.js";
import { Frame } from "view/frame.js";
import { Marks } from "view/marks.js";
import { Regions } from "view/regions.js";
import { Roofline } from "view/roofline.js";
import { drawScene, fittedRange } from "view/scene.js";
import { extentOf, selectPlaced, selectSignificant, selectWanted } from "view/selection.js";
import { memo } from "view/state.js";

/** @import {Theme} from "view/colour.js" */
/** @import {Colouring} from "view/colourings.js" */
/** @import {Dots} from "view/dots.js" */
/** @import {Points} from "view/points.js" */
/** @import {Selection} from "view/selection.js" */
/** @import {State} from "view/state.js" */
/** @import {Trace} from "view/trace.js" */

/**
 * @typedef {object} Content
 * @property {Trace} trace
 * @property {State} state
 * @property {Theme} theme
 * @property {Roofline[]} rooflines
 * @property {Points} regions
 * @property {number} chosen the region that is not greyed, or -1
 * @property {Selection} significant before the time window and the legend, so that the axes and their
 *     labels can stay still while those two change
 * @property {Selection} selection of the bursts, or of the regions if they are accumulated
 * @property {ReturnType<typeof extentOf>} extent
 * @property {Colouring} colouring
 */

/** @typedef {Content & {frame: Frame, marks: Marks, dots: Dots, scene: ReturnType<typeof drawScene>}} Picture */

export const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/**
 * @param {Trace} trace
 * @param {number[]} cards
 */
const rooflinesOf = (trace, cards) => cards.map((index) => new Roofline(trace.roofs[index]));

export class Composer {
    #theme = memo(applyTheme);
    #rooflines = memo(rooflinesOf);
    #regions;
    #placedBursts;
    #placedRegions = memo(selectPlaced);
    #significant = memo(selectSignificant);
    #wanted = memo(selectWanted);
    #extent = memo(extentOf);
    #colouring = memo(makeColouring);
    #range = memo(fittedRange);
    #frame = memo((/** @type {ConstructorParameters<typeof Frame>} */ ...values) => new Frame(...values));
    #marks = memo((/** @type {ConstructorParameters<typeof Marks>} */ ...values) => new Marks(...values));
    #dots = memo(makeDots);
    #scene = memo(drawScene);

    /** @param {Trace} trace */
    constructor(trace) {
        const regions = new Regions(trace);
        this.trace = trace;
        this.#regions = memo(regions.within.bind(regions));
        this.#placedBursts = selectPlaced(trace.bursts);
    }

    /**
     * What does not depend on the plot's size.
     * @param {State} state
     * @returns {Content}
     */
    content(state) {
        const { trace } = this;
        const { begin, end, mask, minimumIntensity, minimumDuration, scheme, hidden } = state;
        const theme = this.#theme(state.theme === "system" ? prefersDark.matches : state.theme === "dark");
        // Inclusive totals are known only for the whole trace.
        const [from, to] = trace.inclusive ? [0, trace.end] : [begin, end];
        const regions = this.#regions(from, to, mask);
        const placed = state.accumulate ? this.#placedRegions(regions) : this.#placedBursts;
        const significant = this.#significant(placed, mask, minimumIntensity, minimumDuration);
        const keys = hidden.length > 0 ? (categoriesOf(trace, scheme)?.keys(placed.points) ?? null) : null;
        const [first, last] = state.accumulate ? [from, to] : [begin, end];
        const selection = this.#wanted(significant, first, last, keys, hidden);
        const extent = this.#extent(significant);
        // A chosen region that the time window leaves out would dim every dot.
        const chosen = regions.region.includes(state.region) ? state.region : -1;
        const colouring = this.#colouring(trace, scheme, selection, hidden, chosen, theme);
        const rooflines = this.#rooflines(trace, state.cards);
        return { trace, state, theme, rooflines, regions, chosen, significant, selection, extent, colouring };
    }

    /**
     * @param {Content} content
     * @param {{width: number, height: number}} size of the plot with its axes
     * @returns {Picture}
     */
    picture(content, size) {
        const { trace, state, theme, rooflines, chosen, significant, selection, extent, colouring } = content;
        const { roofLabels, ridges, zones } = state;
        const range = state.range ?? this.#range(extent, rooflines);
        const frame = this.#frame(range, size, state.fontSize, extent.hasInfinite);
        const marks = this.#marks(selection.points, selection.shown, frame, chosen);
        const dots = this.#dots(marks, colouring, theme, state.markScale, state.sizeByDuration);
        const beneath = state.accumulate ? dots : significant;
        const scene = this.#scene(trace, frame, theme, rooflines, { roofLabels, ridges, zones }, beneath);
        return { ...content, frame, marks, dots, scene };
    }
}
