// The name and the colour of each label, which stay the same at every zoom.
import { css, distinct, fromCss, mix } from "view/colour.js";
import { swatch } from "view/dom.js";

/** @import {Theme} from "view/colour.js" */
/** @import {Facts} from "view/overview/data.js" */

/** @type {Record<string, number | undefined>} Near Paraver's hues, but told apart more easily. */
const ACTIVITY_COLOURS = {
    running: 0x3b78d8,
    receiving: 0xe0484f,
    sending: 0xe568b4,
    synchronizing: 0xa5373f,
    probing: 0x5cc46a,
    scheduling: 0xe6c84a,
    waiting: 0xf58f7f,
    blocked: 0x2f8f57,
    posting_send: 0xc77be0,
    posting_receive: 0x8f8be0,
    io: 0xa3a02b,
    collective: 0xf39a2b,
    untraced: 0x4fd1b5,
    other: 0xb5cf5b,
    exchanging: 0x96633f,
    transfer: 0xc9347e,
    launching: 0x63a831,
    allocating: 0xd2622a,
};

/** @param {number[][]} rows each with its time after its label */
export const longestFirst = (rows) => [...rows].sort((a, b) => b[1] - a[1] || a[0] - b[0]);

export class Palette {
    #facts;

    /**
     * @param {Facts} facts
     * @param {Theme} theme
     */
    constructor(facts, theme) {
        this.#facts = facts;
        this.theme = theme;
        this.paper = fromCss(theme.paper);
        const { labels, none, outside, whole } = facts;
        /** By layer and label. The labels with the most time get the best colours. */
        this.colours = [whole.states, whole.regions].map((rows) => {
            const colours = new Uint32Array(labels.length).fill(this.grey(0.22));
            // The first colour is that of running.
            let rank = Number(rows.some(([label]) => label < outside && labels[label] === "running"));
            for (const [label] of longestFirst(rows)) {
                const colour = label > outside ? distinct(rank++) : ACTIVITY_COLOURS[labels[label]];
                if (colour) colours[label] = colour;
            }
            colours[none] = this.paper;
            colours[outside] = this.grey(0.5);
            return colours;
        });
    }

    /** @param {number} strength from 0 to 1 */
    grey(strength) {
        return mix(this.paper, fromCss(this.theme.muted), strength);
    }

    /** @param {number} label */
    name(label) {
        const { labels, outside } = this.#facts;
        return label < outside ? labels[label].replace("_", " ") : labels[label];
    }

    /**
     * @param {number} layer
     * @param {number} label
     */
    swatch(layer, label) {
        return swatch(css(this.colours[layer][label]));
    }
}
