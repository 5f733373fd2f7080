// The timeline itself: vis moves the view and holds the rows, and a canvas in each row shows it.
import { drawAxis } from "./axis.js";
import { onThemeChange } from "./canvas.js";
import { byId, element, find } from "./dom.js";
import { fitHeading, headingOf } from "./headings.js";
import { drawHighlight } from "./highlight.js";
import { labelsOf, showLabels } from "./labels.js";
import { boxAt, placeRows } from "./layout.js";
import { noteRows, sortNotes } from "./notes.js";
import { Painter } from "./paint.js";
import { extentOf, requestOfBox } from "./requests.js";
import { clientRows, engineRows, lanesOf } from "./rows.js";
import { scrollToShow } from "./scroll.js";
import { resolve, spotsOf } from "./selection.js";
/** @import { Highlight } from "./highlight.js" */
/** @import { Box, PlacedRow, Scene } from "./layout.js" */
/** @import { Row } from "./rows.js" */
/** @import { Selection } from "./selection.js" */
/** @import { Trace } from "./tables.js" */

/** vis counts whole milliseconds, and is given microseconds in their place. */
const NS_PER_TICK = 1000;
const NARROWEST_TICKS = 10;
/** Of the view around a moment, such as a mark. */
const MOMENT_VIEW_NS = 4e6;

/**
 * Sends "view" when the range has changed, "select" when the selection has, "layout" when the rows
 * have, "setting" for anything else that the reader chose, and "leave" just before a jump.
 */
export class Chart extends EventTarget {
	/** @type {Selection | null} */
	selection = null;
	/** @type {PlacedRow[]} */
	placed = [];
	/** @type {ReturnType<typeof drawHighlight>} */
	arrows = [];
	byClient = false;
	/** The changes that wait for tables or for vis, which are done in turn. */
	pending = Promise.resolve();

	#items = new vis.DataSet();
	#timeline = /** @type {vis.Timeline | null} */ (null);
	#headings = /** @type {HTMLElement[]} */ ([]);
	#canvases = /** @type {HTMLCanvasElement[]} */ ([]);
	#highlight = /** @type {Highlight | null} */ (null);
	/** The view that the last jump gave. */
	#jumped = "";
	#filters = /** @type {Map<string, (id: number) => boolean>} */ (new Map());
	#size = "";
	#painter;
	#noteRows;
	#workRows;
	#lastTick;

	/** @param {Trace} trace */
	constructor(trace) {
		super();
		this.trace = trace;
		this.notes = sortNotes(trace);
		this.#workRows = this.engineRows = engineRows(trace);
		this.#noteRows = noteRows(trace, this.notes);
		/** @type {Row[]} */
		this.rows = [...this.#noteRows, ...this.engineRows];
		/** @type {Scene} */
		this.scene = {
			range: { from: 0, to: 1 },
			width: 1,
			stack: true,
			colourContexts: trace.options.colour_contexts,
			hidden: new Set(trace.options.skipped),
			matches: null,
			chain: [],
		};
		this.#lastTick = Math.max(Math.ceil(trace.duration / NS_PER_TICK), NARROWEST_TICKS);
		this.#painter = new Painter(trace, this.scene, this.notes);
		onThemeChange(() => this.render());
	}

	/** @param {string} name */
	#tell(name) {
		this.dispatchEvent(new Event(name));
	}

