/* perf.data, as `perf record -a` writes it: in rounds, within which records are grouped by CPU. */
#include <linux/perf_event.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/generator/layout.h"

#define MAGIC UINT64_C(0x32454c4946524550)
#define RECORD_ATTR 64
#define RECORD_TRACING_DATA 66
#define RECORD_FINISHED_ROUND 68
#define FEATURE_TRACING_DATA 1
#define RECORDS_IN_ROUND 512
#define KERNEL_IP UINT64_C(0xffffffffc0a01230)
/* Fixed, so that the output does not depend on the kernel headers at hand. */
#define ATTR_SIZE PERF_ATTR_SIZE_VER5

struct section {
	uint64_t offset, size;
};

struct file_header {
	uint64_t magic, size, attr_size;
	struct section attrs, data, event_types;
	uint64_t features[4];
};

struct perf_writer {
	struct buffer out, raw, tracing_data, cpus[CPU_COUNT];
	struct file_header header;
	uint32_t in_round;
	struct task_set named;
};

static uint64_t sample_id(uint32_t type, uint32_t cpu)
{
	return 1 + (uint64_t)type * CPU_COUNT + cpu;
}

static void add_header(struct buffer *out, uint32_t type, uint16_t misc, size_t body_size)
{
	struct perf_event_header header = { type, misc, (uint16_t)(sizeof(header) + body_size) };

	buffer_add(out, &header, sizeof(header));
}

static void add_attr(struct buffer *out, const struct probe *probe)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = ATTR_SIZE,
		.config = layout_id(probe),
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
			       PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD |
			       PERF_SAMPLE_RAW,
		.read_format = PERF_FORMAT_ID,
		.inherit = 1,
		.sample_id_all = 1,
	};

	buffer_add(out, &attr, ATTR_SIZE);
}

static void add_ids(struct buffer *out, uint32_t type)
{
	for (uint32_t cpu = 0; cpu < CPU_COUNT; cpu++)
		buffer_add_integer(out, sample_id(type, cpu), 8);
}

static void add_thread(struct buffer *out, const struct task *task)
{
	buffer_add_integer(out, task->pid, 4);
	buffer_add_integer(out, task->tid, 4);
}

static void add_origin(struct buffer *out, const struct record *record)
{
	add_thread(out, record->task);
	buffer_add_integer(out, (uint64_t)record->time_ns, 8);
	buffer_add_integer(out, record->cpu, 4);
	buffer_add_integer(out, 0, 4);
}

static void add_comm(struct buffer *out, const struct record *record)
{
	const char *comm = record->task->comm;

	add_header(out, PERF_RECORD_COMM, 0, 5 * sizeof(uint64_t) + (strlen(comm) + 8) / 8 * 8);
	add_thread(out, record->task);
	buffer_add(out, comm, strlen(comm) + 1);
	buffer_align(out, 8);
	add_origin(out, record);
	buffer_add_integer(out, sample_id(0, record->cpu), 8);
}

static void add_sample(struct buffer *out, const struct record *record, const struct buffer *raw)
{
	size_t padded = (4 + raw->length + 7) / 8 * 8;

	add_header(out, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL, 6 * sizeof(uint64_t) + padded);
	buffer_add_integer(out, sample_id(record->probe->type, record->cpu), 8);
	buffer_add_integer(out, KERNEL_IP, 8);
	add_origin(out, record);
	buffer_add_integer(out, 1, 8); /* the period */
	buffer_add_integer(out, padded - 4, 4);
	buffer_add(out, raw->bytes, raw->length);
	buffer_align(out, 8);
}

static void end_round(struct perf_writer *writer)
{
	add_header(&writer->cpus[CPU_COUNT - 1], RECORD_FINISHED_ROUND, 0, 0);
	for (size_t cpu = 0; cpu < CPU_COUNT; cpu++)
		writer->header.data.size += buffer_flush(&writer->cpus[cpu]);
	writer->in_round = 0;
}

static void write_record(void *opened, const struct record *record)
{
	struct perf_writer *writer = opened;

	if (task_set_add(&writer->named, record->task))
		add_comm(&writer->cpus[record->cpu], record);
	writer->raw.length = 0;
	layout_add_record(&writer->raw, record);
	add_sample(&writer->cpus[record->cpu], record, &writer->raw);
	if (++writer->in_round == RECORDS_IN_ROUND)
		end_round(writer);
}

