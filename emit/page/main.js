// Reads the trace and puts the page together.
import { Chart } from "./chart.js";
import { setUpControls } from "./controls.js";
import { setUpDetails } from "./details.js";
import { byId } from "./dom.js";
import { linkedRange, setUpFragment } from "./fragment.js";
import { setUpLegend } from "./legend.js";
import { setUpLists, worstFrames } from "./lists.js";
import { showNotices } from "./notices.js";
import { setUpOverview } from "./overview.js";
import { lanesOf } from "./rows.js";
import { setUpScrollSigns } from "./scroll.js";
import { Search } from "./search.js";
import { readTrace } from "./tables.js";
import { UsageTable } from "./usage.js";

const MOST_CANDIDATE_VIEWS = 1000;
const SHOWN_FRAMES = 5;

/** The start of the trace, unless next to nothing happens there; then, its busiest part. @param {Chart} chart */
function firstRange({ trace: { duration, options: { zoom_width_ns: width } }, engineRows }) {
	const lanes = lanesOf(engineRows, "execute");
	/** The busiest of some equal parts of a range. @param {TimeRange} range @param {number} parts */
	const busiest = (range, parts) => {
		const loads = new Float64Array(parts), length = (range.to - range.from) / parts;
		for (const lane of lanes) lane.depths(range, parts).forEach((load, part) => { loads[part] += load; });
		const best = loads.reduce((top, load, part) => (load > loads[top] ? part : top), 0);
		return { from: range.from + best * length, to: range.from + (best + 1) * length, load: loads[best] };
	};
	let best = { from: 0, to: Math.ceil(duration / width) * width, load: 0 };
	while (best.to - best.from > width)
		best = busiest(best, Math.min(Math.ceil((best.to - best.from) / width), MOST_CANDIDATE_VIEWS));
	const from = busiest({ from: 0, to: width }, 1).load * 10 < best.load ? best.from : 0;
	return { from, to: from + width };
}

/** A few frames from the middle, where a program has finished starting. @param {Chart} chart */
function rangeOfFrames({ trace: { frames, streams } }) {
	const count = streams[0].figures.count, first = Math.max(Math.floor((count - SHOWN_FRAMES) / 2), 0);
	return { from: frames.start[first], to: frames.end[Math.min(first + SHOWN_FRAMES, count) - 1] };
}

/** The frame that the page was made for, or else the worst late one. @param {Chart} chart @returns {Choice | null} */
function firstChoice({ trace }) {
	const shown = trace.frames.start.indexOf(trace.options.shown_frame_ns ?? NaN), id = shown < 0 ? worstFrames(trace).at(0) : shown;
	return id === undefined ? null : { kind: "frame", id };
}

async function openPage() {
	// vis comes after this script, so that it loads while the worker decodes.
	const [trace] = await Promise.all([readTrace(), new Promise(loaded => addEventListener("DOMContentLoaded", loaded))]);
	(await window.decoder)?.terminate();
	const chart = new Chart(trace);
	const search = new Search(chart), usage = new UsageTable(chart), range = (chart.trace.frames.count ? rangeOfFrames : firstRange)(chart);
	for (const setUp of [showNotices, setUpOverview, setUpDetails, setUpLists, setUpLegend, setUpScrollSigns]) setUp(chart);
	setUpControls(chart, search);
	await chart.start(linkedRange() ?? range);
	await setUpFragment({ chart, search, usage }, range, firstChoice(chart));
	// For tests, and for whoever wants more from the browser's console.
	Object.assign(window, { gpuTimeline: chart });
	document.body.dataset.state = "ready";
}

openPage().catch(error => {
	byId("summary").textContent = `This page cannot be shown: ${error.message}`;
	document.body.dataset.state = "failed";
	throw error;
});
