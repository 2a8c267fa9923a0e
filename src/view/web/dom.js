// Builds the page's nodes. Strings become text nodes, so nothing from a trace is read as markup.

/** @typedef {Record<string, string | number | boolean>} Attributes */
/** @typedef {Node | string} Child */

/**
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes one that is false is left out
 * @param {Child[]} children
 */
function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (value !== false) node.setAttribute(name, value === true ? "" : String(value));
    }
    for (const child of children) node.append(child);
    return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, children = []) {
    return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, children = []) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} E
 * @param {string} id
 * @param {new () => E} type
 * @returns {E}
 */
export function find(id, type) {
    const node = document.getElementById(id);
    if (!(node instanceof type)) throw new Error(`the page has no #${id}`);
    return node;
}

/** @param {string} id */
export const element = (id) => find(id, HTMLElement);

/** @param {string} id */
export const input = (id) => find(id, HTMLInputElement);

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
    // A canvas in main memory takes pixel buffers fastest, with or without a GPU.
    const context = canvas.getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("this browser cannot draw on a canvas");
    return context;
}

/** @type {WeakMap<HTMLCanvasElement, ImageData>} */
const images = new WeakMap();

/**
 * Gives a canvas its size, and lets `paint` set every one of its pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @param {(pixels: Int32Array) => void} paint
 */
export function paintPixels(canvas, width, height, paint) {
    let image = images.get(canvas);
    if (image?.width !== width || image.height !== height) {
        image = new ImageData(width, height);
        images.set(canvas, image);
        Object.assign(canvas, { width, height });
    }
    paint(new Int32Array(image.data.buffer));
    contextOf(canvas).putImageData(image, 0, 0);
}

/** @param {string} colour */
export function swatch(colour) {
    const node = html("span", { class: "swatch" });
    node.style.background = colour;
    return node;
}

/**
 * Replaces a node's children, and hands the keyboard's focus on to the new control with the same
 * `data-key`.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function rebuild(parent, children) {
    const active = document.activeElement;
    const key = active instanceof HTMLElement && parent.contains(active) ? active.dataset.key : undefined;
    parent.replaceChildren(...children);
    const heir = key ? parent.querySelector(`[data-key="${key}"]`) : null;
    if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
    const address = URL.createObjectURL(content);
    html("a", { href: address, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Says what has just happened. A failure stays until the next notice, a click, or a call of the
 * function that is given back.
 * @param {string} text
 */
export function notify(text, failed = false) {
    const notice = element("notice");
    const words = document.createTextNode(text);
    const withdraw = () => words.remove();
    notice.replaceChildren(words);
    notice.classList.toggle("failed", failed);
    notice.onclick = withdraw;
    if (!failed) setTimeout(withdraw, 6000);
    return withdraw;
}
