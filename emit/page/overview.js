// The strip that shows each engine's load over the whole trace, and where the view lies in it.
import { blankCanvas, colour, drawBars, onThemeChange } from "./canvas.js";
import { byId, find } from "./dom.js";
/** @import { Chart } from "./chart.js" */

/** The opacity of the least load, which must not look like none. */
const FAINTEST = 0.12;

/** @param {Chart} chart */
function drawOverview({ rows, loss, trace }) {
	const canvas = find("#overview canvas", HTMLCanvasElement);
	const { clientWidth: width, clientHeight: height } = canvas;
	const whole = { from: 0, to: Math.max(trace.duration, 1) };
	const engines = rows.flatMap(row => row.lanes ?? []);
	const pitch = (height - 6) / engines.length;
	const pen = blankCanvas(canvas, width, height);
	engines.forEach(({ execute }, i) => {
		const top = 3 + Math.round(i * pitch);
		const line = { top, height: Math.max(Math.floor(pitch) - 1, 1) };
		pen.fillStyle = colour("grid");
		pen.fillRect(0, top, width, line.height);
		pen.fillStyle = colour("execute");
		execute.depths(whole, width).forEach((load, x) => {
			pen.globalAlpha = load > 1e-12 ? Math.min(FAINTEST + load * (1 - FAINTEST), 1) : 0;
			pen.fillRect(x, top, 1, line.height);
		});
		pen.globalAlpha = 1;
	});
	pen.fillStyle = colour("loss");
	drawBars(pen, loss.depths(whole, width), 1e-12, { top: 0, height });
}

/** @param {Chart} chart */
export function setUpOverview(chart) {
	const strip = byId("overview");
	const duration = Math.max(chart.trace.duration, 1);
	/** @param {PointerEvent} event */
	const centreOn = ({ buttons, clientX }) => {
		if (buttons !== 1) return;
		const { left, width } = strip.getBoundingClientRect();
		const { from, to } = chart.scene.range;
		const time = (clientX - left) / width * duration;
		chart.show({ from: time - (to - from) / 2, to: time + (to - from) / 2 });
	};
	strip.addEventListener("pointerdown", event => {
		strip.setPointerCapture(event.pointerId);
		centreOn(event);
	});
	strip.addEventListener("pointermove", event => {
		if (strip.hasPointerCapture(event.pointerId)) centreOn(event);
	});
	chart.addEventListener("view", () => {
		const { from, to } = chart.scene.range;
		byId("viewport").style.cssText =
			`left: min(${100 * from / duration}%, 100% - 4px); width: ${100 * (to - from) / duration}%`;
	});
	new ResizeObserver(() => drawOverview(chart)).observe(strip);
	onThemeChange(() => drawOverview(chart));
}
