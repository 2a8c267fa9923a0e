// Loads what src/view/outline.c and src/view/columns.c write, from the server or from this page.
import { element } from "view/dom.js";
import { WAITING } from "view/names.js";
import { Points } from "view/points.js";

/** @import {Device} from "view/points.js" */
/** @import {Roof} from "view/roofline.js" */

/** @typedef {{text: string, colour: number}} Label the colour is -1 if the trace gives none */

/**
 * A region over the whole trace, if that is more than the sum of its own bursts: its counters were
 * read in turns, or it includes other regions.
 * @typedef {object} Total
 * @property {number} region as in Points
 * @property {boolean} mask whether it leaves out the masked bursts
 * @property {boolean} estimated
 * @property {number} bursts
 * @property {number} duration
 * @property {number} flags
 * @property {number} flops
 * @property {number} bytes
 * @property {number} loads
 * @property {number} stores
 * @property {number[]} parts
 */

/**
 * @typedef {object} Metric
 * @property {string} stem of its files' names
 * @property {Label[]} legend from code 1; empty for a gradient
 * @property {number[]} range the least and greatest value
 * @property {number[]} maskedRange
 */

/**
 * @typedef {object} Outline
 * @property {string} name
 * @property {boolean} served
 * @property {boolean} inclusive whether a region includes those inside it
 * @property {number} count of bursts
 * @property {number} end in nanoseconds
 * @property {{id: string, name: string}[]} threads
 * @property {Device | null} device
 * @property {Label[]} states item 0 of each of these three is no label
 * @property {Label[]} regions
 * @property {Label[]} labels of the semantic window
 * @property {string} regionName or ""
 * @property {string} windowName or ""
 * @property {boolean} gradient whether the window's values are levels rather than codes
 * @property {Total[]} totals
 * @property {Roof[]} roofs
 * @property {Metric[]} metrics in the order of `enum metric`
 * @property {string} header the first line of an export, up to its colour mode
 * @property {{count: number, text: string}[]} notes a count of 0 is not shown
 * @property {{roof: number, mask: boolean, accumulate: boolean, minimumDuration: number}} initial
 */

/** @typedef {Outline & {bursts: Points}} Trace */

const ARRAY_TYPES = [Uint8Array, Uint16Array, Uint32Array, Float64Array];
const BLOCK_HEAD = 8;

/** @param {number} size */
const padded = (size) => Math.ceil(size / 8) * 8;

/**
 * The arrays in the order of `enum column`.
 * @param {Points} bursts
 */
function columnsOf(bursts) {
    const { start, duration, flops, bytes, loads, stores, parts, value } = bursts;
    const { thread, state, label, region, flags } = bursts;
    return [
        start,
        duration,
        flops,
        bytes,
        loads,
        stores,
        value,
        thread,
        state,
        label,
        region,
        flags,
        ...parts,
    ];
}

/**
 * Gives the number of bursts that it has read.
 * @param {ArrayBuffer} block
 * @param {Points} bursts
 * @param {number} first
 */
function readBlock(block, bursts, first) {
    const count = new DataView(block).getUint32(4, true);
    const columns = columnsOf(bursts);
    const forms = new Uint8Array(block, BLOCK_HEAD, columns.length);
    let offset = BLOCK_HEAD + padded(columns.length);
    columns.forEach((column, index) => {
        const isConstant = forms[index] === ARRAY_TYPES.length;
        const type = isConstant ? Float64Array : ARRAY_TYPES[forms[index]];
        const values = new type(block, offset, isConstant ? 1 : count);
        if (!isConstant) column.set(values, first);
        else if (values[0] !== 0) column.fill(values[0], first, first + count);
        offset += padded(values.byteLength);
    });
    bursts.place(first, first + count);
    return count;
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {number} size
 */
function widened(bytes, size) {
    if (bytes.length >= size) return bytes;
    const wider = new Uint8Array(size);
    wider.set(bytes);
    return wider;
}

/**
 * Cuts the server's answer into blocks, each of which begins with its size. All come in one buffer,
 * since fresh memory costs more than the copying does.
 */
async function* servedBlocks() {
    const response = await fetch(`bursts${location.search}`);
    if (!response.ok || !response.body) throw new Error(await response.text());
    const reader = response.body.getReader();
    let block = new Uint8Array(BLOCK_HEAD);
    let [filled, size] = [0, BLOCK_HEAD];
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
        for (let offset = 0; offset < part.value.length;) {
            const piece = part.value.subarray(offset, offset + size - filled);
            block.set(piece, filled);
            offset += piece.length;
            filled += piece.length;
            if (filled === BLOCK_HEAD) {
                size = new DataView(block.buffer).getUint32(0, true);
                block = widened(block, size);
            } else if (filled === size) {
                yield block.buffer;
                [filled, size] = [0, BLOCK_HEAD];
            }
        }
    }
}

/** @param {string} text */
function fromBase64(text) {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    return bytes;
}

/**
 * What src/view/packed.c has put into an element, which is then removed.
 * @param {Element} script
 */
export function unpack(script) {
    const packed = new Blob([fromBase64(script.textContent ?? "")]);
    script.remove();
    return new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

async function* embeddedBlocks() {
    for (const script of document.querySelectorAll("script.block")) yield await unpack(script);
}

/**
 * @param {(share: number) => void} showProgress
 * @returns {Promise<Trace>}
 */
export async function loadTrace(showProgress) {
    /** @type {Outline} */
    const outline = JSON.parse(element("outline").textContent ?? "");
    const bursts = new Points(outline.count, outline.device);
    let loaded = 0;
    for await (const block of outline.served ? servedBlocks() : embeddedBlocks()) {
        loaded += readBlock(block, bursts, loaded);
        showProgress(loaded / outline.count);
    }
    if (loaded !== outline.count) throw new Error(`only ${loaded} of ${outline.count} bursts arrived`);
    return { ...outline, bursts };
}

/**
 * @param {Trace} trace
 * @param {number} region as in Points
 */
export function regionName(trace, region) {
    const outside = trace.regionName ? "Outside any region" : "Total";
    return (region < 2 ? outside : trace.regions[region >> 1].text) + (region & 1 ? WAITING : "");
}

/**
 * @param {Trace} trace
 * @param {number} thread
 */
export function threadName(trace, thread) {
    const { id, name } = trace.threads[thread];
    return name === "" || name.endsWith(id) ? id : `${id} ${name}`;
}
