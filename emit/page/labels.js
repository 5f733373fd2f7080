// Puts captions on the boxes that have room. A close view gets vis items, whose text a browser can
// search and read aloud. vis is too slow for many items, so a busier view's are drawn on the canvas.
import { colour } from "./canvas.js";
import { captionOf } from "./captions.js";
import { element } from "./dom.js";
import { isFaded } from "./layout.js";
import { requestOfBox } from "./requests.js";
/** @import { Chart } from "./chart.js" */
/** @import { Lane } from "./lane.js" */
/** @import { PlacedBox, Scene } from "./layout.js" */

const MOST_ITEMS = 60;
const NARROWEST = 24;
const LEAST_WORDS = 2;
const TEXT_INSET = 5;
const TEXT_LINE = 13;

/**
 * @typedef {object} Label
 * @property {number} group
 * @property {CanvasRenderingContext2D} pen
 * @property {PlacedBox} box
 * @property {string[]} lines
 * @property {"on-light" | "on-dark" | "ink"} ink
 */

/** @param {Lane} lane @returns {Label["ink"]} */
function inkOn({ kind, fill }) {
	if (kind === "execute") return "on-light";
	const isCause = kind === "frame" ? fill !== kind : ["running", "runnable", "link", "holder"].includes(kind);
	return isCause || kind === "busy" ? "on-dark" : "ink";
}

/** A mark's caption has the room up to the next one. @param {PlacedBox[]} boxes @param {Scene} scene */
function roomsOf(boxes, scene) {
	if (boxes[0]?.lane.kind !== "mark") return boxes;
	return boxes.toSorted((a, b) => a.left - b.left)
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

/** A name or a mark may be of any length, so it is cut. @param {string} text @param {number} room */
function cutText(text, room) {
	const letters = Math.floor(room / 7);
	return text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
}

/** The words that a mark starts with, as a neighbour does, tell nothing. @param {string} text @param {string[]} neighbours */
function withoutSharedStart(text, neighbours) {
	const words = text.split(" ");
	const shared = Math.min(Math.max(0, ...neighbours.map(other => other.split(" "))
		.map(others => words.findIndex((word, i) => word !== others[i]))), Math.max(words.length - LEAST_WORDS, 1));
	return shared ? `…${words.slice(shared).join(" ")}` : text;
}

/**
 * @param {Chart} chart
 * @param {PlacedBox[]} boxes of one band
 * @param {number} group
 * @param {CanvasRenderingContext2D} pen
 * @returns {Label[]}
 */
export function labelsOf(chart, boxes, group, pen) {
	const { trace, scene } = chart;
	return roomsOf(boxes, scene).flatMap(box => {
		const { kind } = box.lane, room = box.right - box.left - TEXT_INSET - 2;
		if (room < NARROWEST || box.height < TEXT_LINE - 2 || box.shared || kind === "loss") return [];
		if (isFaded(scene, requestOfBox(trace, kind, box.lane.owner[box.index]))) return [];
		const caption = captionOf(chart, box), isNamed = kind === "mark" || kind === "span" || kind === "execute";
		if (kind === "mark" && !fitParts(pen, caption[0], room))
			caption[0] = [withoutSharedStart(caption[0][0], [box.index - 1, box.index + 1]
				.filter(index => index >= 0 && index < box.lane.count).map(index => trace.notes.textOf(box.lane.owner[index])))];
		const lines = (box.height < 2 * TEXT_LINE ? [caption.flat()] : caption)
			.map((parts, i) => fitParts(pen, parts, room) || (isNamed && !i ? cutText(parts[0], room) : "")).filter(Boolean);
		return lines.length ? [{ group, pen, box, lines, ink: inkOn(box.lane) }] : [];
	});
}

/** @param {Label} label */
function textTop({ box, lines }) {
	return Math.round(box.top + (box.height - lines.length * TEXT_LINE) / 2);
}

/** @param {Label} label */
function drawLabel(label) {
	const { pen, box, lines, ink } = label;
	pen.fillStyle = colour(ink);
	lines.forEach((line, i) =>
		pen.fillText(line, Math.max(box.left, 0) + TEXT_INSET, textTop(label) + (i + 0.5) * TEXT_LINE + 0.5));
}

/** Equal for labels that need no new item. @param {Label} label */
function keyOf(label) {
	const { group, box, ink, lines } = label;
	return [group, box.lane.kind, box.lane.fill, box.lane.owner[box.index], box.index, textTop(label), ink, ...lines].join(" ");
}

/** @param {string} id @param {Label} label @param {Scene} scene @returns {vis.Item} */
function itemOf(id, label, scene) {
	const { group, box: { lane, index }, lines, ink } = label;
	const tick = lane.kind === "mark";
	return {
		id,
		group,
		start: Math.ceil(lane.start[index] / 1000),
		end: Math.ceil((tick ? scene.range.to : lane.end[index]) / 1000),
		content: element("span", "", lines.join("\n")),
		className: tick ? "tick" : ink,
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
