// The boxes of one kind on one row. They come roughly in time order, so a summary of each block of
// them lets a view skip what lies outside it and sum up what falls within one pixel.

const BLOCK = 32;
const MOST_LINES = 32;
/** A rare deep queue must not make all lines thin. */
const USUAL_SHARE = 0.95;

/**
 * @template {Float64Array | Uint32Array} Values
 * @param {Values} values
 * @param {Values} longer
 */
function moved(values, longer) {
	longer.set(values);
	return longer;
}

/** The earliest start, the latest end and the area of each block. @param {Lane} lane */
function summarize({ start, end, owner, count, weighted }) {
	const zeros = () => new Float64Array(Math.ceil(count / BLOCK));
	const blocks = { start: zeros(), end: zeros(), area: zeros() };
	for (let block = 0, box = 0; box < count; block++) {
		let from = start[box], to = 0, area = 0;
		for (const stop = Math.min(box + BLOCK, count); box < stop; box++) {
			if (start[box] < from) from = start[box];
			if (end[box] > to) to = end[box];
			area += (end[box] - start[box]) * (weighted ? owner[box] : 1);
		}
		blocks.start[block] = from;
		blocks.end[block] = to;
		blocks.area[block] = area;
	}
	return blocks;
}

export class Lane {
	count = 0;
	start = new Float64Array(0);
	end = new Float64Array(0);
	/** A request, unless the kind says otherwise. */
	owner = new Uint32Array(0);
	/** @type {ReturnType<typeof summarize> | undefined} */
	#blocks;
	/** @type {{ line: Uint8Array, usual: number, most: number } | undefined} */
	#stacking;

	/**
	 * @param {Kind} kind
	 * @param {number} expected how many boxes there will be, roughly
	 * @param {string} fill a colour, or the name of one in the style sheet
	 */
	constructor(kind, expected = 0, fill = kind) {
		this.kind = kind;
		this.fill = fill;
		/** A frequency's box is as high as its owner, which is in MHz. */
		this.weighted = kind === "freq";
		this.#reserve(expected);
	}

	/** @param {number} boxes */
	#reserve(boxes) {
		this.start = moved(this.start, new Float64Array(boxes));
		this.end = moved(this.end, new Float64Array(boxes));
		this.owner = moved(this.owner, new Uint32Array(boxes));
	}

	/** All boxes must be added before any is looked for. @param {number} start @param {number} end @param {number} owner */
	add(start, end, owner) {
		if (this.count === this.start.length) this.#reserve(this.count * 2 + BLOCK);
		const box = this.count++;
		this.start[box] = start;
		this.end[box] = end;
		this.owner[box] = owner;
	}

	/** Gives each box the first free line, once and for all, so that no view moves it. */
	stack() {
		if (this.#stacking) return this.#stacking;
		const { start, end, count } = this;
		const line = new Uint8Array(count), ends = new Float64Array(MOST_LINES), counts = new Uint32Array(MOST_LINES);
		for (let box = 0; box < count; box++) {
			let free = 0;
			while (free < MOST_LINES && ends[free] > start[box]) free++;
			if (free === MOST_LINES) free = box % MOST_LINES;
			line[box] = free;
			ends[free] = end[box];
			counts[free]++;
		}
		let usual = 0;
		for (let boxes = 0; boxes < count * USUAL_SHARE;) boxes += counts[usual++];
		return (this.#stacking = { line, usual, most: counts.findLastIndex(Boolean) + 1 });
	}

	/** @param {(owner: number) => boolean} wanted */
	filter(wanted) {
		const lane = new Lane(this.kind);
		for (let box = 0; box < this.count; box++)
			if (wanted(this.owner[box])) lane.add(this.start[box], this.end[box], this.owner[box]);
		return lane;
	}

	/**
	 * The boxes that touch a range. The search ends soon after it has found more than `limit`.
	 * @param {TimeRange} range
	 */
	within({ from, to }, limit = Infinity) {
		const blocks = this.#blocks ??= summarize(this), found = [];
		for (let block = 0; block * BLOCK < this.count && found.length <= limit; block++) {
			if (blocks.start[block] > to || blocks.end[block] < from) continue;
			const stop = Math.min((block + 1) * BLOCK, this.count);
			for (let box = block * BLOCK; box < stop; box++)
				if (this.start[box] <= to && this.end[box] >= from) found.push(box);
		}
		return found;
	}

	/**
	 * How many boxes lie over each pixel, on average.
	 * @param {TimeRange} range
	 * @param {number} width
	 */
	depths({ from, to }, width) {
		const blocks = this.#blocks ??= summarize(this), scale = width / (to - from);
		const depths = new Float64Array(width + 1);
		const steps = new Float64Array(width + 1);
		for (let block = 0; block * BLOCK < this.count; block++) {
			const first = (blocks.start[block] - from) * scale;
			const last = (blocks.end[block] - from) * scale;
			if (first >= width || last <= 0) continue;
			if (Math.floor(first) === Math.floor(last)) {
				depths[Math.floor(first)] += blocks.area[block] * scale;
				continue;
			}
			const stop = Math.min((block + 1) * BLOCK, this.count);
			for (let box = block * BLOCK; box < stop; box++) {
				const left = Math.max((this.start[box] - from) * scale, 0);
				const right = Math.min((this.end[box] - from) * scale, width);
				if (left >= right) continue;
				// Whole pixels from the left edge's up to the right edge's, then the fractions.
				const weight = this.weighted ? this.owner[box] : 1;
				const leftPixel = left | 0, rightPixel = right | 0;
				steps[leftPixel] += weight;
				steps[rightPixel] -= weight;
				depths[leftPixel] -= (left - leftPixel) * weight;
				depths[rightPixel] += (right - rightPixel) * weight;
			}
		}
		for (let x = 0, level = 0; x < width; x++) depths[x] += level += steps[x];
		return depths.subarray(0, width);
	}
}
