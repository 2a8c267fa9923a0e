// Puts the parts of the page together. The overview and the roofline each load when they are first shown.
import { drawCards } from "view/cards.js";
import { bindControls } from "view/controls.js";
import { element, find, messageOf } from "view/dom.js";
import { bindFigures } from "view/figure.js";
import { drawLegend } from "view/legend.js";
import { loadFacts } from "view/overview/data.js";
import { Overview } from "view/overview/overview.js";
import { bindExports, followParaver } from "view/paraver.js";
import { Composer, prefersDark } from "view/picture.js";
import { Plot } from "view/plot.js";
import { keepSettings } from "view/settings.js";
import { Store, memo } from "view/state.js";
import { drawStatus } from "view/status.js";
import { Table } from "view/table.js";
import { Timeline } from "view/timeline.js";
import { loadTrace } from "view/trace.js";

/** @import {Trace} from "view/trace.js" */

/** @param {Trace} trace */
function startRoofline(trace) {
    const store = new Store(trace);
    keepSettings(trace, store);
    const composer = new Composer(trace);
    const content = () => composer.content(store.state);
    /** @type {(size?: {width: number, height: number}) => import("view/picture.js").Picture} */
    const picture = (size = plot.size) => composer.picture(content(), size);

    const table = new Table(store, (x, y) => plot.ring(x, y));
    const plot = new Plot(store, picture, (region) => table.highlight(region));
    const timeline = new Timeline(trace, store);
    const [cards, legend] = [memo(drawCards), memo(drawLegend)];
    bindControls(trace, store);
    bindExports(content);
    bindFigures(picture);
    prefersDark.onchange = () => store.update({});

    store.watch((state) => {
        // The plot has whatever room the rest leaves, so it comes last.
        const { theme, colouring } = content();
        cards(trace.roofs, state.cards, theme, store);
        legend(colouring, store);
        table.draw(content());
        timeline.draw(content());
        const current = picture();
        plot.draw(current);
        drawStatus(current, store);
        element("loading").hidden = true;
    });
    store.update({});
    if (trace.served) void followParaver(trace, store);
}

/** @param {unknown} error */
function showFailure(error) {
    element("loading").hidden = false;
    element("loading").textContent = `Cannot show the trace: ${messageOf(error)}`;
    throw error;
}

async function start() {
    const facts = await loadFacts();
    const hasRoofline = document.getElementById("outline") !== null;
    /** @type {Promise<Overview> | undefined} */
    let overview;
    let isRooflineLoaded = false;

    /** @param {boolean} roofline */
    const show = async (roofline) => {
        element("overview").hidden = roofline;
        element("show-overview").ariaPressed = String(!roofline);
        element("show-roofline").ariaPressed = String(roofline);
        if (roofline && isRooflineLoaded) return;
        document.body.setAttribute("aria-busy", "true");
        if (!roofline) return (await (overview ??= Overview.load(facts))).update({});
        isRooflineLoaded = true;
        element("loading").hidden = false;
        startRoofline(await loadTrace((share) => (find("progress", HTMLProgressElement).value = share)));
    };
    for (const view of ["overview", "roofline"]) {
        element(`show-${view}`).onclick = () => {
            history.replaceState(null, "", `#${view}`);
            show(view === "roofline").catch(showFailure);
        };
    }
    element("views").hidden = !hasRoofline;
    await show(hasRoofline && (location.hash ? location.hash === "#roofline" : facts.opensOnRoofline));
}

await start().catch(showFailure);
