// Shortens names so that they can still be told apart. Those of C++ templates and GPU kernels often
// differ only in one word, far from either end.
import { textWidth } from "view/labels.js";

/** @typedef {(text: string) => boolean} Fits */

export const WAITING = " (waiting)";
/** The room for a name in a drawing, in multiples of the text size. */
export const NAME_WIDTH = 20;

const TOKEN = / \(waiting\)$|\p{Lu}?\p{Ll}{1,12}|\p{Lu}{1,12}(?!\p{Ll})|\d{1,12}|[^]/gu;
const IDENTIFIER = /^[\p{L}\d_]/u;
// Each round adds one difference to the names that still look alike.
const ROUNDS = 4;

/** A name as tokens, of which some must be shown. */
class Name {
    /** @param {string} text */
    constructor(text) {
        this.text = text;
        this.tokens = [...text.matchAll(TOKEN)].map(([token]) => token);
        /** @type {number[]} Where it differs from names that would look the same. */
        this.differences = [];
    }

    /** The token that begins a function's own name, after its return type, namespaces and class. */
    #ownName() {
        let depth = 0;
        // Template arguments are blanked, and so is what looks like a list of parameters but is none.
        const outer = this.text
            .replaceAll("(anonymous namespace)", (part) => " ".repeat(part.length))
            .replace(/[^]/g, (sign) => {
                depth += Number(sign === "<") - Number(sign === ">");
                return depth > 0 ? " " : sign;
            });
        const start = /(?<=::|^void )~?\w+\W*$/.exec(outer.split("(")[0])?.index ?? 0;
        let length = 0;
        return this.tokens.findIndex((token) => (length += token.length) > start);
    }

    /** @param {number[]} kept indices of tokens */
    #join(kept) {
        const sorted = [...new Set(kept)].sort((a, b) => a - b);
        const parts = sorted.map((at, n) => (at > (sorted[n - 1] ?? -1) + 1 ? "…" : "") + this.tokens[at]);
        return parts.join("") + (sorted.at(-1) === this.tokens.length - 1 ? "" : "…");
    }

    /**
     * The differences, and then as much as fits of its own name, of the words around the differences,
     * and of the rest.
     * @param {Fits} fits
     */
    shorten(fits) {
        const { text, tokens, differences } = this;
        if (fits(text)) return text;
        const kept = text.endsWith(WAITING) ? [tokens.length - 1] : [];
        /** @type {(from: number, step: number, wanted?: RegExp, most?: number) => void} */
        const extend = (from, step, wanted = /^/, most = Infinity) => {
            for (let at = from; tokens[at] && wanted.test(tokens[at]) && most-- > 0; at += step) {
                if (!kept.includes(at) && !fits(this.#join([...kept, at]))) return;
                kept.push(at);
            }
        };
        const own = this.#ownName();
        for (const at of differences) extend(at, 1, /^/, 1);
        extend(own, 1, IDENTIFIER, 4);
        for (const at of differences) for (const step of [1, -1]) extend(at, step, IDENTIFIER, 3);
        extend(own, 1);
        if (kept.includes(own) && kept.includes(tokens.length - 1)) extend(own - 1, -1);
        return this.#join(kept);
    }
}

/** @param {Name[]} alike */
function markDifference(alike) {
    let at = 0;
    const [first] = alike;
    while (at < first.tokens.length && alike.every(({ tokens }) => tokens[at] === first.tokens[at])) at++;
    for (const { tokens, differences } of alike) {
        // Punctuation says little without the word after it.
        const word = tokens.findIndex((token, index) => index >= at && IDENTIFIER.test(token));
        differences.push(...(word > at ? [at, word] : [at]));
    }
}

/**
 * Texts that differ get short forms that differ, in the last resort by a number.
 * @param {string[]} texts
 * @param {Fits} fits
 */
export function shortNames(texts, fits) {
    if (texts.every(fits)) return texts;
    const names = [...new Set(texts)].map((text) => new Name(text));
    const short = new Map(names.map((name) => [name.text, name.shorten(fits)]));
    for (let round = 0; round <= ROUNDS; round++) {
        /** @type {Map<string | undefined, Name[]>} */
        const groups = new Map(names.map(({ text }) => [short.get(text), []]));
        for (const name of names) groups.get(short.get(name.text))?.push(name);
        for (const alike of [...groups.values()].filter(({ length }) => length > 1)) {
            if (round < ROUNDS) markDifference(alike);
            for (const name of alike) {
                const number = round < ROUNDS ? "" : ` #${names.indexOf(name) + 1}`;
                short.set(name.text, name.shorten((text) => fits(text + number)) + number);
            }
        }
    }
    return texts.map((text) => short.get(text) ?? text);
}

/** @type {WeakMap<Element, {key: string, texts: string[]}>} */
const fitted = new WeakMap();

/** @param {Element} list */
function refit(list) {
    const nodes = [...list.querySelectorAll(".name")];
    const room = nodes.reduce((least, node) => Math.min(least, node.clientWidth), Infinity);
    if (nodes.length === 0 || room === 0) return;
    const whole = nodes.map((node) => node.textContent);
    const key = JSON.stringify([room, whole]);
    let last = fitted.get(list);
    if (last?.key !== key) {
        const { fontSize, fontFamily: font } = getComputedStyle(nodes[0].parentElement ?? list);
        last = {
            key,
            texts: shortNames(whole, (text) => textWidth(text, parseFloat(fontSize), { font }) < room),
        };
        fitted.set(list, last);
    }
    last.texts.forEach((text, at) => {
        if (text === whole[at]) nodes[at].removeAttribute("data-short");
        else nodes[at].setAttribute("data-short", text);
    });
}

const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => refit(target)));

/**
 * Fits the `.name` elements of a list to their width, now and whenever it changes. Each keeps its whole
 * text for screen readers, and the style sheet shows its `data-short` instead.
 * @param {Element} list
 */
export function fitNames(list) {
    refit(list);
    resizes.observe(list);
}
