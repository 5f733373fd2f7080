// What a choice stands for: its time, its boxes, and the chain of requests that held it up.
import { extentOf, findRequest, requestOfBox } from "./requests.js";
import { storyOf } from "./story.js";
import { NONE } from "./tables.js";
/** @import { Box } from "./layout.js" */
/** @import { Row } from "./rows.js" */
/** @import { Story } from "./story.js" */
/** @import { Trace } from "./tables.js" */

/**
 * @typedef {Box & { group: number }} Spot a box, and the row that it is in
 * @typedef {Choice & { extent: TimeRange, story: Story | null, chain: number[] }} Selection
 */

/** @param {Trace} trace @param {Choice} choice */
export function exists(trace, { kind, id }) {
	if (kind === "mark") return id < trace.notes.count && trace.notes.textOf(id) !== "";
	return id < { request: trace.requests.count, frame: trace.frames.count, gap: trace.answers.gaps.length }[kind];
}

/** @param {Trace} trace @param {Box} box @returns {Choice | null} */
export function choiceOfBox(trace, { lane: { kind, owner }, index }) {
	const id = requestOfBox(trace, kind, owner[index]);
	if (!Number.isNaN(id)) return { kind: "request", id };
	if (kind === "frame") return { kind, id: owner[index] };
	return kind === "mark" || kind === "span" ? { kind: "mark", id: owner[index] } : null;
}

/** @param {Trace} trace @param {Choice} choice @returns {TimeRange} */
function extentOfChoice(trace, { kind, id }) {
	if (kind === "request") return extentOf(trace, id);
	if (kind === "gap") {
		const { start_ns: start, duration_ns: length } = trace.answers.gaps[id];
		return { from: start - trace.origin, to: start - trace.origin + length };
	}
	const { start, end } = kind === "frame" ? trace.frames : trace.notes;
	return { from: start[id], to: end[id] };
}

/** The request that a late frame is put down to, or NONE. @param {Trace} trace @param {number} frame */
export function culpritRequest(trace, frame) {
	const culprit = trace.frames.culpritOf(frame);
	return culprit ? findRequest(trace, culprit, trace.frames.start[frame]) : NONE;
}

/** @param {Trace} trace @param {Choice} choice @returns {Promise<Selection>} */
export async function resolve(trace, { kind, id }) {
	const request = kind === "request" ? id : kind === "frame" ? culpritRequest(trace, id) : NONE;
	const story = request === NONE ? null : await storyOf(trace, request);
	const chain = [...(kind === "frame" ? [request] : []), ...story?.blockers.map(blocker => blocker.id) ?? [], NONE];
	return { kind, id, extent: extentOfChoice(trace, { kind, id }), story, chain: chain.slice(0, chain.indexOf(NONE)) };
}

/** @param {Row[]} rows @param {TimeRange} range @param {(box: Box, row: Row) => boolean} wanted @returns {Spot[]} */
function locate(rows, range, wanted) {
	return rows.flatMap((row, group) => row.bands.flatMap(band => band.lanes).flatMap(lane =>
		lane.within(range).map(index => ({ lane, index, group })).filter(spot => wanted(spot, row))));
}

/**
 * The boxes of the selection, and then those of each link of its chain.
 * @param {Trace} trace
 * @param {Row[]} rows
 * @param {Selection} selection
 */
export function spotsOf(trace, rows, selection) {
	/** @type {Choice[]} */
	const choices = [selection, ...selection.chain.map(/** @returns {Choice} */ id => ({ kind: "request", id }))];
	const spots = choices.map(choice => {
		const { from, to } = extentOfChoice(trace, choice);
		return locate(rows, { from: Math.min(from, trace.duration), to: Math.max(to, 0) }, box => {
			const owner = choiceOfBox(trace, box);
			return owner?.kind === choice.kind && owner.id === choice.id && box.lane.kind !== "wait";
		});
	});
	// A competitor for the CPU has no box, but the thread's wait for it has.
	const { frames, causes } = trace;
	if (selection.kind === "frame" && causes[frames.late[selection.id] - 1] === "cpu_contention") {
		const length = (/** @type {Box} */ { lane, index }) => lane.end[index] - lane.start[index];
		spots.push(locate(rows, selection.extent, (box, row) =>
			box.lane.kind === "runnable" && row.index === frames.stream[selection.id])
			.sort((a, b) => length(b) - length(a)).slice(0, 1));
	}
	return spots;
}
