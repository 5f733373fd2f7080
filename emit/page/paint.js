// Draws a row: its boxes where they can be told apart, and else their sum over each pixel.
import { ANY_LOAD, blankCanvas, colour, drawBars } from "./canvas.js";
import { colourNumber } from "./clients.js";
import { isFaded, visibleBoxes, xOf } from "./layout.js";
import { clientOf, requestOfBox } from "./requests.js";
/** @import { PlacedBand, PlacedBox, PlacedRow, Scene } from "./layout.js" */
/** @import { Notes } from "./notes.js" */
/** @import { Trace } from "./tables.js" */

const FADED = 0.2;
const SHARED = 0.6;
/** Vblanks that are closer than this would hide the rows. */
const PIXELS_PER_VBLANK = 12;

/** For each display in turn. */
export const VBLANK_STYLES = [
	{ fill: "vblank", dashes: [] }, { fill: "second-vblank", dashes: [6, 4] },
	{ fill: "vblank", dashes: [2, 3] }, { fill: "second-vblank", dashes: [] },
];

/** @param {Iterable<number>} values */
function peakOf(values) {
	let peak = 0;
	for (const value of values) peak = Math.max(peak, value);
	return peak;
}

export class Painter {
	/** What is drawn through all rows, for the range in view. */
	#grid = /** @type {number[]} */ ([]);
	#vblanks = /** @type {{ x: number, display: number }[]} */ ([]);
	#losses = /** @type {Float64Array} */ (new Float64Array());

	/** @param {Trace} trace @param {Scene} scene @param {Notes} notes */
	constructor(trace, scene, notes) {
		this.trace = trace;
		this.scene = scene;
		this.notes = notes;
		this.topMhz = peakOf(notes.freq.owner) || 1;
	}

	/** Before the rows of each view. @param {number[]} ticks the times on the axis */
	begin(ticks) {
		const { scene, notes: { vblank, displays, loss } } = this;
		const most = scene.width / PIXELS_PER_VBLANK;
		const vblanks = scene.hidden.has("vblank") ? [] : vblank.within(scene.range, most);
		this.#vblanks = vblanks.length > most ? [] : vblanks.map(index =>
			({ x: Math.floor(xOf(scene, vblank.start[index])), display: displays.indexOf(vblank.owner[index]) }));
		// Two sets of lines could not be told apart.
		this.#grid = this.#vblanks.length ? [] : ticks.map(time => Math.round(xOf(scene, time)));
		this.#losses = loss.depths(scene.range, loss.count && !scene.hidden.has("loss") ? scene.width : 0);
	}

	/** @param {CanvasRenderingContext2D} pen @param {PlacedBox} box */
	#box(pen, { lane, index, left, right, top, height, shared }) {
		const { scene, trace } = this;
		const id = requestOfBox(trace, lane.kind, lane.owner[index]), owned = !Number.isNaN(id);
		const span = right - left, least = lane.kind === "ctxsave" ? 0 : lane.kind === "seen" ? 3 : 1;
		// A wide box gives up a pixel, so that it stands apart from the next.
		const width = span > 8 && !lane.weighted ? span - 1 : Math.max(span, least);
		const bar = lane.weighted ? height * lane.owner[index] / this.topMhz : height;
		pen.globalAlpha = isFaded(scene, id) ? FADED : shared ? SHARED : 1;
		// The owner's colour fills an execute box, and marks the start of the others.
		const tinted = !owned || lane.kind === "ctxsave" ? 0 : lane.kind === "execute" ? width : width > 8 ? 3 : 0;
		pen.fillStyle = colour(lane.fill);
		pen.fillRect(left + tinted, top + height - bar, width - tinted, bar);
		if (tinted) {
			pen.fillStyle = scene.colourContexts ? colourNumber(trace.requests.context[id]) : clientOf(trace, id).colour;
			pen.fillRect(left, top, tinted, height);
		}
		pen.globalAlpha = 1;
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

	/** The lanes lie on top of each other, the first lowest. @param {CanvasRenderingContext2D} pen @param {PlacedBand} placed */
	#sums(pen, placed) {
		const { range, width, matches } = this.scene;
		const { band: { shape }, lanes } = placed;
		/** @param {Float64Array[]} layers */
		const pile = layers => {
			for (let i = 1; i < layers.length; i++) for (let x = 0; x < width; x++) layers[i][x] += layers[i - 1][x];
			return layers;
		};
		const sums = pile(lanes.map(lane => lane.depths(range, width)));
		const depth = Math.max(Math.ceil(peakOf(sums[sums.length - 1]) - 1e-6), 1);
		const full = { load: placed.band.overlaps ? depth : 1, depth, level: this.topMhz, ticks: ANY_LOAD }[shape];
		/** @param {Float64Array[]} layers */
		const draw = layers => {
			for (let i = lanes.length - 1; i >= 0; i--) {
				// A sum has no one context, and a client's colour would be taken for that of one.
				pen.fillStyle = colour(this.scene.colourContexts && lanes[i].kind === "execute" ? "busy" : lanes[i].fill);
				drawBars(pen, layers[i], full, placed);
			}
		};
		// The ground shows how high a full bar would be.
		pen.fillStyle = colour("panel");
		pen.fillRect(0, placed.top, width, placed.height);
		draw(sums);
		if (matches?.lanes.has(lanes[0])) {
			pen.globalAlpha = 1 - FADED;
			pen.fillStyle = colour("panel");
			pen.fillRect(0, placed.top, width, placed.height);
			pen.globalAlpha = 1;
			draw(pile(lanes.map(lane => matches.lanes.get(lane)?.depths(range, width) ?? new Float64Array(width))));
		}
		if (shape === "level") this.#scale(pen, `0–${full} MHz`, placed.top);
		else if (full > 1) this.#scale(pen, `0–${full}`, placed.top);
	}

	/** Returns its pen, and the boxes of each band. @param {HTMLCanvasElement} canvas @param {PlacedRow} row */
	paint(canvas, row) {
		const pen = blankCanvas(canvas, this.scene.width, row.height);
		pen.fillStyle = colour("grid");
		for (const x of this.#grid) pen.fillRect(x, 0, 1, row.height);
		const boxes = row.bands.map(placed => {
			const visible = visibleBoxes(placed, this.scene);
			if (visible) for (const box of visible) this.#box(pen, box);
			else this.#sums(pen, placed);
			return visible ?? [];
		});
		for (const { x, display } of this.#vblanks) {
			const { fill, dashes: [dash = row.height, gap = 0] } = VBLANK_STYLES[display % VBLANK_STYLES.length];
			pen.fillStyle = colour(fill);
			for (let y = 0; y < row.height; y += dash + gap) pen.fillRect(x, y, 1, dash);
		}
		pen.fillStyle = colour("loss");
		pen.globalAlpha = FADED;
		drawBars(pen, this.#losses, ANY_LOAD, { top: 0, height: row.height });
		pen.globalAlpha = 1;
		return { pen, boxes };
	}
}
