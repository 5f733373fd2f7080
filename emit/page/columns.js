// Reads the lists of numbers that emit/timeline/column.c writes.
import { byId } from "./dom.js";
import SCHEMA from "./tables.json";

/** @typedef {Uint8Array | Int32Array | Float64Array} Column */

/**
 * A column has the narrowest type that holds it, as fresh memory is most of the cost of loading.
 * Only a real can be unknown.
 * @type {Record<string, new (count: number) => Column>}
 */
const TYPES = { byte: Uint8Array, int: Int32Array, real: Float64Array };

/** By the two lowest bits of a code. */
const SCALES = [1, 1000, -1, -1000];
/** What each code of up to two bytes stands for. Minus zero is unknown. */
const SHORT_CODES = new Float64Array(1 << 14).map((_, code) => (code === 2 ? NaN : (code >> 2) * SCALES[code & 3]));

export const { HELD, FLAG, NOTE, DOUBTED } = SCHEMA.constants;

/** @param {string} text */
function fromBase64(text) {
	if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
	const binary = atob(text);
	const bytes = new Uint8Array(binary.length);
	for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
	return bytes;
}

/** A Response would do this with one more copy. @param {ReadableStreamDefaultReader<Uint8Array>} reader */
async function readAll(reader) {
	const chunks = [];
	for (let chunk; (chunk = (await reader.read()).value);) chunks.push(chunk);
	const bytes = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
	let at = 0;
	for (const chunk of chunks) {
		bytes.set(chunk, at);
		at += chunk.length;
	}
	return bytes;
}

/** @param {string} text */
async function inflate(text) {
	if (!text) return new Uint8Array();
	const { readable, writable } = new DecompressionStream("deflate");
	const writer = writable.getWriter();
	const [bytes] = await Promise.all([readAll(readable.getReader()), writer.write(fromBase64(text)), writer.close()]);
	return bytes;
}

/** Bytes that each have a code of one byte need no new array. @param {Uint8Array} codes */
function decodeInPlace(codes) {
	for (let i = 0; i < codes.length; i++) codes[i] >>= 2;
	return codes;
}

/** @param {Uint8Array[]} planes @param {Column} values */
function decodeNumbers([firsts, seconds, rest], values) {
	for (let i = 0, second = 0, at = 0, count = values.length; i < count; i++) {
		let byte = firsts[i], code = byte & 127;
		if (byte > 127) code |= ((byte = seconds[second++]) & 127) << 7;
		let value = SHORT_CODES[code];
		if (byte > 127) {
			// Bit operations would keep only 32 bits.
			value = code >> 2;
			for (let weight = 1 << 12; byte > 127; weight *= 128) value += ((byte = rest[at++]) & 127) * weight;
			value *= SCALES[code & 3];
		}
		values[i] = value;
	}
	return values;
}

/**
 * @template {keyof typeof SCHEMA.columns} Table
 * @param {Table} table
 */
export async function readColumns(table) {
	const columns = await Promise.all(Object.entries(SCHEMA.columns[table]).map(async ([name, type]) => {
		const source = byId(`${table}_${name}`);
		const planes = await Promise.all((source.textContent ?? "").split(" ").map(inflate));
		source.remove();
		return [name, type === "byte" && !planes[1].length
			? decodeInPlace(planes[0]) : decodeNumbers(planes, new TYPES[type](planes[0].length))];
	}));
	return /** @type {Record<keyof typeof SCHEMA.columns[Table], Column>} */ (Object.fromEntries(columns));
}

/** Turns steps into the values that they lead to. @param {Column} steps */
export function accumulate(steps) {
	for (let i = 0, value = 0; i < steps.length; i++)
		if (!Number.isNaN(steps[i])) steps[i] = value += steps[i];
}

/** Turns each start and length, both steps, into a start and an end. @param {Column} start @param {Column} end */
export function accumulateStretches(start, end, origin = 0) {
	for (let row = 0, last = -origin; row < start.length; row++) last = end[row] += start[row] += last;
}

/** Gives the texts of a column by their number. A zero ends each. @param {Column} bytes */
export function textsOf(bytes) {
	const decoder = new TextDecoder(), starts = [0];
	for (let at = 0; at < bytes.length; at++) if (!bytes[at]) starts.push(at + 1);
	return (/** @type {number} */ number) => decoder.decode(bytes.subarray(starts[number], starts[number + 1] - 1));
}
