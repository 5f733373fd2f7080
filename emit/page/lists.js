// The ranked lists of late frames, slow requests and long gaps, each under a tab.
import { causeOfFrame, frameParts } from "./captions.js";
import { NOTE } from "./columns.js";
import { byId, element, jumpButton } from "./dom.js";
import { engineOf, findRequest, keyOf, requestName, titleOf } from "./requests.js";
import { NONE } from "./tables.js";
import { shortTime, signed } from "./units.js";
/** @import { Chart } from "./chart.js" */
/** @import { Trace } from "./tables.js" */

const LISTED_FRAMES = 100;
const LISTED_GAPS = 10;
const TABS = { late: "Late frames", slowest: "Slowest", gaps: "Gaps", matches: "Found" };

/** @param {Chart} chart @param {number} id @param {string} figure */
export function requestButton(chart, id, figure) {
	const { trace } = chart;
	return jumpButton(figure, keyOf(trace, id), `${titleOf(trace, id)} · ${requestName(trace, id)} · ${engineOf(trace, id).name}`,
		() => chart.jumpTo({ kind: "request", id }));
}

/** The late ones, the longest first. @param {Trace} trace */
export function worstFrames({ frames }) {
	const lengthOf = (/** @type {number} */ frame) => frames.end[frame] - frames.start[frame];
	return [...frames.late.keys()].filter(frame => frames.late[frame]).sort((a, b) => lengthOf(b) - lengthOf(a));
}

/** @param {Chart} chart */
function lateFrames(chart) {
	const late = worstFrames(chart.trace);
	const rest = late.length > LISTED_FRAMES ? [element("p", "quiet", `--frames-csv has all ${late.length}.`)] : [];
	return [...late.slice(0, LISTED_FRAMES).map(id => frameButton(chart, id)), ...rest];
}

/** @param {Chart} chart @param {number} id */
export function frameButton(chart, id) {
	const { trace } = chart, { frames, streams } = trace;
	const [length, cause = "on time"] = frameParts(trace, id), culprit = frames.culpritOf(id)?.comm;
	const text = (streams.length > 1 ? `${streams[frames.stream[id]].name} · ` : "") + cause + (culprit ? `: ${culprit}` : "");
	return jumpButton(length, causeOfFrame(trace, id) || "frame", text, () => chart.jumpTo({ kind: "frame", id }));
}

/** @param {Chart} chart @param {number} id @param {number} since the time from which its own counts */
export function markButton(chart, id, since) {
	const { notes } = chart.trace;
	return jumpButton(`at ${shortTime(notes.start[id] - since)}`, notes.kind[id] === NOTE.SPAN ? "span" : "mark", notes.textOf(id),
		() => chart.jumpTo({ kind: "mark", id }));
}

/** @param {Trace} trace @param {number} id */
export function gapParts({ answers, origin }, id) {
	const { engine, start_ns: start, duration_ns: length, during, certainty } = answers.gaps[id];
	return [signed(certainty.duration_ns, shortTime(length)), `${engine} · idle from ${shortTime(start - origin)}${during ? ` · ${during}` : ""}`];
}

/** @param {Chart} chart @param {number} id */
export function gapButton(chart, id) {
	const [length, text] = gapParts(chart.trace, id);
	return jumpButton(length, "grid", text, () => chart.jumpTo({ kind: "gap", id }));
}

/** @param {Chart} chart */
function slowRequests(chart) {
	return chart.trace.answers.slowest?.map(row => {
		const id = findRequest(chart.trace, row), latency = signed(row.certainty.latency_ns, shortTime(row.latency_ns));
		return id === NONE ? jumpButton(latency, "unknown", `${row.ctx}/${row.seqno} · ${row.engine} · past the cap`, null)
			: requestButton(chart, id, latency);
	}) ?? [];
}

/** The engines share the list, or the least used would fill it. @param {Chart} chart */
function longGaps(chart) {
	const room = new Map(chart.engineRows.map(row => [row.name, Math.ceil(LISTED_GAPS / chart.engineRows.length)]));
	return chart.trace.answers.gaps.flatMap(({ engine }, id) => {
		const left = room.get(engine ?? "");
		if (!left) return [];
		room.set(engine ?? "", left - 1);
		return gapButton(chart, id);
	});
}

/** What a search found, or else the late frames, if there are any. */
function firstList() {
	if (!byId("matches-tab").hidden) return "matches";
	return byId("late").querySelector("button") || byId("slowest-tab").hidden ? "late" : "slowest";
}

/** The list that is shown, unless that is the first. */
export function chosenList() {
	return Object.keys(TABS).find(id => !byId(id).hidden && id !== firstList());
}

/** @param {string | null} wanted the first list stands in for one that has no tab */
export function showList(wanted = null) {
	const shown = Object.keys(TABS).find(id => id === wanted && !byId(`${id}-tab`).hidden) ?? firstList();
	byId("lists").scrollTop = 0;
	for (const id of Object.keys(TABS)) {
		byId(id).hidden = id !== shown;
		byId(`${id}-tab`).ariaSelected = String(id === shown);
	}
}

/** @param {Chart} chart */
export function setUpLists(chart) {
	const noFrames = "This trace has no frames. Record with --trace, or give --frames.";
	/** @type {[string, HTMLElement[], string][]} */
	const lists = [
		["late", lateFrames(chart), chart.trace.streams.length ? "No frame was late." : noFrames],
		["slowest", slowRequests(chart), "This trace shows no latency."],
		["gaps", longGaps(chart), "No engine was seen idle."],
	];
	for (const [id, buttons, none] of lists) byId(id).append(...(buttons.length ? buttons : [element("p", "quiet", none)]));
	byId("tabs").append(...Object.entries(TABS).map(([id, name]) => {
		const tab = Object.assign(element("button", "", name),
			{ id: `${id}-tab`, role: "tab", hidden: id === "matches" || (id !== "late" && !chart.engineRows.length) });
		tab.addEventListener("click", () => {
			showList(id);
			chart.update();
		});
		return tab;
	}));
	showList();
}
