// The search field: it lists what matches, fades all other requests, and steps through the matches.
import { byId, element, find } from "./dom.js";
import { frameButton, gapButton, markButton, requestButton, showList } from "./lists.js";
import { frameMatcher, gapMatcher, markMatcher, requestMatcher } from "./query.js";
import { startOf } from "./requests.js";
import { counted, shortTime } from "./units.js";
/** @import { Chart } from "./chart.js" */
/** @import { Trace } from "./tables.js" */

const LISTED_MATCHES = 50;
const TYPING_PAUSE_MS = 150;
const HINT = "Nothing matches. Try part of a process, thread, engine, kernel, mark or cause, or ctx/seqno, ctx/, a seqno, a tid or a pid.";

/** @typedef {Choice & { time: number }} Match */

/** In the order of time. @param {Trace} trace @param {string} query @param {(id: number) => boolean} isRequest */
function findAll(trace, query, isRequest) {
	const { requests, notes, frames, answers: { gaps }, origin } = trace;
	/** @type {[Choice["kind"], number, (id: number) => boolean, (id: number) => number][]} */
	const kinds = [
		["request", requests.count, isRequest, id => startOf(trace, id)],
		["mark", notes.count, markMatcher(trace, query), id => notes.start[id]],
		["frame", frames.count, frameMatcher(trace, query), id => frames.start[id]],
		["gap", gaps.length, gapMatcher(trace, query), id => gaps[id].start_ns - origin],
	];
	/** @type {Match[]} */
	const found = [];
	for (const [kind, count, matches, timeOf] of kinds)
		for (let id = 0; id < count; id++) if (matches(id)) found.push({ kind, id, time: timeOf(id) });
	return found.sort((a, b) => a.time - b.time);
}

export class Search {
	query = "";
	#chart;
	#field = find("#search", HTMLInputElement);
	#found = /** @type {Match[]} */ ([]);
	#counts = "";

	/** @param {Chart} chart */
	constructor(chart) {
		let timer = 0;
		this.#chart = chart;
		chart.addEventListener("select", () => this.#list(this.#place()));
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
		this.#found = query ? findAll(trace, query, matches) : [];
		/** @type {Map<string, number>} */
		const counts = new Map();
		for (const { kind } of this.#found) counts.set(kind, (counts.get(kind) ?? 0) + 1);
		this.#counts = [...counts].map(([kind, count]) => counted(count, kind)).join(" and ");
		byId("matches-tab").hidden = !query;
		showList();
		this.#list(-1);
		chart.setFilter("search", counts.has("request") ? matches : null);
	}

	/** @param {Match} match */
	#button({ kind, id, time }) {
		const chart = this.#chart;
		if (kind === "request") return requestButton(chart, id, `at ${shortTime(Math.max(time, 0))}`);
		return kind === "frame" ? frameButton(chart, id) : kind === "gap" ? gapButton(chart, id) : markButton(chart, id, 0);
	}

	/** Lists the matches around the selected one. @param {number} place -1 if none is */
	#list(place) {
		const found = this.#found, first = Math.max(Math.floor(place / LISTED_MATCHES), 0) * LISTED_MATCHES;
		const buttons = found.slice(first, first + LISTED_MATCHES).map(match => this.#button(match)), current = buttons[place - first];
		const position = place < 0 ? "" : `: ${(place + 1).toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
		const rest = found.length - first - buttons.length;
		byId("matches").replaceChildren(
			element("p", "quiet", found.length ? `${this.#counts} found${position}. Enter goes to the next.` : HINT),
			...buttons, rest ? element("p", "quiet", `Enter goes on through ${rest.toLocaleString("en")} more.`) : "");
		if (!current) return;
		current.ariaCurrent = "true";
		if (!byId("matches").hidden) current.scrollIntoView({ block: "nearest" });
	}

	#place() {
		const { kind, id } = this.#chart.selection ?? {};
		return this.#found.findIndex(match => match.id === id && match.kind === kind);
	}

	/** Goes to the next match. @param {boolean} backwards */
	step(backwards) {
		const { length } = this.#found, place = this.#place();
		if (length) this.#chart.jumpTo(this.#found[(backwards ? Math.max(place, 0) + length - 1 : place + 1) % length]);
	}
}
