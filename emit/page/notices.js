// What stands above the timeline: what the trace holds, and how far it can be trusted.
import { byId, element } from "./dom.js";
import { counted, percent, shortTime, timestamp } from "./units.js";
/** @import { Trace } from "./tables.js" */

const ACCURACY_NOTICES = {
	"measured": null,
	"inferred": ["Inferred", "The trace shows dispatches but not the ports, so requests are taken to run in turn."],
	"upper-bound": ["Upper bound",
		"The trace does not show when requests start, so execute boxes include time spent waiting."],
};

/** @param {string} className @param {string} title @param {string} text */
function addNotice(className, title, text) {
	byId("notices").append(element("li", className, element("strong", "", `${title}. `), text));
}

/** @param {Trace} trace */
export function showNotices({ figures: { window, gpu, engines, warnings }, capped }) {
	const all = Object.values(engines);
	const accuracies = [...new Set(all.map(engine => engine.accuracy))];
	byId("summary").textContent = [
		`${shortTime(window.duration_ns)} from ${timestamp(window.start_ns)}`,
		counted(all.reduce((sum, engine) => sum + engine.requests, 0), "request"),
		`GPU ${percent(gpu.busy_pct)} busy`,
		accuracies.join(" and "),
	].filter(Boolean).join(" · ");
	for (const accuracy of accuracies) {
		const notice = ACCURACY_NOTICES[accuracy];
		if (notice) addNotice("", notice[0], notice[1]);
	}
	if (capped)
		addNotice("warning", "Capped",
			"--max-items or --max-requests cut this page short. The figures are those of the whole trace.");
	for (const { message } of warnings) addNotice("warning", "Warning", message.replace(/^[a-z]+ /, word =>
		word[0].toUpperCase() + word.slice(1)));
}
