// The pointer, the keyboard, the buttons and the legend.
import { tooltipOf } from "./captions.js";
import { byId, element, find, swatch } from "./dom.js";
import { requestOfBox } from "./rows.js";
/** @import { Chart } from "./chart.js" */

const ZOOM_STEP = 1.5;
const PAN_STEP = 0.2;

/** @type {[Kind, string, string][]} */
const LEGEND = [
	["queue", "queue", "Added, but blocked on fences or dependencies"],
	["ready", "ready", "Runnable, but not on the engine"],
	["execute", "execute", "On the engine"],
	["ctxsave", "ctxsave", "Done, while its context is saved"],
	["wait", "wait", "A thread waits for the request"],
	["other", "other clients", "The engine is held by a client that --comm left out"],
	["vblank", "vblank", "A display's vertical blank"],
	["mark", "mark", "A line written to trace_marker"],
	["loss", "events lost", "The trace lacks events here"],
];

/** @param {Chart} chart */
function setUpLegend(chart) {
	const { hidden } = chart.scene;
	const lanes = chart.rows.flatMap(row => row.bands).flatMap(band => band.lanes);
	for (const [kind, name, meaning] of LEGEND) {
		if (!lanes.some(lane => lane.kind === kind && lane.count)) continue;
		const button = element("button", "", swatch(kind), name);
		button.title = `${meaning}. Click to hide or show.`;
		button.ariaPressed = String(!hidden.has(kind));
		button.addEventListener("click", () => {
			if (!hidden.delete(kind)) hidden.add(kind);
			button.ariaPressed = String(!hidden.has(kind));
			chart.render();
		});
		byId("kinds").append(button);
	}
}

/** @param {Chart} chart @param {string} id @param {"stack" | "colourContexts"} setting */
function setUpToggle(chart, id, setting) {
	const toggle = find(`#${id}`, HTMLInputElement);
	toggle.checked = chart.scene[setting];
	toggle.addEventListener("change", () => {
		chart.scene[setting] = toggle.checked;
		chart.render();
	});
}

/** @param {Chart} chart */
function setUpPointer(chart) {
	const tooltip = byId("tooltip");
	chart.onClick(box =>
		chart.select(box ? requestOfBox(chart.trace, box.lane.kind, box.lane.owner[box.index]) : NaN));
	byId("chart").addEventListener("pointermove", event => {
		const box = event.buttons ? undefined : chart.boxUnder(event);
		tooltip.hidden = !box;
		if (!box) return;
		tooltip.textContent = tooltipOf(chart.trace, box);
		tooltip.style.left = `${Math.min(event.clientX + 12, innerWidth - 200)}px`;
		tooltip.style.top = `${Math.min(event.clientY + 16, innerHeight - 48)}px`;
	});
	const hide = () => { tooltip.hidden = true; };
	byId("chart").addEventListener("pointerleave", hide);
	chart.addEventListener("view", hide);
}

/** @param {Chart} chart */
function setUpCommands(chart) {
	/** @type {{ keys: string[], button?: string, run: () => void }[]} */
	const commands = [
		{ keys: ["w", "+", "="], button: "zoom-in", run: () => chart.move(1 / ZOOM_STEP, 0) },
		{ keys: ["s", "-"], button: "zoom-out", run: () => chart.move(ZOOM_STEP, 0) },
		{ keys: ["a", "arrowleft"], run: () => chart.move(1, -PAN_STEP) },
		{ keys: ["d", "arrowright"], run: () => chart.move(1, PAN_STEP) },
		{ keys: ["0"], button: "fit", run: () => chart.show({ from: 0, to: chart.trace.duration + 999 }) },
		{ keys: ["/"], run: () => byId("search").focus() },
		{ keys: ["escape"], run: () => chart.select(NaN) },
	];
	for (const { button, run } of commands) if (button) byId(button).addEventListener("click", run);
	document.addEventListener("keydown", event => {
		if (event.ctrlKey || event.metaKey || event.altKey || event.target === byId("search")) return;
		const command = commands.find(({ keys }) => keys.includes(event.key.toLowerCase()));
		if (!command) return;
		event.preventDefault();
		command.run();
	});
}

/** @param {Chart} chart */
export function setUpControls(chart) {
	setUpLegend(chart);
	setUpToggle(chart, "stack", "stack");
	setUpToggle(chart, "colour-contexts", "colourContexts");
	setUpPointer(chart);
	setUpCommands(chart);
}
