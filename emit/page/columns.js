// Reads the lists of numbers that emit/timeline/column.c writes.
import { byId } from "./dom.js";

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

/** @param {Uint8Array} bytes @param {number} count */
function decodeNumbers(bytes, count) {
	const values = new Float64Array(count);
	for (let i = 0, at = 0; i < count; i++) {
		let byte = bytes[at++];
		const negative = !(byte & 1);
		// Bit operations would lose all but 32 bits.
		let code = byte & 127;
		for (let weight = 128; byte > 127; weight *= 128) {
			byte = bytes[at++];
			code += (byte & 127) * weight;
		}
		values[i] = code === 0 ? NaN : negative ? -code / 2 : (code - 1) / 2;
	}
	return values;
}

/**
 * @template {string} Name
 * @param {string} table
 * @param {Name[]} names
 */
export async function readColumns(table, names) {
	const columns = /** @type {Record<Name, Float64Array>} */ ({});
	for (const name of names) {
		const source = byId(`${table}_${name}`);
		const bytes = await inflate(fromBase64(source.textContent ?? ""));
		columns[name] = decodeNumbers(bytes, Number(source.dataset.count));
		source.remove();
	}
	return columns;
}
