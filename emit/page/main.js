// Reads the trace and puts the page together.
import { Chart } from "./chart.js";
import { setUpControls } from "./controls.js";
import { setUpDetails } from "./details.js";
import { byId } from "./dom.js";
import { linkedRange, setUpFragment } from "./fragment.js";
import { showNotices } from "./notices.js";
import { setUpOverview } from "./overview.js";
import { setUpRankings } from "./rankings.js";
import { buildRows } from "./rows.js";
import { setUpSearch } from "./search.js";
import { readTrace } from "./tables.js";
/** @import { Row } from "./rows.js" */
/** @import { Trace } from "./tables.js" */

const MOST_CANDIDATE_VIEWS = 100_000;

/**
 * The start of the trace, unless next to nothing happens there; then, its busiest part.
 * @param {Trace} trace
 * @param {Row[]} rows
 */
function firstRange({ duration, options: { zoom_width_ns: width } }, rows) {
	const views = Math.min(Math.ceil(duration / width) || 1, MOST_CANDIDATE_VIEWS);
	const loads = new Float64Array(views);
	for (const { lanes } of rows)
		lanes?.execute.depths({ from: 0, to: views * width }, views).forEach((load, view) => { loads[view] += load; });
	const busiest = loads.reduce((best, load, view) => (load > loads[best] ? view : best), 0);
	const from = loads[0] * 10 < loads[busiest] ? busiest * width : 0;
	return { from, to: from + width };
}

async function openPage() {
	const trace = await readTrace();
	const { rows, loss } = buildRows(trace);
	showNotices(trace);
	const chart = new Chart(trace, rows, loss);
	for (const setUp of [setUpOverview, setUpDetails, setUpRankings, setUpSearch, setUpControls]) setUp(chart);
	await chart.start(linkedRange() ?? firstRange(trace, rows));
	setUpFragment(chart);
	// For tests, and for whoever wants more from the browser's console.
	Object.assign(window, { gpuTimeline: chart });
	document.body.dataset.state = "ready";
}

openPage().catch(error => {
	byId("summary").textContent = `This page cannot be shown: ${error.message}`;
	document.body.dataset.state = "failed";
	throw error;
});
