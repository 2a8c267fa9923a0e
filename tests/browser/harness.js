// Starts travert, which is found in PATH, and a headless Chromium that shows its page.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import {Browser, BrowserContextOptions, Page} from "playwright-core" */

const BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];
export const LAPTOP = { width: 1366, height: 768 };
const PATIENCE = 60_000;

process.env.SOURCE_DATE_EPOCH = "1700000000";
// Each folder and each server is cleared away at the exit.
process.setMaxListeners(0);

export function launchBrowser() {
    const folders = (process.env.PATH ?? "").split(delimiter);
    const places = ["chromium", "chromium-browser"].flatMap((name) => folders.map((at) => join(at, name)));
    const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
    if (!executablePath) throw new Error("chromium is not in PATH; install it, or set CHROMIUM");
    return chromium.launch({ executablePath, args: BROWSER_FLAGS });
}

/** A folder that lasts until the process ends. */
export function scratchFolder() {
    const folder = mkdtempSync(join(tmpdir(), "travert-browser-"));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    return folder;
}

/**
 * Gives what it prints.
 * @param {string} folder
 * @param {string[]} words
 */
export const travert = (folder, words) =>
    execFileSync("travert", words, { cwd: folder, encoding: "utf8", stdio: "pipe" });

/**
 * @param {() => boolean} condition
 * @param {string} what
 */
export async function until(condition, what) {
    for (const deadline = Date.now() + PATIENCE; !condition();) {
        if (Date.now() > deadline) throw new Error(`waited in vain for ${what}`);
        await new Promise((resolve) => setTimeout(resolve, 5));
    }
}

/**
 * @param {string} folder
 * @param {string[]} words
 */
export async function startServer(folder, words) {
    const child = spawn("travert", ["view", ...words], { cwd: folder });
    const printed = { output: "", errors: "" };
    child.stdout.on("data", (text) => (printed.output += text));
    child.stderr.on("data", (text) => (printed.errors += text));
    const closed = once(child, "close");
    process.on("exit", () => child.kill());
    await until(() => printed.output.includes("\n") || child.exitCode !== null, "the address");
    if (child.exitCode !== null) throw new Error(`travert view ended: ${printed.errors}`);
    const stop = async () => {
        child.kill();
        await closed;
        if (child.exitCode !== 0) throw new Error(`travert view ended badly: ${printed.errors}`);
    };
    return { address: printed.output.trim(), lines: () => printed.output.split("\n").slice(1, -1), stop };
}

/**
 * Waits until the page has drawn all that it was asked to.
 * @param {Page} page
 */
export async function settle(page) {
    await page.waitForFunction(() => document.body.getAttribute("aria-busy") === "false");
}

/** A page of travert, served or as one file. */
export class Visit {
    /** @type {string[]} Script errors, and requests that went anywhere but to the page's own server. */
    faults = [];

    /**
     * @param {Page} page
     * @param {Awaited<ReturnType<typeof startServer>> | null} server
     * @param {string} address
     */
    constructor(page, server, address) {
        this.page = page;
        this.server = server;
        this.address = address;
        const home = server ? `${new URL(address).origin}/` : address;
        page.setDefaultTimeout(PATIENCE);
        page.on("pageerror", (error) => this.faults.push(error.stack ?? error.message));
        page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
        page.on("request", (request) => {
            const isOwn = [home, "data:", "blob:"].some((start) => request.url().startsWith(start));
            if (!isOwn) this.faults.push(`it asked for ${request.url()}`);
        });
    }

    /**
     * @param {Browser} browser
     * @param {string} form "served" or "single file"
     * @param {string} folder
     * @param {string[]} words
     * @param {BrowserContextOptions} options
     */
    static async open(browser, form, folder, words, options = {}) {
        const server = form === "served" ? await startServer(folder, words) : null;
        if (!server) travert(folder, ["view", ...words, "--html", "page.html"]);
        const page = await browser.newPage({ viewport: LAPTOP, ...options });
        const visit = new Visit(
            page,
            server,
            server?.address ?? pathToFileURL(join(folder, "page.html")).href,
        );
        await visit.reload();
        return visit;
    }

    async reload() {
        await this.page.goto(this.address);
        await settle(this.page);
    }

    async close() {
        const faults = [...this.faults];
        await this.page.close();
        await this.server?.stop();
        if (faults.length > 0) throw new Error(faults.join("\n"));
    }

    /**
     * @param {"button" | "tab" | "radio" | "switch"} role
     * @param {string} name
     */
    async click(role, name) {
        await this.page.getByRole(role, { name, exact: true }).click();
        await settle(this.page);
    }

