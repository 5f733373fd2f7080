// The panel that tells of the selection.
import { causeOfFrame, certaintiesOfFrame, marksOf, portOf } from "./captions.js";
import { NOTE } from "./columns.js";
import { byId, cssColour, element, jumpButton, swatch } from "./dom.js";
import { markButton, requestButton } from "./lists.js";
import { linkParts, waitersOf } from "./path.js";
import { clientOf, engineOf, findRequest, kernelOf, keyOf, requestName, taskName, timesOf, visitBoxes } from "./requests.js";
import { culpritRequest, mostBehind } from "./selection.js";
import { NONE } from "./tables.js";
import { exactTime, shortTime, signed, timestamp } from "./units.js";
/** @import { Chart } from "./chart.js" */
/** @import { Path } from "./path.js" */
/** @import { Story } from "./story.js" */
/** @import { Trace } from "./tables.js" */

const MOST_WAITS = 6;
const MOST_MARKS = 100;
const STAGES = /** @type {const} */ ([
	["queued", "queue"], ["runnable", "ready"], ["execute", ""], ["ctxsave", "ctxsave"], ["latency", ""],
]);

/** @type {Record<string, string>} */
const IDLE_CAUSES = { idle_runnable: "work was ready", idle_blocked: "work was blocked", idle_empty: "no work" };

/**
 * @param {[string, string, (string | HTMLElement)?][]} facts each with a name, a value and maybe a colour
 * @param {Record<string, string>} meanings of the names
 */
function factList(facts, meanings = {}) {
	return element("dl", "", ...facts.filter(([, value]) => value).flatMap(([name, value, fill]) => {
		const term = element("dt", "", typeof fill === "string" && fill ? swatch(fill) : fill ?? "", name);
		if (Object.hasOwn(meanings, name)) term.title = meanings[name];
		return [term, element("dd", "", value)];
	}));
}

/** The largest first. @param {Trace} trace @param {[string, number][]} causes @param {Certainty | undefined} certainty */
function causeList(trace, causes, certainty) {
	const ranked = causes.filter(([, ns]) => ns > 0).sort((a, b) => b[1] - a[1]);
	const bar = element("div", "causes", ...ranked.map(([cause, ns]) => {
		const part = element("span", "");
		part.style.cssText = `flex: ${ns}; background: ${cssColour(cause)}`;
		return part;
	}));
	return ranked.length ? [bar, factList(ranked.map(([cause, ns]) => [cause, signed(certainty, shortTime(ns)), cause]), trace.meanings)] : [];
}

/** @param {Chart} chart @param {Story | null} story */
function blockerList(chart, story) {
	return story?.blockers.map(({ id, name, inferred }, i) => {
		const lead = signed(inferred ? "estimate" : "exact", i ? "that by" : "blocked by");
		const button = id === NONE ? jumpButton(lead, "unknown", name || "a request that is not on this page", null)
			: requestButton(chart, id, lead);
		if (inferred) button.title += "\nThe events do not name the blocker. This one ended just before the submit.";
		return button;
	}) ?? [];
}

/** @param {Trace} trace @param {number} id */
function waitList(trace, id) {
	/** @type {[string, string][]} */
	const waits = [];
	visitBoxes(trace, id, (kind, _engine, { from, to }, wait) => {
		if (kind === "wait") waits.push([taskName(trace, trace.waits.task[wait]), exactTime(to - from)]);
	});
	return waits.length ? [element("h3", "", "Waited for by"), factList(waits.slice(0, MOST_WAITS))] : [];
}

/** @param {Chart} chart @param {number} id @param {Story} story */
function ofRequest(chart, id, story) {
	const { trace } = chart, { certainty, competitor } = story;
	const { name, accuracy } = engineOf(trace, id), { add, done } = timesOf(trace, id);
	const task = trace.requests.task[id], behind = competitor === NONE ? NONE : mostBehind(trace, id);
	return [
		element("h2", "", `Request ${requestName(trace, id)}`),
		factList([["kernel", kernelOf(trace, id)], ["client", clientOf(trace, id).name, keyOf(trace, id)], ["engine", `${name} (${accuracy})`]]),
		...marksOf(chart, id).map(({ meaning }) => element("p", "quiet", meaning)),
		...causeList(trace, Object.entries(story.causes), certainty.causes),
		behind === NONE ? factList([["most behind", competitor === NONE ? "" : trace.clients[trace.clientOfTask[competitor]].name]])
			: requestButton(chart, behind, "most behind"),
		...blockerList(chart, story),
		element("h3", "", "Stages"),
		factList([
			// A profile does not say when a kernel was ready.
			...STAGES.filter(([stage]) => stage !== "runnable" || !trace.kernels.length).map(/** @returns {[string, string, string]} */ ([stage, fill]) =>
				[stage, signed(certainty[stage], (certainty[stage] === "estimate" ? shortTime : exactTime)(story.stages[stage])), fill]),
			["preemptions", story.preemptions ? String(story.preemptions) : ""],
			["port", portOf(trace, id)],
			["thread", trace.tasks[task].tid === null ? "" : `${taskName(trace, task)} (${trace.tasks[task].tid})`],
			["added at", timestamp(trace.origin + add)],
			["done at", signed(certainty.latency, timestamp(trace.origin + done))],
		]),
		...waitList(trace, id),
	];
}

