// The pointer, the keyboard, the buttons and the legend.
import { KINDS, tooltipOf } from "./captions.js";
import { byId, element, find, swatch } from "./dom.js";
import { scrollBy } from "./scroll.js";
import { choiceOfBox } from "./selection.js";
/** @import { Chart } from "./chart.js" */
/** @import { Search } from "./search.js" */

const ZOOM_STEP = 1.5;
const PAN_STEP = 0.2;
/** A pointer that moves further than this many pixels drags. */
const CLICK_SLACK = 4;

/** @param {Chart} chart */
function setUpLegend(chart) {
	const { hidden } = chart.scene;
	const lanes = [chart.notes.vblank, ...chart.rows.flatMap(row => row.bands).flatMap(band => band.lanes)];
	for (const [name, [title, meaning]] of Object.entries(KINDS)) {
		const kind = lanes.find(lane => lane.kind === name && lane.count)?.kind;
		if (!kind) continue;
		const button = element("button", "", swatch(kind), title);
		const show = () => { button.ariaPressed = String(!hidden.has(kind)); };
		button.title = `${meaning}. Click to hide or show.`;
		button.addEventListener("click", () => {
			if (!hidden.delete(kind)) hidden.add(kind);
			chart.update();
		});
		chart.addEventListener("setting", show);
		show();
		byId("kinds").append(button);
	}
	const causes = chart.trace.causes.filter(cause => lanes.some(lane => lane.kind === "frame" && lane.fill === cause));
	byId("kinds").append(...causes.map((cause, i) => element("span", "", i ? "" : "late: ", swatch(cause), cause)));
}

/** @param {Chart} chart @param {string} id @param {() => boolean} get @param {(on: boolean) => void} set */
function setUpToggle(chart, id, get, set) {
	const toggle = find(`#${id}`, HTMLInputElement);
	const show = () => { toggle.checked = get(); };
	toggle.addEventListener("change", () => set(toggle.checked));
	chart.addEventListener("setting", show);
	show();
}

/** @param {Chart} chart */
function setUpClicks(chart) {
	/** @type {PointerEvent | null} */
	let press = null;
	byId("chart").addEventListener("pointerdown", event => {
		// vis keeps the browser from moving the focus.
		if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
		press = event.button === 0 && event.target instanceof HTMLCanvasElement ? event : null;
	}, true);
	addEventListener("pointermove", ({ clientX, clientY }) => {
		if (press && Math.hypot(clientX - press.clientX, clientY - press.clientY) > CLICK_SLACK) press = null;
	}, true);
	addEventListener("pointerup", () => {
		if (!press) return;
		const box = chart.boxUnder(press);
		press = null;
		chart.select(box ? choiceOfBox(chart.trace, box) : null);
	}, true);
}

/** @param {Chart} chart */
function setUpTooltip(chart) {
	const tooltip = byId("tooltip");
	byId("chart").addEventListener("pointermove", event => {
		const box = event.buttons ? undefined : chart.boxUnder(event);
		tooltip.hidden = !box;
		if (!box) return;
		tooltip.textContent = tooltipOf(chart, box);
		tooltip.style.left = `${Math.min(event.clientX + 12, innerWidth - 200)}px`;
		tooltip.style.top = `${Math.min(event.clientY + 16, innerHeight - 48)}px`;
	});
	const hide = () => { tooltip.hidden = true; };
	byId("chart").addEventListener("pointerleave", hide);
	chart.addEventListener("view", hide);
}

/** @param {Chart} chart @param {Search} search */
function setUpCommands(chart, search) {
	/** @type {{ keys: string[], button?: string, run: (event: { shiftKey: boolean }) => void }[]} */
	const commands = [
		{ keys: ["w", "+", "="], button: "zoom-in", run: () => chart.move(1 / ZOOM_STEP, 0) },
		{ keys: ["s", "-"], button: "zoom-out", run: () => chart.move(ZOOM_STEP, 0) },
		{ keys: ["a", "arrowleft"], run: () => chart.move(1, -PAN_STEP) },
		{ keys: ["d", "arrowright"], run: () => chart.move(1, PAN_STEP) },
		{ keys: ["0"], button: "fit", run: () => chart.show({ from: 0, to: chart.trace.duration + 999 }) },
		{ keys: ["arrowup"], run: () => scrollBy(-0.25) },
		{ keys: ["arrowdown"], run: () => scrollBy(0.25) },
		{ keys: ["pageup"], run: () => scrollBy(-0.9) },
		{ keys: ["pagedown"], run: () => scrollBy(0.9) },
		{ keys: ["home"], run: () => scrollBy(-Infinity) },
		{ keys: ["end"], run: () => scrollBy(Infinity) },
		{ keys: ["/"], run: () => search.focus() },
		{ keys: ["enter"], run: ({ shiftKey }) => search.step(shiftKey) },
		{ keys: ["escape"], run: () => (chart.selection ? chart.select(null) : search.set("")) },
	];
	for (const { button, run } of commands) if (button) byId(button).addEventListener("click", run);
	document.addEventListener("keydown", event => {
		const isTaken = event.target === byId("search") ||
			(event.key === "Enter" && document.activeElement?.matches("button, summary"));
		const command = commands.find(({ keys }) => keys.includes(event.key.toLowerCase()));
		if (event.ctrlKey || event.metaKey || event.altKey || isTaken || !command) return;
		event.preventDefault();
		command.run(event);
	});
}

/** @param {Chart} chart @param {Search} search */
export function setUpControls(chart, search) {
	setUpLegend(chart);
	setUpToggle(chart, "by-client", () => chart.byClient, on => chart.group(on));
	for (const [id, key] of /** @type {const} */ ([["stack", "stack"], ["colour-contexts", "colourContexts"]]))
		setUpToggle(chart, id, () => chart.scene[key], on => {
			chart.scene[key] = on;
			chart.update();
		});
	setUpClicks(chart);
	setUpTooltip(chart);
	setUpCommands(chart, search);
}
