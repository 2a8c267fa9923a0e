// The sortable table of regions. Pointing at a row rings its region on the plot, and a click chooses it.
import { css } from "view/colour.js";
import { element, find, html, rebuild, swatch } from "view/dom.js";
import { counted, percent, significant, timeSpan, times, whole } from "view/format.js";
import { fitNames } from "view/names.js";
import { FLOPS_COUNTED } from "view/points.js";
import { BOUND_NAMES } from "view/roofline.js";
import { memo } from "view/state.js";
import { regionName } from "view/trace.js";

/** @import {Colouring} from "view/colourings.js" */
/** @import {Content} from "view/picture.js" */
/** @import {Points} from "view/points.js" */
/** @import {Roofline} from "view/roofline.js" */
/** @import {Store} from "view/state.js" */
/** @import {Trace} from "view/trace.js" */

/** @typedef {ReturnType<typeof rowsOf>[number]} Row */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number | string} value NaN and "" are not known
 * @property {(value: number) => string} [format] for numbers
 * @property {boolean} [isEstimated] in a region whose counters were read in turns
 */

const ROW_STEP = 100;

/** @type {Column[]} */
const COLUMNS = [
    { title: "Region", value: (row) => row.name },
    { title: "Bursts", value: (row) => row.bursts, format: whole },
    { title: "Time", value: (row) => row.duration, format: timeSpan },
    { title: "Share", value: (row) => row.share, format: percent },
    { title: "GFLOP/s", value: (row) => row.gflops, format: significant, isEstimated: true },
    { title: "FLOP/B", value: (row) => row.intensity, format: significant, isEstimated: true },
    { title: "GB/s", value: (row) => row.bandwidth, format: significant, isEstimated: true },
    { title: "Roof", value: (row) => row.roof.name },
    { title: "Bound", value: (row) => row.bound },
    { title: "Headroom", value: (row) => row.roof.headroom, format: times, isEstimated: true },
];

const collator = new Intl.Collator("en", { numeric: true });

/**
 * @param {Trace} trace
 * @param {Points} regions
 * @param {Roofline | undefined} roofline
 * @param {Colouring} colouring
 */
function rowsOf(trace, regions, roofline, colouring) {
    return Array.from(regions.region, (region, index) => {
        const [intensity, gflops] = [regions.intensity(index), regions.gflops(index)];
        const isPlaced = roofline !== undefined && intensity > 0;
        return {
            region,
            name: regionName(trace, region),
            colour: colouring.colour(regions, index),
            place: { x: regions.x[index], y: regions.y[index] },
            mark: regions.mark(index),
            bursts: regions.members?.[index] ?? 0,
            duration: regions.duration[index],
            share: regions.duration[index] / regions.time,
            gflops: regions.flags[index] & FLOPS_COUNTED ? gflops : NaN,
            intensity: intensity || NaN,
            bandwidth: intensity > 0 ? regions.bytes[index] / regions.duration[index] : NaN,
            bound: isPlaced ? BOUND_NAMES[roofline.bound(intensity)] : "",
            roof: isPlaced ? roofline.judge(intensity, gflops) : { name: "", headroom: NaN },
        };
    });
}

/** @param {number | string} value */
const isUnknown = (value) => value === "" || Number.isNaN(value);

/**
 * What is not known comes last either way.
 * @param {Row[]} rows
 * @param {Column} column
 * @param {number} direction
 */
function sorted(rows, { value }, direction) {
    return [...rows].sort((first, second) => {
        const [a, b] = [value(first), value(second)];
        if (isUnknown(a) || isUnknown(b)) return Number(isUnknown(a)) - Number(isUnknown(b));
        if (typeof a === "string") return direction * collator.compare(a, String(b));
        return direction * (Number(a > Number(b)) - Number(a < Number(b)));
    });
}

/**
 * @param {Row} row
 * @param {Column} column
 */
function drawCell(row, { value, format, isEstimated }) {
    const content = value(row);
    const about = isEstimated ? row.mark : "";
    const text = isUnknown(content) ? "–" : about + (format ? format(Number(content)) : content);
    return html("td", { class: format ? "number" : false }, [text]);
}

