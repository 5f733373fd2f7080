// A late frame's story: its critical path in the rows and in the panel, and its marks.
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import {
	GAME, closeBrowser, detailsOf, goBack, pointOf, profiled, scheduled, scripted, searchFor, tooltipAt, trace2stats, viewOf, withPage,
} from "./fixture.mjs";

const present = us => `${us} 0 game-42 eglSwapBuffers: (0x1)`;
const ON_TIME = ["0 0 idle-0 to game-42 R", ...Array.from({ length: 11 }, (_, i) => present(i * 10_000))];

/** The game waits for a loader, whose CPU a compiler holds. There is no GPU. */
const THROUGH_LOADER = [
	...ON_TIME, present(150_000), "101000 0 game-42 to idle-0 S", "145010 0 idle-0 to game-42 R",
	"100500 1 idle-0 to loader-43 R", "104000 1 loader-43 to cc1plus-7 R+", "140000 1 cc1plus-7 to loader-43 S",
	"145000 1 loader-43 wake game-42 0",
];

function rowsOf(page) {
	return page.run(() => gpuTimeline.rows.map(({ subject, name }) => `${subject} ${name}`));
}

function linksOf(page) {
	return page.run(() => [...document.querySelectorAll("#details .links .jump")].map(link => link.innerText.replace(/\s+/g, " ")));
}

describe("a late frame's page", () => {
	after(closeBrowser);

	it("opens on the worst, with a row for each thread of its path", () => withPage({ trace: scheduled(...THROUGH_LOADER) }, async page => {
		assert.equal(await page.text("#details h2"), "Late frame of game: cpu_contention");
		assert.deepEqual(await rowsOf(page), ["stream game", "thread game", "thread loader", "thread cc1plus"]);
		assert.deepEqual(await linksOf(page), [
			"1.00 ms game: cpu", "3.00 ms game ← loader: cpu", "36.0 ms game ← loader: cpu_contention · cc1plus held the CPU",
			"5.00 ms game ← loader: cpu", "4.99 ms game: cpu",
		]);
		assert.deepEqual(await page.run(() => gpuTimeline.arrows.map(({ from, to, isFence }) => [from.y > to.y, isFence])), [[true, false]]);
		assert.match(await page.text("#notices"), /Finding\. game lost 40\.0 ms.*\.\s*Show the worst frame/);
		assert.match(await page.text("#summary"), /11 frames · no GPU requests/);
		assert.match(await page.text("#chart"), /game\s*present in game 42/);
		assert.equal((await detailsOf(page))["bounded by"], "present");
		await page.click(await pointOf(page, "cc1plus", "", 120_000));
		assert.equal((await rowsOf(page)).length, 4);
		await page.press("Escape");
		assert.deepEqual(await rowsOf(page), ["stream game"]);
	}));

	it("finds a frame by any link of its path, and fits a narrow window", () => withPage({ trace: scheduled(...THROUGH_LOADER), width: 800 }, async page => {
		await searchFor(page, "game ← loader: cpu_contention · cc1plus held the CPU");
		assert.match(await page.text("#matches"), /^1 frame found/);
		assert.ok(await page.run(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth));
	}));

	it("names the kernels of a simulated compute profile, and what the GPU waited for", () => withPage({ trace: profiled("training") }, async page => {
		await searchFor(page, "gemm");
		assert.match(await page.text("#matches"), /^2 requests found: 1 of 2/);
		assert.equal((await detailsOf(page)).kernel, "gemm");
		assert.match(await tooltipAt(page, await pointOf(page, "stream7", "execute", 300)), /^execute: gemm · /);
		assert.equal((await detailsOf(page)).runnable, undefined);
		await searchFor(page, "DataLoader");
		assert.equal((await detailsOf(page)).during, "DataLoader");
	}));

	it("follows a link to its time, and comes back", () => withPage({ trace: scheduled(...THROUGH_LOADER) }, async page => {
		const before = await viewOf(page);
		await page.clickOn("#details .links .jump:nth-child(3)");
		assert.deepEqual(await viewOf(page), [95_000, 149_000]);
		await goBack(page);
		assert.deepEqual(await viewOf(page), before);
	}));

	it("opens on a few frames if none is late", () => withPage({ trace: scheduled(...ON_TIME) }, async page => {
		assert.deepEqual(await viewOf(page), [20_000, 70_000]);
		assert.equal(await page.text("#details"), "");
	}));

	it("names each link's function", () => {
		const sample = us => `${us} 1 cc1plus-7 cpu-clock: 1234 parse_header (/usr/bin/cc1plus)`;
		const trace = scheduled(...THROUGH_LOADER, ...Array.from({ length: 35 }, (_, i) => sample(105_000 + i * 1000)));
		return withPage({ trace }, async page => {
			assert.match((await linksOf(page))[2], /cc1plus held the CPU · in parse_header/);
			await page.press("Escape");
			await searchFor(page, "parse_header");
			assert.match(await page.text("#details h2"), /^Late frame/);
		});
	});

	it("follows fences to their requests", () => {
		const [{ path }] = JSON.parse(trace2stats(GAME, "--json", "--report=frames")).frames.game.late_frames;
		return withPage({ trace: GAME }, async page => {
			assert.equal((await linksOf(page)).length, path.length);
			assert.deepEqual(await page.run(() => gpuTimeline.arrows.map(arrow => arrow.isFence)), [true, true]);
			const place = path.findIndex(link => link.cause === "dependency");
			await page.clickOn(`#details .links .jump:nth-child(${place + 1})`);
			assert.equal(await page.text("#details h2"), `Request ${path[place].ctx}/${path[place].seqno}`);
		});
	});

	it("names the request that the driver held back", () => {
		const frame = (n, delay) => [`${n}0000 event tracing_mark_write frame ${n}`, `${n}0100 push 5/${n}`,
			`${n * 10_000 + 200 + delay} run 5/${n}`, `${n * 10_000 + 9000 + delay} done 5/${n}`];
		const trace = scripted("0 push 5/0", "0 dep 5/0 on=1/0", "10 run 5/0", "20 done 5/0", ...[1, 2, 3, 4].flatMap(n => frame(n, 0)),
			...frame(5, 30_000), "90000 event tracing_mark_write frame 6");
		return withPage({ trace }, async page => {
			assert.match(await page.text("#details"), /Late frame of app: driver\s+5\/5 was held back from an idle gfx/);
			await page.clickOn("#details .links .jump");
			assert.equal(await page.text("#details h2"), "Request 5/5");
		});
	});

	it("lists a frame's marks whole, and lets each be hovered", () => {
		const texts = ["Begin Present(wait)", "Timed out waiting for new frame", "End Present", "Begin Running Start"];
		const marks = texts.map((text, i) => `${[110_000, 110_010, 110_020, 135_000][i]} 0 game-42 tracing_mark_write: [Compositor] ${text}`);
		return withPage({ trace: scheduled(...THROUGH_LOADER, ...marks) }, async page => {
			for (const text of texts) assert.ok((await page.text("#details .marks")).includes(`[Compositor] ${text}`));
			assert.match(await tooltipAt(page, await pointOf(page, "Marks", "", 110_010)), /Timed out waiting for new frame/);
			assert.match(await page.text("#chart"), /…Begin Run/);
			await page.run(() => document.querySelector("#details .marks .jump:nth-child(2)").click());
			await page.settle();
			assert.match(await page.text("#details"), /^Mark\s+\[Compositor\] Timed out/);
		});
	});
});
