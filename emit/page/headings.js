// The label at the left of a row: its name, its figures and the names of its bands.
import { element } from "./dom.js";
import { counted, share, shortTime, signed } from "./units.js";
/** @import { PlacedRow } from "./layout.js" */
/** @import { Row } from "./rows.js" */
/** @import { Trace } from "./tables.js" */

/** @param {EngineFigures} figures */
function engineLines(figures) {
	const mean = figures.execute.mean_ns;
	const queues = /** @type {const} */ (["runnable", "queued"])
		.filter(stage => figures[`${stage}_pct`] !== null)
		.map(stage => `${share(figures, `${stage}_pct`)} ${stage}`);
	return [
		`${share(figures, "busy_pct")} busy` +
			(figures.wait_pct === null ? "" : `, ${share(figures, "wait_pct")} wait`),
		counted(figures.requests, "request") +
			(mean === null ? "" : ` × ${signed(figures.certainty.execute, shortTime(mean))}`),
		queues.join(", "),
	];
}

/** @param {Trace} trace @param {Row} row */
export function headingOf(trace, row) {
	const { engines, gpu } = trace.figures;
	const figures = row.lanes && Object.hasOwn(engines, row.name) ? engines[row.name] : null;
	const lines = figures ? engineLines(figures) : [];
	if (row.bands[0].lanes[0].kind === "busy")
		lines.push(`${share(gpu, "busy_pct")} busy, ${share(gpu, "idle_pct")} idle`);
	const heading = element("div", "heading",
		element("div", "", element("strong", "", row.name), figures?.accuracy ?? ""),
		...lines.map(line => element("div", "", line)),
		element("span", "bands"));
	heading.title = [row.name, ...lines].join("\n");
	return heading;
}

/** Returns whether anything had to change. @param {HTMLElement} heading @param {PlacedRow} placed */
export function fitHeading(heading, { height, bands }) {
	const shape = [height, ...bands.map(({ top, lanes }) => top + lanes[0].kind)].join();
	if (heading.dataset.shape === shape) return false;
	heading.dataset.shape = shape;
	heading.style.height = `${height}px`;
	heading.lastElementChild?.replaceChildren(...bands.map(({ top, lanes: [{ kind }] }) => {
		const name = element("span", "band", kind === "freq" || kind === "busy" ? "" : kind);
		name.style.top = `${top}px`;
		return name;
	}));
	return true;
}
