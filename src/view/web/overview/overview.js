// The overview: what is in view, and the loop that fetches and draws it.
import { applyTheme } from "view/colour.js";
import { element, input, messageOf, notify } from "view/dom.js";
import { seconds } from "view/format.js";
import { REGION, STATE, Served, Stored, clamp, latest, partStart } from "view/overview/data.js";
import { bindGestures } from "view/overview/gestures.js";
import { BYTES, COUNT, drawMatrix } from "view/overview/matrix.js";
import { Palette } from "view/overview/palette.js";
import { drawCommand, drawEfficiency, drawFacts, drawLegend, drawRegions } from "view/overview/panels.js";
import { describeSpot } from "view/overview/spot.js";
import * as timeline from "view/overview/timeline.js";
import { prefersDark } from "view/picture.js";
import { chosenTheme } from "view/settings.js";
import { memo } from "view/state.js";
import { hideTooltip, showTooltip } from "view/tooltip.js";

/** @import {Area, Facts, Picture} from "view/overview/data.js" */

/**
 * @typedef {object} Choices
 * @property {number} layer
 * @property {number} chosen a label of that layer, or -1
 * @property {number} measure of the matrix
 * @property {number} regionLimit
 */

const SHORTEST_SPAN = 10;
const REGION_ROWS = 25;

/** @type {(area: Area) => Area} */
const areaOf = ({ begin, end, first, count }) => ({ begin, end, first, count });

/**
 * States say little where threads only run or idle, as in a log of tasks.
 * @param {Facts} facts
 */
function firstLayer({ whole, labels, none, outside }) {
    const hasStates = whole.states.some(
        ([label]) => label !== none && !["running", "idle"].includes(labels[label]),
    );
    return hasStates || !whole.regions.some(([label]) => label > outside) ? STATE : REGION;
}

