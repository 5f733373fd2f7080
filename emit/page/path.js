// A late frame's critical path: its links, a row for each thread on it, and the arrows between them.
import { nameOr } from "./clients.js";
import { Lane } from "./lane.js";
import { findRequest } from "./requests.js";
import { bandOf } from "./rows.js";
import { NONE } from "./tables.js";
/** @import { Row } from "./rows.js" */
/** @import { Trace } from "./tables.js" */

const LINK_HEIGHT = 18;

/**
 * @typedef {StoredLink & TimeRange & { request: number }} Link
 * @typedef {{ time: number, from: Row | number, to: Row | number }} Handover between threads, or requests
 * @typedef {{ links: Link[], rows: Row[], handovers: Handover[] }} Path
 */

/** @param {PathThread} thread */
function threadName({ comm, tid }) {
	return nameOr(comm, tid);
}

/** A competitor for the CPU is on the path, but nobody waits for it to wake them. @param {StoredLink} link */
function competitorOf({ cause, culprit }) {
	return cause === "cpu_contention" || cause === "driver" ? culprit : null;
}

/** As "render ← loader". @param {StoredLink} link */
export function waitersOf({ waiters }) {
	return waiters.map(threadName).join(" ← ");
}

/** Its cause, and then who or what that was, the most telling first. @param {StoredLink} link */
export function linkParts(link) {
	const { cause, owner, ctx, seqno, engine, library } = link, competitor = competitorOf(link);
	const request = seqno === null ? "" : `${owner ? `${owner}'s ` : ""}${engine ? "" : "fence "}${ctx}/${seqno}`;
	return [
		cause,
		competitor ? `${threadName(competitor)} held the CPU` : "",
		engine ? `${request} on ${engine}` : request,
		link.function ? `in ${link.function}` : "",
		library && !link.function ? `in ${library}` : library ?? "",
	].filter(Boolean);
}

/** The threads that wait in this link and no longer in the next were woken, the innermost first. @param {Link} link @param {Link | undefined} next */
function wakeUpsOf({ waiters }, next) {
	let shared = 1;
	while (shared < waiters.length && next?.waiters[shared]?.tid === waiters[shared].tid) shared++;
	return waiters.slice(shared).map((waker, i) => [waker, waiters[shared + i - 1]]).reverse();
}

/** @param {Trace} trace @param {number} frame @returns {Path} */
export function pathOf(trace, frame) {
	const start = trace.frames.start[frame], { name, figures } = trace.streams[trace.frames.stream[frame]];
	const links = (trace.frames.culpritOf(frame)?.path ?? []).map(link => ({
		...link,
		waiters: link.waiters.length ? link.waiters : [{ comm: name, tid: figures.tid }],
		from: start + link.offset_ns,
		to: start + link.offset_ns + link.duration_ns,
		request: link.engine ? findRequest(trace, link, start) : NONE,
	}));
	/** @type {Map<number | null, Row>} */
	const rows = new Map();
	/** @param {PathThread} thread */
	const rowOf = thread => {
		const row = rows.get(thread.tid) ??
			{ subject: "thread", name: threadName(thread), index: thread.tid ?? NaN, bands: [bandOf("", "ticks", [], LINK_HEIGHT)] };
		rows.set(thread.tid, row);
		return row;
	};
	/** @param {PathThread} thread @param {Kind} kind @param {string} fill @param {number} place */
	const addBox = (thread, kind, fill, place) => {
		const lane = new Lane(kind, 1, fill);
		lane.add(links[place].from, links[place].to, place);
		rowOf(thread).bands[0].lanes.push(lane);
	};
	const handovers = links.flatMap(/** @returns {Handover[]} */ (link, place) => {
		const last = link.waiters[link.waiters.length - 1], competitor = competitorOf(link), next = links.at(place + 1);
		for (const waiter of link.waiters.slice(0, -1)) addBox(waiter, "blocked", "blocked", place);
		addBox(last, "link", link.cause, place);
		if (competitor) addBox(competitor, "holder", "cpu", place);
		if (link.request !== NONE && next && next.request !== NONE) return [{ time: link.to, from: link.request, to: next.request }];
		return [
			...(link.request === NONE ? [] : [{ time: link.to, from: link.request, to: rowOf(last) }]),
			...wakeUpsOf(link, next).map(([waker, woken]) => ({ time: link.to, from: rowOf(waker), to: rowOf(woken) })),
		];
	});
	return { links, rows: [...rows.values()], handovers };
}
