// The time window: a range slider over a small timeline of the threads, and its two bounds as numbers.
import { fromCss, mix, pixelOf } from "view/colour.js";
import { element, find, html, input, notify, paintPixels } from "view/dom.js";
import { counted, parseSeconds, seconds } from "view/format.js";
import { roundValues } from "view/frame.js";
import { MASKED } from "view/points.js";
import { memo } from "view/state.js";

/** @import {Theme} from "view/colour.js" */
/** @import {Colouring} from "view/colourings.js" */
/** @import {Content} from "view/picture.js" */
/** @import {Store} from "view/state.js" */
/** @import {Trace} from "view/trace.js" */

const DRAG_SLACK = 3;
const RULED_THREADS = 10;

/**
 * For each pixel, the burst that fills most of it, plus 1; 0 where there is none.
 * @param {Trace} trace
 * @param {number} width
 * @param {number} rows at most one a thread
 */
function layOutBursts({ bursts, end, threads }, width, rows) {
    const owner = new Uint32Array(width * rows);
    const filled = new Float32Array(width * rows);
    const scale = width / Math.max(1, end);
    for (let index = 0; index < bursts.count; index++) {
        const base = Math.floor((bursts.thread[index] * rows) / threads.length) * width;
        const from = bursts.start[index] * scale;
        const to = Math.min(width, from + bursts.duration[index] * scale);
        for (let x = from | 0; x < to; x++) {
            const share = Math.fround(Math.min(x + 1, to) - Math.max(x, from));
            if (share <= filled[base + x]) continue;
            filled[base + x] = share;
            owner[base + x] = index + 1;
        }
    }
    return owner;
}

/**
 * @param {Trace} trace
 * @param {Uint32Array} owner
 * @param {number} width
 * @param {Colouring} colouring
 * @param {Theme} theme
 * @param {boolean} mask
 */
function paintTimeline({ bursts }, owner, width, colouring, theme, mask) {
    const paper = fromCss(theme.paper);
    const idle = mix(paper, fromCss(theme.muted), 0.22);
    paintPixels(find("threads", HTMLCanvasElement), width, owner.length / width, (pixels) => {
        for (let at = 0; at < owner.length; at++) {
            const index = owner[at] - 1;
            const isIdle =
                index < 0 || bursts.flops[index] === 0 || (mask && (bursts.flags[index] & MASKED) !== 0);
            pixels[at] = pixelOf(isIdle ? idle : mix(paper, colouring.colour(bursts, index), 0.85));
        }
    });
}

/**
 * @param {number} end
 * @param {number} width
 */
function drawScale(end, width) {
    const ticks = roundValues(0, end, width / 80)
        .filter(Number.isInteger)
        .map((time) => {
            const tick = html("span", {}, [`${seconds(time)} s`]);
            tick.style.left = `${(100 * time) / end}%`;
            return tick;
        });
    element("scale").replaceChildren(...ticks);
}

export class Timeline {
    #track = element("track");
    #layOut = memo(layOutBursts);
    #paint = memo(paintTimeline);
    #scale = memo(drawScale);
    #withdraw = () => {};
    #store;
    #end;

    /**
     * @param {Trace} trace
     * @param {Store} store
     */
    constructor(trace, store) {
        this.#store = store;
        this.#end = trace.end;
        element("thread-count").textContent = counted(trace.threads.length, "thread");
        for (const side of /** @type {const} */ (["begin", "end"])) {
            const [slider, field] = [input(`${side}-slider`), input(`${side}-field`)];
            slider.max = seconds(trace.end);
            slider.oninput = () => this.#setBound(side, slider.valueAsNumber);
            field.title = "Seconds, or a time with its unit, such as 100ms";
            field.onchange = () => this.#type(side, field.value);
        }
        this.#track.style.setProperty("--threads", String(trace.threads.length));
        this.#track.classList.toggle("ruled", trace.threads.length <= RULED_THREADS);
        element("whole-time").onclick = () => store.update({ begin: 0, end: trace.end });
        find("threads", HTMLCanvasElement).onpointerdown = (event) => this.#drag(event);
    }

    /**
     * An empty field is the trace's edge, and what is no time changes nothing.
     * @param {"begin" | "end"} side
     * @param {string} text
     */
    #type(side, text) {
        const edge = side === "begin" ? 0 : Infinity;
        const value = text.trim() === "" ? edge : parseSeconds(text);
        this.#withdraw();
        if (Number.isNaN(value))
            this.#withdraw = notify(`“${text}” is not a time, such as 0.1, 2s, 1.5ms, 10us or 7ns`, true);
        else this.#setBound(side, value, true);
        input(`${side}-field`).value = seconds(this.#store.state[side]);
    }

    /**
     * A handle stops at the other bound; a number that is typed pushes that bound to the trace's edge.
     * @param {"begin" | "end"} side
     * @param {number} value in seconds
     */
    #setBound(side, value, isTyped = false) {
        const { begin, end } = this.#store.state;
        const time = Math.max(0, Math.min(this.#end, Math.round(value * 1e9)));
        if (side === "begin" && time > end)
            this.#store.update(isTyped ? { begin: time, end: this.#end } : { begin: end });
        else if (side === "end" && time < begin)
            this.#store.update(isTyped ? { begin: 0, end: time } : { end: begin });
        else this.#store.update({ [side]: time });
    }

    /**
     * A drag inside a narrowed window moves it, and any other draws a new one.
     * @param {PointerEvent} press
     */
    #drag(press) {
        const canvas = find("threads", HTMLCanvasElement);
        const { left, width } = canvas.getBoundingClientRect();
        /** @param {PointerEvent} event */
        const timeOf = (event) =>
            Math.round(Math.max(0, Math.min(1, (event.clientX - left) / width)) * this.#end);
        const { begin, end } = this.#store.state;
        const from = timeOf(press);
        const isMove = from > begin && from < end && end - begin < this.#end;
        let hasMoved = false;
        canvas.setPointerCapture(press.pointerId);
        canvas.onlostpointercapture = () => (canvas.onpointermove = null);
        canvas.onpointermove = (event) => {
            hasMoved ||= Math.abs(event.clientX - press.clientX) > DRAG_SLACK;
            if (!hasMoved) return;
            const to = timeOf(event);
            const shift = Math.max(-begin, Math.min(this.#end - end, to - from));
            const drawn = { begin: Math.min(from, to), end: Math.max(from, to) };
            this.#store.update(isMove ? { begin: begin + shift, end: end + shift } : drawn);
        };
    }

    /** @param {Content} content */
    draw({ trace, state, colouring, theme }) {
        const width = Math.max(1, this.#track.clientWidth);
        const rows = Math.max(1, Math.min(trace.threads.length, this.#track.clientHeight));
        this.#paint(trace, this.#layOut(trace, width, rows), width, colouring, theme, state.mask);
        this.#scale(trace.end, width);
        for (const side of /** @type {const} */ (["begin", "end"])) {
            const [slider, field] = [input(`${side}-slider`), input(`${side}-field`)];
            slider.value = seconds(state[side]);
            slider.setAttribute("aria-valuetext", `${seconds(state[side])} s`);
            if (field !== document.activeElement) field.value = seconds(state[side]);
            this.#track.style.setProperty(`--${side}`, `${(100 * state[side]) / Math.max(1, trace.end)}%`);
        }
        // Where the handles meet at the right edge, only the first can still move.
        input("begin-slider").classList.toggle("above", state.begin > trace.end / 2);
    }
}
