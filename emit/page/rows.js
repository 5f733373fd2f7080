// Sorts the trace into rows, such as an engine; a row into bands; and a band into lanes.
import { Lane } from "./lane.js";
import { visitBoxes } from "./requests.js";
import { HELD, NOTE } from "./tables.js";
/** @import { Trace } from "./tables.js" */
/** @import { BoxVisitor } from "./requests.js" */

/**
 * @typedef {object} Band
 * @property {"load" | "depth" | "level" | "ticks"} shape how it looks when there are too many boxes
 * @property {Lane[]} lanes
 * @property {number} lines the most that stacking has needed, so that the rows do not jump about
 *
 * @typedef {object} Row
 * @property {string} name
 * @property {Band[]} bands
 * @property {ReturnType<typeof engineLanes>} [lanes] if it is an engine
 * @property {number} [engine]
 */

/** Room that is reserved but never used costs nothing, unlike growing. */
function engineLanes(slices = 0) {
	return {
		queue: new Lane("queue", slices), ready: new Lane("ready", slices), execute: new Lane("execute", slices),
		ctxsave: new Lane("ctxsave", slices), wait: new Lane("wait"), other: new Lane("other"),
	};
}

/** @param {Band["shape"]} shape @param {Lane[]} lanes @returns {Band} */
function bandOf(shape, ...lanes) {
	return { shape, lanes, lines: 1 };
}

/** @param {Band} band */
function hasBoxes(band) {
	return band.lanes.some(lane => lane.count);
}

/**
 * Adds what belongs to no request on the page.
 * @param {Trace} trace
 * @param {BoxVisitor} add
 */
function addStrays({ slices, waits }, add) {
	for (let row = 0; row < waits.count; row++)
		if (Number.isNaN(waits.request[row]))
			add("wait", waits.engine[row], waits.end[row] - waits.length[row], waits.end[row], row);
	for (let row = 0; row < slices.count; row++)
		if (slices.kind[row] === HELD.BY_OTHER)
			add("other", slices.engine[row], slices.start[row], slices.end[row], slices.owner[row]);
}

/** Applies --max-items, and notes in the trace if it cut anything off. @param {Trace} trace */
function fillEngines(trace) {
	const slices = new Uint32Array(trace.engines.length);
	for (let row = 0; row < trace.slices.count; row++) slices[trace.slices.engine[row]]++;
	const engines = Array.from(slices, count => engineLanes(count));
	const { duration, options: { max_items: cap, skipped } } = trace;
	let room = cap;
	// Times pass through here, as each one that is an argument of a real call becomes garbage.
	const times = new Float64Array(2);
	/** @param {Kind} kind @param {number} engine @param {number} owner */
	const place = (kind, engine, owner) => {
		const from = times[0] > 0 ? times[0] : 0, to = times[1] < duration ? times[1] : duration;
		if (from >= to) return;
		if (cap && !skipped.includes(kind) && room-- <= 0) trace.capped = true;
		else engines[engine][/** @type {keyof typeof engines[0]} */ (kind)].add(from, to, owner);
	};
	/** @type {BoxVisitor} */
	const add = (kind, engine, start, end, owner) => {
		times[0] = start;
		times[1] = end;
		place(kind, engine, owner);
	};
	for (let id = 0; id < trace.requests.count; id++) visitBoxes(trace, id, add);
	addStrays(trace, add);
	return engines;
}

/** @param {Trace} trace @returns {Row[]} */
function engineRows(trace) {
	const rows = fillEngines(trace).map((lanes, engine) => ({
		name: trace.engines[engine].name,
		engine,
		lanes,
		bands: [
			bandOf("load", lanes.execute, lanes.ctxsave, lanes.other),
			...[lanes.ready, lanes.queue, lanes.wait].map(lane => bandOf("depth", lane)).filter(hasBoxes),
		],
	}));
	const shown = rows.filter(row => row.bands.some(hasBoxes));
	const unused = Object.keys(trace.figures.engines)
		.filter(name => !shown.some(row => row.name === name))
		.map(name => ({ name, lanes: engineLanes(), bands: [bandOf("load", new Lane("execute"))] }));
	return [...shown, ...unused].sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}

/** A loss's owner is its kind of note. @param {Trace} trace */
function noteLanes({ notes, duration }) {
	const freq = new Lane("freq"), busy = new Lane("busy"), vblank = new Lane("vblank");
	const mark = new Lane("mark"), loss = new Lane("loss");
	const byKind = { [NOTE.FREQUENCY]: freq, [NOTE.GPU_BUSY]: busy, [NOTE.VBLANK]: vblank, [NOTE.MARK]: mark };
	for (let row = 0; row < notes.count; row++) {
		const lane = byKind[notes.kind[row]] ?? loss, start = notes.start[row];
		// A moment is given a nanosecond, so that it counts in a dense view.
		if (start <= duration)
			lane.add(start, Math.max(notes.end[row], start + 1), (lane === loss ? notes.kind : notes.value)[row]);
	}
	return { freq, busy, vblank, mark, loss };
}

/** @param {Trace} trace @returns {{ rows: Row[], loss: Lane }} */
export function buildRows(trace) {
	const { freq, busy, vblank, mark, loss } = noteLanes(trace);
	const general = [
		{ name: "Frequency", bands: [bandOf("level", freq)] },
		{ name: "Events", bands: [mark, vblank, loss].map(lane => bandOf("ticks", lane)).filter(hasBoxes) },
		{ name: "GPU", bands: [bandOf("load", busy)] },
	];
	return { rows: [...general.filter(row => row.bands.some(hasBoxes)), ...engineRows(trace)], loss };
}

/**
 * The request that a box belongs to, or NaN.
 * @param {Trace} trace
 * @param {Kind} kind
 * @param {number} owner
 */
export function requestOfBox(trace, kind, owner) {
	if (kind === "wait") return trace.waits.request[owner];
	return kind === "execute" || kind === "ready" || kind === "queue" || kind === "ctxsave" ? owner : NaN;
}
