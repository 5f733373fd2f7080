// The page's answers: who kept an engine busy, which frame was late, and why.
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import {
	GAME, boxesOf, closeBrowser, detailsOf, pointOf, scripted, searchFor, trace2stats, withPage,
} from "./fixture.mjs";

/** The game's job waits for the filter's, which waits for the decoder's. */
const CHAIN = [
	"0 push 3/1 ring=video comm=decoder tid=3", "0 run 3/1 ring=video",
	"100 push 4/1 ring=copy comm=filter tid=4", "100 dep 4/1 on=3/1", "200 push 5/1", "200 dep 5/1 on=4/1",
	"5000 done 3/1", "5000 run 4/1 ring=copy", "8000 done 4/1", "8000 run 5/1", "9000 done 5/1",
];

async function colourAt(page, time, row = "rcs0", band = "execute") {
	return (await pointOf(page, row, band, time)).colour;
}

function swatchColours(page) {
	return page.run(() => [...document.querySelectorAll(".client .swatch")]
		.map(swatch => [...getComputedStyle(swatch).backgroundColor.match(/\d+/g).map(Number), 255]));
}

describe("the page's answers", () => {
	after(closeBrowser);

	it("give each process's busy time beside the timeline", () => {
		const { processes } = JSON.parse(trace2stats(GAME, "--json"));
		return withPage({ trace: GAME }, async page => {
			await page.press("Escape");
			const text = (await page.text("#clients")).replace(/\s+/g, " ");
			assert.equal(processes.length, 5);
			for (const { comm, pid, engine, busy_pct: pct } of processes)
				assert.match(text, new RegExp(`${comm} ${pid} ${engine} [\\d.]+ m?s ${pct.toFixed(1)}%`));
			assert.ok((await page.placeOf("#clients")).bottom <= 720);
		});
	});

	it("colour, pick out and group by process", () => withPage({}, async page => {
		const [game, other] = await swatchColours(page);
		assert.notDeepEqual(game, other);
		assert.deepEqual([await colourAt(page, 700), await colourAt(page, 2600), await colourAt(page, 9500)], [game, other, game]);
		await page.clickOn(".client");
		assert.deepEqual(await colourAt(page, 700), game);
		assert.ok((await colourAt(page, 2600))[3] < 100);
		await page.clickOn(".client");
		await page.clickOn("#by-client");
		assert.deepEqual(await colourAt(page, 2600, "</script><img>", "rcs0"), other);
		assert.equal((await colourAt(page, 2600, "game", "rcs0"))[3], 0);
		await page.click(await pointOf(page, "game", "rcs0", 9500));
		assert.equal(await page.text("#details h2"), "Request 7/2");
	}));

	it("colour by context when asked", () => {
		const trace = scripted("0 push 5/1", "0 run 5/1", "1000 done 5/1", "1000 push 6/1", "1000 run 6/1", "2000 done 6/1");
		return withPage({ trace }, async page => {
			assert.deepEqual(await colourAt(page, 900, "gfx"), await colourAt(page, 1900, "gfx"));
			await page.clickOn("#colour-contexts");
			assert.notDeepEqual(await colourAt(page, 900, "gfx"), await colourAt(page, 1900, "gfx"));
		});
	});

	it("rank the late frames, and lead from each to its culprit", () => {
		const { game } = JSON.parse(trace2stats(GAME, "--json", "--report=frames")).frames;
		return withPage({ trace: GAME }, async page => {
			assert.equal((await boxesOf(page, "frame")).length, game.count);
			assert.match(await page.text("#overview-names"), /game, frame times.*gfx_0\.0\.0/s);
			assert.equal(new Set(game.late_frames.slice(0, 3).map(frame => frame.cause)).size, 3);
			for (const [i, { cause, culprit, start_ns: start }] of game.late_frames.slice(0, 3).entries()) {
				const entry = `#late .jump:nth-child(${i + 1})`;
				assert.ok((await page.text(entry)).includes(`${cause}: ${culprit.comm}`));
				await page.clickOn(entry);
				assert.equal(await page.text("#details h2"), `Late frame of game: ${cause}`);
				assert.equal((await detailsOf(page))["began at"], (start / 1e9).toFixed(6));
				assert.ok(await page.run(() => gpuTimeline.arrows.length));
				const middle = await page.run(() => (gpuTimeline.selection.extent.from + gpuTimeline.selection.extent.to) / 2000);
				assert.notDeepEqual(await colourAt(page, middle, "game", "frames"), await colourAt(page, middle - 30_000, "game", "frames"));
				if (!culprit.engine) continue;
				await page.clickOn("#details .jump");
				assert.equal(await page.text("#details h2"), `Request ${culprit.ctx}/${culprit.seqno}`);
			}
		});
	});

	it("find a late frame by its label or its culprit", () => withPage({ trace: GAME }, async page => {
		for (const [query, cause] of [["44.7 ms · dependency", "dependency"], ["cc1", "cpu_contention"]]) {
			await searchFor(page, query);
			assert.equal(await page.text("#details h2"), `Late frame of game: ${cause}`);
		}
	}));

	it("say what a cap left out", () => withPage({ trace: GAME, options: ["-m", "50"] }, async page => {
		assert.match(await page.text("#notices"), /left out the boxes after \d+ ms/);
		await page.clickOn("#late .jump");
		assert.match(await page.text("#details"), /left that request off this page/);
		await page.clickOn("#slowest-tab");
		assert.match(await page.text("#slowest"), /^44\.9 ms.*past the cap/s);
	}));

	it("show what the frame's thread did", () => {
		const { game } = JSON.parse(trace2stats(GAME, "--json", "--report=frames")).frames;
		return withPage({ trace: GAME }, async page => {
			const waited = (await boxesOf(page, "runnable")).reduce((sum, [start, end]) => sum + end - start, 0);
			assert.equal(waited * 1000, game.causes.cpu_contention);
			assert.match(await page.text("#chart"), /asleep · /);
		});
	});

	it("follow a chain of blockers", () => withPage({ trace: scripted(...CHAIN) }, async page => {
		await page.click(await pointOf(page, "gfx", "queued", 3000));
		assert.match(await page.text("#details"), /dependency\s+7\.80 ms.*blocked by\s+filter · 4\/1 · copy\s+that by\s+decoder · 3\/1/s);
		const ends = await page.run(() => gpuTimeline.arrows.map(({ from }) => Math.round(from.x / gpuTimeline.scene.width * 9)));
		assert.deepEqual(ends, [8, 5]);
		for (const name of ["4/1", "3/1"]) {
			await page.clickOn("#details .jump");
			assert.equal(await page.text("#details h2"), `Request ${name}`);
		}
	}));

	it("name a blocker that a filter left out", () => withPage({ trace: scripted(...CHAIN), options: ["--engine", "gfx"] }, async page => {
		await page.click(await pointOf(page, "gfx", "execute", 8500));
		assert.match(await page.text("#details"), /blocked by\s+filter's copy 4\/1/);
	}));

	it("draw spans and vblanks, and let marks be clicked and found", () => {
		const notes = ["1000 event tracing_mark_write B|42|load level", "2000 event tracing_mark_write shader ready",
			"3000 event drm:drm_vblank_event crtc=0, seq=1", "4000 event tracing_mark_write E|42"];
		return withPage({ trace: scripted(...CHAIN.slice(0, 6), ...notes, ...CHAIN.slice(6)) }, async page => {
			assert.deepEqual(await boxesOf(page, "span"), [[1000, 4000]]);
			assert.ok((await colourAt(page, 3000, "gfx"))[3] > 0 && !(await colourAt(page, 3100, "gfx"))[3]);
			await page.click(await pointOf(page, "Marks", "spans", 2500));
			assert.match(await page.text("#details"), /^Span\s+load level.*took\s+3 ms/s);
			await page.click(await pointOf(page, "Marks", "", 2500));
			assert.match(await page.text("#details"), /^Mark\s+shader ready/);
			await searchFor(page, "LEVEL");
			assert.equal(await page.text("#details h2"), "Span");
		});
	});

	it("mark a request across a loss", () => {
		const trace = scripted(...CHAIN).replace(/.*1\.008000.*\n/, line => `CPU:0 [LOST 3 EVENTS]\n${line}`);
		return withPage({ trace }, async page => {
			await searchFor(page, "5/1");
			assert.match(await page.text("#details"), /Unsure: events were lost.*unknown/s);
			assert.match(await page.text("#chart"), /5\/1!/);
		});
	});
});
