// Keeps the view in the address, as #from=US&to=US&select=ID, so that a link points at a spot.
/** @import { Chart } from "./chart.js" */

/** Browsers refuse a page that rewrites its address too often. */
const REWRITE_PAUSE_MS = 100;

/** @param {string} name */
function fragmentNumber(name) {
	const text = new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
	return /^\d{1,15}$/.test(text) ? Number(text) : NaN;
}

/** @returns {TimeRange | null} */
export function linkedRange() {
	const from = fragmentNumber("from") * 1000, to = fragmentNumber("to") * 1000;
	return from < to ? { from, to } : null;
}

/** @param {Chart} chart */
function writeFragment({ scene: { range, selected } }) {
	const selection = Number.isNaN(selected) ? "" : `&select=${selected}`;
	history.replaceState(null, "", `#from=${range.from / 1000}&to=${range.to / 1000}${selection}`);
}

/** @param {Chart} chart */
export function setUpFragment(chart) {
	let timer = 0;
	const selectLinked = () => {
		const id = fragmentNumber("select");
		if (id < chart.trace.requests.count) chart.select(id);
	};
	selectLinked();
	for (const change of ["view", "select"])
		chart.addEventListener(change, () => {
			clearTimeout(timer);
			timer = setTimeout(writeFragment, REWRITE_PAUSE_MS, chart);
		});
	addEventListener("hashchange", () => {
		chart.show(linkedRange() ?? chart.scene.range);
		selectLinked();
	});
}
