#include <jansson.h>

#include "t/fuzz/harness.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed);

static size_t size_of(const json_t *value)
{
	return json_array_size(value) + json_object_size(value);
}

/* Puts an odd value in place of a member, at some depth. */
static void replace_member(json_t *parent, unsigned int *seed)
{
	static const char *const odd[] = { "null",  "true",   "0",   "-1",
					   "1e308", "-1e308", "0.5", "9223372036854775807",
					   "\"\"",  "\"*[\"", "[]",  "{}",
					   "[{}]",  "[[]]" };
	json_t *child = parent;
	size_t index;
	void *member;

	do {
		parent = child;
		index = (size_t)rand_r(seed) % (size_of(parent) + !size_of(parent));
		member = json_object_iter(parent);
		for (size_t i = 0; member && i < index; i++)
			member = json_object_iter_next(parent, member);
		child = member ? json_object_iter_value(member) : json_array_get(parent, index);
	} while (size_of(child) && rand_r(seed) % 6);
	child = json_loads(odd[(size_t)rand_r(seed) % COUNT_OF(odd)], JSON_DECODE_ANY, NULL);
	if (member)
		json_object_iter_set_new(parent, member, child);
	else
		json_array_set_new(parent, index, child);
}

/* Changed bytes are seldom still JSON, so half of the changes are made to its values. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed)
{
	json_t *run = seed % 2 ? json_loadb((const char *)data, size, 0, NULL) : NULL;

	if (!run)
		return LLVMFuzzerMutate(data, size, room);
	replace_member(run, &seed);
	size = json_dumpb(run, (char *)data, room, JSON_COMPACT);
	json_decref(run);
	return size < room ? size : room;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct options options = { .reports.top = 10 };
	struct error error = { 0 };
	size_t length;
	char *text = document_decode((struct span){ (const char *)data, size }, &length, &error);
	struct span stored = { text, text ? length : 0 };
	struct runs runs = harness_runs(stored, text != NULL);

	if (runs.count) {
		harness_judge(harness_runs(HARNESS_RUN, 4), runs, &options, size);
		gates_add_lines(&options.gates,
				span_of("*.execute.mean_ns < base-1%\nclient[app].busy_ns > base"),
				"gates", &error);
		harness_judge(harness_runs(stored, 4), harness_runs(HARNESS_RUN, 4), &options,
			      size);
	}
	options_release(&options);
	free(text);
	return 0;
}
