// What a reader does with the page, with real pointer and key events; on preempted.txt unless said.
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import { closeBrowser, detailsOf, generate, goBack, pointOf, scripted, searchFor, viewOf, withPage } from "./fixture.mjs";

const INK = [0x1b, 0x1f, 0x24, 255];

function executeAt(page, time) {
	return pointOf(page, "rcs0", "execute", time);
}

/** Whether any row has a pixel of the selection's outline. */
function showsOutline(page) {
	return page.run(ink => [...document.querySelectorAll("#chart canvas")].some(canvas => {
		const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
		return data.some((_, at) => at % 4 === 0 && ink.every((value, i) => data[at + i] === value));
	}), INK);
}

function isOnScreen(page, row) {
	return page.run(index => {
		const chart = document.querySelector("#chart").getBoundingClientRect();
		const { top, bottom } = [...document.querySelectorAll("#chart canvas")].at(index).getBoundingClientRect();
		return top >= chart.top - 2 && bottom <= chart.bottom + 2;
	}, row);
}

function stateOf(page) {
	return page.run(() => [
		gpuTimeline.scene.range, gpuTimeline.rows.map(row => row.name), document.querySelector("#details").innerText,
		[...document.querySelectorAll("input")].map(input => (input.type === "checkbox" ? input.checked : input.value)),
		[...document.querySelectorAll("#kinds button, .client")].map(button => button.ariaPressed),
	]);
}

const MANY_ENGINES = scripted(...Array.from({ length: 16 }, (_, i) =>
	[`${i}00 push ${i + 1}/1 ring=ring${i}`, `${i}10 run ${i + 1}/1 ring=ring${i}`, `${i}90 done ${i + 1}/1`]).flat());

