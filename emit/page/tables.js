// Undoes the guesses of emit/timeline/*_tables.c. Times are nanoseconds from the start of the
// window, what is unknown is NaN, and a request's id is its row.
import { HELD, NOTE, accumulate, accumulateStretches, readColumns, textsOf } from "./columns.js";
import { clientsOf } from "./clients.js";
import { byId } from "./dom.js";
/** @import { Column } from "./decode.js" */

export const NONE = -1;

/** @typedef {Awaited<ReturnType<typeof readTrace>>} Trace */

/**
 * Links the rows that belong to each request, in their order.
 * @param {number} requests
 * @param {Column} owners
 * @param {Column} [kinds] of slices
 */
function chain(requests, owners, kinds) {
	const first = new Int32Array(requests).fill(NONE);
	const next = new Int32Array(owners.length);
	for (let row = owners.length - 1; row >= 0; row--) {
		const id = owners[row];
		if (Number.isNaN(id) || kinds?.[row] === HELD.BY_OTHER) continue;
		next[row] = first[id];
		first[id] = row;
	}
	return { first, next, count: owners.length };
}

/** @param {Description} description */
async function readNames(description) {
	const { task, context, seqno, kernel } = await readColumns("request");
	const last = new Float64Array(description.contexts.length);
	for (let id = 0; id < seqno.length; id++) seqno[id] = last[context[id]] += seqno[id];
	return { task, context, seqno, kernel, count: seqno.length };
}

/** @param {Description} description */
async function readSlices(description) {
	const { engine, kind, owner, start, length: end } = await readColumns("slice");
	const lastEnd = new Float64Array(description.engines.length);
	for (let row = 0, id = 0; row < kind.length; row++) {
		start[row] += lastEnd[engine[row]];
		lastEnd[engine[row]] = end[row] += start[row];
		if (kind[row] !== HELD.BY_OTHER) owner[row] = id += owner[row];
	}
	return { engine, kind, owner, start, end };
}

/**
 * Returns the row of each request.
 * @param {Awaited<ReturnType<typeof readColumns<"result">>>} results
 * @param {Awaited<ReturnType<typeof readSlices>> & ReturnType<typeof chain>} slices
 */
function placeResults({ request, add, submit, done }, { first, next, kind, start, end }) {
	// A request that left for an engine that is not shown has no result, and reads past the end.
	const rowOf = new Int32Array(first.length).fill(request.length);
	accumulate(request);
	for (let row = 0, opening = NONE; row < request.length; row++) {
		let closing = NONE;
		for (let slice = first[request[row]]; slice !== NONE; slice = next[slice]) {
			if (kind[slice] === HELD.TO_SAVE) continue;
			if (closing === NONE) opening = slice;
			closing = slice;
		}
		const anchor = opening === NONE ? 0 : start[opening];
		submit[row] += anchor;
		add[row] += Number.isNaN(submit[row]) ? anchor : submit[row];
		done[row] += closing === NONE ? anchor : end[closing];
		rowOf[request[row]] = row;
	}
	return rowOf;
}

async function readSightings() {
	const { request, start, length: end } = await readColumns("sighting");
	accumulate(request);
	accumulateStretches(start, end);
	return { start, end, rowOf: new Map(Array.from(request, (id, row) => [id, row])) };
}

async function readWaits() {
	const waits = await readColumns("wait");
	accumulate(waits.request);
	accumulate(waits.end);
	return waits;
}

/** @param {Description} description */
async function readNotes(description) {
	const { kind, value, start, length: end, text } = await readColumns("note");
	const texts = textsOf(text), numbers = new Int32Array(kind.length);
	accumulateStretches(start, end, description.figures.window.start_ns);
	for (let row = 0, count = 0; row < kind.length; row++)
		numbers[row] = kind[row] === NOTE.MARK || kind[row] === NOTE.SPAN ? count++ : NONE;
	/** Empty for a note that is no mark or span. @param {number} row */
	const textOf = row => (numbers[row] >= 0 ? texts(numbers[row]) : "");
	return { kind, value, start, end, textOf, count: kind.length };
}

/** @param {Description} description */
async function readFrames({ streams, causes: { length: causeCount } }) {
	const { start, causes, culprit, ...others } = await readColumns("frame");
	const end = new Float64Array(start.length), stream = new Uint16Array(start.length);
	const culprits = textsOf(culprit);
	/** @param {number} row */
	const causesOf = row => Array.from(causes.subarray(row * causeCount, (row + 1) * causeCount));
	/** @param {number} row @returns {Culprit | null} */
	const culpritOf = row => JSON.parse(culprits(row) || "null");
	let row = 0;
	streams.forEach(({ figures: { count } }, index) => {
		for (let last = 0, stop = row + count; row < stop; row++) {
			start[row] += last;
			last = end[row] = causesOf(row).reduce((sum, ns) => sum + ns, start[row]);
			stream[row] = index;
		}
	});
	return { ...others, start, end, stream, causesOf, culpritOf, count: start.length };
}

export async function readTrace() {
	/** @type {Description} */
	const description = JSON.parse(byId("description").textContent ?? "");
	const [requests, sliceRows, results, waits, sightings, notes, frames] = await Promise.all([
		readNames(description), readSlices(description), readColumns("result"), readWaits(),
		readSightings(), readNotes(description), readFrames(description),
	]);
	const slices = { ...sliceRows, ...chain(requests.count, sliceRows.owner, sliceRows.kind) };
	return {
		...description,
		...clientsOf(description),
		answers: { ...description.answers, gaps: description.answers.gaps ?? [] },
		origin: description.figures.window.start_ns,
		duration: description.figures.window.duration_ns,
		requests, slices, sightings, notes, frames,
		results: { ...results, rowOf: placeResults(results, slices) },
		waits: { ...waits, ...chain(requests.count, waits.request) },
	};
}
