// Where bands and boxes go, in CSS pixels. No height and no line depends on the range in view.
import { LINE_HEIGHT } from "./rows.js";
/** @import { Lane } from "./lane.js" */
/** @import { Band, Row } from "./rows.js" */

const ROW_PADDING = 2;
const BAND_GAP = 2;
const THINNEST_LINE = 3;
const MOST_FULL_LINES = 8;
/** What the lines of each heading need. */
const LEAST_HEIGHTS = { engine: 63, client: 34, stream: 34, thread: 18, gpu: 34, notes: 18 };
/** Boxes that are narrower than this on average are summed up instead. */
const PIXELS_PER_BOX = 2;
/** A pointer finds what lies within so many pixels. */
const REACH = 3;

/**
 * @typedef {object} Scene what the reader has chosen to see
 * @property {TimeRange} range
 * @property {number} width
 * @property {boolean} stack
 * @property {boolean} colourContexts
 * @property {Set<Kind>} hidden
 * @property {{ has: (id: number) => boolean, lanes: Map<Lane, Lane> } | null} matches
 * @property {number[]} chain the selected request, and those that held the selection up
 *
 * @typedef {{ lane: Lane, index: number }} Box
 * @typedef {Box & { left: number, right: number, top: number, height: number, shared: boolean }} PlacedBox
 * @typedef {{ band: Band, lanes: Lane[], top: number, height: number }} PlacedBand
 * @typedef {{ top: number, height: number, bands: PlacedBand[] }} PlacedRow
 */

/** @param {Scene} scene @param {number} time */
export function xOf({ range, width }, time) {
	return (time - range.from) * width / (range.to - range.from);
}

/** @param {Scene} scene @param {number} id a request, or NaN */
export function isFaded({ matches, chain }, id) {
	return matches !== null && !Number.isNaN(id) && !matches.has(id) && !chain.includes(id);
}

/** @param {PlacedBand} placed @param {Scene} scene */
function isStacked({ band }, scene) {
	return band.overlaps && scene.stack;
}

/** @param {Row} row @param {PlacedBand[]} bands */
function heightOf(row, bands) {
	return Math.max(bands.reduce((sum, { height }) => sum + height + BAND_GAP, 2 * ROW_PADDING - BAND_GAP + 1),
		LEAST_HEIGHTS[row.subject]);
}

/**
 * Bands that stack get more lines in turn, for as long as all rows fit in `room`.
 * @param {Row[]} rows
 * @param {Scene} scene
 * @param {number} room
 * @returns {PlacedRow[]}
 */
export function placeRows(rows, scene, room) {
	const all = rows.map(row => row.bands
		.map(band => ({ band, lanes: band.lanes.filter(lane => !scene.hidden.has(lane.kind)), top: 0, height: band.height }))
		.filter(({ lanes }) => lanes.length));
	let spare = rows.reduce((left, row, i) => left - heightOf(row, all[i]), room);
	for (const need of /** @type {const} */ (["usual", "most"]))
		for (let turn = 1; turn < MOST_FULL_LINES; turn++)
			for (const placed of all.flat().filter(band => isStacked(band, scene))) {
				const lines = Math.min(placed.lanes.reduce((sum, lane) => sum + lane.stack()[need], 0), MOST_FULL_LINES);
				if (spare < LINE_HEIGHT || lines * LINE_HEIGHT <= placed.height) continue;
				placed.height += LINE_HEIGHT;
				spare -= LINE_HEIGHT;
			}
	let top = 0;
	return all.map((bands, i) => {
		bands.reduce((below, band) => (band.top = below) + band.height + BAND_GAP, ROW_PADDING);
		const placed = { top, height: heightOf(rows[i], bands), bands };
		top += placed.height;
		return placed;
	});
}

/**
 * The lanes of a band that stacks divide its height. A box beyond its lane's lines shares one.
 * @param {PlacedBand} placed
 * @param {Box} box
 * @param {Scene} scene
 * @returns {PlacedBox}
 */
export function placeBox(placed, { lane, index }, scene) {
	const left = Math.max(xOf(scene, lane.start[index]), -1), right = Math.min(xOf(scene, lane.end[index]), scene.width + 1);
	if (!isStacked(placed, scene)) return { lane, index, left, right, top: placed.top, height: placed.height, shared: false };
	const { line, usual, most } = lane.stack(), room = placed.height / placed.lanes.length;
	const lines = Math.max(Math.min(Math.max(usual, Math.floor(room / LINE_HEIGHT)), most, Math.floor(room / THINNEST_LINE)), 1);
	const pitch = Math.min(room / lines, placed.band.height);
	return {
		lane, index, left, right,
		top: placed.top + placed.lanes.indexOf(lane) * room + line[index] % lines * pitch,
		height: pitch > THINNEST_LINE ? pitch - 1 : pitch,
		shared: line[index] >= lines,
	};
}

/** Null where the band shows sums instead. @param {PlacedBand} placed @param {Scene} scene */
export function visibleBoxes(placed, scene) {
	const limit = scene.width / PIXELS_PER_BOX;
	if (placed.band.shape === "depth" && !scene.stack) return null;
	const found = placed.lanes.map(lane => lane.within(scene.range, limit));
	if (found.reduce((sum, indexes, i) => sum + (placed.lanes[i].kind === "ctxsave" ? 0 : indexes.length), 0) > limit)
		return null;
	return placed.lanes.flatMap((lane, i) => found[i].map(index => placeBox(placed, { lane, index }, scene)));
}

/** The time at a place, and the range that a pointer there reaches. @param {Scene} scene @param {number} x */
function around({ range, width }, x) {
	const pixel = (range.to - range.from) / width, time = range.from + x * pixel, reach = REACH * pixel;
	return { time, reach, from: time - reach, to: time + reach };
}

/** The boxes of a lane that start within a few pixels of a place. @param {Lane} lane @param {Scene} scene @param {number} x */
export function startsNear(lane, scene, x) {
	return lane.within(around(scene, x), scene.width);
}

/**
 * The box under a point, or else the nearest within a few pixels.
 * @param {PlacedRow} row
 * @param {Scene} scene
 * @param {number} x
 * @param {number} y
 * @returns {Box | undefined}
 */
export function boxAt(row, scene, x, y) {
	const placed = row.bands.find(({ top, height }) => y >= top && y < top + height);
	if (!placed) return undefined;
	const { time, reach, ...near } = around(scene, x), visible = visibleBoxes(placed, scene);
	// A mark's caption reaches to the next mark, and is part of it.
	if (visible && placed.lanes[0].kind === "mark")
		return visible.filter(box => box.left <= x + REACH).sort((a, b) => a.left - b.left).at(-1);
	/** @type {Box[]} */
	const candidates = visible?.filter(box => y >= box.top && y < box.top + box.height + 1) ??
		placed.lanes.flatMap(lane => lane.within(near).map(index => ({ lane, index })));
	let nearest, least = reach;
	for (const box of candidates) {
		const distance = Math.max(box.lane.start[box.index] - time, time - box.lane.end[box.index], 0);
		if (distance < least) [nearest, least] = [box, distance];
	}
	return nearest;
}
