// The rows above the engines: the frequency, marks, and the frames with their threads.
import { NOTE } from "./columns.js";
import { Lane } from "./lane.js";
import { bandOf, hasBoxes } from "./rows.js";
/** @import { Row } from "./rows.js" */
/** @import { Trace } from "./tables.js" */

const FREQUENCY_HEIGHT = 16;
const FRAME_HEIGHT = 18;

/** @typedef {ReturnType<typeof sortNotes>} Notes */

/**
 * The owner of a frequency is its MHz, of a vblank its crtc, and of any other its row.
 * @param {Trace} trace
 */
export function sortNotes({ notes, duration }) {
	const freq = new Lane("freq"), busy = new Lane("busy"), vblank = new Lane("vblank");
	const mark = new Lane("mark"), span = new Lane("span"), loss = new Lane("loss");
	const byKind = { [NOTE.FREQUENCY]: freq, [NOTE.GPU_BUSY]: busy, [NOTE.VBLANK]: vblank, [NOTE.MARK]: mark };
	/** By tid, in the order of the kinds of note. @type {Map<number | null, Lane[]>} */
	const threads = new Map();
	/** @param {Lane} lane @param {number} row */
	const add = (lane, row) => {
		const start = Math.max(notes.start[row], 0), end = Math.min(notes.end[row], duration);
		// A moment is given a nanosecond, so that it counts in a dense view.
		if (start <= end) lane.add(start, Math.max(end, start + 1), lane === freq || lane === vblank ? notes.value[row] : row);
	};
	const spans = [];
	for (let row = 0; row < notes.count; row++) {
		const kind = notes.kind[row];
		if (kind >= NOTE.RUNNING) {
			const lanes = threads.get(notes.value[row]) ??
				[new Lane("running", 0, "cpu"), new Lane("runnable", 0, "cpu_contention"), new Lane("sleeping")];
			threads.set(notes.value[row], lanes);
			add(lanes[kind - NOTE.RUNNING], row);
		} else if (kind === NOTE.SPAN) {
			spans.push(row);
		} else {
			add(byKind[kind] ?? loss, row);
		}
	}
	// An outer span ends last, and belongs above the inner ones.
	for (const row of spans.sort((a, b) => notes.start[a] - notes.start[b] || b - a)) add(span, row);
	const displays = [...new Set(vblank.owner.subarray(0, vblank.count))].sort((a, b) => a - b);
	return { freq, busy, vblank, displays, mark, span, loss, threads };
}

/** The late frames have a lane for each cause. @param {Trace} trace @param {Notes} notes @returns {Row[]} */
function streamRows({ streams, frames, causes, duration }, { threads }) {
	const lanes = streams.map(() => ["frame", ...causes].map(fill => new Lane("frame", 0, fill)));
	for (let row = 0; row < frames.count; row++) {
		const start = Math.max(frames.start[row], 0), end = Math.min(frames.end[row], duration);
		if (start < end) lanes[frames.stream[row]][frames.late[row]].add(start, end, row);
	}
	return streams.map(({ name, figures }, index) => {
		const [running, runnable, sleeping] = threads.get(figures.tid) ?? [];
		return {
			subject: "stream", name, index,
			bands: [
				bandOf("frames", "ticks", lanes[index].toReversed(), FRAME_HEIGHT),
				...(running ? [bandOf("thread", "load", [runnable, running, sleeping])] : []),
			],
		};
	});
}

/** @param {Trace} trace @param {Notes} notes */
export function noteRows(trace, notes) {
	const marks = [bandOf("spans", "depth", [notes.span]), bandOf("", "ticks", [notes.mark])].filter(hasBoxes);
	/** @type {Row[]} */
	const rows = [
		{ subject: "notes", name: "Frequency", index: NaN, bands: [bandOf("", "level", [notes.freq], FREQUENCY_HEIGHT)] },
		{ subject: "notes", name: "Marks", index: NaN, bands: marks },
		{ subject: "notes", name: "Lost events", index: NaN, bands: [bandOf("", "ticks", [notes.loss])] },
		...streamRows(trace, notes),
		{ subject: "gpu", name: "GPU", index: NaN, bands: [bandOf("", "load", [notes.busy])] },
	];
	return rows.filter(row => row.bands.some(hasBoxes));
}
