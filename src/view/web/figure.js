// Saves the plot as a figure that stands alone: with a title, its legend and an account of the points.
import { css } from "view/colour.js";
import { contextOf, download, element, html, messageOf, notify, svg } from "view/dom.js";
import { paintDots } from "view/dots.js";
import { seconds } from "view/format.js";
import { shortened, textWidth } from "view/labels.js";
import { mainEntries } from "view/legend.js";
import { describeRoof } from "view/roofline.js";
import { account } from "view/status.js";

/** @import {Colouring} from "view/colourings.js" */
/** @import {Picture} from "view/picture.js" */

// More circles than this make an SVG too slow to open, so the dots go in as one image.
const CIRCLE_LIMIT = 20_000;
const DENSITY = 3;
const NAME_LENGTH = 36;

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

/** @param {Picture} picture */
function drawLegend({ colouring, frame, theme }) {
    const size = frame.fontSize;
    const line = size * 1.55;
    const rampHeight = colouring.ramp ? Math.min(8 * line, frame.height / 2) : 0;
    const top = 1.5 * line + (colouring.ramp ? rampHeight + line : 0);
    const present = colouring.entries.filter(({ count }) => count !== 0);
    const { entries, rest } = mainEntries(present, Math.max(2, Math.floor((frame.height - top) / line) + 1));
    const title = shortened(colouring.title, NAME_LENGTH);
    const names = [...entries.map(({ text }) => shortened(text, NAME_LENGTH)), ...(rest ? [rest] : [])];
    const node = svg("g", {}, [
        svg("text", { y: size * 0.8, "font-weight": 600 }, [title]),
        ...(colouring.ramp ? drawRamp(colouring.ramp, 1.2 * line, rampHeight, size) : []),
        ...entries.map(({ colour }, n) =>
            svg("circle", { cx: size * 0.45, cy: top + n * line, r: size * 0.42, fill: css(colour) }),
        ),
        ...names.map((name, n) => svg("text", { x: size * 1.4, y: top + n * line + size * 0.35 }, [name])),
    ]);
    const texts = [title, ...names, ...(colouring.ramp?.ticks ?? [])];
    return { node, width: size * 2.4 + Math.max(...texts.map((text) => textWidth(text, size, theme))) };
}

/**
 * The lines under the plot, broken between phrases.
 * @param {Picture} picture
 * @param {number} width
 * @param {number} size of the text
 */
function captionLines(picture, width, size) {
    const { rooflines, state, theme } = picture;
    const lines = rooflines.map(({ roof }, card) => ({
        text: `Roofs per thread: ${describeRoof(roof)}`,
        colour: theme.roofs[card],
    }));
    let last = { text: `${seconds(state.begin)} s to ${seconds(state.end)} s`, colour: theme.muted };
    for (const phrase of account(picture)) {
        const longer = `${last.text} · ${phrase}`;
        const fits = textWidth(longer, size, theme) <= width;
        if (!fits) lines.push(last);
        last = { text: fits ? longer : phrase, colour: theme.muted };
    }
    return [...lines, last];
}

/** @param {Picture} picture */
function drawFigure(picture) {
    const { frame, theme, state, scene } = picture;
    const size = frame.fontSize;
    const top = state.title ? size * 3.4 : size;
    const legend = drawLegend(picture);
    legend.node.setAttribute("transform", `translate(${frame.width + size * 1.4} 0)`);
    const width = Math.ceil(frame.left + frame.width + size * 1.4 + legend.width);
    const captionTop = frame.height + size * 4.9;
    const caption = captionLines(picture, width - frame.left - size, size * 0.88).map(({ text, colour }, n) =>
        svg("text", { y: captionTop + n * size * 1.3, "font-size": size * 0.88, fill: colour }, [text]),
    );
    const height = Math.ceil(top + captionTop + caption.length * size * 1.3);
    const title = svg("text", { y: -size, "font-size": size * 1.35, "font-weight": 600 }, [state.title]);
    const parts = [title, drawDots(picture), scene.node.cloneNode(true), legend.node, ...caption];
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

/** @param {() => Picture} picture */
export function bindFigures(picture) {
    element("save-svg").onclick = () => download("roofline.svg", drawFigure(picture()).file);
    element("save-png").onclick = () =>
        toPng(drawFigure(picture())).then(
            (file) => download("roofline.png", file),
            (error) => notify(`Cannot save the figure: ${messageOf(error)}`, true),
        );
}
