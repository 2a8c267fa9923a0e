// Pictures of the overview and of each tab and colouring, light and dark, to look at after a change of the
// page: node screenshots.js FOLDER. Those in the README are light-Overview.png and light-Paraver colors.png.
import { join } from "node:path";
import { Visit, launchBrowser, scratchFolder } from "./harness.js";
import { writeHalo } from "./runs.js";
import { simulate, writeSolver } from "./solver.js";

const folder = scratchFolder();
writeSolver(folder, simulate(8, 144));
writeHalo(folder, 4, 10);
const browser = await launchBrowser();
for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    const overview = await Visit.open(browser, "single file", folder, ["halo.prv"], { colorScheme });
    await overview.page.screenshot({ path: join(process.argv[2], `${colorScheme}-Overview.png`) });
    await overview.close();

    const words = [
        "solver.prv",
        "--roofs",
        "example_roofline.csv",
        "--window",
        "Kernel.csv",
        "--by",
        "User function",
    ];
    const visit = await Visit.open(browser, "single file", folder, words, { colorScheme });
    /** @param {string} name */
    const shoot = (name) =>
        visit.page.screenshot({ path: join(process.argv[2], `${colorScheme}-${name}.png`) });
    await visit.click("tab", "Paraver");
    for (const scheme of ["Age", "Thread ID", "Load/store ratio", "ISA", "Paraver colors"]) {
        await visit.click("radio", scheme);
        await shoot(scheme.replace("/", "-"));
    }
    await visit.click("tab", "CARM View");
    await visit.click("button", "Add a roof");
    await visit.press("#plot", "p");
    await shoot("CARM View");
    await visit.click("button", "Make first");
    await visit.click("tab", "Settings");
    await visit.click("switch", "One point per region");
    await shoot("Settings");
    await visit.close();
}
await browser.close();
