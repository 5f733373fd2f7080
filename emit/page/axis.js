// The time axis. vis is given microseconds as milliseconds, so its own would count in minutes.
import { blankCanvas, colour } from "./canvas.js";
import { byId, find } from "./dom.js";
import { xOf } from "./layout.js";
import { shortTime, unitOf } from "./units.js";
/** @import { Scene } from "./layout.js" */

const AXIS_HEIGHT = 20;
const LEAST_TICK_GAP = 100;

/** Returns the times of its ticks. @param {Scene} scene */
export function drawAxis(scene) {
	const { range: { from, to }, width } = scene;
	const least = (to - from) * LEAST_TICK_GAP / width;
	const power = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
	const step = power * ([1, 2, 5].find(factor => factor * power >= least) ?? 10);
	const [size, unit] = unitOf(to);
	const decimals = Math.max(Math.ceil(Math.log10(size / step) - 1e-9), 0);
	const canvas = find("#axis", HTMLCanvasElement);
	const pen = blankCanvas(canvas, width, AXIS_HEIGHT);
	const ticks = [];
	pen.fillStyle = colour("quiet");
	for (let time = Math.ceil(from / step) * step; time < to; time += step) {
		const x = Math.round(xOf(scene, time)), text = `${(time / size).toFixed(decimals)} ${unit}`;
		ticks.push(time);
		pen.fillRect(x, AXIS_HEIGHT - 8, 1, 8);
		if (x + 4 + pen.measureText(text).width < width) pen.fillText(text, x + 4, AXIS_HEIGHT / 2 + 1);
	}
	byId("span").textContent = `${shortTime(to - from)} in view`;
	return ticks;
}
