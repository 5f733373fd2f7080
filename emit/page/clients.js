// The processes or, in a trace without pids, the threads: the busiest first, each with its colour.

/** They are light enough for black text in either theme. */
const COLOURS = [
	"#77aadd", "#ee8866", "#44bb99", "#eedd88", "#c3a6e8", "#ffaabb", "#99ddff", "#bbcc33",
	"#d9a066", "#a8e6cf", "#e08fd0", "#b0b8ff",
];
const GOLDEN_ANGLE = 137.508;

/** So many clients have lanes and rows of their own. The others share one. */
export const MAIN_CLIENTS = COLOURS.length;

/** @typedef {{ name: string, id: number | null, colour: string, usage: Usage[] }} Client */

/** @param {number} number */
export function colourNumber(number) {
	return COLOURS[number] ?? `hsl(${number * GOLDEN_ANGLE % 360} 55% ${68 + number % 3 * 6}%)`;
}

/** @param {string | null} comm @param {number | null} id */
export function nameOr(comm, id) {
	return comm ?? (id === null ? "unknown" : `thread ${id}`);
}

/** @param {Description} description */
export function clientsOf({ usage, tasks, by_process: byProcess }) {
	/** @type {Client[]} */
	const clients = [];
	/** @type {Map<number | null, number>} */
	const places = new Map();
	/** @param {string | null} comm @param {{ pid: number | null, tid?: number | null }} row */
	const placeOf = (comm, row) => {
		const id = (byProcess ? row.pid : row.tid) ?? null, place = places.get(id) ?? clients.length;
		clients[place] ??= { name: nameOr(comm, id), id, colour: colourNumber(place), usage: [] };
		places.set(id, place);
		return place;
	};
	for (const row of usage) clients[placeOf(row.comm, row)].usage.push(row);
	return { clients, clientOfTask: Int32Array.from(tasks, task => placeOf(task.client, task)) };
}
