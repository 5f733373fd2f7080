// Where the bands and boxes of a row go in one view, in CSS pixels.
/** @import { Lane } from "./lane.js" */
/** @import { Band, Row } from "./rows.js" */

export const LINE_HEIGHT = 15;
const BAND_HEIGHTS = { load: 30, level: 30, ticks: LINE_HEIGHT, depth: LINE_HEIGHT };
/** The lines that one kind of band may take: each engine has its share, but at least the second. */
const SHARED_LINES = 24, OWN_LINES = 5;
const ROW_PADDING = 4;
const BAND_GAP = 3;
const ENGINE_HEADING_HEIGHT = 68;
/** Boxes that are narrower than this on average are summed up instead. */
const PIXELS_PER_BOX = 2;

/**
 * @typedef {object} Scene what the reader has chosen to see
 * @property {TimeRange} range
 * @property {number} width
 * @property {number} engines how many share the height
 * @property {boolean} stack
 * @property {boolean} colourContexts
 * @property {Set<Kind>} hidden
 * @property {number} selected a request, or NaN
 * @property {{ has: (id: number) => boolean, lanes: Map<Lane, Lane> } | null} matches
 *
 * @typedef {{ lane: Lane, index: number }} Box
 * @typedef {Box & { left: number, right: number, top: number, height: number }} PlacedBox
 * @typedef {{ band: Band, lanes: Lane[], top: number, height: number, boxes: PlacedBox[] | null }} PlacedBand
 * @typedef {{ height: number, bands: PlacedBand[] }} PlacedRow
 */

/** @param {Scene} scene @param {number} time */
export function xOf({ range, width }, time) {
	return (time - range.from) * width / (range.to - range.from);
}

/** Null if there are too many. @param {Lane[]} lanes @param {Scene} scene */
function visibleBoxes(lanes, scene) {
	const limit = scene.width / PIXELS_PER_BOX;
	const found = lanes.map(lane => lane.within(scene.range, limit));
	if (found.some(indexes => indexes.length > limit)) return null;
	return lanes.flatMap((lane, i) => found[i].map(index => ({
		lane,
		index,
		left: Math.max(xOf(scene, lane.start[index]), -1),
		right: Math.min(xOf(scene, lane.end[index]), scene.width + 1),
		top: 0,
		height: 0,
	})));
}

/**
 * Sets each box's `top` to the first line that is free for it. Returns how many lines that took.
 * @param {PlacedBox[]} boxes
 */
function stackBoxes(boxes) {
	/** @type {number[]} */
	const ends = [];
	boxes.sort((a, b) => a.lane.start[a.index] - b.lane.start[b.index]);
	for (const box of boxes) {
		const free = ends.findIndex(end => end <= box.lane.start[box.index]);
		box.top = free < 0 ? ends.length : free;
		ends[box.top] = box.lane.end[box.index];
	}
	return ends.length;
}

/** @param {Band} band @param {Lane[]} lanes @param {number} top @param {Scene} scene */
function placeBand(band, lanes, top, scene) {
	const overlaps = band.shape === "depth";
	const boxes = overlaps && !scene.stack ? null : visibleBoxes(lanes, scene);
	const needed = overlaps && boxes ? stackBoxes(boxes) : 1;
	const most = Math.max(Math.floor(SHARED_LINES / (scene.engines + 1)), OWN_LINES);
	band.lines = Math.max(band.lines, Math.min(needed, most));
	const lines = scene.stack ? band.lines : 1;
	const height = BAND_HEIGHTS[band.shape] * lines;
	const lineHeight = height / Math.max(needed, lines);
	for (const box of boxes ?? []) {
		box.top = top + box.top * lineHeight;
		box.height = overlaps && lineHeight > 3 ? lineHeight - 1 : lineHeight;
	}
	return { band, lanes, top, height, boxes };
}

/** @param {Row} row @param {Scene} scene @returns {PlacedRow} */
export function placeRow(row, scene) {
	const bands = [];
	let top = ROW_PADDING;
	for (const band of row.bands) {
		const lanes = band.lanes.filter(lane => !scene.hidden.has(lane.kind));
		if (!lanes.length) continue;
		const placed = placeBand(band, lanes, top, scene);
		bands.push(placed);
		top += placed.height + BAND_GAP;
	}
	const least = row.lanes ? ENGINE_HEADING_HEIGHT : LINE_HEIGHT + 2 * ROW_PADDING;
	return { bands, height: Math.max(top - BAND_GAP + ROW_PADDING, least) };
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
	const pixel = (scene.range.to - scene.range.from) / scene.width;
	const time = scene.range.from + x * pixel, reach = 3 * pixel;
	/** @type {Box[]} */
	const candidates = placed.boxes?.filter(box => y >= box.top && y < box.top + box.height + 1) ??
		placed.lanes.flatMap(lane =>
			lane.within({ from: time - reach, to: time + reach }).map(index => ({ lane, index })));
	let nearest, least = reach;
	for (const box of candidates) {
		const distance = Math.max(box.lane.start[box.index] - time, time - box.lane.end[box.index], 0);
		if (distance < least) [nearest, least] = [box, distance];
	}
	return nearest;
}
