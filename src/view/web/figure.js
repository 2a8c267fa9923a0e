// Saves the plot as a figure that stands alone: with a title, its legend and an account of the points.
import { captionOf } from "view/caption.js";
import { css } from "view/colour.js";
import { contextOf, download, element, html, messageOf, notify, svg } from "view/dom.js";
import { paintDots } from "view/dots.js";
import { textWidth } from "view/labels.js";
import { mainEntries } from "view/legend.js";
import { NAME_WIDTH, shortNames } from "view/names.js";

/** @import {Colouring, Entry} from "view/colourings.js" */
/** @import {Picture} from "view/picture.js" */

// More circles than this make an SVG too slow to open, so the dots go in as one image.
const CIRCLE_LIMIT = 20_000;
const DENSITY = 3;
const LEGEND_COLUMNS = 3;
// In multiples of the text size. A figure is not cramped just because the browser's window is.
const LEAST_PLOT = { width: 50, height: 32 };

/** @param {Picture} picture */
function drawDots({ dots, frame, theme }) {
    const { width, height } = frame;
    if (dots.count > CIRCLE_LIMIT) {
        const canvas = html("canvas");
        paintDots(canvas, dots, frame, theme, DENSITY);
        return svg("image", { width, height, href: canvas.toDataURL() });
    }
    const circles = Array.from(dots.colour, (colour, dot) =>
        svg("circle", {
            cx: dots.x[dot].toFixed(1),
            cy: dots.y[dot].toFixed(1),
            r: dots.radius[dot].toFixed(1),
            fill: css(colour),
            "fill-opacity": dots.opacity[dot].toFixed(2),
            stroke: dots.radius[dot] > 3 && css(colour),
        }),
    );
    return svg("svg", { class: "dots", width, height }, circles);
}

/**
 * @param {NonNullable<Colouring["ramp"]>} ramp
 * @param {number} top
 * @param {number} height
 * @param {number} size of the text
 */
function drawRamp({ stops, ticks }, top, height, size) {
    const colours = stops.map((stop, n) =>
        svg("stop", { offset: n / (stops.length - 1), "stop-color": css(stop) }),
    );
    const step = (height - size * 0.75) / (ticks.length - 1);
    return [
        svg("linearGradient", { id: "ramp", x1: 0, y1: 1, x2: 0, y2: 0 }, colours),
        svg("rect", { y: top, width: size * 0.9, height, rx: 2, fill: "url(#ramp)" }),
        ...ticks.map((tick, n) => svg("text", { x: size * 1.4, y: top + height - n * step }, [tick])),
    ];
}

/**
 * Breaks text into lines: between phrases if it can, or else between words, or else anywhere.
 * @param {string[]} parts
 * @param {(text: string) => boolean} fits
 * @param {string[]} joints from the coarsest
 * @returns {string[]}
 */
function wrap(parts, fits, joints = [" · ", " ", ""]) {
    const [joint, ...finer] = joints;
    /** @type {string[]} */
    const lines = [];
    for (const part of parts) {
        const longer = `${lines.at(-1)}${joint}${part}`;
        if (lines.length > 0 && fits(longer)) lines[lines.length - 1] = longer;
        else if (finer.length === 0 || fits(part)) lines.push(part);
        else lines.push(...wrap(finer[0] ? part.split(finer[0]) : [...part], fits, finer));
    }
    return lines;
}

/**
 * Entries in columns. Each keeps its whole name as a title.
 * @param {Entry[]} all
 * @param {number} top
 * @param {Picture} picture
 */
function drawEntries(all, top, { frame, theme }) {
    const size = frame.fontSize;
    const line = size * 1.55;
    const most = Math.max(2, Math.floor((frame.height - top) / line) + 2);
    const { entries, rest } = mainEntries(all, LEGEND_COLUMNS * most);
    /** @param {string} text */
    const widthOf = (text) => textWidth(text, size, theme);
    const names = shortNames(
        entries.map(({ text }) => text),
        (text) => widthOf(text) <= NAME_WIDTH * size,
    );
    const texts = rest ? [...names, rest] : names;
    const columns = Math.ceil(texts.length / most);
    const rows = Math.ceil(texts.length / columns);
    const step = size * 2.4 + Math.max(0, ...texts.map(widthOf));
    const nodes = texts.map((text, n) => {
        const parts = [svg("text", { x: size * 1.4, y: size * 0.35 }, [text])];
        const dot =
            entries[n] && svg("circle", { cx: size * 0.45, r: size * 0.42, fill: css(entries[n].colour) });
        const transform = `translate(${Math.floor(n / rows) * step} ${top + (n % rows) * line})`;
        const whole = dot ? [svg("title", {}, [entries[n].text]), dot] : [];
        return svg("g", { class: "entry", transform }, [...whole, ...parts]);
    });
    return { nodes, width: columns * step };
}

