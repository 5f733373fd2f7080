// Reads the lists of numbers that emit/timeline/column.c writes.
import { byId } from "./dom.js";

/** Only the last can hold an unknown value. @typedef {Uint8Array | Int32Array | Float64Array} Column */

/** @param {string} text */
function fromBase64(text) {
	if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
	const binary = atob(text);
	const bytes = new Uint8Array(binary.length);
	for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
	return bytes;
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function inflate(bytes) {
	const { readable, writable } = new DecompressionStream("deflate");
	const writer = writable.getWriter();
	const [buffer] = await Promise.all([
		new Response(readable).arrayBuffer(), writer.write(bytes), writer.close(),
	]);
	return new Uint8Array(buffer);
}

/** @param {Uint8Array} bytes @param {Column} values */
function decodeNumbers(bytes, values) {
	for (let i = 0, at = 0, count = values.length; i < count; i++) {
		let byte = bytes[at++], low = byte & 127, high = 0;
		// Most guesses are right, and a new array holds zeros already.
		if (byte === 1) continue;
		for (let shift = 7; byte > 127 && shift < 28; shift += 7) low |= ((byte = bytes[at++]) & 127) << shift;
		// Bit operations are fast, but keep only 32 bits.
		for (let weight = 2 ** 27; byte > 127; weight *= 128) high += ((byte = bytes[at++]) & 127) * weight;
		const size = high + (low >> 1);
		values[i] = low & 1 ? size : size ? -size : NaN;
	}
	return values;
}

/**
 * Each column has the narrowest type that holds it, as fresh memory is most of the cost of loading.
 * @template {Record<string, new (count: number) => Column>} Types
 * @param {string} table
 * @param {Types} types
 */
export async function readColumns(table, types) {
	const columns = await Promise.all(Object.entries(types).map(async ([name, Type]) => {
		const source = byId(`${table}_${name}`);
		const bytes = await inflate(fromBase64(source.textContent ?? ""));
		source.remove();
		return [name, decodeNumbers(bytes, new Type(Number(source.dataset.count)))];
	}));
	return /** @type {{ [Name in keyof Types]: InstanceType<Types[Name]> }} */ (Object.fromEntries(columns));
}
