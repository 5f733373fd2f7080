// The panel that shows the selected request in detail.
import { MARKS, portOf } from "./captions.js";
import { byId, element, swatch } from "./dom.js";
import { clientName, engineOf, figuresOf, flagsOf, requestName, taskName, visitBoxes } from "./requests.js";
import { exactTime, signed, timestamp } from "./units.js";
/** @import { Chart } from "./chart.js" */
/** @import { Trace } from "./tables.js" */

const MOST_NAMES = 6;
const STAGES = /** @type {const} */ ([
	["queued", "queue"], ["runnable", "ready"], ["execute", "execute"], ["ctxsave", "ctxsave"],
]);

/** @param {[string, string, Kind?][]} facts */
function factList(facts) {
	return element("dl", "", ...facts.filter(([, value]) => value).flatMap(([name, value, kind]) =>
		[element("dt", "", kind ? swatch(kind) : "", name), element("dd", "", value)]));
}

/** @param {Trace} trace @param {number} id */
function stageList(trace, id) {
	const figures = figuresOf(trace, id);
	const { certainty } = engineOf(trace, id);
	const origin = trace.figures.window.start_ns;
	const bar = element("div", "stages", ...STAGES.map(([stage, kind]) => {
		const part = element("span", "");
		part.style.cssText = `flex: ${figures[stage] || 0}; background: var(--${kind})`;
		return part;
	}));
	return [bar, factList([
		...STAGES.map(/** @returns {[string, string, Kind]} */ ([stage, kind]) =>
			[stage, signed(certainty[stage], exactTime(figures[stage])), kind]),
		["latency", signed(certainty.latency, exactTime(figures.latency))],
		["preemptions", figures.preemptions ? String(figures.preemptions) : ""],
		["added at", timestamp(origin + figures.add)],
		["done at", timestamp(origin + figures.done)],
	])];
}

/** Who held the engine while it was ready, and who waited for it. @param {Chart} chart @param {number} id */
function othersOf({ trace, rows }, id) {
	/** @type {Record<"behind" | "waiters", Map<string, number>>} */
	const { behind, waiters } = { behind: new Map(), waiters: new Map() };
	/** @param {Map<string, number>} totals @param {string} name @param {number} ns */
	const charge = (totals, name, ns) => ns > 0 && totals.set(name, (totals.get(name) ?? 0) + ns);
	visitBoxes(trace, id, (kind, engine, from, to, owner) => {
		const lanes = rows.find(row => row.engine === engine)?.lanes;
		if (kind === "wait") charge(waiters, taskName(trace, trace.waits.task[owner]), to - from);
		if (kind !== "ready" || !lanes) return;
		for (const lane of [lanes.execute, lanes.ctxsave, lanes.other])
			for (const box of lane.within({ from, to }))
				charge(behind, (lane === lanes.other ? taskName : clientName)(trace, lane.owner[box]),
					Math.min(lane.end[box], to) - Math.max(lane.start[box], from));
	});
	return { behind, waiters };
}

/** @param {string} title @param {Map<string, number>} totals @param {Certainty} [certainty] */
function totalList(title, totals, certainty) {
	const largest = [...totals].sort((a, b) => b[1] - a[1]).slice(0, MOST_NAMES);
	if (!totals.size) return [];
	return [element("h2", "", title), factList(largest.map(([name, ns]) => [name, signed(certainty, exactTime(ns))]))];
}

/** @param {Chart} chart @param {number} id */
function detailsOf(chart, id) {
	const { trace } = chart;
	const { name, accuracy, certainty } = engineOf(trace, id);
	const { behind, waiters } = othersOf(chart, id);
	return [
		element("h2", "", `Request ${requestName(trace, id)}`),
		factList([
			["client", clientName(trace, id)],
			["thread", String(trace.tasks[trace.requests.task[id]].tid ?? "")],
			["engine", `${name} (${accuracy})`],
			["port", portOf(trace, id)],
		]),
		...stageList(trace, id),
		...MARKS.filter(({ flag }) => flagsOf(trace, id) & flag).map(({ meaning }) => element("p", "quiet", meaning)),
		...totalList("Ran behind", behind, certainty.runnable),
		...totalList("Waited for by", waiters),
	];
}

/** @param {Chart} chart */
export function setUpDetails(chart) {
	const show = () => {
		const id = chart.scene.selected;
		byId("details").replaceChildren(
			...(Number.isNaN(id) ? [element("p", "quiet", "Click a box to see its request.")] : detailsOf(chart, id)));
	};
	chart.addEventListener("select", show);
	show();
}
