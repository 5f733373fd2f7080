#include "parse/symbols/kallsyms.h"

#include <zstd.h>

#include "base/document.h"

#define MAX_UNPACKED_BYTES (64 << 20)

/* The list gives no sizes, and code without a symbol may follow the last function of a module. */
#define LONGEST_FUNCTION_BYTES 65536

struct symbol {
	uint64_t address;
	struct span name; /* empty if it is no function */
	bool is_in_module;
};

struct kallsyms {
	char *text;
	ARRAY(struct symbol) symbols;
	uint64_t shift; /* from a recorded address to one of the list */
};

static struct span unpack(struct span packed)
{
	uint64_t size = ZSTD_getFrameContentSize(packed.at, packed.length);

	if (size > MAX_UNPACKED_BYTES)
		return (struct span){ 0 };

	char *text = memory_alloc(size + 1);
	size_t length = ZSTD_decompress(text, size, packed.at, packed.length);

	return (struct span){ text, ZSTD_isError(length) ? 0 : length };
}

static struct span read_file(const char *path)
{
	struct error ignored = { 0 };
	size_t length;
	const char *text = document_read(path, &length, &ignored);

	return (struct span){ text, text ? length : 0 };
}

static bool is_running_kernel(const struct stacks *stacks)
{
	struct build_id id = stacks_build_id(stacks, &kernel_image);
	struct span notes = read_file("/sys/kernel/notes");
	bool is_same = id.size && notes.length && memmem(notes.at, notes.length, id.bytes, id.size);

	free((char *)notes.at);
	return is_same && stacks->kernel_text;
}

static int compare_addresses(const void *a, const void *b)
{
	const struct symbol *left = a, *right = b;

	if (left->address != right->address)
		return left->address < right->address ? -1 : 1;
	return (left->name.at > right->name.at) - (left->name.at < right->name.at);
}

/* Each line is ADDRESS TYPE NAME, and then perhaps a tab and [MODULE]. */
static void read_line(struct kallsyms *kallsyms, struct span line, uint64_t recorded_text)
{
	struct symbol symbol = { 0 };

	/* A user who may not see the addresses gets zeros. */
	if (!span_to_number(span_take(&line, ' '), 16, &symbol.address) || !symbol.address)
		return;

	struct span type = span_take(&line, ' '), name = span_take(&line, '\t');

	if (recorded_text && span_equals(name, "_text"))
		kallsyms->shift = symbol.address - recorded_text;
	if (type.length && strchr("tTwW", type.at[0]) && !span_equals(name, "_etext"))
		symbol.name = name;
	symbol.is_in_module = line.length;
	ARRAY_PUSH(kallsyms->symbols) = symbol;
}

bool kallsyms_load(const struct stacks *stacks, struct kallsyms **result)
{
	struct kallsyms *kallsyms = *result = memory_zeroed(sizeof(*kallsyms));
	struct span text = { 0 };

	if (stacks->packed_kallsyms.length)
		text = unpack(stacks->packed_kallsyms);
	else if (is_running_kernel(stacks))
		text = read_file(KALLSYMS_PATH);
	kallsyms->text = (char *)text.at;
	while (text.length)
		read_line(kallsyms, span_take(&text, '\n'), stacks->kernel_text);
	if (kallsyms->symbols.count)
		qsort(kallsyms->symbols.items, kallsyms->symbols.count, sizeof(struct symbol),
		      compare_addresses);
	return kallsyms->symbols.count;
}

struct span kallsyms_find(const struct kallsyms *kallsyms, uint64_t address)
{
	size_t low = 0;

	address += kallsyms->shift;
	for (size_t high = kallsyms->symbols.count; low < high;) {
		size_t middle = (low + high) / 2;

		if (kallsyms->symbols.items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}

	const struct symbol *symbol = low ? &kallsyms->symbols.items[low - 1] : NULL;

	/* After a restart the kernel has moved as a whole, but each module by itself. */
	if (!symbol || !symbol->name.length || address - symbol->address > LONGEST_FUNCTION_BYTES ||
	    (symbol->is_in_module && kallsyms->shift))
		return span_of("");
	return symbol->name;
}

void kallsyms_free(struct kallsyms *kallsyms)
{
	if (!kallsyms)
		return;
	free(kallsyms->text);
	free(kallsyms->symbols.items);
	free(kallsyms);
}
