#include "parse/symbols/kallsyms.h"

#include <zstd.h>

#include "base/document.h"
#include "parse/symbols/table.h"

#define MAX_UNPACKED_BYTES (64 << 20)

/* The list gives no sizes, and code without a symbol may follow the last function of a module. */
#define LONGEST_FUNCTION_BYTES 65536

struct kallsyms {
	char *text;
	struct symbol_table symbols;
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
	/* After a restart the kernel has moved as a whole, but each module by itself. */
	if (type.length && strchr("tTwW", type.at[0]) && !span_equals(name, "_etext") &&
	    !(line.length && kallsyms->shift))
		symbol.size = LONGEST_FUNCTION_BYTES;
	symbol.name = name;
	ARRAY_PUSH(kallsyms->symbols) = symbol;
}

bool kallsyms_load(const struct stacks *stacks, struct kallsyms **result)
{
	struct kallsyms *kallsyms = *result = memory_zeroed(sizeof(*kallsyms));
	struct span text = { 0 };

	if (stacks->packed_kallsyms.count)
		text = unpack(bytes_span(&stacks->packed_kallsyms));
	else if (is_running_kernel(stacks))
		text = read_file(KALLSYMS_PATH);
	kallsyms->text = (char *)text.at;
	while (text.length)
		read_line(kallsyms, span_take(&text, '\n'), stacks->kernel_text);
	symbol_table_sort(&kallsyms->symbols);
	return kallsyms->symbols.count;
}

struct span kallsyms_find(const struct kallsyms *kallsyms, uint64_t address)
{
	const struct symbol *symbol =
		symbol_table_find(&kallsyms->symbols, address + kallsyms->shift);

	return symbol ? symbol->name : span_of("");
}

void kallsyms_free(struct kallsyms *kallsyms)
{
	if (!kallsyms)
		return;
	free(kallsyms->text);
	free(kallsyms->symbols.items);
	free(kallsyms);
}
