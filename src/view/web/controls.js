// Ties the tabs, sliders and switches of the page to the state.
import { element, html, input } from "view/dom.js";
import { counted, timeSpan, whole } from "view/format.js";
import { NOTHING_HIDDEN } from "view/state.js";

/** @import {Scheme} from "view/colourings.js" */
/** @import {State, Store} from "view/state.js" */
/** @import {Trace} from "view/trace.js" */

/**
 * @template T
 * @typedef {{[K in keyof State]: State[K] extends T ? K : never}[keyof State]} KeyOf
 */

const LONG_NAME = 20;

/** @param {Store} store */
function bindTabs(store) {
    const tabs = [...document.querySelectorAll("[role=tab]")].filter((tab) => tab instanceof HTMLElement);
    /** @param {HTMLElement} chosen */
    const show = (chosen) => {
        for (const tab of tabs) {
            tab.setAttribute("aria-selected", String(tab === chosen));
            tab.tabIndex = tab === chosen ? 0 : -1;
            element(tab.getAttribute("aria-controls") ?? "").hidden = tab !== chosen;
        }
    };
    /** @param {HTMLElement} chosen */
    const choose = (chosen) => {
        show(chosen);
        chosen.focus();
        store.update({ tab: chosen.id });
    };
    const restored = tabs.find((tab) => tab.id === store.state.tab);
    if (restored) show(restored);
    tabs.forEach((tab, index) => {
        tab.onclick = () => choose(tab);
        tab.onkeydown = (event) => {
            const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
            if (next !== undefined) choose(tabs[(next + tabs.length) % tabs.length]);
        };
    });
}

/**
 * @param {Store} store
 * @param {string} id
 * @param {KeyOf<boolean>} key
 */
function bindSwitch(store, id, key) {
    input(id).onchange = () => store.update({ [key]: input(id).checked });
    store.watch((state) => (input(id).checked = state[key]));
}

/**
 * @param {Store} store
 * @param {string} id
 * @param {KeyOf<number>} key
 * @param {(value: number) => string} describe
 * @param {{valueAt: (position: number) => number, positionOf: (value: number) => number}} scale
 */
function bindSlider(store, id, key, describe, scale = { valueAt: Number, positionOf: Number }) {
    const slider = input(id);
    slider.oninput = () => store.update({ [key]: scale.valueAt(slider.valueAsNumber) });
    store.watch((state) => {
        slider.valueAsNumber = scale.positionOf(state[key]);
        slider.setAttribute("aria-valuetext", describe(state[key]));
        element(`${id}-value`).textContent = describe(state[key]);
    });
}

/**
 * A slider over logarithms whose leftmost position is off. Its values have two digits, so that the
 * one shown is the one used.
 * @param {Store} store
 * @param {string} id
 * @param {KeyOf<number>} key
 * @param {(value: number) => string} describe
 */
function bindMinimum(store, id, key, describe) {
    const [off, step] = [Number(input(id).min), Number(input(id).step)];
    bindSlider(store, id, key, (value) => (value > 0 ? describe(value) : "Off"), {
        valueAt: (position) => (position > off ? Number((10 ** position).toPrecision(2)) : 0),
        positionOf: (value) => (value > 0 ? Math.max(off + step, Math.log10(value)) : off),
    });
}

/**
 * @param {Store} store
 * @param {"scheme" | "theme"} name of the radio buttons
 * @param {(value: string) => Partial<State>} changesFor
 */
function bindChoice(store, name, changesFor) {
    for (const radio of document.getElementsByName(name)) {
        if (!(radio instanceof HTMLInputElement)) continue;
        radio.onchange = () => store.update(changesFor(radio.value));
        store.watch((state) => (radio.checked = state[name] === radio.value));
    }
}

/** @param {Trace} trace */
function describeTrace({
    name,
    count,
    threads,
    end,
    windowName,
    regionName,
    regions,
    labels,
    inclusive,
    notes,
}) {
    document.title = `${name} · travert`;
    element("trace-name").textContent = name;
    const facts = [counted(count, "burst"), counted(threads.length, "thread"), timeSpan(end)];
    element("trace-facts").textContent = facts.join(" · ");
    if (windowName) element("window-hint").textContent = `Masks what is 0 or absent in ${windowName}.`;
    input("mask").disabled = !windowName;
    const scope = inclusive ? ", inclusive, over the whole trace" : "";
    element("region-source").textContent = regionName
        ? `by ${regionName}${scope}`
        : "Give --by CHANNEL to name them";
    const hasLongNames = [...regions, ...labels].some(({ text }) => text.length > LONG_NAME);
    element("legend").classList.toggle("wide", hasLongNames);
    const sentences = notes.map((note) => (note.count > 0 ? `${whole(note.count)} ${note.text}` : note.text));
    element("notes").replaceChildren(...sentences.map((sentence) => html("li", {}, [sentence])));
    element("notes-section").hidden = notes.length === 0;
}

/**
 * @param {Trace} trace
 * @param {Store} store
 */
export function bindControls(trace, store) {
    describeTrace(trace);
    bindTabs(store);
    /** @param {number} value */
    const intensity = (value) => `${value < 0.01 ? value.toExponential() : value} FLOP/B`;
    bindMinimum(store, "minimum-intensity", "minimumIntensity", intensity);
    bindMinimum(store, "minimum-duration", "minimumDuration", timeSpan);
    bindSwitch(store, "mask", "mask");
    bindSwitch(store, "accumulate", "accumulate");
    bindChoice(store, "scheme", (value) => ({
        scheme: /** @type {Scheme} */ (value),
        hidden: NOTHING_HIDDEN,
    }));

    bindChoice(store, "theme", (theme) => ({ theme }));
    bindSlider(store, "mark-scale", "markScale", (scale) => `${Math.round(100 * scale)} %`);
    bindSlider(store, "font-size", "fontSize", (size) => `${size} px`);
    bindSwitch(store, "size-by-duration", "sizeByDuration");
    bindSwitch(store, "roof-labels", "roofLabels");
    bindSwitch(store, "ridges", "ridges");
    bindSwitch(store, "zones", "zones");
    store.watch(({ title }) => input("title").value !== title && (input("title").value = title));
    input("title").oninput = () => store.update({ title: input("title").value });
}
