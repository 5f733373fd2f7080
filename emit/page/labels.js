// Puts captions on the boxes that have room. A close view gets vis items, whose text a browser can
// search and read aloud. vis is too slow for many items, so a busier view's are drawn on the canvas.
import { colour } from "./canvas.js";
import { captionOf } from "./captions.js";
import { element } from "./dom.js";
import { LINE_HEIGHT } from "./layout.js";
import { requestOfBox } from "./rows.js";
/** @import { PlacedBand, PlacedBox, Scene } from "./layout.js" */
/** @import { Trace } from "./tables.js" */

const MOST_ITEMS = 60;
const NARROWEST = 34;
const TEXT_INSET = 4;
const TEXT_LINE = 14;

/**
 * @typedef {object} Label
 * @property {number} group
 * @property {CanvasRenderingContext2D} pen
 * @property {PlacedBox} box
 * @property {string[]} lines
 * @property {"execute" | "coloured" | "plain"} ground
 */

/** A tick's caption has the room up to the next one. @param {PlacedBand} placed @param {Scene} scene */
function roomsOf({ band, boxes }, scene) {
	if (band.shape !== "ticks") return boxes ?? [];
	return (boxes ?? []).toSorted((a, b) => a.left - b.left)
		.map((box, i, all) => ({ ...box, right: all[i + 1]?.left ?? scene.width }));
}

/** As many whole parts as fit. @param {CanvasRenderingContext2D} pen @param {string[]} parts @param {number} room */
function fitParts(pen, parts, room) {
	let text = "";
	for (const part of parts) {
		const longer = text ? `${text} · ${part}` : part;
		if (pen.measureText(longer).width > room) break;
		text = longer;
	}
	return text;
}

/** A mark's text may be of any length, so it is cut. @param {string} text @param {number} room */
function cutText(text, room) {
	const letters = Math.floor(room / 7);
	return text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
}

/**
 * @param {Trace} trace
 * @param {Scene} scene
 * @param {PlacedBand} placed
 * @param {number} group
 * @param {CanvasRenderingContext2D} pen
 * @returns {Label[]}
 */
export function labelsOf(trace, scene, placed, group, pen) {
	return roomsOf(placed, scene).flatMap(box => {
		const { kind } = box.lane, room = box.right - box.left - TEXT_INSET - 2;
		if (room < NARROWEST || box.height < LINE_HEIGHT - 4) return [];
		const id = requestOfBox(trace, kind, box.lane.owner[box.index]);
		if (scene.matches && !Number.isNaN(id) && !scene.matches.has(id)) return [];
		const lines = captionOf(trace, box).map(parts =>
			fitParts(pen, parts, room) || (kind === "mark" ? cutText(parts[0], room) : ""));
		const solid = kind === "execute" || kind === "busy";
		const ground = kind === "execute" && scene.colourContexts ? "coloured" : solid ? "execute" : "plain";
		return lines.some(Boolean) ? [{ group, pen, box, lines: lines.filter(Boolean), ground }] : [];
	});
}

/** @param {Label} label */
function textTop({ box, lines }) {
	return Math.round(box.top + (box.height - lines.length * TEXT_LINE) / 2);
}

/** @param {Label} label */
function drawLabel(label) {
	const { pen, box, lines, ground } = label;
	pen.fillStyle = { execute: colour("on-execute"), coloured: "#111", plain: colour("ink") }[ground];
	lines.forEach((line, i) =>
		pen.fillText(line, Math.max(box.left, 0) + TEXT_INSET, textTop(label) + (i + 0.5) * TEXT_LINE + 0.5));
}

/** Equal for labels that need no new item. @param {Label} label */
function keyOf(label) {
	const { group, box, ground, lines } = label;
	return [group, box.lane.kind, box.index, textTop(label), ground, ...lines].join(" ");
}

/** @param {string} id @param {Label} label @param {Scene} scene @returns {vis.Item} */
function itemOf(id, label, scene) {
	const { group, box: { lane, index }, lines, ground } = label;
	const tick = lane.kind === "mark" || lane.kind === "vblank" || lane.kind === "loss";
	return {
		id,
		group,
		start: Math.ceil(lane.start[index] / 1000),
		end: Math.ceil((tick ? scene.range.to : lane.end[index]) / 1000),
		content: element("span", "", lines.join("\n")),
		className: tick ? "tick" : ground,
		style: `margin-top: ${textTop(label)}px`,
	};
}

/** @param {Label[]} labels @param {Scene} scene @param {vis.DataSet} items */
export function showLabels(labels, scene, items) {
	// vis places an item only to the microsecond.
	const asItems = labels.length <= MOST_ITEMS && scene.range.to - scene.range.from >= scene.width * 500;
	const wanted = new Map(asItems ? labels.map(label => [keyOf(label), label]) : []);
	items.remove(items.getIds().filter(id => !wanted.delete(id)));
	items.add([...wanted].map(([id, label]) => itemOf(id, label, scene)));
	if (!asItems) labels.forEach(drawLabel);
}
