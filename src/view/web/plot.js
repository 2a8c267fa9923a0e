// The plot on the screen, and what the pointer and the keys do in it.
import { element, find, html, svg } from "view/dom.js";
import { paintDots } from "view/dots.js";
import { memo } from "view/state.js";
import { describeCell, describeRidge, hideTooltip, showTooltip } from "view/tooltip.js";

/** @import {Frame} from "view/frame.js" */
/** @import {Picture} from "view/picture.js" */
/** @import {Store} from "view/state.js" */

/** @typedef {{x: number, y: number}} Position */

const REACH = 14;
const RIDGE_REACH = 6;
const CLICK_SLACK = 4;
const ZOOM_STEP = 1.5;
const PAN_STEP = 60;

export class Plot {
    #node = element("plot");
    #canvas = find("dots", HTMLCanvasElement);
    #scene = svg("g");
    #ring = svg("circle", { id: "ring", r: 0 });
    #band = html("div", { id: "band", hidden: true });
    #paint = memo(paintDots);
    #cell = -1;
    /** @type {{from: Position, frame: Frame, isBox: boolean, hasMoved: boolean} | null} */
    #drag = null;
    #store;
    #picture;
    #onHover;

    /**
     * @param {Store} store
     * @param {() => Picture} picture the one that is up to date
     * @param {(region: number) => void} onHover told -1 when the pointer is on no point
     */
    constructor(store, picture, onHover) {
        this.#store = store;
        this.#picture = picture;
        this.#onHover = onHover;
        const layers = svg("g", { id: "layers" }, [this.#scene, this.#ring]);
        this.#node.append(svg("svg", { "aria-hidden": "true" }, [layers]), this.#band);
        this.#listen();
        new ResizeObserver(() => store.update({})).observe(this.#node);
    }

    #listen() {
        const node = this.#node;
        node.addEventListener("pointerdown", (event) => this.#press(event));
        node.addEventListener("pointermove", (event) => this.#move(event));
        node.addEventListener("pointerup", (event) => this.#release(event));
        node.addEventListener("pointercancel", () => this.#endDrag());
        node.addEventListener("pointerleave", () => this.#inspect(-1));
        node.addEventListener("blur", () => this.#inspect(-1));
        node.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
        node.addEventListener("keydown", (event) => this.#key(event));
        node.addEventListener("dblclick", () => this.#store.update({ range: null }));
        element("zoom-in").onclick = () => this.#zoom(ZOOM_STEP);
        element("zoom-out").onclick = () => this.#zoom(1 / ZOOM_STEP);
        element("zoom-fit").onclick = () => this.#store.update({ range: null });
    }

    get size() {
        return { width: this.#node.clientWidth, height: this.#node.clientHeight };
    }

    /** @param {Picture} picture */
    draw({ frame, dots, theme, scene }) {
        const [width, height] = [frame.width, frame.height];
        this.#paint(this.#canvas, dots, { width, height }, theme, Math.min(2, devicePixelRatio));
        const box = { left: frame.left, top: frame.top, width, height };
        for (const [side, pixels] of Object.entries(box)) this.#canvas.style.setProperty(side, `${pixels}px`);
        find("layers", SVGGElement).setAttribute("transform", `translate(${frame.left} ${frame.top})`);
        if (scene.node.parentNode !== this.#scene) this.#scene.replaceChildren(scene.node);
        this.#inspect(-1);
    }

    /**
     * Rings a place on the plot; NaN or a place beyond the axes takes the ring away.
     * @param {number} logIntensity
     * @param {number} logGflops
     */
    ring(logIntensity, logGflops) {
        const { frame } = this.#picture();
        const [x, y] = [frame.x(logIntensity), frame.y(logGflops)];
        const circle = frame.holds(x, y) ? { cx: x, cy: y, r: 8 } : { r: 0 };
        for (const [name, value] of Object.entries(circle)) this.#ring.setAttribute(name, String(value));
    }

    /** @param {number} cell or -1 for none */
    #inspect(cell) {
        this.#cell = cell;
        if (cell < 0) {
            this.#ring.setAttribute("r", "0");
            this.#onHover(-1);
            hideTooltip();
            return;
        }
        const picture = this.#picture();
        const { points, leader, frame } = picture.marks;
        this.ring(points.x[leader[cell]], points.y[leader[cell]]);
        this.#onHover(points.region[leader[cell]]);
        this.#tell(describeCell(picture, cell), { x: cell % frame.width, y: cell / frame.width });
    }

    /**
     * @param {Node[]} content
     * @param {Position} position
     */
    #tell(content, { x, y }) {
        const { left, top } = this.#canvas.getBoundingClientRect();
        showTooltip(content, left + x, top + y);
    }

    /** @param {MouseEvent} event */
    #positionOf(event) {
        const { left, top } = this.#canvas.getBoundingClientRect();
        return { x: event.clientX - left, y: event.clientY - top };
    }

    /** @param {Position} position */
    #hover({ x, y }) {
        const { marks, scene } = this.#picture();
        const ridge = scene.ridges.find((each) => Math.hypot(each.x - x, each.y - y) < RIDGE_REACH);
        this.#inspect(marks.nearest(x, y, ridge ? 2 : REACH));
        if (ridge && this.#cell < 0) this.#tell(describeRidge(ridge), ridge);
    }

    /** @param {PointerEvent} event */
    #press(event) {
        if (event.button !== 0) return;
        this.#node.setPointerCapture(event.pointerId);
        const { frame } = this.#picture();
        this.#drag = { from: this.#positionOf(event), frame, isBox: event.shiftKey, hasMoved: false };
    }

    /** @param {PointerEvent} event */
    #move(event) {
        const to = this.#positionOf(event);
        if (!this.#drag) return this.#hover(to);
        const { from, frame, isBox } = this.#drag;
        this.#drag.hasMoved ||= Math.hypot(to.x - from.x, to.y - from.y) > CLICK_SLACK;
        if (!this.#drag.hasMoved) return;
        if (!isBox) return this.#store.update({ range: frame.panned(from.x - to.x, from.y - to.y) });
        const [x, y, width, height] = boxBetween(from, to);
        const box = { left: frame.left + x, top: frame.top + y, width, height };
        for (const [side, pixels] of Object.entries(box)) this.#band.style.setProperty(side, `${pixels}px`);
        this.#band.hidden = false;
        this.#inspect(-1);
    }

    /** @param {PointerEvent} event */
    #release(event) {
        if (!this.#drag) return;
        const { from, frame, isBox, hasMoved } = this.#drag;
        const to = this.#positionOf(event);
        this.#endDrag();
        if (hasMoved && isBox) this.#store.update({ range: frame.box(...boxBetween(from, to)) });
        if (hasMoved) return;
        this.#hover(to);
        // A finger cannot hover, so its tap shows the tooltip instead.
        if (event.pointerType !== "touch") this.#chooseRegion();
    }

    #endDrag() {
        this.#drag = null;
        this.#band.hidden = true;
    }

    /** Chooses the inspected point's region, or lets go of the one that is chosen. */
    #chooseRegion() {
        const { marks, state } = this.#picture();
        const region = this.#cell < 0 ? -1 : marks.points.region[marks.leader[this.#cell]];
        if (region >= 0 || state.region >= 0)
            this.#store.update({ region: region === state.region ? -1 : region });
    }

    /**
     * @param {number} factor
     * @param {Position} [around]
     */
    #zoom(factor, around) {
        this.#store.update({ range: this.#picture().frame.zoomed(factor, around?.x, around?.y) });
    }

    /** @param {WheelEvent} event */
    #wheel(event) {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
        this.#zoom(2 ** (-Math.max(-200, Math.min(200, pixels)) / 300), this.#positionOf(event));
    }

    /** @param {KeyboardEvent} event */
    #key(event) {
        const { frame, marks } = this.#picture();
        /** @type {(right: number, down: number) => () => void} */
        const pan = (right, down) => () => this.#store.update({ range: frame.panned(right, down) });
        /** @type {Record<string, (() => void) | undefined>} */
        const actions = {
            ArrowLeft: pan(-PAN_STEP, 0),
            ArrowRight: pan(PAN_STEP, 0),
            ArrowUp: pan(0, -PAN_STEP),
            ArrowDown: pan(0, PAN_STEP),
            "+": () => this.#zoom(ZOOM_STEP),
            "=": () => this.#zoom(ZOOM_STEP),
            "-": () => this.#zoom(1 / ZOOM_STEP),
            0: () => this.#store.update({ range: null }),
            n: () => this.#inspect(marks.neighbour(this.#cell, 1)),
            p: () => this.#inspect(marks.neighbour(this.#cell, -1)),
            Enter: () => this.#chooseRegion(),
            Escape: () => this.#store.update({ region: -1 }),
        };
        const action = actions[event.key];
        if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        action();
    }
}

/**
 * @param {Position} from
 * @param {Position} to
 * @returns {[number, number, number, number]}
 */
function boxBetween(from, to) {
    return [Math.min(from.x, to.x), Math.min(from.y, to.y), Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
}
