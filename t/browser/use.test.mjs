// What a reader does with the page, on preempted.txt.
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import { closeBrowser, detailsOf, viewOf, withPage } from "./fixture.mjs";

/** The point of the engine's execute band at a time in microseconds. */
function executeBandAt(page, time) {
	return page.run(us => {
		const { from, to } = gpuTimeline.scene.range;
		const { x, y, width } = [...document.querySelectorAll("#chart canvas")].at(-1).getBoundingClientRect();
		return { x: x + (us * 1000 - from) / (to - from) * width, y: y + 15 };
	}, time);
}

/** The colour of the engine's execute band at a time, as red, green, blue and opacity. */
function colourAt(page, time) {
	return page.run(us => {
		const { from, to } = gpuTimeline.scene.range;
		const canvas = [...document.querySelectorAll("#chart canvas")].at(-1);
		return [...canvas.getContext("2d").getImageData((us * 1000 - from) / (to - from) * canvas.width, 6, 1, 1).data];
	}, time);
}

async function searchFor(page, text) {
	await page.press("/");
	await page.run(() => document.activeElement.select());
	await page.send("Input.insertText", { text });
	await page.press("Enter");
}

describe("the page", () => {
	after(closeBrowser);

	it("shows a request's figures on a click", () => withPage({}, async page => {
		await page.click(await executeBandAt(page, 3800));
		assert.equal(await page.text("#details h2"), "Request 7/1");
		assert.deepEqual(await detailsOf(page), {
			"client": "game", "thread": "10", "engine": "rcs0 (measured)", "port": "0",
			"queued": "100 µs", "runnable": "2.2 ms", "execute": "2 ms", "ctxsave": "100 µs", "latency": "4.3 ms",
			"preemptions": "1", "added at": "1.000000", "done at": "1.004300",
			"</script><img>": "2.1 ms", "game": "3.85 ms",
		});
		await page.click(await executeBandAt(page, 9500));
		assert.match(await page.text("#details"), /Request 7\/2.*Unsignalled/s);
		await page.click(await executeBandAt(page, 7000));
		assert.deepEqual(await detailsOf(page), {});
	}));

	it("shows markup in a name or a mark as text", () => withPage({ width: 1800 }, async page => {
		await page.click(await executeBandAt(page, 2000));
		await page.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...await executeBandAt(page, 2100) });
		await page.settle();
		for (const place of ["#chart", "#details", "#slowest", "#tooltip"])
			assert.ok((await page.text(place)).includes("</script><img>"), place);
		assert.ok((await page.text("#chart")).includes("<!--<script>\"frame\\ é"));
		assert.match(await page.text("#chart"), /7\/2~ · game\n1 ms · port 0/);
		assert.equal(await page.run(() => document.images.length), 0);
	}));

	it("moves by keys, by the overview and by a drag", () => withPage({ options: ["-z", "3"] }, async page => {
		assert.deepEqual(await viewOf(page), [0, 3000]);
		await page.press("w");
		assert.deepEqual(await viewOf(page), [500, 2500]);
		await page.press("d");
		assert.deepEqual(await viewOf(page), [900, 2900]);
		await page.clickOn("#overview");
		const [from, to] = await viewOf(page);
		assert.ok(Math.abs(from - 4000) < 20 && to - from === 2000, `${from} to ${to}`);
		const { x, y } = await executeBandAt(page, 5000);
		for (const [type, shift] of [["mousePressed", 0], ["mouseMoved", 50], ["mouseMoved", 200], ["mouseReleased", 200]])
			await page.send("Input.dispatchMouseEvent", { type, x: x + shift, y, button: "left", buttons: 1 });
		assert.ok((await viewOf(page))[0] < from - 200);
		await page.press("0");
		assert.deepEqual(await viewOf(page), [0, 10000]);
	}));

	it("jumps to a gap, a slow request and what was searched for", () => withPage({}, async page => {
		assert.match(await page.text("#gaps"), /^4\.6 ms\s+rcs0 · idle from 4\.4 ms/);
		await page.clickOn("#gaps .jump");
		assert.deepEqual(await viewOf(page), [800, 10000]);
		await page.clickOn("#slowest .jump");
		assert.equal(await page.text("#details h2"), "Request 7/1");
		await searchFor(page, "7/2");
		assert.equal(await page.text("#details h2"), "Request 7/2");
		assert.deepEqual(await viewOf(page), [8000, 10000]);
		await searchFor(page, "GAM");
		assert.equal(await page.text("#matches h2"), "2 requests found");
		assert.equal(await page.text("#details h2"), "Request 7/1");
	}));

	it("keeps the view in the address", () => withPage({ fragment: "#from=1000&to=4000&select=1" }, async page => {
		assert.deepEqual(await viewOf(page), [1000, 4000]);
		assert.equal(await page.text("#details h2"), "Request 9/1");
		await page.press("w");
		await page.until(() => location.hash === "#from=1500&to=3500&select=1");
		await page.run(() => { location.hash = "#from=8000&to=9000"; });
		await page.until(() => gpuTimeline.scene.range.from === 8e6);
	}));

	it("stacks, colours and hides boxes", () => withPage({ theme: "dark" }, async page => {
		assert.deepEqual(await colourAt(page, 700), [0x56, 0xb4, 0xe9, 255]);
		await page.clickOn("#colour-contexts");
		assert.notDeepEqual(await colourAt(page, 700), await colourAt(page, 2200));
		assert.deepEqual(await colourAt(page, 700), await colourAt(page, 3800));
		assert.match(await page.text("#chart"), /7\/1 · 2\.1 ms/);
		await page.clickOn("#stack");
		assert.doesNotMatch(await page.text("#chart"), /7\/1 · 2\.1 ms/);
		await page.clickOn("#kinds :nth-child(3)");
		assert.equal((await colourAt(page, 700))[3], 0);
	}));
});
