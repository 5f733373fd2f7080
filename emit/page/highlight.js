// Marks the selection over the rows, at any zoom: outlines, its extent, and arrows along its chain.
import { colour } from "./canvas.js";
import { placeBox, xOf } from "./layout.js";
/** @import { PlacedBox, PlacedRow, Scene } from "./layout.js" */
/** @import { Spot } from "./selection.js" */

const NARROWEST = 4;
const SHADE = 0.06;
const ARROW_HEAD = 8;

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ from: Point, to: Point, isFence: boolean }} Arrow
 * @typedef {{ time: number, from: number | Spot[], to: number | Spot[] }} PlacedHandover between rows, or requests' boxes
 * @typedef {{ extent: TimeRange, spots: Spot[][], handovers: PlacedHandover[] }} Highlight
 */

/** Its top counts from the first row. @param {PlacedRow[]} rows @param {Scene} scene @param {Spot} spot */
function placeSpot(rows, scene, spot) {
	const row = rows[spot.group], placed = row.bands.find(({ lanes }) => lanes.includes(spot.lane));
	if (!placed) return [];
	const box = placeBox(placed, spot, scene);
	return [{ ...box, top: row.top + box.top }];
}

/** @param {Scene} scene @param {PlacedBox} box @param {number} time @returns {Point} */
function pointOn(scene, box, time) {
	return { x: xOf(scene, time), y: box.top + box.height / 2 };
}

/**
 * From the end of a blocker to the moment at which what it blocked could go on.
 * @param {Scene} scene
 * @param {PlacedBox[]} blocker
 * @param {PlacedBox[]} blocked
 */
function arrowOf(scene, blocker, blocked) {
	const last = blocker.findLast(box => box.lane.kind === "execute") ?? blocker[0];
	const held = blocked.find(box => box.lane.kind === "queue") ?? blocked[0];
	if (!last || !held) return [];
	const time = Math.min(last.lane.end[last.index], held.lane.end[held.index]);
	return [{ from: pointOn(scene, last, time), to: pointOn(scene, held, Math.max(time, held.lane.start[held.index])), isFence: true }];
}

/** @param {PlacedRow[]} rows @param {Scene} scene @param {PlacedHandover} handover @returns {Arrow[]} */
function arrowOfHandover(rows, scene, { time, from, to }) {
	const middleOf = (/** @type {number} */ group) => ({ x: xOf(scene, time), y: rows[group].top + rows[group].height / 2 });
	/** On a row, or on the request's box that is nearest in time. @param {number | Spot[]} end */
	const pointOf = end => {
		if (typeof end === "number") return middleOf(end);
		const within = (/** @type {PlacedBox} */ { lane, index }) => Math.min(Math.max(time, lane.start[index]), lane.end[index]);
		const box = end.filter(({ lane }) => lane.kind === "execute").flatMap(spot => placeSpot(rows, scene, spot))
			.sort((a, b) => Math.abs(within(a) - time) - Math.abs(within(b) - time)).at(0);
		return box && pointOn(scene, box, within(box));
	};
	const start = pointOf(from), end = pointOf(to);
	return start && end ? [{ from: start, to: end, isFence: typeof from !== "number" }] : [];
}

/** It bows to the right, to be seen beside the edges that it joins. @param {CanvasRenderingContext2D} pen @param {Arrow} arrow */
function drawArrow(pen, { from, to, isFence }) {
	const bend = { x: Math.max(from.x, to.x) + 28, y: (from.y + to.y) / 2 };
	const angle = Math.atan2(to.y - bend.y, to.x - bend.x);
	pen.setLineDash(isFence ? [5, 3] : []);
	pen.beginPath();
	pen.moveTo(from.x, from.y);
	pen.quadraticCurveTo(bend.x, bend.y, to.x, to.y);
	pen.stroke();
	pen.beginPath();
	pen.moveTo(to.x, to.y);
	for (const side of [-0.45, 0.45])
		pen.lineTo(to.x - ARROW_HEAD * Math.cos(angle + side), to.y - ARROW_HEAD * Math.sin(angle + side));
	pen.fill();
}

/**
 * Returns the arrows. Each row draws all of it, and keeps what falls on its canvas.
 * @param {CanvasRenderingContext2D[]} pens
 * @param {PlacedRow[]} rows
 * @param {Scene} scene
 * @param {Highlight} highlight
 */
export function drawHighlight(pens, rows, scene, { extent, spots, handovers }) {
	const links = spots.map(link => link.flatMap(spot => placeSpot(rows, scene, spot)));
	// A path's own arrows lead from its requests to its threads, and not to the frame.
	const first = handovers.length ? 2 : 1, arrows = [
		...links.slice(first).flatMap((link, i) => arrowOf(scene, link, links[first + i - 1])),
		...handovers.flatMap(handover => arrowOfHandover(rows, scene, handover)),
	];
	const left = Math.max(xOf(scene, extent.from), -1), width = Math.min(xOf(scene, extent.to), scene.width + 1) - left;
	pens.forEach((pen, group) => {
		pen.save();
		pen.fillStyle = pen.strokeStyle = colour("ink");
		pen.globalAlpha = width < NARROWEST ? 0.5 : SHADE;
		if (width >= 0) pen.fillRect(left, 0, Math.max(width, 1), rows[group].height);
		pen.globalAlpha = 1;
		pen.translate(0, -rows[group].top);
		pen.lineWidth = 1.5;
		for (const arrow of arrows) drawArrow(pen, arrow);
		pen.lineWidth = 2;
		links.forEach((link, i) => {
			pen.setLineDash(i ? [2, 2] : []);
			for (const box of link.filter(({ left: start, right }) => start <= right)) {
				const grown = Math.max(NARROWEST - (box.right - box.left), 0) / 2;
				pen.strokeRect(box.left - grown, box.top, box.right - box.left + 2 * grown, box.height);
			}
		});
		pen.restore();
	});
	return arrows;
}
