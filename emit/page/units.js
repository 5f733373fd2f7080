// How the page writes figures. What is unknown is NaN or null, and is shown as a dash.

const UNKNOWN = "–";

/** @param {number} ns @returns {[number, string]} */
export function unitOf(ns) {
	if (ns >= 1e9) return [1e9, "s"];
	if (ns >= 1e6) return [1e6, "ms"];
	return ns >= 1e3 ? [1e3, "µs"] : [1, "ns"];
}

/** Three digits. @param {number | null} ns */
export function shortTime(ns) {
	if (ns === null || Number.isNaN(ns)) return UNKNOWN;
	const rounded = Number(ns.toPrecision(3));
	const [size, unit] = unitOf(rounded);
	return ns ? `${rounded / size} ${unit}` : "0";
}

/** Every digit. @param {number} ns */
export function exactTime(ns) {
	if (Number.isNaN(ns)) return UNKNOWN;
	const [size, unit] = unitOf(Math.abs(ns));
	return ns ? `${ns / size} ${unit}` : "0";
}

/** Seconds, as the trace prints them and --from takes them. @param {number} ns */
export function timestamp(ns) {
	return Number.isNaN(ns) ? UNKNOWN : (ns / 1e9).toFixed(6);
}

/** @param {number | null} pct */
export function percent(pct) {
	return pct === null ? UNKNOWN : `${pct.toFixed(1)}%`;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
	return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

const SIGNS = { "exact": "", "at-most": "≤", "at-least": "≥", "estimate": "~" };

/** Puts the sign of its certainty before a figure. @param {Certainty | undefined} certainty @param {string} text */
export function signed(certainty, text) {
	return text === UNKNOWN ? text : SIGNS[certainty ?? "exact"] + text;
}

/**
 * @template {string} Key
 * @param {Record<Key, number | null> & { certainty: Certainties }} figures
 * @param {Key} key
 */
export function share(figures, key) {
	return signed(figures.certainty[key], percent(figures[key]));
}
