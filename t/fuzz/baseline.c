#include "t/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct options options = { .reports.top = 10 };
	struct error error = { 0 };
	size_t length;
	char *text = document_decode((struct span){ (const char *)data, size }, &length, &error);
	json_t *run = text ? baseline_parse((struct span){ text, length }, &error) : NULL;

	if (run) {
		harness_judge(harness_runs(), json_pack("[O]", run), &options);
		gates_add_lines(&options.gates,
				span_of("*.execute.mean_ns < base-1%\nclient[app].busy_ns > base"),
				"gates", &error);
		harness_judge(json_pack("[OOOo]", run, run, run, run), harness_runs(), &options);
	}
	options_release(&options);
	free(text);
	return 0;
}
