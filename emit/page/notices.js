// What stands above the timeline: what the trace holds, and how far it can be trusted.
import { byId, element } from "./dom.js";
import { worstFrames } from "./lists.js";
import { findRequest } from "./requests.js";
import { lanesOf } from "./rows.js";
import { NONE } from "./tables.js";
import { counted, share, shortTime, timestamp } from "./units.js";
/** @import { Chart } from "./chart.js" */

/** It takes one line until it is opened. @param {string} className @param {string} title @param {string} text */
function addNotice(className, title, text) {
	const summary = element("summary", "", element("strong", "", `${title}. `),
		text.replace(/^[a-z]+ /, word => word[0].toUpperCase() + word.slice(1)));
	summary.title = text;
	byId("notices").append(element("li", className, element("details", "", summary)));
}

/** @param {Chart} chart @param {string} text @param {Choice} choice */
function linkTo(chart, text, choice) {
	const link = element("button", "link", text);
	link.addEventListener("click", () => chart.jumpTo(choice));
	return link;
}

/** Where a finding sends the table's reader to an option, the page has a link. @param {Chart} chart @param {Message} finding */
function addFinding(chart, { code, message }) {
	const { trace } = chart, [, ctx, seqno] = /--request (\d+)\/(\d+)/.exec(message) ?? [];
	const request = ctx ? findRequest(trace, { engine: null, ctx: Number(ctx), seqno: Number(seqno) }) : NONE;
	const frame = code === "late_frames"
		? worstFrames(trace).find(id => message.startsWith(`${trace.streams[trace.frames.stream[id]].name} lost `)) : undefined;
	byId("notices").append(element("li", "", element("strong", "", "Finding. "),
		message.replace(/ Use --html [^.]*\.| See --report=frames\./, "").replace(request === NONE ? "" : / See --request \d+\/\d+\./, ""),
		frame === undefined ? "" : linkTo(chart, "Show the worst frame", { kind: "frame", id: frame }),
		request === NONE ? "" : linkTo(chart, `Show request ${ctx}/${seqno}`, { kind: "request", id: request })));
}

/** @param {Chart} chart */
function lastBoxEnd({ engineRows }) {
	return Math.max(0, ...lanesOf(engineRows).map(lane => lane.end[lane.count - 1]));
}

/** @param {Chart} chart */
export function showNotices(chart) {
	const { figures: { window, gpu, engines, findings, warnings }, answers, damage, doubts, capped } = chart.trace;
	const all = Object.values(engines);
	const accuracies = [...new Set(all.map(engine => engine.accuracy))];
	byId("summary").textContent = [
		`${shortTime(window.duration_ns)} from ${timestamp(window.start_ns)}`,
		chart.trace.frames.count && counted(chart.trace.frames.count, "frame"),
		all.length ? counted(all.reduce((sum, engine) => sum + engine.requests, 0), "request") : "no GPU requests",
		all.length && `GPU ${share(gpu, "busy_pct")} busy`,
		accuracies.join(" and "),
		damage && "damaged",
	].filter(Boolean).join(" · ");
	for (const finding of [...answers.findings, ...findings]) addFinding(chart, finding);
	if (damage) addNotice("warning", "Warning", damage);
	if (capped)
		addNotice("warning", "Capped",
			`--max-items or --max-requests left out the boxes after ${shortTime(lastBoxEnd(chart))}, so the engines only seem idle there. ` +
			"The figures are those of the whole trace.");
	for (const { message } of [...warnings, ...answers.warnings]) addNotice("warning", "Warning", message);
	if (doubts) addNotice("", "Not exact", doubts);
}
