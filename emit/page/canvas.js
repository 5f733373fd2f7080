// A canvas that is drawn on in CSS pixels, with the style sheet's colours.

const FONT = "11px system-ui, sans-serif";

/** A sum that is less than this is only an error of rounding. */
export const ANY_LOAD = 1e-12;

/** @type {Map<string, string>} */
const colours = new Map();

/** A name that the style sheet lacks is a colour itself. @param {string} name */
export function colour(name) {
	const value = colours.get(name) ?? (getComputedStyle(document.body).getPropertyValue(`--${name}`) || name);
	colours.set(name, value);
	return value;
}

/** @param {() => void} repaint */
export function onThemeChange(repaint) {
	matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
		colours.clear();
		repaint();
	});
}

/** @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
export function blankCanvas(canvas, width, height) {
	const pen = canvas.getContext("2d");
	if (!pen) throw new Error("this browser cannot draw on a canvas");
	const columns = Math.round(width * devicePixelRatio), lines = Math.round(height * devicePixelRatio);
	if (canvas.width !== columns) canvas.width = columns;
	if (canvas.height !== lines) canvas.height = lines;
	pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
	pen.clearRect(0, 0, width, height);
	pen.font = FONT;
	pen.textBaseline = "middle";
	return pen;
}

/**
 * A bar for each pixel. Neighbours of one height are drawn as one.
 * @param {CanvasRenderingContext2D} pen
 * @param {Float64Array} values
 * @param {number} full the value that fills the height
 * @param {{ top: number, height: number }} area
 */
export function drawBars(pen, values, full, { top, height }) {
	/** A little work must not look like none. @param {number} value */
	const barOf = value => (value > ANY_LOAD ? Math.max(Math.round(Math.min(value / full, 1) * height), 1) : 0);
	for (let left = 0, right = 0; left < values.length; left = right) {
		const bar = barOf(values[left]);
		while (right < values.length && barOf(values[right]) === bar) right++;
		if (bar) pen.fillRect(left, top + height - bar, right - left, bar);
	}
}
