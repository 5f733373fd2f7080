// The timeline itself: vis moves the view and holds the rows, and a canvas in each row shows it.
import { drawAxis } from "./axis.js";
import { onThemeChange } from "./canvas.js";
import { byId, element, find } from "./dom.js";
import { fitHeading, headingOf } from "./headings.js";
import { labelsOf, showLabels } from "./labels.js";
import { boxAt, placeRow } from "./layout.js";
import { Painter, topFrequency } from "./paint.js";
import { extentOf } from "./requests.js";
/** @import { Lane } from "./lane.js" */
/** @import { Box, PlacedRow, Scene } from "./layout.js" */
/** @import { Row } from "./rows.js" */
/** @import { Trace } from "./tables.js" */

/** vis counts whole milliseconds, and is given microseconds in their place. */
const NS_PER_TICK = 1000;
const NARROWEST_TICKS = 10;

/** Sends "view" when the range has changed, and "select" when the selection has. */
export class Chart extends EventTarget {
	#items = new vis.DataSet();
	/** @type {PlacedRow[]} */
	#placed = [];
	#timeline;
	#painter;
	#headings;
	#canvases;
	#lastTick;

	/** @param {Trace} trace @param {Row[]} rows @param {Lane} loss */
	constructor(trace, rows, loss) {
		super();
		this.trace = trace;
		this.rows = rows;
		this.loss = loss;
		/** @type {Scene} */
		this.scene = {
			range: { from: 0, to: 1 },
			width: 1,
			engines: rows.filter(row => row.lanes).length,
			stack: true,
			colourContexts: trace.options.colour_contexts,
			hidden: new Set(trace.options.skipped),
			selected: NaN,
			matches: null,
		};
		this.#lastTick = Math.max(Math.ceil(trace.duration / NS_PER_TICK), NARROWEST_TICKS);
		this.#painter = new Painter(trace, this.scene, topFrequency(rows.map(row => row.bands[0].lanes[0])));
		this.#headings = rows.map(row => headingOf(trace, row));
		this.#canvases = rows.map(() => element("canvas", ""));
		this.#timeline = this.#makeTimeline();
		this.#timeline.on("rangechange", () => this.#follow());
		onThemeChange(() => this.render());
	}

	#makeTimeline() {
		const groups = this.#headings.map((content, id) => ({ id, content, className: `row-${id}` }));
		const timeline = new vis.Timeline(byId("chart"), this.#items, groups, {
			height: "100%", verticalScroll: true, zoomKey: "ctrlKey",
			min: 0, max: this.#lastTick, zoomMin: NARROWEST_TICKS,
			orientation: { axis: "none", item: "top" }, showCurrentTime: false,
			showMinorLabels: false, showMajorLabels: false,
			stack: false, selectable: false, showTooltips: false, margin: 0, groupOrder: "id",
		});
		this.#canvases.forEach((canvas, id) => find(`.vis-foreground .row-${id}`, HTMLElement).prepend(canvas));
		return timeline;
	}

	/** Resolves once vis has laid itself out. @param {TimeRange} range */
	async start(range) {
		await new Promise(resolve => {
			this.#timeline.on("changed", () => resolve(undefined));
			this.#timeline.redraw();
		});
		this.scene.width = this.#measure();
		this.show(range);
		this.#follow();
		// vis says this after every resize, too.
		this.#timeline.on("changed", () => {
			if (this.scene.width === this.#measure()) return;
			this.scene.width = this.#measure();
			this.#follow();
		});
	}

	#measure() {
		const panel = find(".vis-panel.vis-center", HTMLElement);
		const width = Math.max(panel.clientWidth, 1);
		byId("axis").style.cssText = `flex: none; width: ${width}px; margin-left: auto`;
		return width;
	}

	#follow() {
		const { start, end } = this.#timeline.getWindow();
		this.scene.range = { from: start.getTime() * NS_PER_TICK, to: end.getTime() * NS_PER_TICK };
		this.render();
		this.dispatchEvent(new Event("view"));
	}

	render() {
		const { scene, trace, loss } = this;
		const ticks = drawAxis(scene);
		const losses = loss.count && !scene.hidden.has("loss") ? loss.depths(scene.range, scene.width) : null;
		this.#placed = this.rows.map(row => placeRow(row, scene));
		const labels = this.#placed.flatMap((placed, group) => {
			const pen = this.#painter.paint(this.#canvases[group], placed, ticks, losses);
			return placed.bands.flatMap(band => labelsOf(trace, scene, band, group, pen));
		});
		showLabels(labels, scene, this.#items);
		const resized = this.#placed.filter((placed, group) => fitHeading(this.#headings[group], placed));
		if (resized.length) this.#timeline.redraw();
	}

	/** @param {TimeRange} range */
	show({ from, to }) {
		const ticks = Math.min(Math.max(Math.round((to - from) / NS_PER_TICK), NARROWEST_TICKS), this.#lastTick);
		const centred = Math.round(((from + to) / NS_PER_TICK - ticks) / 2);
		const start = Math.min(Math.max(centred, 0), this.#lastTick - ticks);
		this.#timeline.setWindow(start, start + ticks, { animation: false });
	}

	/** @param {number} factor by which the range grows @param {number} shift in widths of the view */
	move(factor, shift) {
		const { from, to } = this.scene.range;
		const middle = (from + to) / 2 + shift * (to - from), half = (to - from) * factor / 2;
		this.show({ from: middle - half, to: middle + half });
	}

	/** Shows a range of an engine with some of its surroundings. @param {TimeRange} range @param {number} engine */
	reveal({ from, to }, engine) {
		const margin = (to - from) / 2;
		if (from <= to) this.show({ from: from - margin, to: to + margin });
		const heading = this.#headings[this.rows.findIndex(row => row.engine === engine)];
		// The rows may have grown, and vis lays them out only in the next frame.
		requestAnimationFrame(() => heading?.scrollIntoView({ block: "nearest" }));
	}

	/** @param {number} id a request, or NaN for none */
	select(id) {
		this.scene.selected = id;
		this.render();
		this.dispatchEvent(new Event("select"));
	}

	/** @param {number} id */
	jumpTo(id) {
		const { results } = this.trace;
		this.reveal(extentOf(this.trace, id), results.engine[results.rowOf[id]]);
		this.select(id);
	}

	/** @param {MouseEvent} event @returns {Box | undefined} */
	boxUnder({ target, clientX, clientY }) {
		const group = this.#canvases.findIndex(canvas => canvas === target);
		if (group < 0) return undefined;
		const { left, top } = this.#canvases[group].getBoundingClientRect();
		return boxAt(this.#placed[group], this.scene, clientX - left, clientY - top);
	}

	/** vis tells a click from the end of a drag. @param {(box: Box | undefined) => void} listener */
	onClick(listener) {
		this.#timeline.on("click", ({ event }) => listener(this.boxUnder(event)));
	}
}
