// The search field: it lists what matches, fades all other requests, and steps through the matches.
import { byId, element, find, jumpButton } from "./dom.js";
import { requestButton, showFirstList, showList } from "./lists.js";
import { markMatcher, requestMatcher } from "./query.js";
import { extentOf } from "./requests.js";
import { counted, shortTime } from "./units.js";
/** @import { Chart } from "./chart.js" */

const LISTED_MATCHES = 50;
const TYPING_PAUSE_MS = 150;
const HINT = "Nothing matches. Try part of a process, thread, engine or mark, or ctx/seqno, ctx/, a seqno, a tid or a pid.";

/** @param {number} count @param {(id: number) => boolean} matches */
function idsWhere(count, matches) {
	const ids = [];
	for (let id = 0; id < count; id++) if (matches(id)) ids.push(id);
	return ids;
}

export class Search {
	query = "";
	#chart;
	#field = find("#search", HTMLInputElement);
	#requests = /** @type {number[]} */ ([]);
	#marks = /** @type {number[]} */ ([]);

	/** @param {Chart} chart */
	constructor(chart) {
		let timer = 0;
		this.#chart = chart;
		this.#field.addEventListener("input", () => {
			clearTimeout(timer);
			timer = setTimeout(() => this.#run(), TYPING_PAUSE_MS);
		});
		// The keys then go to the chart again.
		this.#field.addEventListener("keydown", event => {
			if (event.key !== "Enter" && event.key !== "Escape") return;
			event.preventDefault();
			event.stopPropagation();
			this.#field.blur();
			this.set(event.key === "Escape" ? "" : this.#field.value);
			this.step(event.shiftKey);
		});
	}

	focus() {
		this.#field.focus();
		this.#field.select();
	}

	/** @param {string} query */
	set(query) {
		this.#field.value = query;
		this.#run();
	}

	#run() {
		const chart = this.#chart, { trace } = chart, query = this.#field.value.trim();
		if (query === this.query) return;
		this.query = query;
		const matches = requestMatcher(trace, query);
		this.#requests = query ? idsWhere(trace.requests.count, matches) : [];
		this.#marks = query ? idsWhere(trace.notes.count, markMatcher(trace, query)) : [];
		byId("matches-tab").hidden = !query;
		byId("matches").replaceChildren(...this.#list());
		if (query) showList("matches");
		else showFirstList();
		chart.setFilter("search", this.#requests.length ? matches : null);
	}

	#list() {
		const chart = this.#chart, { trace } = chart, requests = this.#requests, marks = this.#marks;
		const counts = [requests.length && counted(requests.length, "request"), marks.length && counted(marks.length, "mark")];
		if (!requests.length && !marks.length) return [element("p", "quiet", HINT)];
		return [
			element("p", "quiet", `${counts.filter(Boolean).join(" and ")} found. Enter goes to the next.`),
			...requests.slice(0, LISTED_MATCHES).map(id => requestButton(chart, id, shortTime(Math.max(extentOf(trace, id).from, 0)))),
			...marks.slice(0, LISTED_MATCHES).map(id => jumpButton(shortTime(trace.notes.start[id]), "mark",
				trace.notes.textOf(id), () => chart.jumpTo({ kind: "mark", id }))),
		];
	}

	/** Goes to the next match: first the requests, and then the marks. @param {boolean} backwards */
	step(backwards) {
		const requests = this.#requests, marks = this.#marks, count = requests.length + marks.length;
		const { kind = "", id = NaN } = this.#chart.selection ?? {};
		const mark = kind === "mark" ? marks.indexOf(id) : -1;
		const now = kind === "request" ? requests.indexOf(id) : mark < 0 ? mark : requests.length + mark;
		const next = backwards ? (Math.max(now, 0) + count - 1) % count : (now + 1) % count;
		if (count) this.#chart.jumpTo(next < requests.length
			? { kind: "request", id: requests[next] } : { kind: "mark", id: marks[next - requests.length] });
	}
}