    /**
     * @param {string} label of a slider or a field
     * @param {number | string} value
     */
    async set(label, value) {
        const control = this.page.getByLabel(label, { exact: true });
        await control.fill(String(value));
        await control.blur();
        await settle(this.page);
    }

    /**
     * @param {string} selector
     * @param {string[]} keys
     */
    async press(selector, ...keys) {
        for (const key of keys) {
            await this.page.press(selector, key);
            await settle(this.page);
        }
    }

    /** @param {string} selector */
    texts(selector) {
        return this.page.locator(selector).allTextContents();
    }

    /** The status line as numbers: `drawn`, `of`, and one for each reason, under its words. */
    async counts() {
        const [first, ...reasons] = (await this.texts("#status"))[0].replaceAll(",", "").split(" · ");
        const [drawn, , of] = first.split(" ").map(Number);
        const pairs = reasons.map((text) => [text.slice(text.indexOf(" ") + 1), parseInt(text)]);
        return { drawn, of, ...Object.fromEntries(pairs) };
    }

    /** @returns {Promise<Record<string, string>>} */
    async tooltip() {
        await this.page.locator("#tooltip").waitFor();
        const [[title], terms, values] = await Promise.all(
            ["h3", "dt", "dd"].map((tag) => this.texts(`#tooltip ${tag}`)),
        );
        return { title, ...Object.fromEntries(terms.map((term, at) => [term, values[at]])) };
    }

    /** The table of regions, each row by the titles of the columns. */
    async rows() {
        const [titles, cells] = [
            await this.texts("#table thead th"),
            await this.texts("#table tbody tr > *"),
        ];
        return Array.from({ length: cells.length / titles.length }, (_, row) =>
            Object.fromEntries(titles.map((title, at) => [title, cells[row * titles.length + at]])),
        );
    }

    /**
     * Where a point is in the browser's window, going by the numbers on the axes alone.
     * @param {number} intensity
     * @param {number} gflops
     */
    async locate(intensity, gflops) {
        const ticks = await this.page.locator(".ticks text").evaluateAll((nodes) =>
            nodes.map((node) => ({
                log: Math.log10(Number(node.textContent)),
                axis: node.hasAttribute("dy") ? "y" : "x",
                at: Number(node.getAttribute(node.hasAttribute("dy") ? "y" : "x")),
            })),
        );
        /** @type {(axis: string, value: number) => number} */
        const along = (axis, value) => {
            const [a, b] = ticks.filter((tick) => tick.axis === axis && Number.isFinite(tick.log));
            return a.at + ((Math.log10(value) - a.log) * (b.at - a.at)) / (b.log - a.log);
        };
        const box = await this.box("#dots");
        return { x: box.x + along("x", intensity), y: box.y + along("y", gflops) };
    }

    /** @param {string} selector */
    async box(selector) {
        const box = await this.page.locator(selector).first().boundingBox();
        if (!box) throw new Error(`${selector} is not visible`);
        return box;
    }

    /**
     * @param {{x: number, y: number}} from
     * @param {{x: number, y: number}} to
     */
    async drag(from, to) {
        const { mouse } = this.page;
        await mouse.move(from.x, from.y);
        await mouse.down();
        await mouse.move(to.x, to.y, { steps: 2 });
        await mouse.up();
        await settle(this.page);
    }

    /**
     * The red, green and blue that are painted at a position in the browser's window.
     * @param {{x: number, y: number}} position
     */
    colourAt(position) {
        return this.page.locator("#dots").evaluate((/** @type {HTMLCanvasElement} */ canvas, { x, y }) => {
            const { left, top } = canvas.getBoundingClientRect();
            return [...(canvas.getContext("2d")?.getImageData(x - left, y - top, 1, 1).data ?? [])].slice(
                0,
                3,
            );
        }, position);
    }

    /**
     * Clicks a button, and gives the files that it downloads by their names.
     * @param {string} name
     * @param {number} count
     */
    async downloads(name, count) {
        /** @type {import("playwright-core").Download[]} */
        const begun = [];
        /** @param {import("playwright-core").Download} download */
        const note = (download) => begun.push(download);
        this.page.on("download", note);
        await this.click("button", name);
        await until(() => begun.length >= count, `the files of ${name}`);
        this.page.off("download", note);
        const paths = await Promise.all(begun.map((download) => download.path()));
        return new Map(begun.map((download, at) => [download.suggestedFilename(), readFileSync(paths[at])]));
    }
}
