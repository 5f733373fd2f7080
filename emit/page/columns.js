// Reads the page's tables, which are stored by column.
import { decodeColumns } from "./decode.js";
import { byId } from "./dom.js";
import SCHEMA from "./tables.json";
/** @import { Column, StoredColumn } from "./decode.js" */

export const { HELD, FLAG, NOTE, DOUBTED } = SCHEMA.constants;

/** They are about half of the work of opening the page, if that of loading vis is counted. */
const TABLES_OF_WORKER = ["request", "slice"];

/**
 * Null if the worker cannot decode them, or where a server forbids workers.
 * @param {StoredColumn[]} stored
 * @returns {Promise<Column[] | null>}
 */
async function decodeInWorker(stored) {
	const worker = await window.decoder;
	return worker && new Promise(resolve => {
		const { port1, port2 } = new MessageChannel();
		port1.onmessage = ({ data }) => resolve(data);
		port1.onmessageerror = () => resolve(null);
		worker.postMessage(stored, [port2]);
	});
}

/**
 * @template {keyof typeof SCHEMA.columns} Table
 * @param {Table} table
 */
export async function readColumns(table) {
	const stored = Object.entries(SCHEMA.columns[table]).map(([name, type]) => {
		const source = byId(`${table}_${name}`);
		source.remove();
		return { name, type, text: source.textContent ?? "" };
	});
	const columns = (TABLES_OF_WORKER.includes(table) ? await decodeInWorker(stored) : null) ?? await decodeColumns(stored);
	return /** @type {Record<keyof typeof SCHEMA.columns[Table], Column>} */ (Object.fromEntries(stored.map(({ name }, i) => [name, columns[i]])));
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
