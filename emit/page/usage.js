// The table of who kept which engine busy. It is the key to the colours, and picks a client out.
import { colourNumber } from "./clients.js";
import { byId, clientKey, element, swatch } from "./dom.js";
import { percent, shortTime, signed } from "./units.js";
/** @import { Chart } from "./chart.js" */

const MOST_CLIENTS = 200;
const MOST_CONTEXTS = 6;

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
				i ? element("span", "") : element("span", "", clientKey(colour), name, element("small", "", ` ${id ?? ""}`)),
				element("span", "", row.engine),
				element("span", "", signed(row.certainty, shortTime(row.busy_ns))),
				element("span", "", signed(row.certainty, percent(row.busy_pct))),
			]));
			button.title = `Pick out the work of ${name}`;
			button.addEventListener("click", () => this.pick(place === this.picked ? NaN : place));
			return button;
		});
		const addKeys = () => {
			if (!chart.scene.colourContexts) return;
			chart.removeEventListener("setting", addKeys);
			this.#addContextKeys();
		};
		chart.addEventListener("setting", addKeys);
		addKeys();
		byId("clients").hidden = !listed.length;
		byId("clients").append(element("h2", "", `Busy time of each ${byProcess ? "process" : "thread"}`), ...this.#buttons,
			listed.length > MOST_CLIENTS ? element("p", "quiet", `--json has the other ${listed.length - MOST_CLIENTS}.`) : "");
	}

	/** It takes a pass over all requests, so it waits until it is needed. */
	#addContextKeys() {
		const { clientOfTask, contexts, requests } = this.#chart.trace, seen = new Uint8Array(contexts.length);
		for (let id = 0; id < requests.count; id++) {
			const context = requests.context[id];
			const keys = seen[context] ? null : this.#buttons[clientOfTask[requests.task[id]]]?.querySelector(".by-context");
			seen[context] = 1;
			if (keys && keys.children.length < MOST_CONTEXTS)
				keys.append(Object.assign(swatch(colourNumber(context)), { title: `context ${contexts[context]}` }));
		}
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
