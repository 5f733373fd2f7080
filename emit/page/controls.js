// The pointer, the keyboard and the buttons.
import { tooltipOf } from "./captions.js";
import { byId, find } from "./dom.js";
import { paneInUse, scrollBy } from "./scroll.js";
import { choiceOfBox } from "./selection.js";
/** @import { Chart } from "./chart.js" */
/** @import { Search } from "./search.js" */

const ZOOM_STEP = 1.5;
const PAN_STEP = 0.2;
/** A pointer that moves further than this many pixels drags. */
const CLICK_SLACK = 4;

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
		const { box } = chart.under(press);
		press = null;
		// The rows of a path would go with its frame.
		if (!chart.selection?.path?.rows.some(row => row.bands[0].lanes.some(lane => lane === box?.lane)))
			chart.select(box ? choiceOfBox(chart.trace, box) : null);
	}, true);
	// After a click by the pointer, Enter is the chart's again.
	addEventListener("click", ({ detail }) => {
		const active = document.activeElement;
		if (detail && active instanceof HTMLElement && active.id !== "search") active.blur();
	});
	byId("chart").addEventListener("wheel", event => {
		const sideways = event.shiftKey ? event.deltaX + event.deltaY : Math.abs(event.deltaX) > Math.abs(event.deltaY) ? event.deltaX : 0;
		if (!sideways || event.ctrlKey) return;
		event.preventDefault();
		event.stopPropagation();
		chart.move(1, sideways / chart.scene.width);
	}, { capture: true, passive: false });
}

/** @param {Chart} chart */
function setUpTooltip(chart) {
	const tooltip = byId("tooltip");
	byId("chart").addEventListener("pointermove", event => {
		tooltip.textContent = event.buttons ? "" : tooltipOf(chart, chart.under(event));
		tooltip.hidden = !tooltip.textContent;
		tooltip.style.left = `${Math.min(event.clientX + 12, innerWidth - 200)}px`;
		tooltip.style.top = `${Math.min(event.clientY + 16, innerHeight - tooltip.offsetHeight - 4)}px`;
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
		{ keys: ["arrowup"], run: () => scrollBy(paneInUse(), -0.25) },
		{ keys: ["arrowdown"], run: () => scrollBy(paneInUse(), 0.25) },
		{ keys: ["pageup"], run: () => scrollBy(paneInUse(), -0.9) },
		{ keys: ["pagedown"], run: () => scrollBy(paneInUse(), 0.9) },
		{ keys: ["home"], run: () => scrollBy(paneInUse(), -Infinity) },
		{ keys: ["end"], run: () => scrollBy(paneInUse(), Infinity) },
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
	setUpToggle(chart, "by-client", () => chart.byClient, on => chart.group(on));
	for (const [id, key] of /** @type {const} */ ([["stack", "stack"], ["colour-contexts", "colourContexts"]]))
		setUpToggle(chart, id, () => chart.scene[key], on => {
			chart.scene[key] = on;
			chart.update();
		});
	const showKeys = () => document.body.classList.toggle("by-contexts", chart.scene.colourContexts);
	chart.addEventListener("setting", showKeys);
	showKeys();
	setUpClicks(chart);
	setUpTooltip(chart);
	setUpCommands(chart, search);
}
