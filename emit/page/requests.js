// What the tables say of one request.
import { colourNumber, nameOr } from "./clients.js";
import { FLAG, HELD } from "./columns.js";
import { clientKey } from "./dom.js";
import { NONE } from "./tables.js";
/** @import { Trace } from "./tables.js" */

/** @param {Trace} trace @param {number} id */
export function requestName({ contexts, requests }, id) {
	return `${contexts[requests.context[id]]}/${requests.seqno[id]}`;
}

/** Empty unless the trace is a compute profile. @param {Trace} trace @param {number} id */
export function kernelOf({ kernels, requests }, id) {
	return kernels[requests.kernel[id]] ?? "";
}

/** What it is best known by. @param {Trace} trace @param {number} id */
export function titleOf(trace, id) {
	return kernelOf(trace, id) || clientOf(trace, id).name;
}

/** @param {Trace} trace @param {number} task */
export function taskName({ tasks }, task) {
	return nameOr(tasks[task].comm, tasks[task].tid);
}

/** @param {Trace} trace @param {number} id */
export function clientOf({ clients, clientOfTask, requests }, id) {
	return clients[clientOfTask[requests.task[id]]];
}

/** The colour of its boxes. @param {Trace} trace @param {number} id */
export function keyOf(trace, id) {
	return clientKey(clientOf(trace, id).colour, [colourNumber(trace.requests.context[id])]);
}

/** @param {Trace} trace @param {number} id */
export function engineIndexOf({ results, slices }, id) {
	return results.engine[results.rowOf[id]] ?? slices.engine[slices.first[id]] ?? 0;
}

/** @param {Trace} trace @param {number} id */
export function engineOf(trace, id) {
	return trace.engines[engineIndexOf(trace, id)];
}

/** Those of its engine, unless it has no doubts: its own are only in its story. @param {Trace} trace @param {number} id @returns {Certainties} */
export function engineCertainties(trace, id) {
	const { engines } = trace.figures, { name } = engineOf(trace, id);
	return Object.hasOwn(engines, name) && !(flagsOf(trace, id) & FLAG.DOUBTLESS) ? engines[name].certainty : {};
}

/** @param {Trace} trace @param {number} id */
export function flagsOf({ results }, id) {
	return results.flags[results.rowOf[id]] ?? FLAG.PARTIAL;
}

/** @param {Trace} trace @param {number} id */
export function timesOf({ results }, id) {
	const [add, submit, done] = [results.add, results.submit, results.done]
		.map(column => column[results.rowOf[id]] ?? NaN);
	return { add, submit, done };
}

/** The range is lent for the call. @typedef {(kind: Kind, engine: number, range: TimeRange, owner: number) => void} BoxVisitor */

const lentRange = { from: NaN, to: NaN };

/** Times that were passed as arguments would each become garbage, millions of them. @param {number} from @param {number} to */
export function during(from, to) {
	lentRange.from = from;
	lentRange.to = to;
	return lentRange;
}

/**
 * Visits a request's boxes, unclipped. A wait's owner is its own row; any other's is the request.
 * @param {Trace} trace
 * @param {number} id
 * @param {BoxVisitor} visit
 */
export function visitBoxes({ results, slices, waits, sightings, kernels }, id, visit) {
	const row = results.rowOf[id];
	let ready = results.submit[row];
	// No comparison with an unknown time holds, so such a box is left out.
	if (results.add[row] < ready) visit("queue", results.engine[row], during(results.add[row], ready), id);
	for (let slice = slices.first[id]; slice !== NONE; slice = slices.next[slice]) {
		const engine = slices.engine[slice], start = slices.start[slice], end = slices.end[slice];
		if (slices.kind[slice] === HELD.TO_SAVE) {
			visit("ctxsave", engine, during(start, end), id);
			continue;
		}
		if (ready < start) visit("ready", engine, during(ready, start), id);
		visit("execute", engine, during(start, end), id);
		ready = Math.max(ready, end);
	}
	if (ready < results.done[row] && results.flags[row] & FLAG.TIMED) {
		visit("ready", results.engine[row], during(ready, results.done[row]), id);
	} else if (slices.first[id] === NONE && !kernels.length) {
		// A kernel without a slice did run, for less than the profiler's resolution.
		const seen = sightings.rowOf.get(id);
		if (seen !== undefined) visit("seen", results.engine[row], during(sightings.start[seen], sightings.end[seen]), id);
	}
	for (let wait = waits.first[id]; wait !== NONE; wait = waits.next[wait])
		visit("wait", waits.engine[wait], during(waits.end[wait] - waits.length[wait], waits.end[wait]), wait);
}

/** From its first sign of life to its last. @param {Trace} trace @param {number} id */
export function extentOf(trace, id) {
	const known = Object.values(timesOf(trace, id)).filter(time => !Number.isNaN(time));
	const extent = { from: Math.min(...known), to: Math.max(...known) };
	visitBoxes(trace, id, (_kind, _engine, { from, to }) => {
		extent.from = Math.min(extent.from, from);
		extent.to = Math.max(extent.to, to);
	});
	return extent;
}

/** When it was first seen, which is quicker to find than its extent. @param {Trace} trace @param {number} id */
export function startOf(trace, id) {
	const add = trace.results.add[trace.results.rowOf[id]];
	return Number.isFinite(add) ? add : extentOf(trace, id).from;
}

/**
 * The request of that name, or NONE. A null engine is any.
 * Where names come again, it is the first that lasts until `time`.
 * @param {Trace} trace
 * @param {RequestName} name
 */
export function findRequest(trace, { engine, ctx, seqno }, time = -Infinity) {
	const { requests, contexts } = trace;
	for (let id = NONE; seqno !== null && (id = requests.seqno.indexOf(seqno, id + 1)) !== NONE;)
		if (Number(contexts[requests.context[id]]) === ctx && (engine === null || engineOf(trace, id).name === engine) &&
			extentOf(trace, id).to >= time) return id;
	return NONE;
}

/**
 * The request that a box belongs to, or NaN.
 * @param {Trace} trace
 * @param {Kind} kind
 * @param {number} owner
 */
export function requestOfBox(trace, kind, owner) {
	if (kind === "wait") return trace.waits.request[owner];
	return kind === "execute" || kind === "ready" || kind === "queue" || kind === "ctxsave" || kind === "seen"
		? owner : NaN;
}