/** Unlike scrollIntoView, it leaves the plot where it is. */
function revealChosenRow() {
    const [list, row] = [element("rows"), element("table").querySelector(".chosen")];
    if (!(row instanceof HTMLElement)) return;
    const [highest, lowest] = [
        row.offsetTop + row.offsetHeight - list.clientHeight,
        row.offsetTop - row.offsetHeight,
    ];
    list.scrollTop = Math.max(highest, Math.min(lowest, list.scrollTop));
}

export class Table {
    #limit = ROW_STEP;
    #panel = find("regions", HTMLDetailsElement);
    #open = memo((/** @type {boolean} */ isOpen) => (this.#panel.open = isOpen));
    #rows = memo(rowsOf);
    #draw = memo(this.#drawRows.bind(this));
    #store;
    #onPoint;

    /**
     * @param {Store} store
     * @param {(logIntensity: number, logGflops: number) => void} onPoint told NaN for no row
     */
    constructor(store, onPoint) {
        this.#store = store;
        this.#onPoint = onPoint;
        element("more-regions").onclick = () => {
            this.#limit += 10 * ROW_STEP;
            store.update({});
        };
        this.#panel.ontoggle = () => store.update({ showRegions: this.#panel.open });
    }

    /** @param {Column} column */
    #drawHeading(column) {
        const { sortBy, ascending } = this.#store.state;
        const isActive = column.title === sortBy;
        const button = html("button", { type: "button", "data-key": column.title }, [column.title]);
        button.onclick = () =>
            this.#store.update({ sortBy: column.title, ascending: isActive ? !ascending : !column.format });
        const order = isActive && (ascending ? "ascending" : "descending");
        return html("th", { scope: "col", class: column.format ? "number" : false, "aria-sort": order }, [
            button,
        ]);
    }

    /**
     * @param {Row} row
     * @param {boolean} isChosen
     */
    #drawRow(row, isChosen) {
        const { name, colour } = row;
        const attributes = {
            type: "button",
            "data-key": row.region,
            "aria-pressed": String(isChosen),
        };
        const button = html("button", attributes, [
            swatch(css(colour)),
            html("span", { class: "name", title: name }, [name]),
        ]);
        const cells = COLUMNS.slice(1).map((column) => drawCell(row, column));
        const node = html("tr", { "data-region": row.region, class: isChosen && "chosen" }, [
            html("th", { scope: "row" }, [button]),
            ...cells,
        ]);
        node.onclick = () => this.#store.update({ region: isChosen ? -1 : row.region });
        node.onpointerenter = button.onfocus = () => this.#onPoint(row.place.x, row.place.y);
        node.onpointerleave = button.onblur = () => this.#onPoint(NaN, NaN);
        return node;
    }

    /**
     * @param {Row[]} rows
     * @param {{sortBy: string, ascending: boolean, limit: number}} order
     * @param {number} chosen
     */
    #drawRows(rows, { sortBy, ascending, limit }, chosen) {
        const column = COLUMNS.find(({ title }) => title === sortBy) ?? COLUMNS[0];
        const listed = sorted(rows, column, ascending ? 1 : -1).filter(
            (row, rank) => rank < limit || row.region === chosen,
        );
        const headings = COLUMNS.map((each) => this.#drawHeading(each));
        const body = listed.map((row) => this.#drawRow(row, row.region === chosen));
        rebuild(element("table"), [html("thead", {}, [html("tr", {}, headings)]), html("tbody", {}, body)]);
        element("more-regions").hidden = listed.length === rows.length;
        element("more-regions").textContent = `Show more of the ${counted(rows.length, "region")}`;
        fitNames(element("rows"));
        revealChosenRow();
    }

    /** @param {Content} content */
    draw({ trace, regions, rooflines, colouring, state }) {
        this.#open(state.showRegions);
        const order = { sortBy: state.sortBy, ascending: state.ascending, limit: this.#limit };
        this.#draw(this.#rows(trace, regions, rooflines[0], colouring), order, state.region);
    }

    /** @param {number} region whose row stands out while its point is inspected, or -1 */
    highlight(region) {
        element("table").querySelector(".pointed")?.classList.remove("pointed");
        element("table").querySelector(`[data-region="${region}"]`)?.classList.add("pointed");
    }
}
