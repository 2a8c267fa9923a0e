// Draws the threads over time, with their names, their useful time and the axis.
import { mix, pixelOf } from "view/colour.js";
import { element, find, html, paintPixels } from "view/dom.js";
import { timeSpan, whole } from "view/format.js";
import { fitNames } from "view/names.js";
import { STATE, bandOf, columnOf } from "view/overview/data.js";

/** @import {Area, Facts, Figures, Picture, Span} from "view/overview/data.js" */
/** @import {Palette} from "view/overview/palette.js" */

/** @typedef {{width: number, height: number}} Size */

const NAME_HEIGHT = 15;
const RULED_HEIGHT = 5;
const USEFUL_WIDTH = 44;
const UNITS = ["ns", "µs", "ms", "s"];

/**
 * The threads on a line of pixels.
 * @param {Area} area
 * @param {number} height
 * @param {number} y
 */
export function threadsAt({ first, count }, height, y) {
    const [from, to] = [y, y + 1].map((line) => Math.floor((line * count) / height));
    return { first: first + from, count: Math.max(1, to - from) };
}

/**
 * Paints each line of pixels through `paintLine`, but for the gaps between threads.
 * @param {string} id of the canvas
 * @param {Area} area
 * @param {Size} size
 * @param {number} paper
 * @param {(line: Int32Array, threads: {first: number, count: number}) => void} paintLine
 */
function paintThreads(id, area, { width, height }, paper, paintLine) {
    const gap = height / area.count < RULED_HEIGHT ? 0 : Math.ceil(height / area.count / 16);
    paintPixels(find(id, HTMLCanvasElement), width, height, (pixels) => {
        pixels.fill(pixelOf(paper));
        for (let y = 0, painted = -1; y < height; y++) {
            const threads = threadsAt(area, height, y);
            if (threadsAt(area, height, y + gap).first !== threads.first) continue;
            if (threads.first === painted) pixels.copyWithin(y * width, (y - 1) * width, y * width);
            else paintLine(pixels.subarray(y * width, (y + 1) * width), threads);
            painted = threads.first;
        }
    });
}

/**
 * The picture may be of another area, as it is until the answer to a zoom has come.
 * @param {Picture} picture
 * @param {Area} area
 * @param {Size} size
 * @param {Palette} palette
 * @param {number} chosen a label, beside which the others fade; or -1
 */
export function drawPicture(picture, area, size, palette, chosen) {
    const colours = Int32Array.from(palette.colours[picture.layer], (colour, label) =>
        pixelOf(chosen < 0 || label === chosen ? colour : mix(palette.paper, colour, 0.16)),
    );
    const step = (area.end - area.begin) / size.width;
    const columns = Array.from({ length: size.width }, (_, x) =>
        columnOf(picture, area.begin + (x + 0.5) * step),
    );
    paintThreads("cells", area, size, palette.paper, (line, { first }) => {
        const runs = bandOf(picture, first) ?? [];
        for (let x = 0, at = 0, start = 0; x < line.length; x++) {
            for (; at < runs.length && columns[x] >= start + runs[at + 1]; at += 2) start += runs[at + 1];
            if (columns[x] >= 0 && at < runs.length) line[x] = colours[runs[at]];
        }
    });
}

/**
 * The mean share of useful time of those of some threads that ever run, or NaN.
 * @param {Facts} facts
 * @param {Figures} figures
 * @param {{first: number, count: number}} threads
 */
export function usefulShare({ unitOf }, { useful, begin, end }, { first, count }) {
    const units = unitOf.slice(first, first + count).filter((unit) => unit >= 0);
    return units.reduce((sum, unit) => sum + useful[unit], 0) / units.length / (end - begin);
}

/**
 * @param {Facts} facts
 * @param {Figures} figures
 * @param {Area} area
 * @param {Size} size
 * @param {Palette} palette
 */
export function drawUseful(facts, figures, area, { height }, palette) {
    const bar = mix(palette.paper, palette.colours[STATE][facts.labels.indexOf("running")], 0.75);
    paintThreads("useful", area, { width: USEFUL_WIDTH, height }, palette.paper, (line, threads) => {
        const share = usefulShare(facts, figures, threads);
        if (share >= 0)
            line.fill(pixelOf(palette.grey(0.14))).fill(pixelOf(bar), 0, Math.round(share * USEFUL_WIDTH));
    });
}

/**
 * The least of 1, 2, 5, 10, 20... that is at least `least`.
 * @param {number} least
 */
function roundStep(least) {
    const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
    return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/**
 * @param {Facts} facts
 * @param {Area} area
 * @param {Size} size
 */
export function drawNames({ threads }, { first, count }, { height }) {
    const least = (NAME_HEIGHT * count) / height;
    const step = least > 16 ? roundStep(least) : 2 ** Math.ceil(Math.log2(Math.max(1, least)));
    const names = [];
    for (let thread = Math.ceil(first / step) * step; thread < first + count; thread += step) {
        const node = html("span", { class: "name", title: threads[thread] }, [threads[thread]]);
        node.style.top = `${((thread - first + 0.5) * height) / count}px`;
        names.push(node);
    }
    element("thread-names").replaceChildren(...names);
    fitNames(element("thread-names"));
    element("threads-shown").textContent =
        count < threads.length ? `${whole(count)} of ${whole(threads.length)}` : "";
}

/**
 * @param {Span} span
 * @param {Size} size
 */
export function drawAxis({ begin, end }, { width }) {
    const unit = Math.min(UNITS.length - 1, Math.floor(Math.log10(end) / 3));
    const digits = Math.log10(end / (end - begin));
    const step = roundStep(((end - begin) * (80 + 7 * digits)) / width);
    const decimals = Math.max(0, 3 * unit - Math.floor(Math.log10(step)));
    // The last label keeps clear of the column beside the axis.
    const last = end - ((end - begin) * (12 + 3 * digits)) / width;
    const ticks = [];
    for (let index = Math.ceil(begin / step); index * step <= last && ticks.length < width; index++) {
        const text = `${((index * step) / 1000 ** unit).toFixed(decimals)} ${UNITS[unit]}`;
        const node = html("span", {}, [index === 0 ? "0" : text]);
        node.style.left = `${((index * step - begin) / (end - begin)) * 100}%`;
        ticks.push(node);
    }
    element("axis").replaceChildren(...ticks);
}

/**
 * Says where a stored picture is too coarse for the zoom.
 * @param {Picture} picture
 * @param {Area} area
 * @param {Size} size
 */
export function drawResolution(picture, area, { width, height }) {
    const column = (picture.end - picture.begin) / picture.columns;
    const band = picture.count / picture.bands.length;
    const limits = [
        ...(column > 1 && (column * width) / (area.end - area.begin) > 2 ? [timeSpan(column, 3)] : []),
        ...(band > 1 && area.count < Math.min(picture.count, band * height)
            ? [`${whole(Math.ceil(band))} threads`]
            : []),
    ];
    element("resolution").textContent =
        limits.length > 0
            ? `This file holds no detail below ${limits.join(" or ")}. Without --html, travert view shows all of it.`
            : "";
}
