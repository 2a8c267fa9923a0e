// Colours as 0xRRGGBB, and the themes that the drawings take from the style sheet.

/**
 * @typedef {object} Theme
 * @property {boolean} dark
 * @property {string} font
 * @property {string} paper
 * @property {string} ink
 * @property {string} muted
 * @property {string[]} roofs one colour a card
 */

export const GREY = 0x999999;
const FIRST_COLOURS = [
    0x3b78d8, 0xee8a2b, 0x36a566, 0x9a62cf, 0x25b0c4, 0xdc4a52, 0xe377c2, 0xb0a91f, 0x96633f,
];

/** @param {number} colour */
export const css = (colour) => `#${colour.toString(16).padStart(6, "0")}`;

/** @param {string} text "#rrggbb" */
export const fromCss = (text) => parseInt(text.slice(1), 16);

/**
 * @param {number} from
 * @param {number} to
 * @param {number} weight of `to`, a whole number up to 256
 */
export function blend(from, to, weight) {
    const redBlue = (Math.imul(from & 0xff00ff, 256 - weight) + Math.imul(to & 0xff00ff, weight)) >>> 8;
    const green = (Math.imul(from & 0xff00, 256 - weight) + Math.imul(to & 0xff00, weight)) >>> 8;
    return (redBlue & 0xff00ff) | (green & 0xff00);
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} share of `to`
 */
export const mix = (from, to, share) => blend(from, to, Math.round(share * 256));

/**
 * @param {number[]} stops evenly spaced
 * @param {number} position held between 0 and 1
 */
export function along(stops, position) {
    const scaled = Math.max(0, Math.min(1, position)) * (stops.length - 1);
    const index = Math.min(Math.floor(scaled), stops.length - 2);
    return mix(stops[index], stops[index + 1], scaled - index);
}

/**
 * A colour for any number, far in hue from those of its neighbours.
 * @param {number} index
 */
export function distinct(index) {
    if (index < FIRST_COLOURS.length) return FIRST_COLOURS[index];
    const hue = (212 + index * 137.508) % 360;
    const value = [0.9, 0.76, 0.84][index % 3];
    /** @param {number} offset */
    const channel = (offset) => {
        const sector = (offset + hue / 60) % 6;
        return Math.round(255 * value * (1 - 0.72 * Math.max(0, Math.min(sector, 4 - sector, 1))));
    };
    return (channel(5) << 16) | (channel(3) << 8) | channel(1);
}

/**
 * Paraver's colours assume its own background. This moves one that would vanish on ours.
 * @param {number} colour
 * @param {Theme} theme
 */
export function legible(colour, theme) {
    const light = (0.3 * (colour >> 16) + 0.59 * ((colour >> 8) & 255) + 0.11 * (colour & 255)) / 255;
    if (theme.dark) return light < 0.36 ? mix(colour, 0xffffff, (0.36 - light) / (1 - light)) : colour;
    return light > 0.78 ? mix(0, colour, 0.78 / light) : colour;
}

/**
 * Of the dots outside the chosen region.
 * @param {Theme} theme
 */
export const greyed = (theme) => mix(fromCss(theme.paper), fromCss(theme.muted), 0.25);

/**
 * Puts the page in a theme and gives its colours.
 * @param {boolean} dark
 * @returns {Theme}
 */
export function applyTheme(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    const style = getComputedStyle(document.body);
    /** @param {string} name */
    const read = (name) => style.getPropertyValue(`--${name}`).trim();
    return {
        dark,
        font: style.fontFamily,
        paper: read("paper"),
        ink: read("ink"),
        muted: read("muted"),
        roofs: read("roofs").split(/\s+/),
    };
}

/**
 * A colour as the four bytes of an opaque canvas pixel, on a little-endian machine.
 * @param {number} colour
 */
export const pixelOf = (colour) => 0xff000000 | ((colour & 255) << 16) | (colour & 0xff00) | (colour >> 16);
