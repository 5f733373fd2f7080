// What a search matches. A request must match every word, as must a frame or a gap; a mark holds the whole text.
import { frameParts } from "./captions.js";
import { nameOr } from "./clients.js";
import { gapParts } from "./lists.js";
import { linkParts, waitersOf } from "./path.js";
import { engineIndexOf } from "./requests.js";
import { timestamp } from "./units.js";
/** @import { Trace } from "./tables.js" */

/** The parts of a label that name no request. */
const FIGURES = /[≤≥~]?[\d.]+ (?:ns|[µu]s|ms|s)\b|\bport [01]\b|[·…←()]|'s\b|:(?= |$)|\((?:measured|inferred|upper-bound)\)/g;
/** What the page says around a name. */
const LEADS = /^~?(?:request|at|culprit|(?:blocked|that|ended) by|most behind|queued:|runnable:|execute:|ctxsave:|wait:|no run:) /;
const FILLERS = ["of", "on", "pid", "tid"];

/** @param {string} query */
function plain(query) {
	return query.toLowerCase().replace(/\s+/g, " ").replace(/(\d) us\b/g, "$1 µs");
}

/** @param {Trace} trace @param {string} word in lower case @returns {(id: number) => boolean} */
function matcherOf(trace, word) {
	const { contexts, tasks, engines, clients, clientOfTask, requests, kernels } = trace;
	const [, ctx, seqno] = /^(\d*)\/(\d*)[+?!]*$/.exec(word) ?? [];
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
	const ofKernel = kernels.map(holds);
	return id => ofKernel[requests.kernel[id]] || ofTask[requests.task[id]] || requests.seqno[id] === number || ofContext[requests.context[id]] ||
		ofEngine[engineIndexOf(trace, id)];
}

/** @param {Trace} trace @param {string} query @returns {(id: number) => boolean} */
export function requestMatcher(trace, query) {
	const matchers = plain(query).replace(LEADS, "").replace(FIGURES, " ").split(" ")
		.filter(word => word && !FILLERS.includes(word)).map(word => matcherOf(trace, word));
	return id => matchers.length > 0 && matchers.every(matches => matches(id));
}

/** @param {Trace} trace @param {string} query @returns {(row: number) => boolean} */
export function markMatcher({ notes, duration }, query) {
	const text = plain(query).replace(/^(?:mark:|span:|at -?[\d.]+ \S?s) |^…|…$| · [≥]?[\d.]+ \S?s$/g, "");
	return row => text !== "" && notes.end[row] >= 0 && notes.start[row] <= duration && plain(notes.textOf(row)).includes(text);
}

/** A number alone is that of a request or a thread. @param {string} query @returns {(text: string) => boolean} */
function wordMatcher(query) {
	const words = plain(query).split(/[·:]? /).filter(Boolean);
	/** A seqno must not match the start of a longer one. @param {string} text @param {string} word */
	const holds = (text, word) => `${text} `.includes(/\/\d+$/.test(word) ? `${word} ` : word);
	return text => !/^\d+$/.test(query) && words.every(word => holds(plain(text), word));
}

/** A late frame is found by all that is said of it. Its length finds any. @param {Trace} trace @param {string} query */
export function frameMatcher(trace, query) {
	const { frames, streams } = trace, holds = wordMatcher(query), findsAll = /\d \S?s\b|\bframe of\b/i.test(query);
	return (/** @type {number} */ frame) => {
		if (!frames.late[frame] && !findsAll) return false;
		const { comm = "", path = [] } = frames.culpritOf(frame) ?? {};
		return holds([
			frames.late[frame] ? "late" : "on time", findsAll || query.includes("·") ? `frame of ${streams[frames.stream[frame]].name}` : "",
			comm, ...frameParts(trace, frame),
			...path.flatMap(link => [waitersOf(link), ...linkParts(link)]), /\d\.\d{6}/.test(query) ? timestamp(trace.origin + frames.start[frame]) : "",
		].join(" "));
	};
}

/** A gap is found by its annotation, or by a search that asks for gaps. @param {Trace} trace @param {string} query */
export function gapMatcher(trace, query) {
	const holds = wordMatcher(query), asks = /\b(?:idle|gap)\b/i.test(query);
	return (/** @type {number} */ gap) => holds(asks ? `gap on ${gapParts(trace, gap).join(" ")}` : trace.answers.gaps[gap].during ?? "");
}
