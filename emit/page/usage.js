// The table of who kept which engine busy. It is the key to the colours, and picks a client out.
import { byId, element, swatch } from "./dom.js";
import { percent, shortTime, signed } from "./units.js";
/** @import { Chart } from "./chart.js" */

const MOST_CLIENTS = 200;

export class UsageTable {
	/** A place among the clients, or NaN. */
	picked = NaN;
	#chart;
	#buttons;

	/** @param {Chart} chart */
	constructor(chart) {
		const { clients, by_process: byProcess } = chart.trace;
		const listed = clients.filter(client => client.usage.length);
		this.#chart = chart;
		this.#buttons = listed.slice(0, MOST_CLIENTS).map(({ name, id, colour, usage }, place) => {
			const button = element("button", "client", ...usage.flatMap((row, i) => [
				i ? element("span", "") : element("span", "", swatch(colour), name, element("small", "", ` ${id ?? ""}`)),
				element("span", "", row.engine),
				element("span", "", signed(row.certainty, shortTime(row.busy_ns))),
				element("span", "", signed(row.certainty, percent(row.busy_pct))),
			]));
			button.title = `Pick out the work of ${name}`;
			button.addEventListener("click", () => this.pick(place === this.picked ? NaN : place));
			return button;
		});
		byId("clients").append(element("h2", "", `Busy time of each ${byProcess ? "process" : "thread"}`), ...this.#buttons,
			listed.length > MOST_CLIENTS ? element("p", "quiet", `--json has the other ${listed.length - MOST_CLIENTS}.`) : "");
	}

	/** @param {number} place */
	pick(place) {
		const { clientOfTask, requests } = this.#chart.trace, picked = place < this.#buttons.length ? place : NaN;
		if (Object.is(picked, this.picked)) return;
		this.picked = picked;
		this.#buttons.forEach((button, i) => { button.ariaPressed = String(i === picked); });
		this.#chart.setFilter("client", Number.isNaN(picked) ? null : id => clientOfTask[requests.task[id]] === picked);
	}
}
