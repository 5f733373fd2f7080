// Prints how long a timeline page takes to paint, and then to zoom all the way out and back in.
import { setTimeout as sleep } from "node:timers/promises";
import { Browser } from "../t/browser/browser.mjs";

const OPENINGS = 3;

/** From each key press to the end of the frame that shows it, in milliseconds. */
async function timeZoomSteps() {
	const painted = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
	const width = () => gpuTimeline.scene.range.to - gpuTimeline.scene.range.from;
	const times = [];
	for (const key of ["s", "w"])
		for (let before = 0; before !== width() && (key === "s" || width() > 100_000);) {
			before = width();
			await painted();
			const start = performance.now();
			document.dispatchEvent(new KeyboardEvent("keydown", { key }));
			await painted();
			times.push(performance.now() - start);
		}
	return times.sort((a, b) => a - b);
}

const browser = new Browser();
try {
	// A browser is busy with itself for a while after its start, and a reader's is running already.
	await sleep(2000);
	const paints = [];
	let page;
	for (let i = 0; i < OPENINGS; i++) {
		await page?.close();
		page = await browser.open(process.argv[2]);
		paints.push(await page.run(() => performance.now() / 1000));
	}
	paints.sort((a, b) => a - b);
	const steps = await page.run(timeZoomSteps);
	console.log(`first paint: ${paints[OPENINGS >> 1].toFixed(2)} s median, ` +
		`${paints.at(-1).toFixed(2)} s at most, of ${OPENINGS}`);
	console.log(`zoom step: ${steps[steps.length >> 1].toFixed(0)} ms median, ` +
		`${steps.at(-1).toFixed(0)} ms at most, of ${steps.length}`);
} finally {
	await browser.close();
}
