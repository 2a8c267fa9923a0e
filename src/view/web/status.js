// Accounts for every point, and says what to do when none is drawn.
import { element, html, rebuild } from "view/dom.js";
import { counted, significant, timeSpan, whole } from "view/format.js";
import { NOTHING_HIDDEN } from "view/state.js";

/** @import {Picture} from "view/picture.js" */
/** @import {State, Store} from "view/state.js" */

/** @typedef {{count?: number, why: string, remedy?: string, changes?: Partial<State>}} Absence */

/**
 * @param {Picture} picture
 * @returns {Absence[]}
 */
function absencesOf({ selection: { leftOut }, marks, state, trace }) {
    const canEstimate = !state.accumulate && trace.totals.some((total) => total.estimated);
    const estimate = canEstimate
        ? { remedy: "Estimate one point per region", changes: { accumulate: true } }
        : {};
    return [
        { count: leftOut.noFlops, why: "without FLOPs" },
        { count: leftOut.notCounted, why: "lacking counters", ...estimate },
        {
            count: leftOut.mask,
            why: "masked by the semantic window",
            remedy: "Stop using the semantic window",
            changes: { mask: false },
        },
        {
            count: leftOut.intensity,
            why: `below ${significant(state.minimumIntensity)} FLOP/B`,
            remedy: "Turn off the minimum intensity",
            changes: { minimumIntensity: 0 },
        },
        {
            count: leftOut.duration,
            why: `shorter than ${timeSpan(state.minimumDuration)}`,
            remedy: "Turn off the minimum duration",
            changes: { minimumDuration: 0 },
        },
        {
            count: leftOut.time,
            why: "outside the time window",
            remedy: "Show the whole trace",
            changes: { begin: 0, end: trace.end },
        },
        {
            count: leftOut.legend,
            why: "hidden in the legend",
            remedy: "Show the whole legend",
            changes: { hidden: NOTHING_HIDDEN },
        },
        { count: marks.outside, why: "beyond the axes", remedy: "Fit the axes", changes: { range: null } },
    ].filter(({ count }) => count);
}

/**
 * "12 of 20 bursts drawn", and then a phrase for each reason that others are not.
 * @param {Picture} picture
 */
export function account(picture) {
    const { selection, marks, state } = picture;
    const all = counted(selection.points.count, state.accumulate ? "region" : "burst");
    const drawn = `${whole(selection.shown.length - marks.outside)} of ${all} drawn`;
    return [drawn, ...absencesOf(picture).map(({ count = 0, why }) => `${whole(count)} ${why}`)];
}

/**
 * @param {Picture} picture
 * @param {Store} store
 */
function explainEmptiness(picture, store) {
    const { selection, trace, state } = picture;
    const absences = absencesOf(picture);
    const reasons = account(picture).slice(1).join(", ");
    if (selection.points.count === 0 && trace.count > 0) {
        const changes = { begin: 0, end: trace.end, mask: false };
        absences.push({ why: "", remedy: "Show the whole trace", changes });
    }
    const buttons = absences.flatMap(({ remedy, changes }) => {
        if (!remedy || !changes) return [];
        const button = html("button", { type: "button", "data-key": remedy }, [remedy]);
        button.onclick = () => store.update(changes);
        return [button];
    });
    return [
        html("h2", {}, [`No ${state.accumulate ? "region" : "burst"} is left to draw`]),
        html("p", {}, [reasons ? `Left out: ${reasons}.` : "No burst starts in the part that is chosen."]),
        html("div", {}, buttons),
    ];
}

/**
 * @param {Picture} picture
 * @param {Store} store
 */
export function drawStatus(picture, store) {
    const [drawn, ...others] = account(picture);
    const status = element("status");
    const text = [drawn, ...others].join(" · ");
    // It is read aloud at each change, so it is left alone if there is none.
    if (status.textContent !== text) {
        status.replaceChildren(html("strong", {}, [drawn]), text.slice(drawn.length));
    }
    const isEmpty = picture.dots.count === 0;
    element("empty").hidden = !isEmpty;
    rebuild(element("empty"), isEmpty ? explainEmptiness(picture, store) : []);
}
