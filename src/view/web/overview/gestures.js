// Turns the pointer, the keys, the buttons and the fields of the timeline into zooms.
import { element, input } from "view/dom.js";
import { parseSeconds } from "view/format.js";
import { clamp } from "view/overview/data.js";

/** @import {Overview} from "view/overview/overview.js" */

/** @typedef {{x: number, y: number}} Position in shares of the timeline's width and height */

const DRAG_SLACK = 4;

/**
 * @param {MouseEvent} event
 * @returns {Position}
 */
function positionOf({ clientX, clientY }) {
    const { left, top, width, height } = element("cells").getBoundingClientRect();
    return { x: (clientX - left) / width, y: (clientY - top) / height };
}

/** @type {(a: number, b: number) => number[]} */
const ordered = (a, b) => [Math.min(a, b), Math.max(a, b)].map((share) => clamp(share, 0, 1));

/**
 * @param {string} id
 * @param {"x" | "y"} axis
 * @param {(from: number, to: number) => void} choose gets the shares between which the drag went
 * @param {() => (shift: number) => void} [beginPan] for a drag with Shift
 */
function bindDrag(id, axis, choose, beginPan) {
    const [node, selection] = [element(id), element("selection")];
    node.onpointerdown = (down) => {
        if (down.button !== 0) return;
        const start = positionOf(down)[axis];
        const pan = down.shiftKey ? beginPan?.() : undefined;
        const drag = new AbortController();
        let hasMoved = false;
        /** @type {(type: "pointermove" | "pointerup" | "lostpointercapture", act: (event: PointerEvent) => void) => void} */
        const on = (type, act) => node.addEventListener(type, act, { signal: drag.signal });
        node.setPointerCapture(down.pointerId);
        on("pointermove", (event) => {
            hasMoved = Math.abs(axis === "x" ? event.x - down.x : event.y - down.y) > DRAG_SLACK;
            if (pan) return pan(start - positionOf(event).x);
            const [from, to] = ordered(start, positionOf(event)[axis]);
            const [near, far] = [`${100 * from}%`, `${100 * (1 - to)}%`];
            selection.style.inset = axis === "x" ? `0 ${far} 0 ${near}` : `${near} 0 ${far} 0`;
            selection.hidden = !hasMoved;
        });
        on("pointerup", (event) => {
            const [from, to] = ordered(start, positionOf(event)[axis]);
            if (hasMoved && !pan && from < to) choose(from, to);
        });
        on("lostpointercapture", () => {
            selection.hidden = true;
            drag.abort();
        });
    };
}

/** @param {Overview} overview */
function bindPointer(overview) {
    const beginPan = () => {
        const { begin, end } = overview.state;
        return (/** @type {number} */ shift) =>
            overview.showSpan(begin + shift * (end - begin), end + shift * (end - begin));
    };
    bindDrag("canvas", "x", (from, to) => overview.zoom(from, to), beginPan);
    bindDrag("thread-names", "y", (from, to) => overview.zoomThreads(from, to));

    const canvas = element("canvas");
    canvas.onpointermove = (event) => overview.point(event.buttons ? null : event);
    canvas.onpointerleave = () => overview.point(null);
    canvas.ondblclick = element("thread-names").ondblclick = () => overview.showAll();
    for (const node of [canvas, element("thread-names")]) {
        node.onwheel = (event) => {
            event.preventDefault();
            const [across, down] = [event.deltaX, event.deltaY].map(
                (delta) => delta * (event.deltaMode ? 30 : 1),
            );
            const { x, y } = positionOf(event);
            const factor = 2 ** clamp(down / 200, -1, 1);
            const shift = (across || down) / canvas.clientWidth;
            if (node !== canvas) overview.zoomThreads(y * (1 - factor), y + (1 - y) * factor);
            else if (event.shiftKey || Math.abs(across) > Math.abs(down)) overview.zoom(shift, 1 + shift);
            else overview.zoom(x * (1 - factor), x + (1 - x) * factor);
        };
    }
}

/** @param {Overview} overview */
export function bindGestures(overview) {
    /** @type {Record<string, () => void>} */
    const keys = {
        "+": () => overview.zoom(0.25, 0.75),
        "=": () => overview.zoom(0.25, 0.75),
        "-": () => overview.zoom(-0.5, 1.5),
        0: () => overview.showAll(),
        ArrowLeft: () => overview.zoom(-0.25, 0.75),
        ArrowRight: () => overview.zoom(0.25, 1.25),
        ArrowUp: () => overview.zoomThreads(-0.5, 0.5),
        ArrowDown: () => overview.zoomThreads(0.5, 1.5),
        PageUp: () => overview.zoomThreads(0.25, 0.75),
        PageDown: () => overview.zoomThreads(-0.5, 1.5),
        Escape: () => overview.update({ chosen: -1 }),
    };
    element("canvas").onkeydown = (event) => {
        if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        keys[event.key]();
    };
    element("span-in").onclick = keys["+"];
    element("span-out").onclick = keys["-"];
    element("span-all").onclick = keys[0];
    bindPointer(overview);

    // A bound that passes the other one takes that to the trace's end.
    const { duration } = overview.facts;
    /** @param {string} id */
    const typed = (id) => clamp(Math.round(1e9 * parseSeconds(input(id).value)), 0, duration);
    input("span-begin").onchange = () => {
        const [begin, { end }] = [typed("span-begin"), overview.state];
        overview.update(begin < duration ? { begin, end: begin < end ? end : duration } : {});
    };
    input("span-end").onchange = () => {
        const [end, { begin }] = [typed("span-end"), overview.state];
        overview.update(end > 0 ? { begin: begin < end ? begin : 0, end } : {});
    };
}
