// The boxes of one kind on one row. They come roughly in time order, so a summary of each block of
// them lets a view skip what lies outside it and sum up what falls within one pixel.

const BLOCK_BITS = 5;
const BLOCK = 1 << BLOCK_BITS;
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

export class Lane {
	count = 0;
	start = new Float64Array(0);
	end = new Float64Array(0);
	/** A request, unless the kind says otherwise. */
	owner = new Uint32Array(0);
	#blockStart = new Float64Array(0);
	#blockEnd = new Float64Array(0);
	#blockArea = new Float64Array(0);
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
		const blocks = Math.floor(boxes / BLOCK) + 1;
		this.start = moved(this.start, new Float64Array(blocks * BLOCK));
		this.end = moved(this.end, new Float64Array(blocks * BLOCK));
		this.owner = moved(this.owner, new Uint32Array(blocks * BLOCK));
		this.#blockStart = moved(this.#blockStart, new Float64Array(blocks));
		this.#blockEnd = moved(this.#blockEnd, new Float64Array(blocks));
		this.#blockArea = moved(this.#blockArea, new Float64Array(blocks));
	}

	/** @param {number} start @param {number} end @param {number} owner */
	add(start, end, owner) {
		if (this.count === this.start.length) this.#reserve(this.count * 2);
		const box = this.count++;
		const block = box >> BLOCK_BITS;
		this.start[box] = start;
		this.end[box] = end;
		this.owner[box] = owner;
		if (box === block << BLOCK_BITS || start < this.#blockStart[block]) this.#blockStart[block] = start;
		if (end > this.#blockEnd[block]) this.#blockEnd[block] = end;
		this.#blockArea[block] += (end - start) * (this.weighted ? owner : 1);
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
		const found = [];
		for (let block = 0; block * BLOCK < this.count && found.length <= limit; block++) {
			if (this.#blockStart[block] > to || this.#blockEnd[block] < from) continue;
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
		const scale = width / (to - from);
		const depths = new Float64Array(width + 1);
		const steps = new Float64Array(width + 1);
		for (let block = 0; block * BLOCK < this.count; block++) {
			const first = (this.#blockStart[block] - from) * scale;
			const last = (this.#blockEnd[block] - from) * scale;
			if (first >= width || last <= 0) continue;
			if (Math.floor(first) === Math.floor(last)) {
				depths[Math.floor(first)] += this.#blockArea[block] * scale;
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
