// Undoes the guesses of emit/timeline/html.c. Times are nanoseconds from the start of the window,
// what is unknown is NaN, and a request's id is its row.
import { readColumns } from "./columns.js";
import { byId } from "./dom.js";

export const HELD = { TO_EXECUTE: 0, TO_SAVE: 1, BY_OTHER: 2 };
export const FLAG = { MERGED: 1, UNSIGNALLED: 2, PARTIAL: 4, UNFINISHED: 8, SECOND_PORT: 16 };
export const NOTE = { FREQUENCY: 0, GPU_BUSY: 1, VBLANK: 2, MARK: 3, LOST: 4, SUSPECTED: 5, MALFORMED: 6 };
export const NONE = -1;

/** @typedef {Awaited<ReturnType<typeof readTrace>>} Trace */

/** Turns steps into the values that they lead to. @param {Int32Array | Float64Array} steps */
function accumulate(steps) {
	for (let i = 0, value = 0; i < steps.length; i++)
		if (!Number.isNaN(steps[i])) steps[i] = value += steps[i];
}

/**
 * Links the rows that belong to each request, in their order.
 * @param {number} requests
 * @param {number} rows
 * @param {(row: number) => number} requestOf gives NaN for a row without one
 */
function chain(requests, rows, requestOf) {
	const first = new Int32Array(requests).fill(NONE);
	const next = new Int32Array(rows);
	for (let row = rows - 1; row >= 0; row--) {
		const id = requestOf(row);
		if (Number.isNaN(id)) continue;
		next[row] = first[id];
		first[id] = row;
	}
	return { first, next };
}

/** @param {Description} description */
async function readNames(description) {
	const names = await readColumns("request", { task: Int32Array, context: Int32Array, seqno: Float64Array });
	const last = new Float64Array(description.contexts.length);
	for (let id = 0; id < names.seqno.length; id++)
		names.seqno[id] = last[names.context[id]] += names.seqno[id];
	return { ...names, count: names.seqno.length };
}

/** @param {Description} description @param {number} requests */
async function readSlices(description, requests) {
	const { engine, kind, owner, start, length: end } = await readColumns("slice", {
		engine: Uint8Array, kind: Uint8Array, owner: Int32Array, start: Float64Array, length: Float64Array,
	});
	const lastEnd = new Float64Array(description.engines.length);
	for (let row = 0, id = 0; row < kind.length; row++) {
		start[row] += lastEnd[engine[row]];
		lastEnd[engine[row]] = end[row] += start[row];
		if (kind[row] !== HELD.BY_OTHER) owner[row] = id += owner[row];
	}
	const links = chain(requests, kind.length, row => (kind[row] === HELD.BY_OTHER ? NaN : owner[row]));
	return { engine, kind, owner, start, end, ...links, count: kind.length };
}

/** @param {number} requests @param {Awaited<ReturnType<typeof readSlices>>} slices */
async function readResults(requests, slices) {
	const { request, ...results } = await readColumns("result", {
		request: Int32Array, engine: Uint8Array, flags: Uint8Array, preemptions: Int32Array,
		add: Float64Array, submit: Float64Array, done: Float64Array,
		execute: Float64Array, ctxsave: Float64Array,
	});
	const { add, submit, done, execute, ctxsave } = results;
	// A request that left for an engine that is not shown has no result, and reads past the end.
	const rowOf = new Int32Array(requests).fill(request.length);
	accumulate(request);
	for (let row = 0, anchor = 0; row < request.length; row++) {
		let lastEnd = NaN;
		for (let slice = slices.first[request[row]]; slice !== NONE; slice = slices.next[slice]) {
			const saving = slices.kind[slice] === HELD.TO_SAVE;
			(saving ? ctxsave : execute)[row] += slices.end[slice] - slices.start[slice];
			if (saving) continue;
			if (Number.isNaN(lastEnd)) anchor = slices.start[slice];
			lastEnd = slices.end[slice];
		}
		submit[row] += anchor;
		add[row] += Number.isNaN(submit[row]) ? anchor : submit[row];
		done[row] += Number.isNaN(lastEnd) ? anchor : lastEnd;
		rowOf[request[row]] = row;
	}
	return { ...results, rowOf };
}

/** @param {number} requests */
async function readWaits(requests) {
	const waits = await readColumns("wait", {
		engine: Uint8Array, task: Int32Array, request: Float64Array, end: Float64Array, length: Float64Array,
	});
	const count = waits.end.length;
	accumulate(waits.request);
	accumulate(waits.end);
	return { ...waits, ...chain(requests, count, row => waits.request[row]), count };
}

async function readNotes() {
	const { kind, value, start, length: end, text } = await readColumns("note", {
		kind: Uint8Array, value: Float64Array, start: Float64Array, length: Float64Array, text: Uint8Array,
	});
	for (let row = 0, lastEnd = 0, marks = 0; row < kind.length; row++) {
		start[row] += lastEnd;
		lastEnd = end[row] += start[row];
		if (kind[row] === NOTE.MARK) value[row] = marks++;
	}
	const texts = new TextDecoder().decode(text).split("\0");
	return { kind, value, start, end, texts, count: kind.length };
}

export async function readTrace() {
	/** @type {Description} */
	const description = JSON.parse(byId("description").textContent ?? "");
	const requests = await readNames(description);
	const slices = await readSlices(description, requests.count);
	return {
		...description,
		duration: description.figures.window.duration_ns,
		requests,
		slices,
		results: await readResults(requests.count, slices),
		waits: await readWaits(requests.count),
		notes: await readNotes(),
	};
}
