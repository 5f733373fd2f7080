// The lists of the slowest requests and the longest gaps.
import { LOSSES } from "./captions.js";
import { byId, element, jumpButton } from "./dom.js";
import { clientName, engineOf, latencyOf, requestName } from "./requests.js";
import { shortTime, signed } from "./units.js";
/** @import { Chart } from "./chart.js" */
/** @import { Trace } from "./tables.js" */

const RANKED = 8;

/** Keeps the keys with the largest values above zero. */
class Ranking {
	/** @type {{ key: number, value: number }[]} */
	best = [];
	#least = 0;

	/** @param {number} size */
	constructor(size) {
		this.size = size;
	}

	/** @param {number} key @param {number} value */
	offer(key, value) {
		const { best, size } = this;
		if (!(value > this.#least)) return;
		best.splice(best.findLastIndex(other => other.value >= value) + 1, 0, { key, value });
		best.length = Math.min(best.length, size);
		this.#least = best[size - 1]?.value ?? 0;
	}
}

/** @param {Chart} chart @param {number} id */
export function requestButton(chart, id) {
	const { trace } = chart;
	const text = `${engineOf(trace, id).name} · ${requestName(trace, id)} · ${clientName(trace, id)}`;
	const latency = signed(engineOf(trace, id).certainty.latency, shortTime(latencyOf(trace, id)));
	return jumpButton(latency, text, () => chart.jumpTo(id));
}

/**
 * The engines share the list, or the least used would fill it.
 * @param {Trace} trace
 * @param {number} shownEngines
 */
function longestGaps({ engines, slices, notes, duration, capped }, shownEngines) {
	const lastEnd = new Float64Array(engines.length);
	const rankings = engines.map(() => new Ranking(Math.ceil(RANKED / shownEngines)));
	const losses = notes.start.filter((_, row) => LOSSES[notes.kind[row]]).sort();
	const nextLoss = new Uint32Array(engines.length);
	/** Where events are missing, an engine only seems idle. @param {number} engine @param {number} to */
	const offer = (engine, to) => {
		while (losses[nextLoss[engine]] < lastEnd[engine]) nextLoss[engine]++;
		if (!(losses[nextLoss[engine]] <= to)) rankings[engine].offer(lastEnd[engine], to - lastEnd[engine]);
	};
	for (let row = 0; row < slices.count; row++) {
		const engine = slices.engine[row];
		offer(engine, slices.start[row]);
		lastEnd[engine] = slices.end[row];
	}
	return rankings.flatMap((ranking, engine) => {
		if (lastEnd[engine] && !capped) offer(engine, duration);
		return ranking.best.map(({ key, value }) => ({ engine, from: key, length: value }));
	}).sort((a, b) => b.length - a.length);
}

/** @param {string} id @param {HTMLElement[]} buttons */
function fillRanking(id, buttons) {
	byId(id).replaceChildren(...(buttons.length ? buttons : [element("p", "quiet", "This trace shows none.")]));
}

/** @param {Chart} chart */
export function setUpRankings(chart) {
	const { trace } = chart;
	const slowest = new Ranking(RANKED);
	for (let id = 0; id < trace.requests.count; id++) slowest.offer(id, latencyOf(trace, id));
	fillRanking("slowest", slowest.best.map(({ key }) => requestButton(chart, key)));
	fillRanking("gaps", longestGaps(trace, chart.scene.engines).map(({ engine, from, length }) =>
		jumpButton(signed(trace.engines[engine].certainty.idle_pct, shortTime(length)),
			`${trace.engines[engine].name} · idle from ${shortTime(from)}`,
			() => chart.reveal({ from, to: from + length }, engine))));
}
