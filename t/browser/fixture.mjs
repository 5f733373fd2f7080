// What the page's tests share. They run in an empty folder, with the programs on the PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Browser } from "./browser.mjs";

export const PREEMPTED = readFileSync(new URL("preempted.txt", import.meta.url), "utf8");

const browser = new Browser();

export function generate(...options) {
	return execFileSync(process.env.GENERATE, options, { encoding: "utf8", maxBuffer: Infinity });
}

export function trace2stats(input, ...options) {
	return execFileSync(process.env.TRACE2STATS, options,
		{ input, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });
}

/** From the lines of t/script.awk. */
export function scripted(...lines) {
	return execFileSync("awk", ["-f", fileURLToPath(new URL("../script.awk", import.meta.url))],
		{ input: `${lines.join("\n")}\n`, encoding: "utf8" });
}

/** Whatever `use` does, the page must ask the network for nothing and keep its console clean. */
export async function withPage({ trace = PREEMPTED, options = [], ...opening }, use) {
	const path = resolve("page.html");
	trace2stats(trace, `--html=${path}`, ...options);
	const page = await browser.open(path, opening);
	try {
		await use(page);
		assert.deepEqual(page.errors, []);
		assert.deepEqual([...new Set(page.requests)].filter(url => !url.startsWith("blob:")), [pathToFileURL(path).href]);
	} finally {
		await page.close();
	}
}

export function closeBrowser() {
	return browser.close();
}

/** The selection's facts, by name. */
export function detailsOf(page) {
	return page.run(() => Object.fromEntries([...document.querySelectorAll("#details dt")]
		.map(name => [name.textContent, name.nextSibling.textContent])));
}

/** Each box of a kind, as its start and end in microseconds. */
export function boxesOf(page, kind) {
	return page.run(wanted => [gpuTimeline.notes.vblank, ...gpuTimeline.rows.flatMap(row => row.bands).flatMap(band => band.lanes)]
		.filter(lane => lane.kind === wanted)
		.flatMap(lane => Array.from({ length: lane.count }, (_, i) =>
			[Math.round(lane.start[i] / 1000), Math.round(lane.end[i] / 1000)]))
		.sort((a, b) => a[0] - b[0]), kind);
}

/** In microseconds. */
export function viewOf(page) {
	return page.run(() => Object.values(gpuTimeline.scene.range).map(ns => ns / 1000));
}

/** A point near the top of a band at a time in microseconds, and its colour as red, green, blue and opacity. */
export function pointOf(page, rowName, bandName, time) {
	return page.run((row, band, us) => {
		const { from, to } = gpuTimeline.scene.range, group = gpuTimeline.rows.findIndex(({ name }) => name === row);
		const canvas = document.querySelector(`#chart .row-${group} canvas`), place = canvas.getBoundingClientRect();
		const x = (us * 1000 - from) / (to - from) * place.width;
		const y = gpuTimeline.placed[group].bands.find(placed => placed.band.name === band).top + 1;
		return { x: place.x + x, y: place.y + y + 4, colour: [...canvas.getContext("2d").getImageData(x, y + 1, 1, 1).data] };
	}, rowName, bandName, time);
}

export async function searchFor(page, text) {
	await page.press("/");
	await page.send("Input.insertText", { text });
	await page.press("Enter");
}

export const GAME = generate("--kernel", "sched-6.17", "--game", "4", "--duration", "2s", "--seed", "89")
	.replace(/ (\d+) \[/g, " $1/$1 [");

/** From the lines of t/frames-lib.sh. */
export function scheduled(...lines) {
	return execFileSync("sh", ["-c", '. "$0" && ftrace', fileURLToPath(new URL("../frames-lib.sh", import.meta.url))],
		{ input: `${lines.join("\n")}\n`, encoding: "utf8" });
}

/** From a script of t/compute-lib.sh. */
export function profiled(script) {
	const root = fileURLToPath(new URL("../..", import.meta.url));
	return execFileSync("sh", ["-c", `. "$ROOT/t/compute-lib.sh" && ${script} | profile kineto profile.json && cat profile.json`],
		{ encoding: "utf8", env: { ...process.env, ROOT: root } });
}

/** What the tooltip says at a point. */
export async function tooltipAt(page, { x, y }) {
	await page.send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y });
	await page.settle();
	return page.text("#tooltip");
}

export async function goBack(page) {
	await page.run(() => new Promise(done => {
		addEventListener("popstate", () => done(), { once: true });
		history.back();
	}));
	await page.settle();
}
