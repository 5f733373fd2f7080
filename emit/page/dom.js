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
 * The colour of a client, or of its contexts while the boxes are coloured by those.
 * @param {string} fill
 * @param {string[]} contextFills
 */
export function clientKey(fill, contextFills = []) {
	return element("span", "", element("span", "by-client", swatch(fill)), element("span", "by-context", ...contextFills.map(swatch)));
}

/**
 * A line of a list, which leads to a place in the trace.
 * @param {string} figure
 * @param {string | HTMLElement} key its colour
 * @param {string} text
 * @param {(() => void) | null} jump null if that place is not on the page
 */
export function jumpButton(figure, key, text, jump) {
	const button = element("button", "jump", element("span", "", figure),
		element("span", "", typeof key === "string" ? swatch(key) : key, text));
	button.disabled = !jump;
	button.addEventListener("click", () => jump?.());
	return button;
}