export class Overview {
    /** @type {Picture | null} */
    #picture = null;
    /** @type {{clientX: number, clientY: number} | null} */
    #pointer = null;
    #withdrawFailure = () => {};
    #palette = memo((/** @type {boolean} */ dark) => new Palette(this.facts, applyTheme(dark)));
    #parts = {
        picture: memo(timeline.drawPicture),
        useful: memo(timeline.drawUseful),
        names: memo(timeline.drawNames),
        legend: memo(drawLegend),
        regions: memo(drawRegions),
        matrix: memo(drawMatrix),
    };
    /** @type {Served | Stored} */
    #source;
    #figures;
    /** @type {Served["figures"]} */
    #figuresOf;
    /** @type {Served["picture"]} */
    #pictureOf;

    /**
     * @param {Facts} facts
     * @param {Served | Stored} source
     */
    constructor(facts, source) {
        this.facts = facts;
        this.#source = source;
        this.#figures = facts.whole;
        [this.#figuresOf, this.#pictureOf] = [memo(source.figures), memo(source.picture)];
        /** @type {Area & Choices} */
        this.state = {
            ...this.#whole(),
            layer: firstLayer(facts),
            chosen: -1,
            measure: facts.whole.messages.some((cell) => cell[BYTES] > 0) ? BYTES : COUNT,
            regionLimit: REGION_ROWS,
        };
        drawFacts(facts);
        element("overview").style.setProperty("--threads", String(Math.max(2, facts.threads.length)));
        const longest = facts.threads.reduce((most, name) => Math.max(most, name.length), 0);
        element("overview").style.setProperty("--name-length", String(longest));
        bindGestures(this);
        this.#bindControls();
    }

    /** @param {Facts} facts */
    static async load(facts) {
        return new Overview(facts, facts.served ? new Served() : await Stored.load(facts));
    }

    #bindControls() {
        input("by-state").onchange = () => this.update({ layer: STATE, chosen: -1 });
        input("by-region").onchange = () => this.update({ layer: REGION, chosen: -1 });
        input("by-bytes").onchange = () => this.update({ measure: BYTES });
        input("by-count").onchange = () => this.update({ measure: COUNT });
        element("further-regions").onclick = () => this.update({ regionLimit: 4 * this.state.regionLimit });
        element("copy-command").onclick = async () => {
            getSelection()?.selectAllChildren(element("command"));
            try {
                await navigator.clipboard.writeText(element("command").textContent ?? "");
                notify("The command is copied.");
            } catch {
                notify("The browser does not let the page copy, so the command is selected for you to.");
            }
        };
        new ResizeObserver(() => this.update({})).observe(element("canvas"));
        prefersDark.addEventListener("change", () => this.update({}));
    }

    #whole() {
        return { begin: 0, end: this.facts.duration, first: 0, count: this.facts.threads.length };
    }

    get #size() {
        const { clientWidth, clientHeight } = element("canvas");
        return { width: Math.max(1, clientWidth), height: Math.max(1, clientHeight) };
    }

    get #colours() {
        const theme = chosenTheme();
        return this.#palette(theme === "system" ? prefersDark.matches : theme === "dark");
    }

    /** @param {Partial<Area & Choices>} changes */
    update(changes) {
        this.state = { ...this.state, ...changes };
        if (element("overview").hidden) return;
        document.body.setAttribute("aria-busy", "true");
        this.#drawView();
        void this.#refresh();
    }

    /**
     * The span is moved or narrowed to fit into the trace.
     * @param {number} from
     * @param {number} to
     */
    showSpan(from, to) {
        const { duration } = this.facts;
        const length = Math.min(duration, Math.max(SHORTEST_SPAN, duration / 2 ** 48, Math.round(to - from)));
        const begin = Math.round(clamp((from + to - length) / 2, 0, duration - length));
        this.update(this.#source.snap({ begin, end: Math.round(begin + length) }, this.#size.width));
    }

    /**
     * @param {number} from a share of the span in view, which may be outside 0 to 1
     * @param {number} to
     */
    zoom(from, to) {
        const { begin, end } = this.state;
        this.showSpan(begin + from * (end - begin), begin + to * (end - begin));
    }

    /**
     * @param {number} from a share of the threads in view
     * @param {number} to
     */
    zoomThreads(from, to) {
        const [{ first, count }, { length }] = [this.state, this.facts.threads];
        const top = Math.floor(from * count);
        const rows = Math.min(length, to - from === 1 ? count : Math.ceil(to * count) - top);
        this.update({ first: clamp(first + top, 0, length - rows), count: rows });
    }

    showAll() {
        this.update(this.#whole());
    }

    /** @param {{clientX: number, clientY: number} | null} pointer */
    point(pointer) {
        this.#pointer = this.state.count > 0 ? pointer : null;
        if (this.#pointer) void this.#describe();
        else hideTooltip();
    }

    /** @type {import("view/overview/panels.js").Choose} */
    #choose = (layer, label) => {
        const isChosen = layer === this.state.layer && label === this.state.chosen;
        this.update({ layer, chosen: isChosen ? -1 : label });
    };

    /** What needs no answer from the server. */
    #drawView() {
        const { facts, state } = this;
        const [area, size, palette] = [areaOf(state), this.#size, this.#colours];
        input("span-begin").value = seconds(state.begin);
        input("span-end").value = seconds(state.end);
        input(state.layer === STATE ? "by-state" : "by-region").checked = true;
        input(state.measure === BYTES ? "by-bytes" : "by-count").checked = true;
        const [before, after] = [state.begin / facts.duration, 1 - state.end / facts.duration];
        element("place").style.inset = `0 ${100 * after}% 0 ${100 * before}%`;
        timeline.drawAxis(area, size);
        drawCommand(facts, area);
        this.#parts.names(facts, area, size);
        this.#parts.useful(facts, this.#figures, area, size, palette);
        if (this.#picture) this.#parts.picture(this.#picture, area, size, palette, state.chosen);
    }

    /** @param {Area} area for which the figures were asked */
    #drawFigures(area) {
        const { facts, state } = this;
        const [figures, palette] = [this.#figures, this.#colours];
        const region = state.layer === REGION ? state.chosen : -1;
        drawEfficiency(facts, figures, area);
        const choices = { layer: state.layer, chosen: state.chosen, width: element("key").clientWidth };
        this.#parts.legend(facts, figures, palette, choices, this.#choose);
        this.#parts.regions(facts, figures, palette, state.regionLimit, region, this.#choose);
        this.#parts.matrix(facts, figures, palette, state.measure);
    }

    async #fetchAndDraw() {
        const [area, size] = [areaOf(this.state), this.#size];
        const { begin, end } = area;
        const isWhole = end - begin === this.facts.duration;
        [this.#picture, this.#figures] = await Promise.all([
            this.#pictureOf(area, this.state.layer, size.width, size.height),
            isWhole ? this.facts.whole : this.#figuresOf({ begin, end }),
        ]);
        this.#drawView();
        this.#drawFigures(area);
        if (!this.facts.served) timeline.drawResolution(this.#picture, area, size);
    }

    #refresh = latest(
        async () => {
            try {
                await this.#fetchAndDraw();
                this.#withdrawFailure();
                element("overview").classList.remove("stale");
                if (this.#pointer) void this.#describe();
            } catch (error) {
                [this.#figuresOf, this.#pictureOf] = [memo(this.#source.figures), memo(this.#source.picture)];
                element("overview").classList.add("stale");
                const words = `Cannot show this span: ${messageOf(error)}. Is travert view still running?`;
                this.#withdrawFailure = notify(words, true);
            }
        },
        () => {
            element("loading").hidden = true;
            document.body.setAttribute("aria-busy", "false");
        },
    );

    #describe = latest(async () => {
        if (!this.#pointer) return;
        const { facts, state } = this;
        const [{ clientX, clientY }, { width, height }] = [this.#pointer, this.#size];
        const { left, top } = element("canvas").getBoundingClientRect();
        const x = clamp(Math.floor(clientX - left), 0, width - 1);
        const [begin, next] = [x, x + 1].map(
            (at) => state.begin + partStart(state.end - state.begin, width, at),
        );
        const threads = timeline.threadsAt(state, height, clamp(Math.floor(clientY - top), 0, height - 1));
        const area = { begin, end: Math.max(begin + 1, next), ...threads };
        const spot = await this.#source.spot(area).catch(() => null);
        if (!spot || !this.#pointer) return hideTooltip();
        const useful = timeline.usefulShare(facts, this.#figures, threads);
        showTooltip(describeSpot(facts, this.#colours, area, spot, useful), clientX, clientY);
    });
}