	/** @param {() => Promise<void>} change */
	#inTurn(change) {
		return (this.pending = this.pending.then(change));
	}

	/** Shows the rows afresh. Resolves once vis has laid itself out. @param {TimeRange} range */
	async start(range) {
		this.#timeline?.destroy();
		this.#items = new vis.DataSet();
		this.#headings = this.rows.map(row => headingOf(this.trace, row));
		this.#canvases = this.rows.map(() => element("canvas", ""));
		this.#place();
		const groups = this.#headings.map((content, id) => ({ id, content, className: `row-${id}` }));
		const timeline = this.#timeline = new vis.Timeline(byId("chart"), this.#items, groups, {
			height: "100%", verticalScroll: true, zoomKey: "ctrlKey",
			min: 0, max: this.#lastTick, zoomMin: NARROWEST_TICKS,
			orientation: { axis: "none", item: "top" }, showCurrentTime: false,
			showMinorLabels: false, showMajorLabels: false,
			stack: false, selectable: false, showTooltips: false, margin: 0, groupOrder: "id",
		});
		this.#canvases.forEach((canvas, id) => find(`.vis-foreground .row-${id}`, HTMLElement).prepend(canvas));
		await new Promise(done => {
			timeline.on("changed", () => done(undefined));
			timeline.redraw();
		});
		this.show(range);
		this.#size = "";
		this.#fit();
		timeline.on("rangechange", () => this.#follow());
		// vis says this after every resize, too.
		timeline.on("changed", () => this.#fit());
	}

	#place() {
		this.placed = placeRows(this.rows, this.scene, byId("chart").clientHeight);
		return this.placed.filter((placed, group) => fitHeading(this.#headings[group], placed)).length > 0;
	}

	#fit() {
		const width = Math.max(find(".vis-panel.vis-center", HTMLElement).clientWidth, 1);
		const size = `${width} ${byId("chart").clientHeight}`;
		if (size === this.#size) return;
		this.#size = size;
		this.scene.width = width;
		byId("axis").style.width = `${width}px`;
		if (this.#place()) this.#timeline?.redraw();
		this.#follow();
		this.#tell("layout");
	}

	#follow() {
		if (!this.#timeline) return;
		const { start, end } = this.#timeline.getWindow();
		this.scene.range = { from: start.getTime() * NS_PER_TICK, to: end.getTime() * NS_PER_TICK };
		this.render();
		this.#tell("view");
	}

	/** After a change to the scene. */
	update() {
		this.#size = "";
		this.#fit();
		this.#tell("setting");
	}

	render() {
		const { scene, trace, placed } = this;
		this.#painter.begin(drawAxis(scene));
		const painted = placed.map((row, group) => this.#painter.paint(this.#canvases[group], row));
		showLabels(painted.flatMap(({ pen, boxes }, group) => boxes.flatMap(band => labelsOf(this, band, group, pen))),
			scene, this.#items);
		this.arrows = this.#highlight && trace.duration ? drawHighlight(painted.map(({ pen }) => pen), placed, scene, this.#highlight) : [];
	}

	/** The threads of a late frame's path go below its stream. Resolves once any new rows are shown. */
	async #arrange() {
		const { path, id = 0 } = this.selection ?? {}, before = this.rows;
		this.rows = [
			...this.#noteRows.flatMap(row =>
				(path && row.subject === "stream" && row.index === this.trace.frames.stream[id] ? [row, ...path.rows] : row)),
			...this.#workRows,
		];
		this.#locate();
		if (this.rows.length !== before.length || this.rows.some((row, i) => row !== before[i])) await this.start(this.scene.range);
	}

	/** @param {boolean} byClient */
	group(byClient) {
		return this.#inTurn(async () => {
			if (byClient === this.byClient) return;
			this.byClient = byClient;
			this.#workRows = byClient ? clientRows(this.trace) : this.engineRows;
			this.#match();
			await this.#arrange();
			this.#tell("setting");
		});
	}

	#match() {
		const filters = [...this.#filters.values()];
		const has = (/** @type {number} */ id) => !Number.isNaN(id) && filters.every(filter => filter(id));
		const lanes = lanesOf(this.#workRows);
		this.scene.matches = !filters.length ? null : {
			has, lanes: new Map(lanes.map(lane => [lane, lane.filter(owner => has(requestOfBox(this.trace, lane.kind, owner)))])),
		};
	}

	/** Fades the requests that fail any filter. @param {string} name @param {((id: number) => boolean) | null} filter */
	setFilter(name, filter) {
		if (filter) this.#filters.set(name, filter);
		else this.#filters.delete(name);
		this.#match();
		this.update();
	}

	/** @param {TimeRange} range */
	show({ from, to }) {
		const ticks = Math.min(Math.max(Math.round((to - from) / NS_PER_TICK), NARROWEST_TICKS), this.#lastTick);
		const centred = Math.round(((from + to) / NS_PER_TICK - ticks) / 2);
		const start = Math.min(Math.max(centred, 0), this.#lastTick - ticks);
		this.#timeline?.setWindow(start, start + ticks, { animation: false });
	}

	/** Zooming in leads to a selection that is in view. @param {number} factor by which the range grows @param {number} shift in widths of the view */
	move(factor, shift) {
		const { from, to } = this.scene.range, extent = this.selection?.extent;
		const half = (to - from) * factor / 2;
		let middle = (from + to) / 2 + shift * (to - from);
		if (factor < 1 && extent && extent.from <= to && extent.to >= from)
			middle = extent.to - extent.from < 2 * half
				? (extent.from + extent.to) / 2 : Math.min(Math.max(middle, extent.from + half), extent.to - half);
		this.show({ from: middle - half, to: middle + half });
	}

	#locate() {
		const { trace, rows, selection } = this;
		const ofRequest = (/** @type {number} */ id) => spotsOf(trace, rows, { kind: "request", id });
		const place = (/** @type {Row | number} */ end) => (typeof end === "number" ? ofRequest(end) : rows.indexOf(end));
		this.#highlight = selection && {
			extent: selection.extent,
			spots: [spotsOf(trace, rows, selection), ...selection.chain.map(ofRequest)],
			handovers: selection.path?.handovers.map(({ time, from, to }) => ({ time, from: place(from), to: place(to) })) ?? [],
		};
	}

	/**
	 * @param {Choice | null} choice
	 * @param {"nothing" | "row" | "all"} reveal what to bring into view
	 */
	select(choice, reveal = "nothing") {
		return this.#inTurn(async () => {
			const isSame = choice?.kind === this.selection?.kind && choice?.id === this.selection?.id;
			const selection = this.selection = isSame ? this.selection : choice && await resolve(this.trace, choice);
			this.scene.chain = [...(selection?.kind === "request" ? [selection.id] : []), ...selection?.chain ?? []];
			await this.#arrange();
			if (selection && reveal === "all") this.#showAround(selection);
			if (selection && reveal !== "nothing") this.#scrollTo(selection);
			this.render();
			this.#tell("select");
		});
	}

	/** A blocker that began long before is not shown whole. @param {Selection} selection */
	#showAround({ extent: { from, to }, chain }) {
		const start = Math.max(Math.min(from, ...chain.map(id => extentOf(this.trace, id).from)), from - (to - from) / 2);
		const margin = to > start ? (to - start) / 2 : MOMENT_VIEW_NS / 2;
		if (from <= to) this.show({ from: start - margin, to: to + margin });
		this.#jumped = JSON.stringify(this.scene.range);
	}

	/** The selection's own row comes last, so that it is in view in any case. @param {Selection} selection */
	#scrollTo({ kind, id, path }) {
		const groups = kind === "gap"
			? [this.rows.findIndex(row => row.name === this.trace.answers.gaps[id].engine)]
			: [...this.#highlight?.spots.flat().map(spot => spot.group).reverse() ?? [], ...path?.rows.map(row => this.rows.indexOf(row)).reverse() ?? []];
		for (const group of groups) if (group >= 0) scrollToShow(this.placed[group]);
	}

	/** The browser's Back returns from it. @param {Choice} choice */
	jumpTo(choice) {
		if (choice.kind !== this.selection?.kind || choice.id !== this.selection.id || this.#jumped !== JSON.stringify(this.scene.range))
			this.#tell("leave");
		return this.select(choice, "all");
	}

	/** The same, to a stretch of the selection. @param {TimeRange} range */
	jumpToRange({ from, to }) {
		this.#tell("leave");
		this.show({ from: from - (to - from) / 4, to: to + (to - from) / 4 });
	}

	/** The box there, if any, and how far that is from the left of the view. @param {MouseEvent} event @returns {{ box?: Box, x: number }} */
	under({ clientX, clientY }) {
		const target = document.elementFromPoint(clientX, clientY);
		const group = this.#canvases.findIndex(canvas => canvas === target);
		if (group < 0) return { x: NaN };
		const { left, top } = this.#canvases[group].getBoundingClientRect();
		return { box: boxAt(this.placed[group], this.scene, clientX - left, clientY - top), x: clientX - left };
	}
}
