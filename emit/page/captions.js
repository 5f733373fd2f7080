// The words on a box, and in its tooltip.
import { DOUBTED, FLAG, NOTE } from "./columns.js";
import { startsNear, xOf } from "./layout.js";
import { linkParts, waitersOf } from "./path.js";
import {
	engineCertainties, engineOf, extentOf, flagsOf, requestName, requestOfBox, taskName, titleOf, visitBoxes,
} from "./requests.js";
import { shortTime, signed, timestamp } from "./units.js";
/** @import { Chart } from "./chart.js" */
/** @import { Box } from "./layout.js" */
/** @import { Trace } from "./tables.js" */

/** What each kind is called, and what it means. @type {Partial<Record<Kind, [string, string]>>} */
export const KINDS = {
	queue: ["queued", "Added, but blocked on fences or dependencies"],
	ready: ["runnable", "Ready, but not on the engine"],
	execute: ["execute", "On the engine, in the colour of its process or its context"],
	ctxsave: ["ctxsave", "Done, while its context is saved"],
	wait: ["wait", "A thread waits for the request"],
	seen: ["no run", "The trace has events of the request, but shows no time on the engine"],
	other: ["other clients", "The engine is held by a client that --comm left out"],
	busy: ["GPU busy", "Some engine is busy"],
	freq: ["frequency", "The GPU's clock"],
	frame: ["frame", "A frame on time; a late one has the colour of its cause"],
	running: ["on a CPU", "The frames' thread runs"],
	runnable: ["waits for a CPU", "The frames' thread could run, but has no CPU"],
	sleeping: ["asleep", "The frames' thread sleeps, or is stopped"],
	vblank: ["vblank", "A display's vertical blank"],
	mark: ["mark", "A line written to trace_marker"],
	span: ["span", "From a mark that begins a phase to the one that ends it"],
	loss: ["events lost", "The trace may lack events here"],
};

export const SIGNS = {
	"≤": "at most", "≥": "at least", "~": "estimate", "+": "merged", "?": "unsignalled", "!": "incomplete",
};

const MOST_MARKS_IN_TOOLTIP = 8;

/** It is no flag of the tables, as a loss may be suspected only long after. */
const ACROSS_LOSS = 256;

const MARKS = [
	{ flag: FLAG.MERGED, sign: "+", meaning: "Merged: it shared a port submission with a later request." },
	{ flag: FLAG.UNSIGNALLED, sign: "?", meaning: "Unsignalled: only an out or a retire shows its end." },
	{ flag: FLAG.PARTIAL, sign: "!", meaning: "Incomplete: some of its events are missing." },
	{ flag: FLAG.UNFINISHED, sign: "!", meaning: "Incomplete: the trace ended before it did." },
	{ flag: FLAG.CANCELLED, sign: "!", meaning: "Incomplete: the scheduler dropped it." },
	{ flag: ACROSS_LOSS, sign: "!", meaning: "Unsure: events were lost during its life." },
];

const LOSSES = {
	[NOTE.LOST]: "events lost", [NOTE.SUSPECTED]: "suspected loss", [NOTE.MALFORMED]: "malformed line",
};

/** @param {Chart} chart @param {number} id */
export function marksOf({ trace, notes: { loss } }, id) {
	const flags = flagsOf(trace, id) | (loss.count && loss.within(extentOf(trace, id), 0).length ? ACROSS_LOSS : 0);
	return MARKS.filter(({ flag }) => flags & flag);
}

/** Empty where the trace shows no ports. @param {Trace} trace @param {number} id */
export function portOf(trace, id) {
	if (engineOf(trace, id).accuracy !== "measured" || trace.kernels.length) return "";
	return flagsOf(trace, id) & FLAG.SECOND_PORT ? "1" : "0";
}

/** Empty if the frame is on time. @param {Trace} trace @param {number} frame */
export function causeOfFrame({ frames, causes }, frame) {
	return causes[frames.late[frame] - 1] ?? "";
}

/** @param {Trace} trace @param {number} frame @returns {Certainties} */
export function certaintiesOfFrame({ frames }, frame) {
	return {
		causes: frames.flags[frame] & DOUBTED.CAUSES ? "estimate" : "exact",
		length: frames.flags[frame] & DOUBTED.LENGTH ? "at-most" : "exact",
	};
}

/** Its length and, if it is late, its cause and culprit. @param {Trace} trace @param {number} frame */
export function frameParts(trace, frame) {
	const { frames } = trace, certainty = certaintiesOfFrame(trace, frame), cause = causeOfFrame(trace, frame);
	return [
		signed(certainty.length, shortTime(frames.end[frame] - frames.start[frame])),
		cause && signed(certainty.causes, cause),
		frames.culpritOf(frame)?.text ?? "",
	].filter(Boolean);
}

