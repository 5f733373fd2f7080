// The words on a box, and in its tooltip.
import { clientName, engineOf, flagsOf, requestName, taskName } from "./requests.js";
import { requestOfBox } from "./rows.js";
import { FLAG, NOTE } from "./tables.js";
import { shortTime } from "./units.js";
/** @import { Box } from "./layout.js" */
/** @import { Trace } from "./tables.js" */

export const MARKS = [
	{ flag: FLAG.MERGED, sign: "+", meaning: "Merged: it shared a port submission with a later request." },
	{ flag: FLAG.UNSIGNALLED, sign: "~", meaning: "Unsignalled: only an out or a retire shows its end." },
	{ flag: FLAG.PARTIAL, sign: "!", meaning: "Incomplete: some of its events are missing." },
	{ flag: FLAG.UNFINISHED, sign: "!", meaning: "Incomplete: the trace ended before it did." },
];

export const LOSSES = {
	[NOTE.LOST]: "events lost", [NOTE.SUSPECTED]: "suspected loss", [NOTE.MALFORMED]: "malformed line",
};

/** Empty where the trace shows no ports. @param {Trace} trace @param {number} id */
export function portOf(trace, id) {
	if (engineOf(trace, id).accuracy !== "measured") return "";
	return flagsOf(trace, id) & FLAG.SECOND_PORT ? "1" : "0";
}

/** @param {Trace} trace @param {number} id */
function markedName(trace, id) {
	const flags = flagsOf(trace, id);
	return requestName(trace, id) + MARKS.map(({ flag, sign }) => (flags & flag ? sign : "")).join("");
}

/**
 * Lines of parts, each with its most telling part first, since a narrow box drops the rest.
 * @param {Trace} trace
 * @param {Box} box
 * @returns {string[][]}
 */
export function captionOf(trace, { lane, index }) {
	const owner = lane.owner[index], id = requestOfBox(trace, lane.kind, owner);
	const length = shortTime(lane.end[index] - lane.start[index]);
	switch (lane.kind) {
	case "execute": {
		const port = portOf(trace, id);
		return [[markedName(trace, id), clientName(trace, id)], port ? [length, `port ${port}`] : [length]];
	}
	case "wait": {
		const waiter = taskName(trace, trace.waits.task[owner]);
		return [Number.isNaN(id) ? [length, waiter] : [requestName(trace, id), length, waiter]];
	}
	case "other": return [[taskName(trace, owner)], [length]];
	case "freq": return [[`${owner} MHz`]];
	case "busy": return [[length]];
	case "vblank": return [[`crtc ${owner}`]];
	case "mark": return [[trace.notes.texts[owner]]];
	case "loss": return [[LOSSES[owner]]];
	default: return [[requestName(trace, id), length]];
	}
}

/** @param {Trace} trace @param {Box} box */
export function tooltipOf(trace, box) {
	return `${box.lane.kind}: ${captionOf(trace, box).map(parts => parts.join(" · ")).join("\n")}`;
}
