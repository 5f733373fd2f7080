#include "parse/symbols/kallsyms.h"

#include <zstd.h>

#include "base/document.h"
#include "parse/symbols/table.h"

#define MAX_UNPACKED_BYTES (64 << 20)

/* The list gives no sizes, and code without a symbol may follow the last function of a module. */
#define LONGEST_FUNCTION_BYTES 65536

struct kallsyms {
	struct bytes text;
	struct symbol_table symbols;
	uint64_t shift; /* from a recorded address to one of the list */
};

static void unpack(struct span packed, struct bytes *text)
{
	uint64_t size = ZSTD_getFrameContentSize(packed.at, packed.length);

	if (size > MAX_UNPACKED_BYTES)
		return;
	ARRAY_RESERVE(*text, size);

	size_t length = ZSTD_decompress(text->items, size, packed.at, packed.length);

	text->count = ZSTD_isError(length) ? 0 : length;
}

static bool is_running_kernel(const struct stacks *stacks)
{
	struct build_id id = stacks_build_id(stacks, &kernel_image);
	struct bytes notes = { 0 };
	bool is_same = id.size && stacks->kernel_text &&
		       document_read_bytes(KERNEL_NOTES_PATH, &notes, &(struct error){ 0 }) &&
		       memmem(notes.items, notes.count, id.bytes, id.size);

	free(notes.items);
	return is_same;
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

	if (stacks->packed_kallsyms.count)
		unpack(bytes_span(&stacks->packed_kallsyms), &kallsyms->text);
	else if (!is_running_kernel(stacks) ||
		 !document_read_bytes(KALLSYMS_PATH, &kallsyms->text, &(struct error){ 0 }))
		return false;
	for (struct span rest = bytes_span(&kallsyms->text); rest.length;)
		read_line(kallsyms, span_take(&rest, '\n'), stacks->kernel_text);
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
	free(kallsyms->text.items);
	free(kallsyms->symbols.items);
	free(kallsyms);
}
