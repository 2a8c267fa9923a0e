// Gives each mark its place, size, colour and opacity, and paints them straight into pixels.
import { blend, fromCss, greyed, pixelOf } from "view/colour.js";
import { paintPixels } from "view/dom.js";

/** @import {Theme} from "view/colour.js" */
/** @import {Colouring} from "view/colourings.js" */
/** @import {Marks} from "view/marks.js" */
/** @import {Points} from "view/points.js" */

/**
 * In the order of painting.
 * @typedef {object} Dots
 * @property {Points} points
 * @property {number} region the chosen one, or -1
 * @property {number} count
 * @property {Uint32Array} point which of them each dot stands for
 * @property {Float32Array} x
 * @property {Float32Array} y
 * @property {Float32Array} radius
 * @property {Float32Array} opacity
 * @property {Int32Array} colour
 */

const SIZE_STEPS = 16;
// Where a dot of no particular duration lies between the smallest and the largest.
const USUAL_SHARE = 0.3;
// A dot is an outlier if the nine tiles around it hold no more dots than this.
const [TILE, FEW_DOTS] = [8, 4];
const OUTLIER = { radius: 3, opacity: 0.9 };

/**
 * The shortest, longest and mean duration, and the largest crowd.
 * @param {Marks} marks
 */
function extremes({ cells, leader, crowd, points }) {
    let shortest = Infinity;
    let longest = 0;
    let total = 0;
    let densest = 1;
    for (let n = 0; n < cells.length; n++) {
        const duration = points.duration[leader[cells[n]]];
        total += duration;
        if (duration < shortest) shortest = duration;
        if (duration > longest) longest = duration;
        if (crowd[cells[n]] > densest) densest = crowd[cells[n]];
    }
    return { shortest, longest, mean: total / cells.length, densest };
}

/**
 * The radius of each size step: the area grows evenly with the duration, and all shrink as the plot
 * fills, except for a few that are far longer than the rest.
 * @param {Marks} marks
 * @param {number} meanShare of the durations, from the shortest to the longest
 * @param {number} scale
 */
function radii({ frame, cells, points }, meanShare, scale) {
    const fair = Math.sqrt((frame.width * frame.height) / (16 * cells.length));
    const limit = points.members ? 18 : 9;
    const crowded = Math.max(0.7, Math.min(limit, fair)) * scale;
    const smallest = Math.min(crowded, Math.max(0.9, crowded * (points.members ? 0.3 : 0.45)));
    const largest = Math.min(limit * scale, crowded * Math.sqrt(Math.max(1, USUAL_SHARE / meanShare)));
    return Float32Array.from({ length: SIZE_STEPS }, (_, step) =>
        Math.sqrt(smallest ** 2 + ((largest ** 2 - smallest ** 2) * step) / (SIZE_STEPS - 1)),
    );
}

/**
 * Each mark's layer: dimmed ones lie beneath the rest, and within each half large beneath small.
 * @param {Marks} marks
 * @param {number} shortest
 * @param {number} spread of the durations; 0 gives all one size
 */
function layersOf({ cells, leader, points, region }, shortest, spread) {
    const layers = new Uint8Array(cells.length);
    for (let n = 0; n < cells.length; n++) {
        const point = leader[cells[n]];
        const share = spread > 0 ? (points.duration[point] - shortest) / spread : USUAL_SHARE;
        const isDimmed = region >= 0 && points.region[point] !== region;
        layers[n] = (isDimmed ? 0 : SIZE_STEPS) + Math.round((1 - share) * (SIZE_STEPS - 1));
    }
    return layers;
}

/**
 * Where each layer begins once they are sorted.
 * @param {Uint8Array} layers
 */
function layerStarts(layers) {
    const starts = new Uint32Array(2 * SIZE_STEPS + 1);
    for (let n = 0; n < layers.length; n++) starts[layers[n] + 1]++;
    for (let layer = 1; layer < starts.length; layer++) starts[layer] += starts[layer - 1];
    return starts;
}

/**
 * Tells the cells that lie far from all crowds.
 * @param {Marks} marks
 * @returns {(cell: number) => boolean}
 */
function findOutliers({ cells, frame: { width, height } }) {
    // A border of empty tiles gives each one eight neighbours.
    const across = Math.ceil(width / TILE) + 2;
    const counts = new Uint16Array(across * (Math.ceil(height / TILE) + 2));
    /** @param {number} cell */
    const tileOf = (cell) => (((cell / width / TILE) | 0) + 1) * across + (((cell % width) / TILE) | 0) + 1;
    for (let n = 0; n < cells.length; n++) counts[tileOf(cells[n])]++;
    /** @param {number} tile */
    const inRow = (tile) => counts[tile - 1] + counts[tile] + counts[tile + 1];
    return (cell) => {
        const tile = tileOf(cell);
        return inRow(tile - across) + inRow(tile) + inRow(tile + across) <= FEW_DOTS;
    };
}

