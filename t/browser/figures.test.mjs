// The page's data against --json and --csv, and against a trace worked out by hand.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, describe, it } from "node:test";
import { PREEMPTED, boxesOf, closeBrowser, generate, trace2stats, withPage } from "./fixture.mjs";

const UNITS = { ns: 1, "µs": 1e3, ms: 1e6, s: 1e9 };
const STAGES = ["queued", "runnable", "execute", "ctxsave", "latency"];

function executeTotals() {
	return Object.fromEntries(gpuTimeline.engineRows.map(({ name, bands: [{ lanes }] }) => [name, lanes
		.filter(lane => lane.kind === "execute")
		.reduce((total, { start, end }) => end.reduce((sum, time, i) => sum + time - start[i], total), 0)]));
}

/** What the detail panel says of each request in turn. */
async function everyStory() {
	const stories = [];
	gpuTimeline.render = () => {};
	for (let id = 0; id < gpuTimeline.trace.requests.count; id++) {
		await gpuTimeline.select({ kind: "request", id });
		stories.push({
			...Object.fromEntries([...document.querySelectorAll("#details dt")]
				.map(name => [name.textContent, name.nextSibling.textContent])),
			title: document.querySelector("#details h2").textContent,
			causes: Object.fromEntries(Object.entries(gpuTimeline.selection.story.causes).filter(([, ns]) => ns)),
			chain: [...document.querySelectorAll("#details .jump")].filter(link => /^~?\w+ by/.test(link.textContent))
				.map(link => /\d+\/\d+/.exec(link.textContent)?.[0]),
		});
	}
	return stories;
}

function chainOf({ blocked_by: blocker }) {
	return blocker ? [`${blocker.ctx}/${blocker.seqno}`, ...chainOf(blocker)] : [];
}

/** As a --csv cell. */
function cellOf(text) {
	const [number, unit] = text.split(" ");
	return number === "–" ? "" : String(Math.round(number.replace(/^[≤≥~]/, "") * (UNITS[unit] ?? 1)));
}

/** As C's printf gives it, which takes a tie to the even digit. */
function printed(ns) {
	const [unit, size] = Object.entries(UNITS).findLast(([, each]) => ns >= each * 0.9995) ?? ["ns", 1], value = ns / size;
	return execFileSync("awk", [`BEGIN { printf "%.${size === 1 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2}f ${unit}", ${value} }`], { encoding: "utf8" });
}

async function assertRowsAreOnPage(page, csv) {
	const shown = new Set((await page.run(everyStory)).map(story =>
		[story.title, story.engine.split(" ")[0], ...STAGES.map(stage => cellOf(story[stage]))].join()));
	const rows = csv.trim().split("\n").slice(1).map(row => row.split(","));
	assert.ok(rows.length > 20);
	for (const [engine, ctx, seqno, ...rest] of rows) {
		// The page gives an estimate to three digits.
		const cells = rest.slice(-8, -3).map((cell, i) =>
			(cell && rest.at(-2).includes(`${STAGES[i]}:estimate`) ? cellOf(printed(Number(cell))) : cell));
		const expected = [`Request ${ctx}/${seqno}`, engine, ...cells].join();
		assert.ok(shown.has(expected), expected);
	}
}