/** A box ends where the window does, but its caption tells all that is known. @param {Trace} trace @param {Box} box @returns {[number, Certainty]} */
function lengthOf(trace, { lane: { kind, start, end, owner }, index }) {
	const id = requestOfBox(trace, kind, owner[index]);
	let ns = end[index] - start[index];
	if (start[index] > 0 && end[index] < trace.duration) return [ns, "exact"];
	if (Number.isNaN(id)) return [ns, "at-least"];
	visitBoxes(trace, id, (other, _engine, { from, to }) => {
		if (other === kind && from <= start[index] && to >= end[index]) ns = to - from;
	});
	return [ns, flagsOf(trace, id) & FLAG.UNFINISHED && end[index] >= trace.duration ? "at-least" : "exact"];
}

/** @param {Chart} chart @param {Kind} kind @param {number} id @param {[number, Certainty]} length */
function requestCaption(chart, kind, id, [ns, certainty]) {
	const { trace } = chart;
	const name = requestName(trace, id) + [...new Set(marksOf(chart, id).map(({ sign }) => sign))].join("");
	const time = signed(engineCertainties(trace, id)[KINDS[kind]?.[0] ?? ""] ?? certainty, shortTime(ns)), port = portOf(trace, id);
	if (kind === "execute") return [[titleOf(trace, id), name], port ? [time, `port ${port}`] : [time]];
	return [[titleOf(trace, id), name, time]];
}

/**
 * Lines of parts, each with its most telling part first, since a narrow box drops the rest.
 * @param {Chart} chart
 * @param {Box} box
 * @returns {string[][]}
 */
export function captionOf(chart, { lane, index }) {
	const { trace } = chart, { notes } = trace;
	const owner = lane.owner[index], id = requestOfBox(trace, lane.kind, owner);
	const [ns, certainty] = lengthOf(trace, { lane, index }), length = signed(certainty, shortTime(ns));
	const link = chart.selection?.path?.links[owner];
	switch (lane.kind) {
	case "wait":
		return [[taskName(trace, trace.waits.task[owner]), ...(Number.isNaN(id) ? [] : [requestName(trace, id)]), length]];
	case "other": return [["another client"], [length]];
	case "frame": return [frameParts(trace, owner)];
	case "running": case "sleeping": case "runnable": return [[KINDS[lane.kind]?.[0] ?? "", length]];
	case "link": return [link ? [...linkParts(link), shortTime(link.duration_ns)] : []];
	case "holder": return [["holds the CPU", ...(link?.function ? [`in ${link.function}`] : []), shortTime(ns)]];
	case "blocked": return [["waits", link ? waitersOf(link) : "", shortTime(ns)]];
	case "freq": return [[`${owner} MHz`]];
	case "busy": return [[signed(trace.figures.gpu.certainty.busy_pct ?? certainty, shortTime(ns))]];
	case "mark": return [[notes.textOf(owner)]];
	case "span": return [[notes.textOf(owner), length]];
	case "loss": return [[LOSSES[notes.kind[owner]]]];
	default: return requestCaption(chart, lane.kind, id, [ns, certainty]);
	}
}

/** Marks may lie closer than a pointer can tell apart. @param {Chart} chart @param {Box} box */
function linesOfBox(chart, box) {
	const { lane, index } = box, { scene, trace } = chart;
	const lines = captionOf(chart, box).map(parts => parts.join(" · "));
	if (lane.kind === "mark") {
		const near = startsNear(lane, scene, xOf(scene, lane.start[index])).map(other => `mark: ${trace.notes.textOf(lane.owner[other])}`);
		return near.length > MOST_MARKS_IN_TOOLTIP ? [...near.slice(0, MOST_MARKS_IN_TOOLTIP), "Zoom in for more."] : near;
	}
	const title = KINDS[lane.kind]?.[0];
	return title && !lines[0].startsWith(title) ? lines.with(0, `${title}: ${lines[0]}`) : lines;
}

/** Empty if there is nothing at that place. @param {Chart} chart @param {{ box?: Box, x: number }} place */
export function tooltipOf(chart, { box, x }) {
	const { scene, trace, notes: { vblank } } = chart;
	const vblanks = scene.hidden.has("vblank") || Number.isNaN(x) ? [] : startsNear(vblank, scene, x);
	return [
		...(box ? linesOfBox(chart, box) : []),
		...(vblanks.length > chart.notes.displays.length ? [] : vblanks)
			.map(index => `vblank of crtc${vblank.owner[index]} at ${timestamp(trace.origin + vblank.start[index])}`),
	].join("\n");
}
