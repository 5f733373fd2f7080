// Keeps all that the reader has chosen in the address, as in #from=US&to=US&select=ID, so that a
// link, a reload and Back each give the same view.
import { KINDS } from "./captions.js";
import { chosenList, showList } from "./lists.js";
import { exists } from "./selection.js";
/** @import { Chart } from "./chart.js" */
/** @import { Search } from "./search.js" */
/** @import { UsageTable } from "./usage.js" */

/** Browsers refuse a page that rewrites its address too often. */
const REWRITE_PAUSE_MS = 100;

/** @type {Record<Choice["kind"], string>} */
const CHOICE_KEYS = { request: "select", frame: "frame", mark: "mark", gap: "gap" };

/** @typedef {{ chart: Chart, search: Search, usage: UsageTable }} Page */

/** @param {string} key */
function textOf(key) {
	return new URLSearchParams(location.hash.slice(1)).get(key);
}

/** @param {string} key */
function numberOf(key) {
	return /^\d{1,15}$/.test(textOf(key) ?? "") ? Number(textOf(key)) : NaN;
}

/** @returns {TimeRange | null} */
export function linkedRange() {
	const from = numberOf("from") * 1000, to = numberOf("to") * 1000;
	return from < to ? { from, to } : null;
}

/** What is as the page opens is left out. @param {Page} page */
function addressOf({ chart: { scene, selection, byClient, trace: { options } }, search, usage }) {
	const hidden = [...scene.hidden].join();
	const entries = {
		from: scene.range.from / 1000,
		to: scene.range.to / 1000,
		[CHOICE_KEYS[selection?.kind ?? "request"]]: selection?.id,
		find: search.query || undefined,
		list: chosenList(),
		client: Number.isNaN(usage.picked) ? undefined : usage.picked,
		group: byClient ? 1 : undefined,
		stack: scene.stack ? undefined : 0,
		contexts: scene.colourContexts === options.colour_contexts ? undefined : Number(scene.colourContexts),
		hide: hidden === options.skipped.join() ? undefined : hidden,
	};
	return `#${new URLSearchParams(Object.entries(entries).flatMap(([key, value]) =>
		(value === undefined ? [] : [[key, String(value)]])))}`;
}

/** @param {Page} page @param {TimeRange} firstRange */
async function follow({ chart, search, usage }, firstRange) {
	const { scene, trace } = chart, range = linkedRange();
	const choice = Object.entries(CHOICE_KEYS).map(([kind, key]) => /** @type {Choice} */ ({ kind, id: numberOf(key) }))
		.find(candidate => exists(trace, candidate));
	const hidden = textOf("hide")?.split(",").filter(kind => Object.hasOwn(KINDS, kind)) ?? trace.options.skipped;
	scene.stack = numberOf("stack") !== 0;
	scene.colourContexts = textOf("contexts") ? numberOf("contexts") === 1 : trace.options.colour_contexts;
	scene.hidden.clear();
	for (const kind of hidden) scene.hidden.add(/** @type {Kind} */ (kind));
	search.set(textOf("find") ?? "");
	showList(textOf("list"));
	usage.pick(numberOf("client"));
	await chart.group(numberOf("group") === 1);
	chart.show(range ?? firstRange);
	chart.update();
	await chart.select(choice ?? null, range ? "row" : "all");
}

/** @param {Page} page @param {TimeRange} firstRange @param {Choice | null} firstChoice both for an address without any */
export async function setUpFragment(page, firstRange, firstChoice) {
	let timer = 0, following = 0;
	const write = () => {
		clearTimeout(timer);
		if (!following) history.replaceState(null, "", addressOf(page));
	};
	const read = async () => {
		clearTimeout(timer);
		following++;
		await follow(page, firstRange);
		following--;
	};
	if (location.hash) await read();
	else if (firstChoice) await page.chart.select(firstChoice, "all");
	for (const change of ["view", "select", "setting"])
		page.chart.addEventListener(change, () => {
			clearTimeout(timer);
			if (!following) timer = setTimeout(write, REWRITE_PAUSE_MS);
		});
	page.chart.addEventListener("leave", () => {
		write();
		history.pushState(null, "", location.hash);
	});
	addEventListener("popstate", read);
}
