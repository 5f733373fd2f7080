// A request's stages, causes and blockers. Their tables are read only once a request is chosen.
import { HELD, accumulate, readColumns, textsOf } from "./columns.js";
import { timesOf } from "./requests.js";
import { NONE } from "./tables.js";
/** @import { Trace } from "./tables.js" */

/** @typedef {Awaited<ReturnType<typeof storyOf>>} Story */

async function readTables() {
	const [details, links] = await Promise.all([readColumns("detail"), readColumns("link")]);
	const linksEnd = Int32Array.from(details.links);
	accumulate(details.number);
	accumulate(linksEnd);
	return { details, links, linksEnd, nameOfLink: textsOf(links.name) };
}

/** @type {ReturnType<typeof readTables> | undefined} */
let tables;

/** @param {Trace} trace @param {number} id @param {number} kind */
function timeHeld({ slices }, id, kind) {
	let ns = 0;
	for (let slice = slices.first[id]; slice !== NONE; slice = slices.next[slice])
		if (slices.kind[slice] === kind) ns += slices.end[slice] - slices.start[slice];
	return ns;
}

/** @param {Trace} trace @param {number} id */
export async function storyOf(trace, id) {
	const { details, links, linksEnd, nameOfLink } = await (tables ??= readTables());
	const row = trace.results.rowOf[id], held = timeHeld(trace, id, HELD.TO_EXECUTE);
	const { add, submit, done } = timesOf(trace, id);
	const execute = details.execute[row] + held, latency = Math.max(done - add, 0);
	const stored = Object.entries({
		gpu: details.gpu[row] + held, gpu_contention: details.contention[row], dependency: details.dependency[row],
		driver: details.driver[row], unknown: details.unknown[row],
	});
	const rest = stored.reduce((left, [, ns]) => left - (ns || 0), latency);
	const blockers = [];
	for (let link = linksEnd[row] - details.links[row]; link < linksEnd[row]; link++) {
		const distance = links.distance[link];
		blockers.push({
			id: distance ? trace.results.request[details.number.indexOf(details.number[row] - distance)] ?? NONE : NONE,
			name: nameOfLink(link),
			inferred: Boolean(links.inferred[link]),
		});
	}
	return {
		stages: {
			queued: Math.max(submit - add, 0),
			runnable: Math.max(done - submit - execute, 0),
			execute,
			ctxsave: details.ctxsave[row] + timeHeld(trace, id, HELD.TO_SAVE),
			latency,
		},
		causes: Object.fromEntries(latency > 0 ? stored.map(([cause, ns]) => [cause, Number.isNaN(ns) ? rest : ns]) : []),
		preemptions: details.preemptions[row],
		competitor: details.competitor[row] ?? NONE,
		certainty: trace.certainties[details.certainty[row]] ?? {},
		blockers,
	};
}
