// What a search matches. A request must match every word, and a mark or a frame hold the whole text.
import { frameParts } from "./captions.js";
import { nameOr } from "./clients.js";
import { engineIndexOf } from "./requests.js";
/** @import { Trace } from "./tables.js" */

/** The parts of a label that name no request. */
const FIGURES = /[≤≥~]?[\d.]+ (?:ns|[µu]s|ms|s)\b|\bport [01]\b|[·…]|\b(?:of|on)\b/g;

/** @param {Trace} trace @param {string} word in lower case @returns {(id: number) => boolean} */
function matcherOf(trace, word) {
	const { contexts, tasks, engines, clients, clientOfTask, requests } = trace;
	const [, ctx, seqno] = /^(\d*)\/(\d*)[+~!]*$/.exec(word) ?? [];
	if (ctx !== undefined) {
		const named = contexts.map(number => !ctx || number === ctx);
		return id => named[requests.context[id]] && (!seqno || requests.seqno[id] === Number(seqno));
	}
	const number = /^\d+$/.test(word) ? Number(word) : NaN;
	/** A number alone matches only a whole word of a name. @param {string} name */
	const holds = name => (Number.isNaN(number) ? name.toLowerCase().includes(word) : name.split(" ").includes(word));
	const ofTask = tasks.map(({ comm, tid, pid }, task) =>
		tid === number || pid === number || holds(nameOr(comm, tid)) || holds(clients[clientOfTask[task]].name));
	const ofEngine = engines.map(({ name }) => holds(name)), ofContext = contexts.map(name => name === word);
	return id => ofTask[requests.task[id]] || requests.seqno[id] === number || ofContext[requests.context[id]] ||
		ofEngine[engineIndexOf(trace, id)];
}

/** @param {Trace} trace @param {string} query @returns {(id: number) => boolean} */
export function requestMatcher(trace, query) {
	const matchers = query.toLowerCase().replace(FIGURES, " ").replace("'s ", " ").split(/\s+/).filter(Boolean)
		.map(word => matcherOf(trace, word));
	return id => matchers.length > 0 && matchers.every(matches => matches(id));
}

/** @param {Trace} trace @param {string} query @returns {(row: number) => boolean} */
export function markMatcher({ notes }, query) {
	const text = query.toLowerCase().replace(/…$| · .*/, "");
	return row => text !== "" && notes.textOf(row).toLowerCase().includes(text);
}

/** Only late frames are found: by their label, or their line in the list. @param {Trace} trace @param {string} query */
export function frameMatcher(trace, query) {
	const parts = query.toLowerCase().split(/ · |: /);
	return (/** @type {number} */ frame) => {
		const label = trace.frames.late[frame] ? frameParts(trace, frame).join(" ").toLowerCase() : "";
		return !/^\d+$/.test(query) && parts.every(part => label.includes(part));
	};
}
