// The communication matrix: a row for each sender and a column for each receiver.
import { css, mix, pixelOf } from "view/colour.js";
import { element, find, html, paintPixels } from "view/dom.js";
import { counted, prefixed, whole } from "view/format.js";
import { clamp } from "view/overview/data.js";
import { nameThreads, termList } from "view/overview/spot.js";
import { hideTooltip, showTooltip } from "view/tooltip.js";

/** @import {Facts, Figures} from "view/overview/data.js" */
/** @import {Palette} from "view/overview/palette.js" */

/** The places in a cell of Figures' `messages`. */
export const [COUNT, BYTES] = [1, 2];

/**
 * @param {Facts} facts
 * @param {Figures} figures
 * @param {PointerEvent} event
 */
function showCell({ groups }, { messages }, { clientX, clientY }) {
    const box = element("matrix").getBoundingClientRect();
    const [sender, receiver] = [(clientY - box.top) / box.height, (clientX - box.left) / box.width].map(
        (share) => clamp(Math.floor(share * groups.length), 0, groups.length - 1),
    );
    const [, count, bytes] = messages.find(([cell]) => cell === sender * groups.length + receiver) ?? [
        0, 0, 0,
    ];
    const [from, to] = [groups[sender], groups[receiver]].map(({ ends, size }) =>
        nameThreads(ends[0], ends[1], size),
    );
    const rows = [
        ["From", from],
        ["To", to],
        ["Bytes", whole(bytes)],
    ];
    showTooltip([html("h3", {}, [counted(count, "message")]), termList(rows)], clientX, clientY);
}

/**
 * @param {Facts} facts
 * @param {Figures} figures
 * @param {Palette} palette
 * @param {number} measure COUNT or BYTES
 */
export function drawMatrix(facts, figures, palette, measure) {
    const [{ groups }, { messages }] = [facts, figures];
    const [count, bytes] = [COUNT, BYTES].map((place) =>
        messages.reduce((sum, cell) => sum + cell[place], 0),
    );
    element("message-total").textContent =
        groups.length === 0
            ? "The trace has no point-to-point messages."
            : `${counted(count, "message")}, ${prefixed(bytes, "B")}` +
              (groups[0].size > 1 ? `; ${whole(groups[0].size)} threads to a row` : "");
    element("matrix-frame").hidden = element("measures").hidden = groups.length === 0;
    if (groups.length === 0) return;

    const range = `${groups[0].ends[0]} → ${groups[groups.length - 1].ends[1]}`;
    element("receivers").textContent = `To: ${range}`;
    element("senders").textContent = `From: ${range}`;
    const most = messages.reduce((greatest, cell) => Math.max(greatest, cell[measure]), 0);
    const strongest = palette.theme.dark ? 0x9cc3ff : 0x17469e;
    /** @param {number} share */
    const shade = (share) => mix(palette.paper, strongest, 0.25 + 0.75 * share);
    const canvas = find("matrix", HTMLCanvasElement);
    paintPixels(canvas, groups.length, groups.length, (pixels) => {
        pixels.fill(pixelOf(palette.grey(0.08)));
        for (const cell of messages) pixels[cell[0]] = pixelOf(shade(most ? cell[measure] / most : 0));
    });
    element("matrix-ramp").style.background = `linear-gradient(90deg, ${css(shade(0))}, ${css(shade(1))})`;
    element("matrix-most").textContent = measure === BYTES ? prefixed(most, "B") : whole(most);
    canvas.onpointermove = (event) => showCell(facts, figures, event);
    canvas.onpointerleave = hideTooltip;
}
