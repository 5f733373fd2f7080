// The lists of the slowest requests and the longest gaps.
import { byId, element, jumpButton } from "./dom.js";
import { clientName, engineOf, latencyOf, requestName } from "./requests.js";
import { shortTime } from "./units.js";
/** @import { Chart } from "./chart.js" */
/** @import { Trace } from "./tables.js" */

const RANKED = 8;

/** Keeps the rows with the largest values above zero. */
class Ranking {
	/** @type {{ row: number, value: number }[]} */
	best = [];
	#least = 0;

	/** @param {number} size */
	constructor(size) {
		this.size = size;
	}

	/** @param {number} row @param {number} value */
	offer(row, value) {
		const { best, size } = this;
		if (!(value > this.#least)) return;
		best.splice(best.findLastIndex(other => other.value >= value) + 1, 0, { row, value });
		best.length = Math.min(best.length, size);
		this.#least = best[size - 1]?.value ?? 0;
	}
}

/** @param {Chart} chart @param {number} id */
export function requestButton(chart, id) {
	const { trace } = chart;
	const text = `${engineOf(trace, id).name} · ${requestName(trace, id)} · ${clientName(trace, id)}`;
	return jumpButton(shortTime(latencyOf(trace, id)), text, () => chart.jumpTo(id));
}

/**
 * Each gap is named by the slice that ends it. The engines share the list, or the least used would fill it.
 * @param {Trace} trace
 * @param {number} shownEngines
 */
function longestGaps({ engines, slices }, shownEngines) {
	const lastEnd = new Float64Array(engines.length).fill(NaN);
	const rankings = engines.map(() => new Ranking(Math.ceil(RANKED / shownEngines)));
	for (let row = 0; row < slices.count; row++) {
		const engine = slices.engine[row];
		rankings[engine].offer(row, slices.start[row] - lastEnd[engine]);
		lastEnd[engine] = slices.end[row];
	}
	return rankings.flatMap(ranking => ranking.best).sort((a, b) => b.value - a.value);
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
	fillRanking("slowest", slowest.best.map(({ row }) => requestButton(chart, row)));
	fillRanking("gaps", longestGaps(trace, chart.scene.engines).map(({ row, value }) => {
		const engine = trace.slices.engine[row], to = trace.slices.start[row];
		return jumpButton(shortTime(value), `${trace.engines[engine].name} · idle from ${shortTime(to - value)}`,
			() => chart.reveal({ from: to - value, to }, engine));
	}));
}