/**
 * @param {Marks} marks
 * @param {Colouring} colouring
 * @param {Theme} theme
 * @param {number} scale of the radii
 * @param {boolean} sizeByDuration
 * @returns {Dots}
 */
export function makeDots(marks, colouring, theme, scale, sizeByDuration) {
    const { cells, leader, crowd, points, frame } = marks;
    const count = cells.length;
    const { shortest, longest, mean, densest } = extremes(marks);
    const spread = sizeByDuration ? longest - shortest : 0;
    const layers = layersOf(marks, shortest, spread);
    const next = layerStarts(layers);
    const sizes = radii(marks, spread > 0 ? (mean - shortest) / spread : USUAL_SHARE, scale);
    const isOutlier = findOutliers(marks);
    const dimmed = greyed(theme);
    const faintest = Math.max(0.3, 0.68 - 0.12 * Math.log10(densest));
    const gain = (1 - faintest) / Math.log(Math.max(densest, 8));
    const [x, y, radius, opacity] = Array.from({ length: 4 }, () => new Float32Array(count));
    const [point, colour] = [new Uint32Array(count), new Int32Array(count)];
    for (let n = 0; n < count; n++) {
        const dot = next[layers[n]]++;
        point[dot] = leader[cells[n]];
        x[dot] = frame.x(points.x[point[dot]]);
        y[dot] = frame.y(points.y[point[dot]]);
        radius[dot] = sizes[SIZE_STEPS - 1 - (layers[n] % SIZE_STEPS)];
        // One long burst weighs as much as the crowd that would take its time.
        const weight = Math.max(crowd[cells[n]], points.duration[point[dot]] / mean);
        opacity[dot] = weight > 1 ? Math.min(1, faintest + gain * Math.log(weight)) : faintest;
        if (isOutlier(cells[n])) {
            radius[dot] = Math.max(radius[dot], OUTLIER.radius * scale);
            opacity[dot] = Math.max(opacity[dot], OUTLIER.opacity);
        }
        colour[dot] = layers[n] < SIZE_STEPS ? dimmed : colouring.colour(points, point[dot]);
    }
    return { points, region: marks.region, count, point, x, y, radius, opacity, colour };
}

/**
 * How much of each pixel a disc covers, from 0 to 256. A large disc gets a stronger rim.
 * @param {number} radius in device pixels
 * @param {number} density device pixels in a CSS pixel
 */
function makeStamp(radius, density) {
    const reach = Math.ceil(radius - 0.5);
    const side = 2 * reach + 1;
    const cover = new Uint16Array(side * side);
    for (let n = 0; n < cover.length; n++) {
        const depth = radius + 0.5 - Math.hypot((n % side) - reach, Math.floor(n / side) - reach);
        const rim = radius > 3 * density ? Math.max(0, Math.min(1, density + 1 - depth)) : 0;
        cover[n] = 256 * Math.max(0, Math.min(1, depth)) * (1 + 0.5 * rim);
    }
    return { radius, reach, side, cover };
}

/**
 * @param {Int32Array} pixels
 * @param {number} width
 * @param {Dots} dots
 * @param {number} density
 */
function stampDots(pixels, width, dots, density) {
    const height = pixels.length / width;
    let stamp = makeStamp(0, density);
    for (let dot = 0; dot < dots.count; dot++) {
        if (dots.radius[dot] * density !== stamp.radius)
            stamp = makeStamp(dots.radius[dot] * density, density);
        const { reach, side, cover } = stamp;
        const left = ((dots.x[dot] * density) | 0) - reach;
        const top = ((dots.y[dot] * density) | 0) - reach;
        const opacity = (dots.opacity[dot] * 256) | 0;
        const pixel = pixelOf(dots.colour[dot]);
        const lastRow = Math.min(side, height - top);
        const lastColumn = Math.min(side, width - left);
        for (let row = Math.max(0, -top); row < lastRow; row++) {
            for (let column = Math.max(0, -left); column < lastColumn; column++) {
                const weight = Math.min(256, (cover[row * side + column] * opacity) >> 8);
                const at = (top + row) * width + left + column;
                pixels[at] = blend(pixels[at], pixel, weight) | 0xff000000;
            }
        }
    }
}

/**
 * Paints dots on paper, over the whole canvas.
 * @param {HTMLCanvasElement} canvas
 * @param {Dots} dots
 * @param {{width: number, height: number}} size in CSS pixels
 * @param {Theme} theme
 * @param {number} density device pixels in a CSS pixel
 */
export function paintDots(canvas, dots, size, theme, density) {
    const [width, height] = [Math.round(size.width * density), Math.round(size.height * density)];
    paintPixels(canvas, width, height, (pixels) => {
        pixels.fill(pixelOf(fromCss(theme.paper)));
        stampDots(pixels, width, dots, density);
    });
}
