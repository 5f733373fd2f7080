// Drives headless Chromium over its DevTools pipe. $CHROMIUM names another binary.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const FLAGS = [
	"--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
	"--disable-background-networking", "--disable-component-update", "--disable-sync",
	"--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND",
	...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
const PATIENCE_MS = 120_000;

class Page {
	/** The address of everything that the page asked for, and each complaint in its console. */
	requests = [];
	errors = [];

	constructor(browser, session) {
		this.send = (method, parameters) => browser.send(method, parameters, session);
		this.events = new EventEmitter();
		browser.events.on(session, (method, parameters) => this.events.emit(method, parameters));
		this.events
			.on("Network.requestWillBeSent", ({ request }) => this.requests.push(request.url))
			.on("Log.entryAdded", ({ entry }) => entry.level === "error" && this.errors.push(entry.text))
			.on("Runtime.consoleAPICalled", ({ args }) => this.errors.push(args[0]?.value))
			.on("Runtime.exceptionThrown", ({ exceptionDetails: { exception, text } }) =>
				this.errors.push(exception?.description ?? text));
	}

	/** Runs a function in the page. Arguments and result must survive JSON. */
	async run(action, ...values) {
		const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
			expression: `(${action})(...${JSON.stringify(values)})`, awaitPromise: true, returnByValue: true,
		});
		if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
		return result.value;
	}

	async until(condition, ...values) {
		for (const start = Date.now(); !await this.run(condition, ...values);) {
			if (this.errors.length || Date.now() - start > PATIENCE_MS)
				throw new Error(`never true: ${condition}\n${this.errors.join("\n")}`);
			await this.settle();
		}
	}

	/** Waits until what has been changed is painted. */
	settle() {
		return this.run(async () => {
			await window.gpuTimeline?.pending;
			await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
		});
	}

	text(selector) {
		return this.run(wanted => document.querySelector(wanted).innerText, selector);
	}

	async click({ x, y }) {
		for (const type of ["mousePressed", "mouseReleased"])
			await this.send("Input.dispatchMouseEvent", {
				type, x, y, button: "left", buttons: type === "mousePressed" ? 1 : 0, clickCount: 1,
			});
		await this.settle();
	}

	async drag({ x, y }, right) {
		for (const [type, share] of [["mousePressed", 0], ["mouseMoved", 0.25], ["mouseMoved", 1], ["mouseReleased", 1]])
			await this.send("Input.dispatchMouseEvent", {
				type, x: x + right * share, y, button: "left", buttons: type === "mouseReleased" ? 0 : 1, clickCount: 1,
			});
		await this.settle();
	}

	placeOf(selector) {
		return this.run(wanted => document.querySelector(wanted).getBoundingClientRect().toJSON(), selector);
	}

	async clickOn(selector) {
		const { x, y, width, height } = await this.placeOf(selector);
		await this.click({ x: x + width / 2, y: y + height / 2 });
	}

	/** A letter is typed, unless the page takes the key for itself. */
	async press(...keys) {
		for (const key of keys) {
			await this.send("Input.dispatchKeyEvent", { type: "keyDown", key, text: key.length === 1 ? key : undefined });
			await this.send("Input.dispatchKeyEvent", { type: "keyUp", key });
			await this.settle();
		}
	}

	async reload() {
		await Promise.all([once(this.events, "Page.domContentEventFired"), this.send("Page.reload")]);
		await this.ready();
	}

	async ready() {
		await this.until(() => document.body.dataset.state === "ready");
		await this.settle();
	}

	async screenshot(path) {
		writeFileSync(path, (await this.send("Page.captureScreenshot")).data, "base64");
	}

	close() {
		return this.send("Page.close");
	}
}

export class Browser {
	events = new EventEmitter().setMaxListeners(0);
	#profile = mkdtempSync(join(tmpdir(), "trace2stats-"));
	#calls = new Map();
	#lastId = 0;
	#process;
	#ended;

	constructor() {
		this.#process = spawn(process.env.CHROMIUM ?? "chromium", [...FLAGS, `--user-data-dir=${this.#profile}`],
			{ stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
		this.#ended = once(this.#process, "exit").finally(() => {
			for (const { reject } of this.#calls.values()) reject(new Error("Chromium has ended"));
		});
		let unread = "";
		this.#process.stdio[4].setEncoding("utf8").on("data", chunk => {
			const messages = (unread + chunk).split("\0");
			unread = messages.pop();
			for (const message of messages) this.#receive(JSON.parse(message));
		});
	}

	#receive({ id, result, error, sessionId, method, params }) {
		const call = this.#calls.get(id);
		this.#calls.delete(id);
		if (error) call.reject(new Error(error.message));
		else if (call) call.resolve(result);
		else if (sessionId) this.events.emit(sessionId, method, params);
	}

	send(method, params, sessionId) {
		const id = ++this.#lastId;
		this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
		return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject }));
	}

	/** Resolves when the timeline has been painted. */
	async open(path, { fragment = "", width = 1280, height = 720, scale = 1, theme = "light" } = {}) {
		const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
		const { sessionId } = await this.send("Target.attachToTarget", { targetId, flatten: true });
		const page = new Page(this, sessionId);
		for (const domain of ["Page", "Network", "Runtime", "Log"]) await page.send(`${domain}.enable`);
		await page.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: scale, mobile: false });
		await page.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: theme }] });
		await Promise.all([
			once(page.events, "Page.domContentEventFired"),
			page.send("Page.navigate", { url: pathToFileURL(path) + fragment }),
		]);
		await page.ready();
		return page;
	}

	async close() {
		this.send("Browser.close").catch(() => this.#process.kill());
		await this.#ended;
		rmSync(this.#profile, { recursive: true, force: true, maxRetries: 10 });
	}
}
