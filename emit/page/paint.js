// Draws a row: its boxes where they can be told apart, and else their sum over each pixel.
import { blankCanvas, colour, drawBars } from "./canvas.js";
import { xOf } from "./layout.js";
import { requestOfBox } from "./rows.js";
/** @import { Lane } from "./lane.js" */
/** @import { PlacedBand, PlacedBox, PlacedRow, Scene } from "./layout.js" */
/** @import { Trace } from "./tables.js" */

/** Light enough for black text in either theme. */
const CONTEXT_COLOURS = [
	"#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#c3a6e8",
];
const FADED = 0.22;

/** @param {Iterable<number>} values */
function peakOf(values) {
	let peak = 0;
	for (const value of values) peak = Math.max(peak, value);
	return peak;
}

export class Painter {
	/** @param {Trace} trace @param {Scene} scene @param {number} topMhz */
	constructor(trace, scene, topMhz) {
		this.trace = trace;
		this.scene = scene;
		this.topMhz = topMhz;
	}

	/** @param {CanvasRenderingContext2D} pen @param {PlacedBox} box */
	#box(pen, { lane, index, left, right, top, height }) {
		const { scene, trace } = this;
		const id = requestOfBox(trace, lane.kind, lane.owner[index]), owned = !Number.isNaN(id);
		const span = right - left;
		// A wide box gives up a pixel, so that it stands apart from the next.
		const width = span > 8 && !lane.weighted ? span - 1 : Math.max(span, lane.kind === "ctxsave" ? 0 : 1);
		const bar = lane.weighted ? height * lane.owner[index] / this.topMhz : height;
		pen.globalAlpha = owned && scene.matches && !scene.matches.has(id) ? FADED : 1;
		// A context's colour fills an execute box, and marks the start of the others.
		const byContext = owned && scene.colourContexts && lane.kind !== "ctxsave";
		const tinted = !byContext ? 0 : lane.kind === "execute" ? width : Math.min(width, 3);
		pen.fillStyle = colour(lane.kind);
		pen.fillRect(left + tinted, top + height - bar, width - tinted, bar);
		if (tinted) {
			pen.fillStyle = CONTEXT_COLOURS[trace.requests.context[id] % CONTEXT_COLOURS.length];
			pen.fillRect(left, top, tinted, height);
		}
		pen.globalAlpha = 1;
	}

	/** @param {CanvasRenderingContext2D} pen @param {PlacedBox[]} boxes */
	#boxes(pen, boxes) {
		for (const box of boxes) this.#box(pen, box);
		pen.strokeStyle = colour("ink");
		pen.lineWidth = 2;
		for (const { lane, index, left, right, top, height } of boxes)
			if (requestOfBox(this.trace, lane.kind, lane.owner[index]) === this.scene.selected)
				pen.strokeRect(left, top, right - left, height);
	}

	/** @param {CanvasRenderingContext2D} pen @param {string} text @param {number} top */
	#scale(pen, text, top) {
		const width = pen.measureText(text).width + 8;
		pen.globalAlpha = 0.85;
		pen.fillStyle = colour("paper");
		pen.fillRect(0, top, width, 14);
		pen.globalAlpha = 1;
		pen.fillStyle = colour("quiet");
		pen.fillText(text, 4, top + 7);
	}

	/** @param {CanvasRenderingContext2D} pen @param {PlacedBand} placed */
	#sums(pen, placed) {
		const { range, width, matches } = this.scene;
		const { band: { shape }, lanes } = placed;
		const sums = lanes.map(lane => lane.depths(range, width));
		for (let i = 1; i < sums.length; i++)
			for (let x = 0; x < width; x++) sums[i][x] += sums[i - 1][x];
		const depth = Math.max(Math.ceil(peakOf(sums[0]) - 1e-6), 1);
		const full = { load: 1, depth, level: this.topMhz, ticks: 1e-12 }[shape];
		// The ground shows how high a full bar would be.
		pen.fillStyle = colour("panel");
		pen.fillRect(0, placed.top, width, placed.height);
		for (let i = lanes.length - 1; i >= 0; i--) {
			const matching = matches?.lanes.get(lanes[i]);
			pen.fillStyle = colour(lanes[i].kind);
			pen.globalAlpha = matching ? FADED : 1;
			drawBars(pen, sums[i], full, placed);
			pen.globalAlpha = 1;
			if (matching && !i) drawBars(pen, matching.depths(range, width), full, placed);
		}
		if (shape === "level") this.#scale(pen, `0–${full} MHz`, placed.top);
		if (shape === "depth" && full > 1) this.#scale(pen, `0–${full}`, placed.top);
	}

	/**
	 * @param {HTMLCanvasElement} canvas
	 * @param {PlacedRow} row
	 * @param {number[]} ticks the times of the grid's lines
	 * @param {Float64Array | null} losses is above 0 at the pixels where events are missing
	 */
	paint(canvas, row, ticks, losses) {
		const pen = blankCanvas(canvas, this.scene.width, row.height);
		pen.fillStyle = colour("grid");
		for (const time of ticks) pen.fillRect(Math.round(xOf(this.scene, time)), 0, 1, row.height);
		for (const placed of row.bands) {
			if (placed.boxes) this.#boxes(pen, placed.boxes);
			else this.#sums(pen, placed);
		}
		if (losses) {
			pen.fillStyle = colour("loss");
			pen.globalAlpha = FADED;
			drawBars(pen, losses, 1e-12, { top: 0, height: row.height });
			pen.globalAlpha = 1;
		}
		return pen;
	}
}

/** @param {Lane[]} lanes */
export function topFrequency(lanes) {
	return Math.max(1, ...lanes.filter(lane => lane.weighted).map(lane => peakOf(lane.owner)));
}
