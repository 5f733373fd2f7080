#include "t/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct options options = { .reports.top = 10 };
	struct error error = { 0 };
	size_t length;
	char *text = document_decode((struct span){ (const char *)data, size }, &length, &error);

	if (text)
		gates_add_lines(&options.gates, (struct span){ text, length }, "input", &error);
	if (options.gates.count)
		harness_judge(harness_runs(HARNESS_RUN, 4), harness_runs(HARNESS_RUN, 4), &options,
			      size);
	options_release(&options);
	free(text);
	return 0;
}
