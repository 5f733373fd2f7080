// The strip that shows the whole trace: the frames' times, each engine's load, and where the view
// and the selection lie.
import { ANY_LOAD, blankCanvas, colour, drawBars, onThemeChange } from "./canvas.js";
import { causeOfFrame } from "./captions.js";
import { byId, element, find } from "./dom.js";
import { lanesOf } from "./rows.js";
import { shortTime, signed } from "./units.js";
/** @import { Chart } from "./chart.js" */
/** @import { Row } from "./rows.js" */
/** @import { Trace } from "./tables.js" */

/** The opacity of the least load, which must not look like none. */
const FAINTEST = 0.12;
const ENGINE_PITCH = 10, MOST_ENGINES = 8;
const STREAM_PITCH = 30, MOST_STREAMS = 2;

/** @typedef {{ name: string, height: number, draw: (pen: CanvasRenderingContext2D, top: number, width: number) => void }} Line */

/** @param {Trace} trace @param {Row[]} rows that share the line @returns {Line} */
function loadLine({ duration }, rows) {
	const lanes = lanesOf(rows, "execute");
	/** @type {Line["draw"]} */
	const draw = (pen, top, width) => {
		const loads = lanes.map(lane => lane.depths({ from: 0, to: duration }, width));
		pen.fillStyle = colour("grid");
		pen.fillRect(0, top + 1, width, ENGINE_PITCH - 2);
		pen.fillStyle = colour("busy");
		for (let x = 0; x < width; x++) {
			const load = loads.reduce((sum, depths) => sum + depths[x], 0) / rows.length;
			pen.globalAlpha = load > ANY_LOAD ? Math.min(FAINTEST + load * (1 - FAINTEST), 1) : 0;
			pen.fillRect(x, top + 1, 1, ENGINE_PITCH - 2);
		}
		pen.globalAlpha = 1;
	};
	return { name: `${rows.length > 1 ? `${rows.length} more engines` : rows[0].name}, busy`, height: ENGINE_PITCH, draw };
}

/** Each pixel shows its longest frame. @param {Trace} trace @param {number} stream @returns {Line} */
function frameLine(trace, stream) {
	const { frames, duration } = trace, { name, figures: { time, certainty } } = trace.streams[stream];
	const lengthOf = (/** @type {number} */ frame) => (frame < 0 ? 0 : frames.end[frame] - frames.start[frame]);
	/** @type {Line["draw"]} */
	const draw = (pen, top, width) => {
		const longest = new Int32Array(width).fill(-1);
		for (let frame = frames.stream.indexOf(stream); frames.stream[frame] === stream; frame++) {
			const right = Math.min(frames.end[frame] / duration * width, width);
			for (let x = Math.max(Math.floor(frames.start[frame] / duration * width), 0); x < right; x++)
				if (lengthOf(frame) > lengthOf(longest[x])) longest[x] = frame;
		}
		longest.forEach((frame, x) => {
			const height = Math.ceil(lengthOf(frame) / time.max_ns * (STREAM_PITCH - 3));
			pen.fillStyle = colour(causeOfFrame(trace, frame) || "frame");
			pen.fillRect(x, top + STREAM_PITCH - 1 - height, 1, height);
		});
	};
	return { name: `${name}, frame times to ${signed(certainty.time, shortTime(time.max_ns))}`, height: STREAM_PITCH, draw };
}

/** @param {Chart} chart */
function linesOf({ trace, engineRows: rows }) {
	const alone = rows.length > MOST_ENGINES ? MOST_ENGINES - 1 : rows.length;
	return [
		...trace.streams.slice(0, MOST_STREAMS).map((_, stream) => frameLine(trace, stream)),
		...rows.slice(0, alone).map(row => loadLine(trace, [row])),
		...(alone < rows.length ? [loadLine(trace, rows.slice(alone))] : []),
	];
}

/** @param {Chart} chart @param {Line[]} lines */
function drawOverview({ notes, trace }, lines) {
	const canvas = find("#overview canvas", HTMLCanvasElement);
	const { clientWidth: width, clientHeight: height } = canvas;
	const pen = blankCanvas(canvas, width, height);
	let top = 2;
	for (const line of lines) {
		line.draw(pen, top, width);
		top += line.height;
	}
	pen.fillStyle = colour("loss");
	pen.globalAlpha = 0.5;
	drawBars(pen, notes.loss.depths({ from: 0, to: trace.duration }, width), ANY_LOAD, { top: 0, height });
	pen.globalAlpha = 1;
}

/** @param {Chart} chart */
export function setUpOverview(chart) {
	const strip = byId("overview"), lines = linesOf(chart);
	const duration = Math.max(chart.trace.duration, 1);
	byId("overview-names").append(...lines.map(({ name, height }) => {
		const label = element("div", "", name);
		label.style.lineHeight = `${height}px`;
		return label;
	}));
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
	chart.addEventListener("select", () => {
		const { from = 0, to = 0 } = chart.selection?.extent ?? {};
		byId("pin").hidden = !chart.selection;
		byId("pin").style.left = `clamp(0%, ${50 * (from + to) / duration}%, 100%)`;
	});
	new ResizeObserver(() => drawOverview(chart, lines)).observe(strip);
	onThemeChange(() => drawOverview(chart, lines));
}