static struct perf_writer *new_writer(const struct probe *const *types, uint32_t count)
{
	struct perf_writer *writer = allocate(1, sizeof(*writer));

	layout_add_tracing_data(&writer->tracing_data, "0.6", types, count);
	buffer_add_integer(&writer->tracing_data, 0, 8); /* saved command lines */
	buffer_align(&writer->tracing_data, 8);
	return writer;
}

static void free_writer(struct perf_writer *writer)
{
	for (size_t cpu = 0; cpu < CPU_COUNT; cpu++)
		buffer_release(&writer->cpus[cpu]);
	buffer_release(&writer->tracing_data);
	buffer_release(&writer->raw);
	buffer_release(&writer->out);
	free(writer);
}

static void *open_pipe(const struct options *options __attribute__((unused)),
		       const struct probe *const *types, uint32_t count)
{
	struct perf_writer *writer = new_writer(types, count);
	struct buffer *out = &writer->out;

	buffer_add_integer(out, MAGIC, 8);
	buffer_add_integer(out, 16, 8); /* the size of this header */
	for (uint32_t type = 0; type < count; type++) {
		add_header(out, RECORD_ATTR, 0, ATTR_SIZE + CPU_COUNT * 8);
		add_attr(out, types[type]);
		add_ids(out, type);
	}
	add_header(out, RECORD_TRACING_DATA, 0, 8);
	buffer_add_integer(out, writer->tracing_data.length, 4);
	buffer_align(out, 8);
	buffer_flush(out);
	buffer_flush(&writer->tracing_data);
	return writer;
}

static void close_pipe(void *opened)
{
	end_round(opened);
	free_writer(opened);
}

static void rewind_output(void)
{
	if (lseek(STDOUT_FILENO, 0, SEEK_SET))
		die("--format perf-data needs a file as standard output; perf-pipe does not");
}

static void *open_file(const struct options *options __attribute__((unused)),
		       const struct probe *const *types, uint32_t count)
{
	struct perf_writer *writer = new_writer(types, count);
	struct file_header *header = &writer->header;
	struct buffer *out = &writer->out;
	const uint64_t ids_size = CPU_COUNT * sizeof(uint64_t);

	rewind_output();
	*header = (struct file_header){ .magic = MAGIC,
					.size = sizeof(*header),
					.attr_size = ATTR_SIZE + sizeof(struct section),
					.features = { UINT64_C(1) << FEATURE_TRACING_DATA } };
	buffer_add(out, header, sizeof(*header));
	for (uint32_t type = 0; type < count; type++)
		add_ids(out, type);
	header->attrs = (struct section){ out->length, count * header->attr_size };
	for (uint32_t type = 0; type < count; type++) {
		struct section ids = { sizeof(*header) + type * ids_size, ids_size };

		add_attr(out, types[type]);
		buffer_add(out, &ids, sizeof(ids));
	}
	header->data.offset = buffer_flush(out);
	return writer;
}

/* The header is written again, now that the size of the data is known. */
static void close_file(void *opened)
{
	struct perf_writer *writer = opened;
	const struct section *data = &writer->header.data;

	end_round(writer);

	struct section feature = { data->offset + data->size + sizeof(feature),
				   writer->tracing_data.length };

	buffer_add(&writer->out, &feature, sizeof(feature));
	buffer_flush(&writer->out);
	buffer_flush(&writer->tracing_data);
	rewind_output();
	buffer_add(&writer->out, &writer->header, sizeof(writer->header));
	buffer_flush(&writer->out);
	free_writer(writer);
}

const struct format perf_file_format = {
	.name = "perf-data",
	.summary = "a perf.data file",
	.has_pids = true,
	.open = open_file,
	.write = write_record,
	.close = close_file,
};

const struct format perf_pipe_format = {
	.name = "perf-pipe",
	.summary = "what `perf record -o -` writes",
	.has_pids = true,
	.open = open_pipe,
	.write = write_record,
	.close = close_pipe,
};