describe("the page's figures", () => {
	after(closeBrowser);

	for (const kernel of ["i915-6.1 --timeslice 1ms --wrap", "i915-stock", "sched-6.17"])
		it(`are those of --json and --csv: ${kernel}`, () => {
			const trace = generate("--ns", "--kernel", ...kernel.split(" "));
			const { engines } = JSON.parse(trace2stats(trace, "--json"));
			return withPage({ trace }, async page => {
				assert.deepEqual(await page.run(executeTotals), Object.fromEntries(
					Object.entries(engines).map(([name, figures]) => [name, figures.execute.total_ns])));
				await assertRowsAreOnPage(page, trace2stats(trace, "--csv"));
			});
		});

	for (const kernel of ["i915-6.1", "sched-6.17"])
		it(`have the causes and blockers of --report=slowest: ${kernel}`, () => {
			const trace = generate("--kernel", kernel);
			const { slowest } = JSON.parse(trace2stats(trace, "--json", "--report=slowest", "--top=1000")).reports;
			return withPage({ trace }, async page => {
				const stories = new Map((await page.run(everyStory)).map(story => [story.title, story]));
				assert.ok(slowest.some(row => chainOf(row).length > 1));
				for (const row of slowest) {
					const { causes, chain } = stories.get(`Request ${row.ctx}/${row.seqno}`);
					assert.deepEqual([causes, chain], [row.causes, chainOf(row)]);
				}
			});
		});

	it("carry the signs of bounds and estimates", () =>
		withPage({ trace: generate("--kernel", "i915-stock") }, async page => {
			const text = await page.run(() => document.body.innerText);
			assert.match(text, /GPU ≤[\d.]+% busy/);
			assert.match(text, /requests × ~\d/);
			assert.match(await page.text("#clients"), /~[\d.]+ ms\s+~[\d.]+%/);
			assert.match(text, /Not exact\. ≤ is at most/);
			assert.match((await page.run(everyStory))[0].execute, /^~/);
		}));

	it("stay whole in a part of a damaged trace", () => {
		const trace = generate("--timeslice", "1ms").split("\n").filter((_, i) => i % 37).join("\n");
		const options = ["--from", "+41ms", "--to", "+152ms", "--engine", "rcs|vcs"];
		return withPage({ trace, options }, async page => {
			await assertRowsAreOnPage(page, trace2stats(trace, "--csv", ...options));
			assert.match(await page.text("#notices"), /Warning/);
		});
	});

	it("give a box for each stage, slice and note", () => withPage({ options: ["--gpu-timeline"] }, async page => {
		assert.deepEqual(await boxesOf(page, "queue"), [[0, 100], [300, 400]]);
		assert.deepEqual(await boxesOf(page, "ready"), [[100, 200], [400, 1200], [1200, 3300]]);
		assert.deepEqual(await boxesOf(page, "execute"), [[200, 1200], [1200, 3200], [3300, 4300], [9000, 10000]]);
		assert.deepEqual(await boxesOf(page, "ctxsave"), [[3200, 3300], [4300, 4400]]);
		assert.deepEqual(await boxesOf(page, "wait"), [[500, 4350]]);
		assert.deepEqual(await boxesOf(page, "freq"), [[0, 5000], [5000, 10000]]);
		assert.deepEqual(await boxesOf(page, "busy"), [[200, 4400], [9000, 10000]]);
		assert.deepEqual(await boxesOf(page, "vblank"), [[2000, 2000]]);
		assert.match(await page.text("#chart"), /rcs0\s*measured\n52\.0% busy\n3 requests.*\nmean 0\.30 runnable, 0\.02 queued/);
	}));

	it("show a loss, and the clients that --comm left out", () => {
		const trace = PREEMPTED.replace(/.*new_freq=900/, "game 10 [000] 1.005000: PERF_RECORD_LOST lost 3");
		return withPage({ trace, options: ["--comm", "game"] }, async page => {
			assert.deepEqual(await boxesOf(page, "loss"), [[4400, 5000]]);
			assert.deepEqual(await boxesOf(page, "other"), [[1200, 3200], [3200, 3300]]);
			assert.match(await page.text("#notices"), /The trace is damaged.*3 events were lost/s);
			assert.match(await page.text("#summary"), /damaged/);
		});
	});

	it("are capped by -m, which the page says", () => withPage({ options: ["-m", "2", "-x", "queue"] }, async page => {
		assert.deepEqual(await boxesOf(page, "ready"), [[100, 200]]);
		assert.deepEqual(await boxesOf(page, "execute"), [[200, 1200]]);
		assert.match(await page.text("#notices"), /Capped/);
		assert.equal(await page.text("#kinds [aria-pressed=false]"), "queued");
	}));

	it("are the same with the worker, without one, and with one that fails", () => {
		const trace = generate("--requests", "2000"), { engines } = JSON.parse(trace2stats(trace, "--json"));
		const totals = Object.fromEntries(Object.entries(engines).map(([name, { execute }]) => [name, execute.total_ns]));
		const countsReplies = `window.decoded = 0;
			MessageChannel = class extends MessageChannel {
				constructor() {
					super();
					this.port1.addEventListener("message", ({ data }) => { window.decoded += data !== null; });
				}
			}`;
		const fails = 'Worker = class extends Worker { constructor() { super("blob:none"); } }';
		return withPage({ trace }, async page => {
			for (const [source, tables] of [[countsReplies, 2], [fails, 0], ["Worker = undefined", 0]]) {
				await page.send("Page.addScriptToEvaluateOnNewDocument", { source });
				await page.reload();
				assert.deepEqual(await page.run(executeTotals), totals);
				assert.equal(await page.run(() => window.decoded), tables);
			}
		});
	});

	it("add up in a view that is too dense for boxes", () => {
		const trace = generate("--requests", "20000");
		const busy = JSON.parse(trace2stats(trace, "--json")).engines.rcs0.execute.total_ns;
		return withPage({ trace }, async page => {
			await page.press("0");
			for (const width of [7, 900]) {
				const summed = await page.run(pixels => {
					const { rows, trace: { duration } } = gpuTimeline;
					return rows.find(row => row.name === "rcs0").bands[0].lanes.filter(lane => lane.kind === "execute")
						.flatMap(lane => [...lane.depths({ from: 0, to: duration }, pixels)])
						.reduce((sum, depth) => sum + depth * duration / pixels, 0);
				}, width);
				assert.equal(Math.round(summed), busy);
			}
		});
	});
});
