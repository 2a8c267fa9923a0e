// Numbers as text and back, the same in every locale.

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/** @type {Record<string, number | undefined>} In seconds. Micro has two signs in Unicode. */
const TIME_UNITS = {
    "": 1,
    ns: 1e-9,
    us: 1e-6,
    "\u00b5s": 1e-6,
    "\u03bcs": 1e-6,
    ms: 1e-3,
    s: 1,
    min: 60,
    h: 3600,
};
const PREFIXES = ["", "k", "M", "G", "T", "P", "E"];

/** @param {number} value */
export const whole = (value) => grouped.format(value);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Rounded to so many digits, with an exponent only where plain notation would be long.
 * @param {number} value
 */
export function significant(value, digits = 4) {
    if (!Number.isFinite(value)) return value > 0 ? "∞" : "–";
    const rounded = Number(value.toPrecision(digits));
    const size = Math.abs(rounded);
    return size !== 0 && (size < 1e-4 || size >= 1e7) ? rounded.toExponential() : String(rounded);
}

/**
 * "1.25 GB/s"
 * @param {number} value
 * @param {string} unit
 */
export function prefixed(value, unit) {
    if (!Number.isFinite(value)) return "–";
    let step = 0;
    while (value >= 999.95 * 1000 ** step && step < PREFIXES.length - 1) step++;
    return `${significant(value / 1000 ** step)} ${PREFIXES[step]}${unit}`;
}

/** @param {number} nanoseconds */
export function timeSpan(nanoseconds, digits = 4) {
    const step = Math.max(0, Math.min(3, Math.floor(Math.log10(nanoseconds) / 3)));
    return `${significant(nanoseconds / 1000 ** step, digits)} ${["ns", "µs", "ms", "s"][step]}`;
}

/**
 * Exact seconds, with no trailing zeros.
 * @param {number} nanoseconds
 */
export function seconds(nanoseconds) {
    const digits = String(Math.round(nanoseconds)).padStart(10, "0");
    return `${digits.slice(0, -9)}.${digits.slice(-9)}`.replace(/\.?0*$/, "");
}

/**
 * The seconds in "0.1" or "100ms", with the units of the command line; NaN for anything else.
 * @param {string} text
 */
export function parseSeconds(text) {
    const [, number, unit] = /^\s*([-+]?[\d.]+(?:[eE][-+]?\d+)?)\s*(\p{L}{0,3})\s*$/u.exec(text) ?? [];
    return Number(number) * (TIME_UNITS[unit] ?? NaN);
}

/** @param {number} factor */
export const times = (factor) => `${significant(factor)}x`;

/** @param {number} share from 0 to 1, or NaN */
export const percent = (share) => (Number.isFinite(share) ? `${printf(100 * share, 1)} %` : "–");

/** @param {number} exponent */
export function powerOfTen(exponent) {
    const digits = String(Math.abs(exponent)).replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)]);
    return `10${exponent < 0 ? "⁻" : ""}${digits}`;
}

/**
 * As C's "%.Nf" for N > 0. toFixed is as exact, but rounds a tie up where printf rounds it to even.
 * @param {number} value below 1e21
 * @param {number} decimals
 */
export function printf(value, decimals) {
    // A double lies halfway between two results only if it is an odd multiple of this power of two.
    const isTie = (value * 2 ** (decimals + 1)) % 2 === 1;
    if (isTie) {
        const lower = value.toFixed(decimals + 1).slice(0, -1);
        if (Number(lower.at(-1)) % 2 === 0) return lower;
    }
    return value.toFixed(decimals);
}
