// The label at the left of a row: its name, its figures and the names of its bands.
import { MAIN_CLIENTS } from "./clients.js";
import { clientKey, element } from "./dom.js";
import { counted, fixed, percent, share, shortTime, signed } from "./units.js";
/** @import { PlacedRow } from "./layout.js" */
/** @import { Row } from "./rows.js" */
/** @import { Trace } from "./tables.js" */

/** Runnable and queued time, as a share of the window, is the mean number of such requests. @param {EngineFigures} figures */
function engineLines(figures) {
	const mean = figures.execute.mean_ns;
	const queues = /** @type {const} */ (["runnable", "queued"]).flatMap(stage => {
		const pct = figures[`${stage}_pct`];
		return pct === null ? [] : `${signed(figures.certainty[`${stage}_pct`], fixed(pct / 100, pct < 1e4 ? 2 : 0))} ${stage}`;
	});
	return [
		`${share(figures, "busy_pct")} busy` + (figures.counted ? `, ${percent(figures.counted.busy_pct)} counted` : ""),
		counted(figures.requests, "request") +
			(mean === null ? "" : ` × ${signed(figures.certainty.execute, shortTime(mean))}`),
		queues.length ? `mean ${queues.join(", ")}` : "",
	];
}

/** What stands beside the name, and then the lines below it. @param {Trace} trace @param {Row} row */
function linesOf({ figures: { engines, gpu }, streams, clients, by_process: byProcess }, { subject, name, index }) {
	if (subject === "engine" && Object.hasOwn(engines, name)) return [engines[name].accuracy, ...engineLines(engines[name])];
	if (subject === "engine") return ["", "no request ends in the window"];
	if (subject === "gpu") return ["", `${share(gpu, "busy_pct")} busy, ${share(gpu, "idle_pct")} idle`];
	if (subject === "client" && index < MAIN_CLIENTS) {
		const { id, usage } = clients[index];
		return [id === null ? "" : `${byProcess ? "pid" : "tid"} ${id}`,
			...usage.map(row => `${row.engine} ${signed(row.certainty, percent(row.busy_pct))} busy`)];
	}
	if (subject === "thread") return [Number.isNaN(index) ? "" : `tid ${index}`];
	if (subject !== "stream") return [""];
	const { source, process, pid, fps, late, count, certainty } = streams[index].figures;
	return [pid === null ? source : `${source} in ${process ?? "process"} ${pid}`, `${signed(certainty.fps, fixed(fps, 1))} fps, ${signed(certainty.late, String(late))} of ${count} late`];
}

/** @param {Trace} trace @param {Row} row */
export function headingOf(trace, row) {
	const [aside, ...lines] = linesOf(trace, row);
	const key = row.subject === "client" && row.index < MAIN_CLIENTS ? clientKey(trace.clients[row.index].colour) : "";
	const heading = element("div", `heading of-${row.subject}`,
		element("div", "", key, element("strong", "", row.name), aside),
		...lines.map(line => element("div", "", line)),
		element("span", "bands"));
	heading.title = [`${row.name} ${aside}`, ...lines].join("\n") +
		(row.subject === "engine" ? "\nThe means are how many requests were in that state at a time." : "");
	return heading;
}

/** Returns whether anything had to change. @param {HTMLElement} heading @param {PlacedRow} placed */
export function fitHeading(heading, { height, bands }) {
	const shape = [height, ...bands.map(({ top, band }) => top + band.name)].join();
	if (heading.dataset.shape === shape) return false;
	heading.dataset.shape = shape;
	heading.style.height = `${height}px`;
	heading.lastElementChild?.replaceChildren(...bands.map(({ top, band }) => {
		const name = element("span", "band", band.name);
		name.style.top = `${top}px`;
		return name;
	}));
	return true;
}
