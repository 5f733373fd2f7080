#include "bench/generator/layout.h"

#include <inttypes.h>

#define FIRST_ID 1300
#define COMMON_SIZE 8

static const struct {
	const char *declaration, *conversion;
	uint32_t size;
	bool is_signed;
} types_in_c[] = {
	[TYPE_U8] = { "u8", "%u", 1, false },
	[TYPE_U16] = { "u16", "%u", 2, false },
	[TYPE_U32] = { "u32", "%u", 4, false },
	[TYPE_INT] = { "int", "%d", 4, true },
	[TYPE_U64] = { "u64", "%llu", 8, false },
	[TYPE_HEX] = { "u32", "0x%x", 4, false },
	[TYPE_WIDE_HEX] = { "u64", "0x%012llx", 8, false },
	[TYPE_POINTER] = { "void *", "%p", 8, false },
	[TYPE_TASK_STATE] = { "long", "%ld", 8, true },
	[TYPE_STRING] = { "__data_loc char[]", "%s", 4, true },
};

uint32_t layout_id(const struct probe *probe)
{
	return FIRST_ID + probe->type;
}

static uint32_t size_of(const struct field *field)
{
	return types_in_c[field->type].size;
}

/* Where a field lies, if the one before it ends at `offset`. */
static uint32_t place(const struct field *field, uint32_t offset)
{
	return (offset + size_of(field) - 1) & ~(size_of(field) - 1);
}

static uint32_t fixed_size(const struct probe *probe)
{
	uint32_t end = COMMON_SIZE;

	for (uint32_t i = 0; i < probe->field_count; i++)
		end = place(probe->fields[i], end) + size_of(probe->fields[i]);
	return end;
}

/* Strings follow the fixed fields, which hold the length and the offset of each. */
void layout_add_record(struct buffer *out, const struct record *record)
{
	const struct probe *probe = record->probe;
	uint64_t string_at = fixed_size(probe);

	buffer_add_integer(out, layout_id(probe), 2);
	buffer_add_integer(out, record->in_interrupt ? 0x09 : 0, 2);
	buffer_add_integer(out, record->task->tid, 4);
	for (uint32_t i = 0; i < probe->field_count; i++) {
		union value value = record->values[i];

		if (probe->fields[i]->type == TYPE_STRING) {
			uint64_t length = strlen(value.text) + 1;

			value.number = length << 16 | string_at;
			string_at += length;
		}
		buffer_align(out, size_of(probe->fields[i]));
		buffer_add_integer(out, value.number, size_of(probe->fields[i]));
	}
	for (uint32_t i = 0; i < probe->field_count; i++)
		if (probe->fields[i]->type == TYPE_STRING)
			buffer_add(out, record->values[i].text, strlen(record->values[i].text) + 1);
}

static void describe_field(struct buffer *out, const char *declaration, const char *name,
			   uint32_t offset, uint32_t size, bool is_signed)
{
	buffer_printf(out, "\tfield:%s %s;\toffset:%" PRIu32 ";\tsize:%" PRIu32 ";\tsigned:%d;\n",
		      declaration, name, offset, size, is_signed);
}

static void describe_fields(struct buffer *out, const struct probe *probe)
{
	uint32_t offset = COMMON_SIZE;

	describe_field(out, "unsigned short", "common_type", 0, 2, false);
	describe_field(out, "unsigned char", "common_flags", 2, 1, false);
	describe_field(out, "unsigned char", "common_preempt_count", 3, 1, false);
	describe_field(out, "int", "common_pid", 4, 4, true);
	buffer_add_text(out, "\n");
	for (uint32_t i = 0; i < probe->field_count; i++) {
		const struct field *field = probe->fields[i];

		offset = place(field, offset);
		describe_field(out, types_in_c[field->type].declaration, field->name, offset,
			       size_of(field), types_in_c[field->type].is_signed);
		offset += size_of(field);
	}
}

static void describe_printing(struct buffer *out, const struct probe *probe)
{
	buffer_add_text(out, "\nprint fmt: \"");
	for (uint32_t i = 0; i < probe->field_count; i++)
		buffer_printf(out, "%s%s", probe->fields[i]->label,
			      types_in_c[probe->fields[i]->type].conversion);
	buffer_printf(out, "%s\"", probe->tracepoint->suffix);
	for (uint32_t i = 0; i < probe->field_count; i++)
		buffer_printf(out,
			      probe->fields[i]->type == TYPE_STRING ? ", __get_str(%s)"
								    : ", REC->%s",
			      probe->fields[i]->name);
	buffer_add_text(out, "\n");
}

void layout_add_file(struct buffer *out, struct buffer *file)
{
	buffer_add_integer(out, file->length, 8);
	buffer_add(out, file->bytes, file->length);
	buffer_release(file);
}

static void add_format_file(struct buffer *out, const struct probe *probe)
{
	struct buffer file = { 0 };

	buffer_printf(&file, "name: %s\nID: %" PRIu32 "\nformat:\n", probe->tracepoint->name,
		      layout_id(probe));
	describe_fields(&file, probe);
	describe_printing(&file, probe);
	layout_add_file(out, &file);
}

static void add_ring_buffer_headers(struct buffer *out)
{
	struct buffer page = { 0 }, event = { 0 };

	describe_field(&page, "u64", "timestamp", 0, 8, false);
	describe_field(&page, "local_t", "commit", 8, 8, true);
	describe_field(&page, "int", "overwrite", 8, 1, true);
	describe_field(&page, "char", "data", 16, PAGE_BYTES - 16, true);
	buffer_add(out, "header_page", sizeof("header_page"));
	layout_add_file(out, &page);
	buffer_add_text(&event, "# compressed entry header\n");
	buffer_add(out, "header_event", sizeof("header_event"));
	layout_add_file(out, &event);
}

static uint32_t count_in_system(const struct probe *const *types, uint32_t count,
				const char *system)
{
	uint32_t found = 0;

	for (uint32_t i = 0; i < count; i++)
		found += !strcmp(types[i]->tracepoint->system, system);
	return found;
}

static bool opens_system(const struct probe *const *types, uint32_t index)
{
	return !count_in_system(types, index, types[index]->tracepoint->system);
}

static void add_system(struct buffer *out, const struct probe *const *types, uint32_t count,
		       const char *system)
{
	buffer_add(out, system, strlen(system) + 1);
	buffer_add_integer(out, count_in_system(types, count, system), 4);
	for (uint32_t i = 0; i < count; i++)
		if (!strcmp(types[i]->tracepoint->system, system))
			add_format_file(out, types[i]);
}

void layout_add_tracing_data(struct buffer *out, const char *version,
			     const struct probe *const *types, uint32_t count)
{
	uint32_t systems = 0;

	buffer_add_text(out, "\027\010\104tracing");
	buffer_add(out, version, strlen(version) + 1);
	buffer_add_integer(out, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__, 1);
	buffer_add_integer(out, sizeof(uint64_t), 1); /* the kernel's long */
	buffer_add_integer(out, PAGE_BYTES, 4);
	add_ring_buffer_headers(out);
	buffer_add_integer(out, 0, 4); /* ftrace's own events */
	for (uint32_t i = 0; i < count; i++)
		systems += opens_system(types, i);
	buffer_add_integer(out, systems, 4);
	for (uint32_t i = 0; i < count; i++)
		if (opens_system(types, i))
			add_system(out, types, count, types[i]->tracepoint->system);
	buffer_add_integer(out, 0, 4); /* kallsyms */
	buffer_add_integer(out, 0, 4); /* printk formats */
}