/** Each link leads to its request, or else to its own time. @param {Chart} chart @param {Path | null} path */
function linkList(chart, path) {
	const buttons = path?.links.map(link => jumpButton(shortTime(link.duration_ns), link.cause, `${waitersOf(link)}: ${linkParts(link).join(" · ")}`,
		() => (link.request === NONE ? chart.jumpToRange(link) : chart.jumpTo({ kind: "request", id: link.request })))) ?? [];
	return buttons.length ? [element("h3", "", "Critical path"), element("div", "links", ...buttons)] : [];
}

/** @param {Chart} chart @param {number} frame */
function markList(chart, frame) {
	const { frames, notes } = chart.trace, range = { from: frames.start[frame], to: frames.end[frame] - 1 };
	const rows = [chart.notes.mark, chart.notes.span].flatMap(lane => lane.within(range).map(index => lane.owner[index]))
		.filter(row => notes.start[row] >= range.from).sort((a, b) => notes.start[a] - notes.start[b]);
	const rest = rows.length > MOST_MARKS ? element("p", "quiet", `Zoom in for the other ${rows.length - MOST_MARKS}.`) : "";
	return rows.length ? [element("h3", "", "Marks"), element("div", "marks", ...rows.slice(0, MOST_MARKS).map(row => markButton(chart, row, range.from)), rest)] : [];
}

/** @param {Chart} chart @param {number} frame @param {Story | null} story of its culprit @param {Path | null} path */
function ofFrame(chart, frame, story, path) {
	const { trace } = chart, { frames } = trace, { name, figures } = trace.streams[frames.stream[frame]];
	const cause = causeOfFrame(trace, frame), certainty = certaintiesOfFrame(trace, frame);
	const culprit = frames.culpritOf(frame), request = culpritRequest(trace, frame);
	return [
		element("h2", "", cause ? `Late frame of ${name}: ${signed(certainty.causes, cause)}` : `Frame of ${name}`),
		...(cause ? [element("p", "", culprit?.text || `${trace.meanings[cause]}.`)] : []),
		...(request === NONE ? [] : [requestButton(chart, request, "culprit"), ...blockerList(chart, story)]),
		...(request === NONE && culprit?.engine ? [element("p", "quiet", "A filter or a cap left that request off this page.")] : []),
		...linkList(chart, path),
		...causeList(trace, frames.causesOf(frame).map((ns, i) => [trace.causes[i], ns]), certainty.causes),
		factList([
			["took", signed(certainty.length, shortTime(frames.end[frame] - frames.start[frame]))],
			["target", shortTime(figures.target_ns)],
			["on the GPU", signed(certainty.causes, shortTime(frames.gpu[frame]))],
			["began at", timestamp(trace.origin + frames.start[frame])],
			["bounded by", figures.source],
			["process", figures.pid === null ? "" : `${figures.process ?? "pid"} ${figures.pid}`],
		]),
		...markList(chart, frame),
	];
}

/** @param {Trace} trace @param {number} row */
function ofMark(trace, row) {
	const { notes } = trace, isSpan = notes.kind[row] === NOTE.SPAN;
	return [
		element("h2", "", isSpan ? "Span" : "Mark"),
		element("p", "", notes.textOf(row)),
		factList([
			["thread", taskName(trace, notes.value[row])],
			["at", timestamp(trace.origin + notes.start[row])],
			["took", isSpan ? exactTime(notes.end[row] - notes.start[row]) : ""],
		]),
	];
}

/** @param {Chart} chart @param {number} index */
function ofGap(chart, index) {
	const { trace } = chart, gap = trace.answers.gaps[index], next = findRequest(trace, gap, gap.start_ns - trace.origin);
	return [
		element("h2", "", `Gap on ${gap.engine}`),
		factList([
			["idle for", signed(gap.certainty.duration_ns, exactTime(gap.duration_ns))],
			["mostly with", IDLE_CAUSES[gap.cause ?? ""] ?? ""],
			["during", gap.during ?? ""],
			["began at", timestamp(gap.start_ns)],
		]),
		...(next === NONE ? [] : [requestButton(chart, next, "ended by")]),
	];
}

/** @param {Chart} chart */
function detailsOf(chart) {
	if (!chart.selection) return [];
	const { kind, id, story, path } = chart.selection;
	if (kind === "request" && story) return ofRequest(chart, id, story);
	return kind === "frame" ? ofFrame(chart, id, story, path) : kind === "gap" ? ofGap(chart, id) : ofMark(chart.trace, id);
}

/** @param {Chart} chart */
export function setUpDetails(chart) {
	chart.addEventListener("select", () => {
		byId("details").replaceChildren(...detailsOf(chart));
		byId("panel").scrollTop = 0;
	});
}
