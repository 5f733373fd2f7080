// Sorts the requests into rows, one for each engine or each client; a row into bands; and a band
// into lanes.
import { MAIN_CLIENTS } from "./clients.js";
import { HELD } from "./columns.js";
import { Lane } from "./lane.js";
import { during, visitBoxes } from "./requests.js";
/** @import { Trace } from "./tables.js" */
/** @import { BoxVisitor } from "./requests.js" */

/**
 * @typedef {object} Band
 * @property {string} name
 * @property {"load" | "depth" | "level" | "ticks"} shape how it looks when there are too many boxes
 * @property {number} height
 * @property {Lane[]} lanes
 * @property {boolean} overlaps whether its boxes need lines of their own
 *
 * @typedef {object} Row
 * @property {"engine" | "client" | "stream" | "thread" | "gpu" | "notes"} subject
 * @property {string} name
 * @property {number} index among the clients or the streams, or a thread's tid
 * @property {Band[]} bands
 */

export const LINE_HEIGHT = 14;
const ENGINE_HEIGHT = 28;

/** @param {string} name @param {Band["shape"]} shape @param {Lane[]} lanes @returns {Band} */
export function bandOf(name, shape, lanes, height = LINE_HEIGHT, overlaps = shape === "depth") {
	return { name, shape, height, overlaps, lanes: lanes.filter(lane => lane.count) };
}

/** @param {Band} band */
export function hasBoxes(band) {
	return band.lanes.length > 0;
}

/** @param {Row[]} rows @param {Kind} [kind] */
export function lanesOf(rows, kind) {
	return rows.flatMap(row => row.bands).flatMap(band => band.lanes).filter(lane => !kind || lane.kind === kind);
}

/** The lanes of one row, beside those of execution. Room that is reserved but never used costs nothing. */
class Queues {
	constructor(expected = 0) {
		this.queue = new Lane("queue", expected);
		this.ready = new Lane("ready", expected);
		this.ctxsave = new Lane("ctxsave", expected);
		this.wait = new Lane("wait");
		this.seen = new Lane("seen");
		this.other = new Lane("other");
	}

	/** @param {Kind} kind */
	lane(kind) {
		if (kind === "ready") return this.ready;
		if (kind === "queue") return this.queue;
		if (kind === "ctxsave") return this.ctxsave;
		return kind === "wait" ? this.wait : kind === "seen" ? this.seen : this.other;
	}

	bands() {
		return [
			bandOf("runnable", "depth", [this.ready]), bandOf("queued", "depth", [this.queue]),
			bandOf("wait", "depth", [this.wait]), bandOf("no run", "depth", [this.seen]),
		].filter(hasBoxes);
	}
}

/**
 * Adds what belongs to no request on the page.
 * @param {Trace} trace
 * @param {BoxVisitor} add
 */
function addStrays({ slices, waits }, add) {
	for (let row = 0; row < waits.count; row++)
		if (Number.isNaN(waits.request[row]))
			add("wait", waits.engine[row], during(waits.end[row] - waits.length[row], waits.end[row]), row);
	for (let row = -1; (row = slices.kind.indexOf(HELD.BY_OTHER, row + 1)) >= 0;)
		add("other", slices.engine[row], during(slices.start[row], slices.end[row]), row);
}

/**
 * Fills a lane of execution for each engine and main client, and the queues of each engine or client.
 * Applies --max-items, and notes in the trace if it cut anything off.
 * @param {Trace} trace
 * @param {boolean} byClient
 */
function fillLanes(trace, byClient) {
	const { duration, requests, slices, clientOfTask, options: { max_items: cap, skipped } } = trace;
	const counts = trace.engines.map(() => new Uint32Array(MAIN_CLIENTS + 1));
	const mainOfTask = clientOfTask.map(client => Math.min(client, MAIN_CLIENTS));
	for (let row = 0; row < slices.count; row++)
		if (slices.kind[row] === HELD.TO_EXECUTE) counts[slices.engine[row]][mainOfTask[requests.task[slices.owner[row]]]]++;
	const executes = counts.map(engine => Array.from(engine, (count, client) =>
		new Lane("execute", count, client < MAIN_CLIENTS ? trace.clients[client]?.colour : "other")));
	const queues = byClient
		? Array.from({ length: MAIN_CLIENTS + 1 }, () => new Queues())
		: counts.map(engine => new Queues(engine.reduce((sum, count) => sum + count)));
	let room = cap, client = MAIN_CLIENTS;
	/** @type {BoxVisitor} */
	const add = (kind, engine, { from, to }, owner) => {
		// A request that was only seen has its box in any case, however short or early it is.
		const start = Math.max(kind === "seen" ? Math.min(from, duration - 1) : from, 0);
		const end = Math.min(kind === "seen" ? Math.max(to, from + 1, 1) : to, duration);
		if (start >= end) return;
		if (cap && !skipped.includes(kind) && room-- <= 0) trace.capped = true;
		else (kind === "execute" ? executes[engine][client] : queues[byClient ? client : engine].lane(kind)).add(start, end, owner);
	};
	for (let id = 0; id < requests.count; id++) {
		client = mainOfTask[requests.task[id]];
		visitBoxes(trace, id, add);
	}
	client = MAIN_CLIENTS;
	addStrays(trace, add);
	return { executes, queues };
}

/** @param {{ name: string }} a @param {{ name: string }} b */
function byName(a, b) {
	return a.name.localeCompare(b.name, "en", { numeric: true });
}

/** @param {Trace} trace @returns {Row[]} */
export function engineRows(trace) {
	const { executes, queues } = fillLanes(trace, false);
	/** @type {Row[]} */
	const rows = trace.engines.map(({ name, side_by_side: sideBySide }, index) => {
		const { ctxsave, other } = queues[index];
		const held = bandOf("execute", "load", [...executes[index], ctxsave, other], ENGINE_HEIGHT, sideBySide);
		return { subject: "engine", name, index, bands: [held, ...queues[index].bands()] };
	});
	const shown = rows.filter(row => row.bands.some(hasBoxes));
	for (const name of Object.keys(trace.figures.engines))
		if (!shown.some(row => row.name === name)) shown.push({ subject: "engine", name, index: NaN, bands: [] });
	return shown.sort(byName);
}

/** @param {Trace} trace @returns {Row[]} */
export function clientRows(trace) {
	const { executes, queues } = fillLanes(trace, true);
	return queues.map(/** @returns {Row} */ (own, index) => ({
		subject: "client",
		name: index < MAIN_CLIENTS ? trace.clients[index]?.name : "Others",
		index,
		bands: [
			...trace.engines.map(({ name, side_by_side: sideBySide }, engine) =>
				bandOf(name, "load", [executes[engine][index]], LINE_HEIGHT + 2, sideBySide)).filter(hasBoxes).sort(byName),
			...own.bands(),
		],
	})).filter(row => row.bands.length);
}
