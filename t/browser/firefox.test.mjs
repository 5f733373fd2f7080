// Opens a page with late frames in headless Firefox, over its Marionette protocol on localhost.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { resolve } from "node:path";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const PREFERENCES = { "marionette.port": 0, "network.dns.disabled": true, "network.proxy.type": 0 };

/** A message is its length, a colon and JSON. Only one command is out at a time. */
function commandsOn(socket) {
	let unread = Buffer.alloc(0);
	socket.on("data", chunk => {
		unread = Buffer.concat([unread, chunk]);
		for (let colon; (colon = unread.indexOf(":")) > 0;) {
			const end = colon + 1 + Number(unread.subarray(0, colon));
			if (end > unread.length) return;
			const message = JSON.parse(unread.subarray(colon + 1, end));
			unread = unread.subarray(end);
			if (Array.isArray(message)) socket.emit("reply", message);
		}
	});
	return async (name, parameters = {}) => {
		const text = JSON.stringify([0, 1, `WebDriver:${name}`, parameters]);
		socket.write(`${Buffer.byteLength(text)}:${text}`);
		const [[, , error, result]] = await once(socket, "reply");
		if (error) throw new Error(error.message);
		return result?.value;
	};
}

async function use(send) {
	const find = value => send("FindElement", { using: "css selector", value });
	const idOf = async selector => ({ id: Object.values(await find(selector))[0] });
	const textOf = async selector => send("GetElementText", await idOf(selector));
	await send("NewSession", { timeouts: { implicit: 60_000 } });
	await send("SetWindowRect", { width: 1280, height: 800 });
	await send("Navigate", { url: pathToFileURL(process.argv[2]).href });
	await find("body[data-state=ready]");
	assert.match(await textOf("#clients"), /darktable/);
	await send("ElementClick", await idOf("#late .jump"));
	assert.match(await textOf("#details h2"), /^Late frame of game/);
	assert.ok(await send("ExecuteScript", {
		script: `return [...document.querySelectorAll("#chart canvas")].every(canvas => canvas.width > 500 &&
			canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))`,
	}));
	const actions = [{ type: "keyDown", value: "0" }, { type: "keyUp", value: "0" }];
	await send("PerformActions", { actions: [{ type: "key", id: "keyboard", actions }] });
	assert.match(await textOf("#span"), /^2(\.\d+)? s in view/);
}

it("Firefox draws the page, and answers a click and a key", { timeout: 180_000 }, async test => {
	const profile = mkdtempSync(resolve("firefox-")), portFile = `${profile}/MarionetteActivePort`;
	writeFileSync(`${profile}/user.js`,
		Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`).join(""));
	const firefox = spawn("firefox-esr", ["--headless", "--marionette", "--no-remote", "--profile", profile],
		{ stdio: "ignore", env: { ...process.env, HOME: profile } });
	const ended = once(firefox, "exit");
	test.after(() => firefox.kill() && ended);
	while (!existsSync(portFile) || !readFileSync(portFile).length) await sleep(100, null, { signal: test.signal });
	const socket = connect(Number(readFileSync(portFile)), "127.0.0.1");
	try {
		await use(commandsOn(socket));
	} finally {
		socket.destroy();
	}
});
