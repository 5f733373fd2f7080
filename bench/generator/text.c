/* Lines as `perf script` and tracefs print them. printf would take most of a long trace's time. */
#include <stdlib.h>

#include "bench/generator/buffer.h"
#include "bench/generator/format.h"
#include "bench/generator/options.h"

#define FLUSH_SIZE ((size_t)256 * 1024)
#define COMM_WIDTH 16

struct text_writer {
	struct buffer out;
	bool nanoseconds;
	size_t name_width; /* perf aligns the events' names on the right */
};

static inline void add_number(struct buffer *out, uint64_t number, uint32_t base, size_t width,
			      char fill)
{
	char digits[24], *end = digits + sizeof(digits), *at = end;

	do
		*--at = "0123456789abcdef"[number % base];
	while (number /= base);
	while (at > end - width)
		*--at = fill;
	buffer_add(out, at, (size_t)(end - at));
}

static void add_spaces(struct buffer *out, size_t width, size_t used)
{
	static const char spaces[] = "                                                ";

	if (used < width)
		buffer_add(out, spaces, width - used);
}

static void add_comm(struct buffer *out, const char *comm)
{
	add_spaces(out, COMM_WIDTH, strlen(comm));
	buffer_add_text(out, comm);
}

static void add_cpu(struct buffer *out, uint32_t cpu)
{
	buffer_add_text(out, " [");
	add_number(out, cpu, 10, 3, '0');
	buffer_add_text(out, "] ");
}

static void add_time(struct text_writer *writer, int64_t time_ns)
{
	uint64_t fraction_ns = (uint64_t)(time_ns % SECOND);

	add_number(&writer->out, (uint64_t)(time_ns / SECOND), 10, 5, ' ');
	buffer_add_text(&writer->out, ".");
	if (writer->nanoseconds)
		add_number(&writer->out, fraction_ns, 10, 9, '0');
	else
		add_number(&writer->out, fraction_ns / US, 10, 6, '0');
	buffer_add_text(&writer->out, ": ");
}

static void add_value(struct buffer *out, enum type type, union value value)
{
	if (type == TYPE_STRING) {
		buffer_add_text(out, value.text);
	} else if (type == TYPE_TASK_STATE) {
		buffer_printf(out, "%c", "RSD T"[value.number]);
	} else if (type == TYPE_HEX || type == TYPE_WIDE_HEX || type == TYPE_POINTER) {
		buffer_add_text(out, "0x");
		add_number(out, value.number, 16, type == TYPE_WIDE_HEX ? 12 : 1, '0');
	} else {
		add_number(out, value.number, 10, 1, '0');
	}
}

static void end_line(struct buffer *out, const struct record *record)
{
	const struct probe *probe = record->probe;

	buffer_add_text(out, probe->tracepoint->name);
	buffer_add_text(out, ": ");
	for (uint32_t i = 0; i < probe->field_count; i++) {
		buffer_add_text(out, probe->fields[i]->label);
		add_value(out, probe->fields[i]->type, record->values[i]);
	}
	buffer_add_text(out, probe->tracepoint->suffix);
	buffer_add_text(out, "\n");
	if (out->length >= FLUSH_SIZE)
		buffer_flush(out);
}

static size_t full_name_length(const struct probe *probe)
{
	return strlen(probe->tracepoint->system) + 1 + strlen(probe->tracepoint->name);
}

static void write_perf_script(void *opened, const struct record *record)
{
	struct text_writer *writer = opened;
	struct buffer *out = &writer->out;

	add_comm(out, record->task->comm);
	add_number(out, record->task->tid, 10, 6, ' ');
	add_cpu(out, record->cpu);
	add_time(writer, record->time_ns);
	add_spaces(out, writer->name_width, full_name_length(record->probe));
	buffer_add_text(out, record->probe->tracepoint->system);
	buffer_add_text(out, ":");
	end_line(out, record);
}

static void write_tracefs(void *opened, const struct record *record)
{
	struct text_writer *writer = opened;
	struct buffer *out = &writer->out;
	bool idle = !record->task->tid;

	add_comm(out, idle ? "<idle>" : record->task->comm);
	buffer_add_text(out, "-");

	size_t tid_at = out->length;

	add_number(out, record->task->tid, 10, 1, '0');
	add_spaces(out, 7, out->length - tid_at);
	add_cpu(out, record->cpu);
	buffer_add_text(out, record->in_interrupt ? "d.h1. " : "..... ");
	add_time(writer, record->time_ns);
	end_line(out, record);
}

static void *open_text(const struct options *options, const struct probe *const *types,
		       uint32_t count)
{
	struct text_writer *writer = allocate(1, sizeof(*writer));

	writer->nanoseconds = options->nanoseconds;
	for (uint32_t i = 0; i < count; i++)
		if (full_name_length(types[i]) > writer->name_width)
			writer->name_width = full_name_length(types[i]);
	return writer;
}

static void *open_tracefs(const struct options *options, const struct probe *const *types,
			  uint32_t count)
{
	struct text_writer *writer = open_text(options, types, count);

	buffer_add_text(&writer->out, "# tracer: nop\n#\n");
	return writer;
}

static void close_text(void *opened)
{
	struct text_writer *writer = opened;

	buffer_flush(&writer->out);
	buffer_release(&writer->out);
	free(writer);
}

const struct format perf_script_format = {
	.name = "perf-script",
	.summary = "the text of `perf script`",
	.open = open_text,
	.write = write_perf_script,
	.close = close_text,
};

const struct format tracefs_format = {
	.name = "tracefs",
	.summary = "the text of tracefs, with vblanks and trace_marker lines (\"frame N\")",
	.has_annotations = true,
	.open = open_tracefs,
	.write = write_tracefs,
	.close = close_text,
};
