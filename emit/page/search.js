// The search field: it lists what matches, fades all other requests, and steps through the matches.
import { byId, element, find, jumpButton } from "./dom.js";
import { frameButton, requestButton, showList } from "./lists.js";
import { frameMatcher, markMatcher, requestMatcher } from "./query.js";
import { extentOf } from "./requests.js";
import { counted, shortTime } from "./units.js";
/** @import { Chart } from "./chart.js" */

const LISTED_MATCHES = 50;
const TYPING_PAUSE_MS = 150;
const HINT = "Nothing matches. Try part of a process, thread, engine, mark or cause, or ctx/seqno, ctx/, a seqno, a tid or a pid.";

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
	/** In the order in which Enter takes them. @type {{ kind: Choice["kind"], ids: number[] }[]} */
	#found = [];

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
		this.#found = !query ? [] : /** @type {const} */ ([
			["request", trace.requests.count, matches],
			["mark", trace.notes.count, markMatcher(trace, query)],
			["frame", trace.frames.count, frameMatcher(trace, query)],
		]).map(([kind, count, matcher]) => ({ kind, ids: idsWhere(count, matcher) })).filter(({ ids }) => ids.length);
		byId("matches-tab").hidden = !query;
		byId("matches").replaceChildren(...this.#list());
		showList();
		chart.setFilter("search", this.#found[0]?.kind === "request" ? matches : null);
	}

	/** @param {Choice["kind"]} kind @param {number} id */
	#button(kind, id) {
		const chart = this.#chart, { trace } = chart;
		if (kind === "frame") return frameButton(chart, id);
		if (kind === "request") return requestButton(chart, id, `at ${shortTime(Math.max(extentOf(trace, id).from, 0))}`);
		return jumpButton(`at ${shortTime(trace.notes.start[id])}`, "mark", trace.notes.textOf(id), () => chart.jumpTo({ kind, id }));
	}

	#list() {
		if (!this.#found.length) return [element("p", "quiet", HINT)];
		const counts = this.#found.map(({ kind, ids }) => counted(ids.length, kind));
		return [
			element("p", "quiet", `${counts.join(" and ")} found. Enter goes to the next.`),
			...this.#found.flatMap(({ kind, ids }) => ids.slice(0, LISTED_MATCHES).map(id => this.#button(kind, id))),
		];
	}

	/** Goes to the next match. @param {boolean} backwards */
	step(backwards) {
		const found = this.#found, { kind = "", id = NaN } = this.#chart.selection ?? {};
		if (!found.length) return;
		let group = found.findIndex(other => other.kind === kind && other.ids.includes(id));
		let place = group < 0 ? -1 : found[group].ids.indexOf(id) + (backwards ? -1 : 1);
		if (found[group]?.ids[place] === undefined) {
			group = backwards ? (Math.max(group, 0) + found.length - 1) % found.length : (group + 1) % found.length;
			place = backwards ? found[group].ids.length - 1 : 0;
		}
		this.#chart.jumpTo({ kind: found[group].kind, id: found[group].ids[place] });
	}
}
