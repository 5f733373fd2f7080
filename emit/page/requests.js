// What the tables say of one request.
import { FLAG, HELD, NONE } from "./tables.js";
/** @import { Trace } from "./tables.js" */

/** @param {Trace} trace @param {number} id */
export function requestName({ contexts, requests }, id) {
	return `${contexts[requests.context[id]]}/${requests.seqno[id]}`;
}

/** @param {Trace} trace @param {number} task */
export function taskName({ tasks }, task) {
	const { comm, tid } = tasks[task];
	return comm ?? (tid === null ? "unknown" : `thread ${tid}`);
}

/** @param {Trace} trace @param {number} id */
export function clientName(trace, id) {
	return taskName(trace, trace.requests.task[id]);
}

/** @param {Trace} trace @param {number} id */
export function engineOf({ engines, results, slices }, id) {
	return engines[results.engine[results.rowOf[id]] ?? slices.engine[slices.first[id]]] ?? engines[0];
}

/** @param {Trace} trace @param {number} id */
export function flagsOf({ results }, id) {
	return results.flags[results.rowOf[id]] ?? FLAG.PARTIAL;
}

/** @param {Trace} trace @param {number} id */
export function latencyOf({ results }, id) {
	const row = results.rowOf[id];
	return Math.max(results.done[row] - results.add[row], 0);
}

/** @param {Trace} trace @param {number} id */
export function figuresOf(trace, id) {
	const { results } = trace;
	const [add, submit, done, execute, ctxsave, preemptions] = [
		results.add, results.submit, results.done, results.execute, results.ctxsave, results.preemptions,
	].map(column => column[results.rowOf[id]] ?? NaN);
	return {
		add, submit, done, execute, ctxsave, preemptions,
		queued: Math.max(submit - add, 0),
		runnable: Math.max(done - submit - execute, 0),
		latency: latencyOf(trace, id),
	};
}

/** @typedef {(kind: Kind, engine: number, start: number, end: number, owner: number) => void} BoxVisitor */

/**
 * Visits a request's boxes, unclipped. A wait's owner is its own row; any other's is the request.
 * @param {Trace} trace
 * @param {number} id
 * @param {BoxVisitor} visit
 */
export function visitBoxes({ results, slices, waits }, id, visit) {
	const row = results.rowOf[id];
	let ready = results.submit[row];
	// No comparison with an unknown time holds, so such a box is left out.
	if (results.add[row] < ready) visit("queue", results.engine[row], results.add[row], ready, id);
	for (let slice = slices.first[id]; slice !== NONE; slice = slices.next[slice]) {
		const engine = slices.engine[slice], start = slices.start[slice], end = slices.end[slice];
		if (slices.kind[slice] === HELD.TO_SAVE) {
			visit("ctxsave", engine, start, end, id);
			continue;
		}
		if (ready < start) visit("ready", engine, ready, start, id);
		visit("execute", engine, start, end, id);
		ready = Math.max(ready, end);
	}
	if (ready < results.done[row] && results.execute[row] >= 0)
		visit("ready", results.engine[row], ready, results.done[row], id);
	for (let wait = waits.first[id]; wait !== NONE; wait = waits.next[wait])
		visit("wait", waits.engine[wait], waits.end[wait] - waits.length[wait], waits.end[wait], wait);
}

/** From its first sign of life to its last. @param {Trace} trace @param {number} id */
export function extentOf(trace, id) {
	const { add, submit, done } = figuresOf(trace, id);
	const known = [add, submit, done].filter(time => !Number.isNaN(time));
	const extent = { from: Math.min(...known), to: Math.max(...known) };
	visitBoxes(trace, id, (_kind, _engine, start, end) => {
		extent.from = Math.min(extent.from, start);
		extent.to = Math.max(extent.to, end);
	});
	return extent;
}
