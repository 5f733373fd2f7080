// How the page writes figures. What is unknown is NaN or null, and is shown as a dash.

const UNKNOWN = "–";
const UNITS = ["ns", "µs", "ms", "s"];

/** @param {number} ns @returns {[number, string]} */
export function unitOf(ns) {
	if (ns >= 1e9) return [1e9, "s"];
	if (ns >= 1e6) return [1e6, "ms"];
	return ns >= 1e3 ? [1e3, "µs"] : [1, "ns"];
}

/** As C's printf does, it takes an exact tie to the even digit. @param {number} value @param {number} decimals */
export function fixed(value, decimals) {
	const scaled = value * 10 ** decimals, isTie = Number.isInteger(value * 2 ** (decimals + 1)) && Math.abs(scaled % 1) === 0.5;
	return (isTie ? 2 * Math.round(scaled / 2) / 10 ** decimals : value).toFixed(decimals);
}

/** Three digits, as in the table. @param {number | null} ns */
export function shortTime(ns) {
	if (ns === null || Number.isNaN(ns)) return UNKNOWN;
	let value = ns, unit = 0;
	for (; Math.abs(value) >= 999.5 && unit + 1 < UNITS.length; unit++) value /= 1000;
	return `${fixed(value, !unit || Math.abs(value) >= 99.95 ? 0 : Math.abs(value) >= 9.995 ? 1 : 2)} ${UNITS[unit]}`;
}

/** Every digit. @param {number} ns */
export function exactTime(ns) {
	if (Number.isNaN(ns)) return UNKNOWN;
	const [size, unit] = unitOf(Math.abs(ns));
	return ns ? `${ns / size} ${unit}` : "0";
}

/** Seconds, as the trace prints them and --from takes them. @param {number} ns */
export function timestamp(ns) {
	return Number.isNaN(ns) ? UNKNOWN : (ns / 1e9).toFixed(ns % 1000 && Number.isSafeInteger(ns) ? 9 : 6);
}

/** @param {number | null} pct */
export function percent(pct) {
	return pct === null ? UNKNOWN : `${fixed(pct, 1)}%`;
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
