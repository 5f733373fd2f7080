// The legend: each colour, line and sign that the page uses. A click hides a kind of box.
import { KINDS, SIGNS } from "./captions.js";
import { colourNumber } from "./clients.js";
import { byId, element, swatch } from "./dom.js";
import { VBLANK_STYLES } from "./paint.js";
import { lanesOf } from "./rows.js";
/** @import { Chart } from "./chart.js" */

const STRIPES = `linear-gradient(90deg, ${[0, 1, 2].map(i => `${colourNumber(i)} ${i * 33}% ${i * 33 + 34}%`).join()})`;

/** @param {string} meaning @param {(Node | string)[]} children */
function entry(meaning, ...children) {
	return Object.assign(element("span", "", ...children), { title: meaning });
}

/** @param {Chart} chart @param {Kind} kind @param {HTMLElement} key @param {string} title */
function addToggle(chart, kind, key, title) {
	const { hidden } = chart.scene, button = element("button", "", key, title);
	const show = () => { button.ariaPressed = String(!hidden.has(kind)); };
	button.title = `${KINDS[kind]?.[1]}. Click to hide or show.`;
	button.addEventListener("click", () => {
		if (!hidden.delete(kind)) hidden.add(kind);
		chart.update();
	});
	chart.addEventListener("setting", show);
	show();
	byId("kinds").append(button);
}

/** @param {Chart} chart */
function addVblanks(chart) {
	const { displays } = chart.notes;
	displays.forEach((crtc, place) => {
		const { fill, dashes } = VBLANK_STYLES[place % VBLANK_STYLES.length], key = element("span", "line");
		key.style.borderLeft = `2px ${dashes.length ? "dashed" : "solid"} var(--${fill})`;
		addToggle(chart, "vblank", key, displays.length > 1 ? `vblank of crtc${crtc}` : "vblank");
	});
}

/** Those of late frames, and of the links of their paths. @param {Chart} chart */
function causesOf({ trace: { causes, frames } }) {
	const used = new Set();
	frames.late.forEach((late, frame) => {
		if (!late) return;
		used.add(causes[late - 1]);
		for (const { cause } of frames.culpritOf(frame)?.path ?? []) used.add(cause);
	});
	return causes.filter(cause => used.has(cause));
}

/** @param {Chart} chart */
export function setUpLegend(chart) {
	const { meanings } = chart.trace, causes = causesOf(chart), lanes = lanesOf(chart.rows);
	for (const [name, [title]] of Object.entries(KINDS)) {
		const lane = lanes.findLast(({ kind }) => kind === name);
		if (name === "vblank") addVblanks(chart);
		else if (name === "execute" && lane) addToggle(chart, name, swatch(STRIPES), title);
		else if (lane) addToggle(chart, lane.kind, swatch(name === "frame" ? name : lane.fill), title);
	}
	byId("causes").append(...causes.map(cause => entry(meanings[cause], swatch(cause), cause)));
	if (causes.length)
		byId("causes").append(entry("It sleeps until the next thread of the path wakes it", swatch("blocked"), "waits for a thread"),
			entry("One thread wakes another", element("b", "", "⟶ "), "wake-up"));
	if (chart.trace.requests.count)
		byId("causes").append(entry("A request ends, and what waited for it goes on", element("b", "", "⇢ "), "fence"));
	byId("signs").append(...Object.entries(SIGNS).filter(([sign]) => chart.trace.requests.count || "≤≥~".includes(sign))
		.map(([sign, word]) => element("span", "", element("b", "", sign), ` ${word}`)));
}
