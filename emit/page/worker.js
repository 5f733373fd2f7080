// Starts itself as a worker while the page's data is still being parsed, to decode some of it.
import { decodeColumns } from "./decode.js";

if (globalThis.document) {
	const source = new Blob([document.currentScript?.textContent ?? ""], { type: "text/javascript" });
	window.decoder = new Promise((resolve, reject) => {
		const worker = new Worker(URL.createObjectURL(source));
		worker.onmessage = () => resolve(worker);
		worker.onerror = reject;
	}).catch(() => null);
} else {
	addEventListener("message", ({ data, ports: [reply] }) => decodeColumns(data)
		.then(columns => reply.postMessage(columns, columns.map(column => column.buffer)))
		.catch(() => reply.postMessage(null)));
	postMessage("ready");
}
