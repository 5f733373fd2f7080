// What stands above the timeline: what the trace holds, and how far it can be trusted.
import { byId, element } from "./dom.js";
import { counted, share, shortTime, timestamp } from "./units.js";
/** @import { Trace } from "./tables.js" */

/** @param {string} className @param {string} title @param {string} text */
function addNotice(className, title, text) {
	byId("notices").append(element("li", className, element("strong", "", `${title}. `), text));
}

/** @param {Trace} trace */
export function showNotices({ figures: { window, gpu, engines, warnings }, doubts, capped }) {
	const all = Object.values(engines);
	const accuracies = [...new Set(all.map(engine => engine.accuracy))];
	byId("summary").textContent = [
		`${shortTime(window.duration_ns)} from ${timestamp(window.start_ns)}`,
		counted(all.reduce((sum, engine) => sum + engine.requests, 0), "request"),
		`GPU ${share(gpu, "busy_pct")} busy`,
		accuracies.join(" and "),
	].filter(Boolean).join(" · ");
	if (doubts) addNotice("", "Not exact", doubts);
	if (capped)
		addNotice("warning", "Capped",
			"--max-items or --max-requests cut this page short. The figures are those of the whole trace.");
	for (const { message } of warnings) addNotice("warning", "Warning", message.replace(/^[a-z]+ /, word =>
		word[0].toUpperCase() + word.slice(1)));
}
