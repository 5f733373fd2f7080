#include "parse/symbols/kallsyms.h"

#include "t/unit/tap.h"

/* Any part of the notes will do for a build id. It is empty if they cannot be read. */
static struct build_id start_of_notes(void)
{
	FILE *file = fopen(KERNEL_NOTES_PATH, "rbe");
	struct build_id id = { 0 };

	if (file) {
		id.size = (uint8_t)fread(id.bytes, 1, sizeof(id.bytes), file);
		fclose(file);
	}
	return id;
}

/* 0 if the kernel hides it. */
static uint64_t address_of(const char *line_end)
{
	FILE *file = fopen(KALLSYMS_PATH, "re");
	uint64_t address = 0;

	for (char line[1024]; file && fgets(line, sizeof(line), file);)
		if (span_ends_with(span_of(line), line_end))
			address = strtoull(line, NULL, 16);
	if (file)
		fclose(file);
	return address;
}

/* As in a plain perf record, which has the kernel's build id and place but not its symbols. */
static bool names_schedule(struct build_id id)
{
	struct stacks stacks = { .kernel_text = address_of(" _text\n") };
	struct kallsyms *kallsyms;

	stacks_set_build_id(&stacks, span_of(KERNEL_PATH), id);

	bool is_named =
		kallsyms_load(&stacks, &kallsyms) &&
		span_equals(kallsyms_find(kallsyms, address_of(" T schedule\n") + 1), "schedule");

	kallsyms_free(kallsyms);
	stacks_release(&stacks);
	return is_named;
}

int main(void)
{
	struct build_id running = start_of_notes(), other = { 8, "no such" };

	if (!running.size || !address_of(" _text\n")) {
		puts("1..0 # SKIP the kernel hides its symbols");
		return 0;
	}
	CHECK(names_schedule(running));
	CHECK(!names_schedule(other));
	return tap_done();
}
