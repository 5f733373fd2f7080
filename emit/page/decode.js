// Decodes the lists of numbers that emit/timeline/column.c writes.

/**
 * @typedef {Uint8Array | Int32Array | Float64Array} Column
 * @typedef {{ type: string, text: string }} StoredColumn
 */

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

/** @param {StoredColumn[]} stored */
export function decodeColumns(stored) {
	return Promise.all(stored.map(async ({ type, text }) => {
		const planes = await Promise.all(text.split(" ").map(inflate));
		return type === "byte" && !planes[1].length
			? decodeInPlace(planes[0]) : decodeNumbers(planes, new TYPES[type](planes[0].length));
	}));
}