/** @param {Picture} picture */
function drawLegend(picture) {
    const { colouring, frame, theme } = picture;
    const size = frame.fontSize;
    const line = size * 1.55;
    const rampHeight = colouring.ramp ? Math.min(8 * line, frame.height / 2) : 0;
    const top = 1.5 * line + (colouring.ramp ? rampHeight + line : 0);
    const list = drawEntries(
        colouring.entries.filter(({ count }) => count !== 0),
        top,
        picture,
    );
    const node = svg("g", { transform: `translate(${frame.width + size * 1.4} 0)` }, [
        svg("text", { y: size * 0.8, "font-weight": 600 }, [colouring.title]),
        ...(colouring.ramp ? drawRamp(colouring.ramp, 1.2 * line, rampHeight, size) : []),
        ...list.nodes,
    ]);
    const texts = [colouring.title, ...(colouring.ramp?.ticks ?? [])];
    return {
        node,
        width: Math.max(list.width, ...texts.map((text) => size * 2.4 + textWidth(text, size, theme, 600))),
    };
}

/** @param {Picture} picture */
function drawFigure(picture) {
    const { frame, theme, state, scene } = picture;
    const size = frame.fontSize;
    const legend = drawLegend(picture);
    const width = Math.ceil(frame.left + frame.width + size * 1.4 + legend.width);
    /** @type {(phrases: string[], fontSize: number, weight?: number) => string[]} */
    const linesOf = (phrases, fontSize, weight) =>
        // Another program may show the figure in a wider font.
        wrap(phrases, (text) => textWidth(text, fontSize, theme, weight) <= 0.95 * (width - frame.left));

    const heading = { "font-size": size * 1.35, "font-weight": 600 };
    const title = linesOf(state.title ? [state.title] : [], heading["font-size"], 600).map(
        (text, n, { length }) =>
            svg("text", { class: "title", y: -size * (1 + 1.7 * (length - 1 - n)), ...heading }, [text]),
    );
    const top = size * (title.length > 0 ? 1.7 * (title.length + 1) : 1);

    const captionTop = frame.height + size * 4.9;
    const small = { class: "caption", "font-size": size * 0.88 };
    const caption = captionOf(picture)
        .flatMap(({ phrases, colour }) =>
            linesOf(phrases, small["font-size"]).map((text) => ({ text, colour })),
        )
        .map(({ text, colour }, n) =>
            svg("text", { y: captionTop + n * size * 1.3, fill: colour, ...small }, [text]),
        );
    const height = Math.ceil(top + captionTop + caption.length * size * 1.3);
    const parts = [...title, drawDots(picture), scene.node.cloneNode(true), legend.node, ...caption];
    const style = { "font-family": theme.font, "font-size": size, fill: theme.ink };
    const node = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...style }, [
        svg("rect", { width, height, fill: theme.paper }),
        svg("g", { transform: `translate(${frame.left} ${Math.round(top)})` }, parts),
    ]);
    // XML has no way to write control characters, which a label may hold.
    const text = new XMLSerializer().serializeToString(node).replace(/[\p{Cc}\ufffe\uffff]/gu, " ");
    return { width, height, file: new Blob([text], { type: "image/svg+xml" }) };
}

/**
 * @param {ReturnType<typeof drawFigure>} figure
 * @returns {Promise<Blob>}
 */
async function toPng({ width, height, file }) {
    const image = html("img", { src: URL.createObjectURL(file) });
    await image.decode();
    const canvas = html("canvas", { width: width * DENSITY, height: height * DENSITY });
    contextOf(canvas).drawImage(image, 0, 0, canvas.width, canvas.height);
    URL.revokeObjectURL(image.src);
    return new Promise((resolve, reject) => {
        canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("the figure is too large"))));
    });
}

/** @param {(size?: {width: number, height: number}) => Picture} picture by default, that on the screen */
export function bindFigures(picture) {
    const figure = () => {
        const { outer, fontSize } = picture().frame;
        const width = Math.max(outer.width, LEAST_PLOT.width * fontSize);
        return drawFigure(picture({ width, height: Math.max(outer.height, LEAST_PLOT.height * fontSize) }));
    };
    element("save-svg").onclick = () => download("roofline.svg", figure().file);
    element("save-png").onclick = () =>
        toPng(figure()).then(
            (file) => download("roofline.png", file),
            (error) => notify(`Cannot save the figure: ${messageOf(error)}`, true),
        );
}
