// What a choice stands for: its time, its boxes, and the chain of requests that held it up.
import { HELD } from "./columns.js";
import { pathOf } from "./path.js";
import { clientOf, extentOf, findRequest, requestOfBox, visitBoxes } from "./requests.js";
import { lanesOf } from "./rows.js";
import { storyOf } from "./story.js";
import { NONE } from "./tables.js";
/** @import { Box } from "./layout.js" */
/** @import { Path } from "./path.js" */
/** @import { Row } from "./rows.js" */
/** @import { Story } from "./story.js" */
/** @import { Trace } from "./tables.js" */

/**
 * @typedef {Box & { group: number }} Spot a box, and the row that it is in
 * @typedef {Choice & { extent: TimeRange, story: Story | null, chain: number[], path: Path | null }} Selection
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
	return culprit?.engine ? findRequest(trace, culprit, trace.frames.start[frame]) : NONE;
}

/** @param {Trace} trace @param {Choice} choice @returns {Promise<Selection>} */
export async function resolve(trace, { kind, id }) {
	const request = kind === "request" ? id : kind === "frame" ? culpritRequest(trace, id) : NONE;
	const story = request === NONE ? null : await storyOf(trace, request);
	const chain = [...(kind === "frame" ? [request] : []), ...story?.blockers.map(blocker => blocker.id) ?? [], NONE];
	return {
		kind, id, story,
		extent: extentOfChoice(trace, { kind, id }),
		chain: chain.slice(0, chain.indexOf(NONE)),
		path: kind === "frame" && trace.frames.late[id] ? pathOf(trace, id) : null,
	};
}

/** @param {Trace} trace @param {Row[]} rows @param {Choice} choice @returns {Spot[]} */
export function spotsOf(trace, rows, choice) {
	const { from, to } = extentOfChoice(trace, choice), range = { from: Math.min(from, trace.duration), to: Math.max(to, 0) };
	return rows.flatMap((row, group) => lanesOf([row]).flatMap(lane => lane.within(range).map(index => ({ lane, index, group })))).filter(box => {
		const owner = choiceOfBox(trace, box);
		return owner?.kind === choice.kind && owner.id === choice.id && box.lane.kind !== "wait";
	});
}

/** The request of another client that held the engine longest while this one was ready, or NONE. @param {Trace} trace @param {number} id */
export function mostBehind(trace, id) {
	const { slices } = trace, held = new Map();
	visitBoxes(trace, id, (kind, engine, { from, to }) => {
		for (let row = 0; kind === "ready" && row < slices.count; row++) {
			const ns = Math.min(slices.end[row], to) - Math.max(slices.start[row], from), owner = slices.owner[row];
			if (ns > 0 && slices.engine[row] === engine && slices.kind[row] === HELD.TO_EXECUTE && clientOf(trace, owner) !== clientOf(trace, id))
				held.set(owner, (held.get(owner) ?? 0) + ns);
		}
	});
	return [...held].reduce((most, each) => (each[1] > most[1] ? each : most), [NONE, 0])[0];
}