describe("the page", () => {
	after(closeBrowser);

	it("shows a request's figures on a click", () => withPage({}, async page => {
		await page.click(await executeAt(page, 3800));
		assert.equal(await page.text("#details h2"), "Request 7/1");
		assert.deepEqual(await detailsOf(page), {
			"client": "game", "thread": "game (10)", "engine": "rcs0 (measured)", "port": "0",
			"gpu": "2.00 ms", "gpu_contention": "2.00 ms", "driver": "300 µs",
			"queued": "100 µs", "runnable": "2.2 ms", "execute": "2 ms", "ctxsave": "100 µs", "latency": "4.3 ms",
			"preemptions": "1", "added at": "1.000000", "done at": "1.004300", "game": "3.85 ms",
		});
		assert.match(await page.text("#details .jump"), /^most behind\s+<\/script><img> · 9\/1/);
		await page.clickOn("#details .jump");
		assert.equal(await page.text("#details h2"), "Request 9/1");
		await page.press("0");
		await page.click(await executeAt(page, 9500));
		assert.match(await page.text("#details"), /Request 7\/2.*Unsignalled/s);
		await page.click(await executeAt(page, 7000));
		assert.deepEqual(await detailsOf(page), {});
	}));

	it("shows markup in a name or a mark as text", () => withPage({ width: 1800 }, async page => {
		await page.click(await executeAt(page, 2000));
		await page.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...await executeAt(page, 2100) });
		await page.settle();
		for (const place of ["#chart", "#details", "#slowest", "#clients", "#tooltip"])
			assert.ok((await page.text(place)).includes("</script><img>"), place);
		assert.ok((await page.text("#chart")).includes("<!--<script>\"frame\\ é"));
		assert.match(await page.text("#chart"), /game · 7\/2\?\n1\.00 ms · port 0/);
		assert.equal(await page.run(() => document.images.length), 0);
	}));

	it("moves by keys and by the overview", () => withPage({ options: ["-z", "3"] }, async page => {
		assert.deepEqual(await viewOf(page), [0, 3000]);
		await page.press("w");
		assert.deepEqual(await viewOf(page), [500, 2500]);
		await page.press("d");
		assert.deepEqual(await viewOf(page), [900, 2900]);
		await page.clickOn("#overview");
		const [from, to] = await viewOf(page);
		assert.ok(Math.abs(from - 4000) < 20 && to - from === 2000, `${from} to ${to}`);
		await page.press("0");
		assert.deepEqual(await viewOf(page), [0, 10000]);
	}));

	it("keeps the selection through a drag", () => withPage({ options: ["-z", "3"] }, async page => {
		await page.click(await executeAt(page, 700));
		await page.drag(await executeAt(page, 2500), -200);
		assert.ok((await viewOf(page))[0] > 500);
		assert.equal(await page.text("#details h2"), "Request 7/1");
	}));

	it("goes back from a jump, and leaves its lists in place", () => withPage({ options: ["-z", "3"] }, async page => {
		const list = await page.placeOf("#slowest .jump"), states = [await stateOf(page)];
		await page.clickOn("#slowest .jump");
		assert.equal(await page.text("#details h2"), "Request 7/1");
		assert.deepEqual(await page.placeOf("#slowest .jump"), list);
		states.push(await stateOf(page));
		await page.clickOn("#gaps-tab");
		assert.match(await page.text("#gaps"), /^4\.60 ms\s+rcs0 · idle from 4\.40 ms/);
		await page.clickOn("#gaps .jump");
		assert.deepEqual(await viewOf(page), [800, 10000]);
		for (const state of states.reverse()) {
			await goBack(page);
			assert.deepEqual(await stateOf(page), state);
		}
	}));

	it("follows a pasted link in full", () => withPage({ fragment: "#from=1000&to=4000&select=1&find=game" }, async page => {
		assert.deepEqual(await viewOf(page), [1000, 4000]);
		assert.equal(await page.text("#details h2"), "Request 9/1");
		await page.press("w");
		await page.until(() => location.hash === "#from=1300&to=3300&select=1&find=game");
		await page.run(() => { location.hash = "#from=8000&to=9000&frame=3&mark=0&hide=x"; });
		await page.until(() => gpuTimeline.scene.range.from === 8e6 && !gpuTimeline.selection && !gpuTimeline.scene.matches);
		await page.run(() => { location.hash = "#select=0"; });
		await page.until(() => gpuTimeline.scene.range.from === 0 && gpuTimeline.selection?.id === 0);
	}));

	it("is the same after a reload", () => withPage({}, async page => {
		const opened = await stateOf(page);
		await searchFor(page, "7/2");
		for (const control of ["#stack", "#colour-contexts", "#by-client", "#kinds button"]) await page.clickOn(control);
		await page.press("Escape");
		await page.clickOn(".client");
		await page.clickOn("#matches .jump");
		await page.until(() => location.hash.includes("select=2") && location.hash.includes("client=0"));
		const chosen = await stateOf(page);
		chosen.forEach((part, i) => assert.notDeepEqual(part, opened[i]));
		await page.reload();
		assert.deepEqual(await stateOf(page), chosen);
	}));

	it("keeps the open list in its address", () => withPage({ fragment: "#list=matches" }, async page => {
		const openTab = () => page.text("#tabs [aria-selected=true]");
		assert.equal(await openTab(), "Slowest");
		await page.clickOn("#gaps-tab");
		await page.until(() => location.hash.includes("list=gaps"));
		await page.reload();
		assert.equal(await openTab(), "Gaps");
		await page.run(() => { location.hash = "#find=game&list=slowest"; });
		await page.until(() => gpuTimeline.scene.matches);
		assert.equal(await openTab(), "Slowest");
	}));

	it("keeps rows and boxes on their lines in any view", () => withPage({ trace: generate("--duration", "1s") }, async page => {
		const layout = () => page.run(() => [...document.querySelectorAll("#chart canvas, #chart .band")]
			.map(part => part.getBoundingClientRect().top));
		const first = await layout();
		assert.equal(await page.run(() => gpuTimeline.engineRows.length), 5);
		assert.ok(await isOnScreen(page, -1));
		for (const key of "ddssss0wwwwwwwwwa") {
			await page.press(key);
			assert.deepEqual(await layout(), first);
		}
	}));

	it("marks the selection in the whole trace, and zooms back in to it", () =>
		withPage({ trace: generate("--duration", "5s") }, async page => {
			await page.press("0");
			assert.ok(!await showsOutline(page));
			await page.clickOn("#slowest .jump");
			await page.press("0");
			assert.ok(await showsOutline(page));
			assert.ok((await page.placeOf("#pin")).width);
			await page.press(..."w".repeat(11));
			const [from, to] = await viewOf(page), extent = await page.run(() => gpuTimeline.selection.extent);
			assert.ok(to - from < 60_000 && from * 1000 < extent.from && extent.to < to * 1000);
		}));

	it("takes keys again after a search", () => withPage({ options: ["-z", "3"] }, async page => {
		for (const leave of ["Enter", "Escape", "click"]) {
			await page.press("/", "x");
			await (leave === "click" ? page.click(await executeAt(page, 700)) : page.press(leave));
			const [from, to] = await viewOf(page);
			await page.press("s");
			const [wideFrom, wideTo] = await viewOf(page);
			assert.ok(wideTo - wideFrom > to - from, leave);
			assert.equal(await page.run(() => document.querySelector("#search").value), leave === "Escape" ? "" : "x");
		}
	}));

	it("finds by any part of a label, and else says what to try", () => withPage({}, async page => {
		const counts = {
			"GAM": "2 requests", "7/": "2 requests", "2": "1 request", "20": "1 request", "rcs": "3 requests",
			"game · 7/2?": "1 request", "game · 7/1 · 2.10 ms": "1 request", "game · 7/1 · rcs0": "1 request",
			"frame": "1 mark", "game vcs": "Nothing matches. Try",
		};
		for (const [query, count] of Object.entries(counts)) {
			await searchFor(page, query);
			assert.ok((await page.text("#matches")).startsWith(count), query);
		}
		await searchFor(page, "7/2");
		assert.deepEqual(await viewOf(page), [8000, 10000]);
		await searchFor(page, "game");
		assert.equal(await page.text("#details h2"), "Request 7/1");
		await page.press("Enter");
		assert.equal(await page.text("#details h2"), "Request 7/2");
		await page.clickOn("#matches .jump");
		await page.press("Enter");
		assert.equal(await page.text("#details h2"), "Request 7/2");
	}));

	it("has a box for a request that never ran", () => {
		const trace = scripted("0 push 5/1", "10 run 5/1", "500 push 6/1 comm=killed tid=6", "900 done 5/1",
			"90000 push 5/2", "90010 run 5/2", "90900 done 5/2");
		return withPage({ trace }, async page => {
			await searchFor(page, "killed");
			assert.match(await page.text("#details"), /Request 6\/1.*Incomplete/s);
			assert.ok(await showsOutline(page));
		});
	});

	it("says that there are more rows, and scrolls to them", () => withPage({ trace: MANY_ENGINES }, async page => {
		assert.match(await page.text("#below"), /\d+ rows below/);
		for (const keys of [["End"], ["PageDown", "PageDown"], Array(5).fill("ArrowDown")]) {
			assert.ok(!await isOnScreen(page, -1));
			await page.press(...keys);
			await page.settle();
			assert.ok(await isOnScreen(page, -1), keys[0]);
			assert.ok((await page.placeOf("#above")).width && !(await page.placeOf("#below")).width);
			await page.press("Home");
			await page.settle();
		}
	}));

	it("opens a link with its selection on screen", () => withPage({ trace: MANY_ENGINES, fragment: "#select=15" }, async page => {
		assert.ok(await isOnScreen(page, -1) && await showsOutline(page));
		assert.deepEqual(await viewOf(page), [1410, 1590]);
	}));

	it("stacks and hides boxes", () => withPage({ theme: "dark" }, async page => {
		assert.equal((await page.text("#kinds")).replace(/\s+/g, " "), "queued runnable execute ctxsave wait frequency vblank mark");
		assert.match(await page.text("#chart"), /game · 7\/1 · 2\.10 ms/);
		await page.clickOn("#stack");
		assert.doesNotMatch(await page.text("#chart"), /game · 7\/1 · 2\.10 ms/);
		await page.clickOn("#kinds :nth-child(3)");
		assert.equal((await executeAt(page, 700)).colour[3], 0);
	}));
});
