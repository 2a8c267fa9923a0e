// The roof cards. Each draws one measured roof, and the first also drives the table and the exports.
import { element, html, rebuild, swatch } from "view/dom.js";
import { significant } from "view/format.js";
import { LEVEL_NAMES, Roofline } from "view/roofline.js";

/** @import {Theme} from "view/colour.js" */
/** @import {Roof} from "view/roofline.js" */
/** @import {Store} from "view/state.js" */

/** Each one narrows the choices of those after it. */
const FIELDS = /** @type {const} */ ([
    { key: "machine", title: "Machine" },
    { key: "isa", title: "ISA" },
    { key: "precision", title: "Precision" },
    { key: "threads", title: "Threads" },
    { key: "ratio", title: "Load/store ratio" },
    { key: "frequency", title: "Frequency" },
]);

const collator = new Intl.Collator("en", { numeric: true });

/**
 * Of some roofs, the one that agrees with `like` in the earliest fields.
 * @param {Roof[]} roofs
 * @param {Roof} like
 */
function nearest(roofs, like) {
    /** @param {Roof} roof */
    const score = (roof) => FIELDS.reduce((sum, { key }) => 2 * sum + Number(roof[key] === like[key]), 0);
    return roofs.reduce((best, roof) => (score(roof) > score(best) ? roof : best));
}

/**
 * @param {Roof[]} roofs
 * @param {number} card
 * @param {number} depth an index of FIELDS
 * @param {Store} store
 */
function drawField(roofs, card, depth, store) {
    const { cards } = store.state;
    const [{ key, title }, roof] = [FIELDS[depth], roofs[cards[card]]];
    const peers = roofs.filter((other) =>
        FIELDS.slice(0, depth).every((field) => other[field.key] === roof[field.key]),
    );
    const values = [...new Set(peers.map((other) => other[key]))].sort(collator.compare);
    if (values.length === 1 && (values[0] === "" || key === "frequency")) return [];
    const options = values.map((value) =>
        html("option", { value, selected: value === roof[key] }, [value || "–"]),
    );
    const select = html("select", { name: key, "data-key": `${card}-${key}` }, options);
    select.onchange = () => {
        const candidates = peers.filter((other) => other[key] === select.value);
        const chosen = roofs.indexOf(nearest(candidates, roof));
        store.update({ cards: cards.map((index, at) => (at === card ? chosen : index)) });
    };
    return [html("label", { class: key }, [title, select])];
}

/** @param {Roof} roof */
function drawFigures({ bandwidth, peak }) {
    const figures = LEVEL_NAMES.map((name, level) => ({ name, value: bandwidth[level] }))
        .concat({ name: "Peak", value: peak })
        .filter(({ value }) => value > 0)
        .map(({ name, value }) =>
            html("div", {}, [html("dt", {}, [name]), html("dd", {}, [significant(value)])]),
        );
    return html("dl", { class: "figures" }, figures);
}

/**
 * @param {string} text
 * @param {string} key
 * @param {() => void} act
 */
function action(text, key, act) {
    const button = html("button", { type: "button", class: "quiet", "data-key": key }, [text]);
    button.onclick = act;
    return button;
}

/**
 * @param {Roof[]} roofs
 * @param {number} card
 * @param {Theme} theme
 * @param {Store} store
 */
function drawCard(roofs, card, theme, store) {
    const { cards } = store.state;
    const others = cards.filter((_, at) => at !== card);
    const promote = () => store.update({ cards: [cards[card], ...others] });
    const heading = html("header", {}, [
        swatch(theme.roofs[card]),
        html("h3", {}, [`Roof ${card + 1}`]),
        card === 0
            ? html("span", { class: "badge" }, ["drives exports"])
            : action("Make first", `${card}-first`, promote),
    ]);
    if (others.length > 0)
        heading.append(action("Remove", `${card}-remove`, () => store.update({ cards: others })));
    const fields = FIELDS.flatMap((_, depth) => drawField(roofs, card, depth, store));
    const parts = [heading, html("div", { class: "fields" }, fields), drawFigures(roofs[cards[card]])];
    const { lowerPeak } = new Roofline(roofs[cards[card]]);
    const lower = `Flat dotted line: ${significant(lowerPeak)} without fused multiply-add (FMA).`;
    if (lowerPeak > 0) parts.push(html("p", { class: "hint" }, [lower]));
    return html("section", { class: "card", "aria-label": `Roof ${card + 1}` }, parts);
}

/**
 * @param {Roof[]} roofs
 * @param {number[]} cards
 * @param {Theme} theme
 * @param {Store} store
 */
export function drawCards(roofs, cards, theme, store) {
    const nodes = cards.map((_, card) => drawCard(roofs, card, theme, store));
    rebuild(element("cards"), nodes);
    element("no-roofs").hidden = roofs.length > 0;
    element("roof-units").hidden = roofs.length === 0;
    const unused = roofs.filter((_, index) => !cards.includes(index));
    const add = element("add-roof");
    add.hidden = unused.length === 0 || cards.length === theme.roofs.length;
    add.onclick = () => store.update({ cards: [...cards, roofs.indexOf(nearest(unused, roofs[cards[0]]))] });
}
