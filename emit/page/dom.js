// Names in a trace are hostile, so the page is built from text nodes and never from markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
	const made = document.createElement(tag);
	if (className) made.className = className;
	made.append(...children);
	return made;
}

/**
 * @template {HTMLElement} Type
 * @param {string} selector
 * @param {new () => Type} type
 */
export function find(selector, type) {
	const found = document.querySelector(selector);
	if (!(found instanceof type)) throw new Error(`the file is cut short: it lacks ${selector}`);
	return found;
}

/** @param {string} id */
export function byId(id) {
	return find(`#${id}`, HTMLElement);
}

/** @param {string} fill a colour, or the name of one in the style sheet */
export function cssColour(fill) {
	return /^\w+$/.test(fill) ? `var(--${fill})` : fill;
}

/** @param {string} fill */
export function swatch(fill) {
	const made = element("span", "swatch");
	made.style.background = cssColour(fill);
	return made;
}

/**
 * A line of a list, which leads to a place in the trace.
 * @param {string} figure
 * @param {string} fill
 * @param {string} text
 * @param {(() => void) | null} jump null if that place is not on the page
 */
export function jumpButton(figure, fill, text, jump) {
	const button = element("button", "jump", element("span", "", figure), element("span", "", swatch(fill), text));
	button.title = text;
	button.disabled = !jump;
	button.addEventListener("click", ({ detail }) => {
		// After a click by the pointer, Enter is the chart's again.
		if (detail) button.blur();
		jump?.();
	});
	return button;
}
