// What a reader who is new to the page tries, and expects.
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import {
	GAME, closeBrowser, generate, goBack, pointOf, scripted, searchFor, tooltipAt, trace2stats, viewOf, withPage,
} from "./fixture.mjs";

function scrollOf(page, selector) {
	return page.run(wanted => document.querySelector(wanted).scrollTop, selector);
}

function textsOf(page, selector) {
	return page.run(wanted => [...document.querySelectorAll(wanted)].map(each => each.innerText.replace(/\s+/g, " ")), selector);
}

describe("a new reader", () => {
	after(closeBrowser);

	it("sees the top of a list that has just come", () => withPage({ trace: GAME }, async page => {
		for (const next of [() => page.clickOn("#slowest-tab"), () => searchFor(page, "darktable"), () => searchFor(page, "kwin")]) {
			await page.run(() => { document.querySelector("#lists").scrollTop = 1e6; });
			assert.ok(await scrollOf(page, "#lists") > 0);
			await next();
			assert.equal(await scrollOf(page, "#lists"), 0);
		}
	}));

	it("has a key to the colours of contexts", () => withPage({ trace: GAME }, async page => {
		await page.clickOn("#colour-contexts");
		for (const name of ["game", "mpv", "darktable"]) {
			await searchFor(page, `${name} /9`);
			const [engine, middle, keys] = await page.run(client => {
				const { trace, selection: { id } } = gpuTimeline, slice = trace.slices.first[id];
				const swatches = [...document.querySelectorAll(".client")].find(row => row.innerText.startsWith(client)).querySelectorAll(".swatch");
				return [trace.engines[trace.slices.engine[slice]].name, (trace.slices.start[slice] + trace.slices.end[slice]) / 2000,
					[...swatches].filter(key => key.offsetWidth).map(key => [...getComputedStyle(key).backgroundColor.match(/\d+/g).map(Number), 255])];
			}, name);
			await page.press("Escape");
			assert.deepEqual(keys, [(await pointOf(page, engine, "execute", middle)).colour]);
		}
	}));

	it("comes back from a jump to what is selected already", () => withPage({}, async page => {
		await page.clickOn("#slowest .jump");
		await page.press("w", "w", "d");
		const view = await viewOf(page);
		await page.clickOn("#slowest .jump");
		assert.notDeepEqual(await viewOf(page), view);
		await goBack(page);
		assert.deepEqual(await viewOf(page), view);
	}));

	it("reads the whole length of a job that the window cuts", () => {
		const trace = scripted("0 push 5/1", "0 run 5/1", "2000000 done 5/1", "2000000 push 5/2", "2000000 run 5/2", "2001000 done 5/2");
		return withPage({ trace, options: ["--from", "+500ms", "--to", "+700ms"] }, async page => {
			assert.match(await tooltipAt(page, await pointOf(page, "gfx", "execute", 10_000)), /5\/1\n2\.00 s/);
		});
	});

	it("steps through all matches in time, also after a click on a button", () => withPage({ trace: generate("--duration", "1s") }, async page => {
		await page.clickOn(".client:nth-of-type(2)");
		await searchFor(page, "ffmpeg");
		const starts = await page.run(async () => {
			const times = [];
			for (let i = 0; i < 60; i++) {
				times.push(gpuTimeline.selection.extent.from);
				document.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
				await gpuTimeline.pending;
			}
			return times;
		});
		assert.deepEqual(starts, [...starts].sort((a, b) => a - b));
		for (const [i, button] of ["#zoom-in", "#kinds button", "#stack"].entries()) {
			await page.clickOn(button);
			await page.press("Enter");
			assert.match(await page.text("#matches"), new RegExp(`found: ${62 + i} of [\\d,]+\\.`));
		}
		assert.ok((await page.text("#matches [aria-current]")).includes((await page.text("#details h2")).slice("Request ".length)));
		assert.ok(await page.run(() => gpuTimeline.scene.chain.includes(gpuTimeline.selection.id)));
	}));

	it("finds each colour and sign once in the legend", () => withPage({ trace: GAME }, async page => {
		const words = await textsOf(page, "#legend > span > *");
		for (const word of ["runnable", "on a CPU", "waits for a CPU", "asleep", "frame", "dependency", "~ estimate", "? unsignalled", "≤ at most"])
			assert.equal(words.filter(each => each === word).length, 1, word);
		assert.match(await page.run(() => [...document.querySelectorAll("#kinds button")].find(key => key.innerText === "execute")
			.firstChild.style.background), /gradient/);
	}));

	it("tells two displays apart", () => {
		const trace = scripted("0 push 5/1", "0 run 5/1", "100 done 5/1", "3000 event drm:drm_vblank_event crtc=0, seq=1",
			"6000 event drm:drm_vblank_event crtc=2, seq=1", "9000 push 5/2", "9000 run 5/2", "9100 done 5/2");
		return withPage({ trace }, async page => {
			const points = [await pointOf(page, "gfx", "execute", 3000), await pointOf(page, "gfx", "execute", 6000)];
			assert.notDeepEqual(points[0].colour, points[1].colour);
			assert.equal(await tooltipAt(page, points[1]), "vblank of crtc2 at 1.006000");
			assert.match(await page.text("#legend"), /vblank of crtc0\s+vblank of crtc2/);
		});
	});

	it("keeps the details in sight in a narrow window, and scrolls what is pointed at", () =>
		withPage({ trace: GAME, width: 800, height: 700 }, async page => {
			assert.ok((await page.placeOf("#details h2")).bottom < 700 && (await page.placeOf("#chart")).height > 100);
			await page.clickOn("#details h2");
			await page.press("PageDown");
			assert.ok(await scrollOf(page, "#panel") > 0);
			const [from] = await viewOf(page), { x, y } = await page.placeOf("#chart");
			await page.send("Input.dispatchMouseEvent", { type: "mouseWheel", x: x + 400, y: y + 20, deltaX: 100, deltaY: 0 });
			await page.until(before => gpuTimeline.scene.range.from > before * 1000, from);
		}));

	it("reads whole names, and gets links in place of options", () =>
		withPage({ trace: GAME.replaceAll("mpv", "a_long_process"), options: ["--report=frames"] }, async page => {
			assert.ok(await page.run(() => [...document.querySelectorAll("#details .jump > *")].every(part => part.scrollWidth <= part.clientWidth)));
			assert.doesNotMatch(await page.text("#notices"), /--html|--request/);
			await page.press("Escape");
			await page.clickOn("#notices .link");
			assert.match(await page.text("#details h2"), /^Late frame/);
		}));

	it("reads the table's figures, and finds whatever the page prints", () => withPage({ trace: GAME }, async page => {
		const table = trace2stats(GAME, "--report=frames,slowest").replaceAll(" us", " µs");
		for (const entry of [...(await textsOf(page, "#late .jump")).slice(0, 10), ...await textsOf(page, "#slowest .jump")])
			assert.ok(table.includes(/^[\d.]+ \S?s/.exec(entry)[0]), entry);
		const printed = ["#details h2", "#details p", "#details > .jump", "#late .jump:first-child", "#slowest .jump:first-child", "#gaps .jump:first-child"];
		for (const selector of printed) {
			if (!selector.startsWith("#details")) await page.clickOn(`${selector.split(" ")[0]}-tab`);
			const [text] = await textsOf(page, selector);
			await page.run(query => {
				const field = document.querySelector("#search");
				field.value = query;
				field.dispatchEvent(new Event("input"));
			}, text);
			await page.until(query => decodeURIComponent(location.hash.replaceAll("+", " ")).includes(query), text);
			assert.match(await page.text("#matches"), /^\d+ \w+.* found/, text);
		}
	}));
});
