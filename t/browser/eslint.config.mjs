import js from "@eslint/js";
import globals from "globals";

export default [
	js.configs.recommended,
	{
		rules: {
			"eqeqeq": "error",
			"no-var": "error",
			"prefer-const": "error",
			"no-eval": "error",
			"no-shadow": "error",
			"no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"]
				.map(property => ({ property, message: "Names in a trace must stay text." }))],
		},
	},
	{ files: ["emit/page/*.js"], languageOptions: { globals: { ...globals.browser, vis: "readonly" } } },
	// These run in Node.js, and send functions to the page.
	{
		files: ["**/*.mjs"],
		languageOptions: { globals: { ...globals.node, ...globals.browser, gpuTimeline: "readonly" } },
	},
];
