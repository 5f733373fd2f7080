// Finds requests by process, thread, "ctx/" or "ctx/seqno", and fades all others.
import { byId, element, find } from "./dom.js";
import { requestButton } from "./rankings.js";
import { requestOfBox } from "./rows.js";
import { counted } from "./units.js";
/** @import { Chart } from "./chart.js" */
/** @import { Trace } from "./tables.js" */

const LISTED_MATCHES = 5;
const TYPING_PAUSE_MS = 150;

/** @param {Trace} trace @param {string} query @returns {(id: number) => boolean} */
function matcherOf({ contexts, tasks, requests }, query) {
	const [, ctx, seqno] = /^(\d+)\/(\d*)$/.exec(query) ?? [];
	if (ctx) {
		const named = contexts.map(number => number === ctx);
		return id => named[requests.context[id]] && (!seqno || requests.seqno[id] === Number(seqno));
	}
	const named = tasks.map(({ comm, tid }) =>
		(comm ?? "unknown").toLowerCase().includes(query.toLowerCase()) || tid === Number(query));
	return id => named[requests.task[id]];
}

/** Returns the requests that match. @param {Chart} chart @param {string} query */
function search(chart, query) {
	const { trace, rows, scene } = chart;
	const found = [];
	scene.matches = null;
	byId("matches").replaceChildren();
	if (query) {
		const has = matcherOf(trace, query);
		for (let id = 0; id < trace.requests.count; id++) if (has(id)) found.push(id);
		const lanes = rows.flatMap(row => Object.values(row.lanes ?? {}));
		scene.matches = {
			has,
			lanes: new Map(lanes.map(lane => [lane, lane.filter(owner => has(requestOfBox(trace, lane.kind, owner)))])),
		};
		byId("matches").append(
			element("h2", "", `${counted(found.length, "request")} found`),
			...found.slice(0, LISTED_MATCHES).map(id => requestButton(chart, id)),
			found.length > 1 ? element("p", "quiet", "Enter goes to the next, Shift+Enter back.") : "");
	}
	chart.render();
	return found;
}

/** @param {Chart} chart */
export function setUpSearch(chart) {
	const field = find("#search", HTMLInputElement);
	let query = "", timer = 0, found = /** @type {number[]} */ ([]);
	const update = () => {
		if (query === field.value.trim()) return;
		query = field.value.trim();
		found = search(chart, query);
	};
	field.addEventListener("input", () => {
		clearTimeout(timer);
		timer = setTimeout(update, TYPING_PAUSE_MS);
	});
	field.addEventListener("keydown", ({ key, shiftKey }) => {
		if (key !== "Enter") return;
		update();
		const { selected } = chart.scene;
		const next = shiftKey
			? found.findLast(id => id < selected) ?? found.at(-1)
			: found.find(id => id > selected) ?? found.at(0);
		if (next !== undefined) chart.jumpTo(next);
	});
}
