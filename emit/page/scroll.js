// Scrolls the rows, and says how many lie out of view.
import { byId, find } from "./dom.js";
import { counted } from "./units.js";
/** @import { Chart } from "./chart.js" */
/** @import { PlacedRow } from "./layout.js" */

/** vis moves the rows along with their headings. */
function scroller() {
	return find(".vis-panel.vis-left", HTMLElement);
}

/** A list or the panel if it has the focus or the pointer, and else the rows. */
export function paneInUse() {
	return document.querySelector(":is(#lists, #panel):focus-within") ?? document.querySelector(":is(#lists, #panel):hover") ?? scroller();
}

/** @param {Element} pane @param {number} pages */
export function scrollBy(pane, pages) {
	const { scrollTop, scrollHeight, clientHeight } = pane;
	pane.scrollTop = Math.min(Math.max(scrollTop + pages * clientHeight, 0), scrollHeight);
}

/** @param {PlacedRow} row */
export function scrollToShow({ top, height }) {
	const { scrollTop, clientHeight } = scroller();
	scroller().scrollTop = Math.min(Math.max(scrollTop, top + height - clientHeight), top);
}

/** @param {Chart} chart */
export function setUpScrollSigns(chart) {
	const show = () => {
		const { scrollTop, clientHeight } = scroller();
		const signs = {
			above: chart.placed.filter(({ top }) => top < scrollTop - 2).length,
			below: chart.placed.filter(({ top, height }) => top + height > scrollTop + clientHeight + 2).length,
		};
		for (const [side, count] of Object.entries(signs)) {
			byId(side).hidden = !count;
			byId(side).textContent = `${side === "above" ? "▲" : "▼"} ${counted(count, "row")} ${side}`;
		}
	};
	byId("chart").addEventListener("scroll", show, true);
	chart.addEventListener("layout", show);
	byId("above").addEventListener("click", () => scrollBy(scroller(), -0.9));
	byId("below").addEventListener("click", () => scrollBy(scroller(), 0.9));
}
