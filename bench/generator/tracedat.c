/* trace.dat of version 6, as `trace-cmd record` writes it: the pages of each CPU's ring buffer. */
#include <inttypes.h>
#include <stdlib.h>

#include "bench/generator/layout.h"

#define PAGE_HEADER_BYTES 16
#define DELTA_BITS 27
#define TYPE_BITS 5
#define MOST_WORDS_IN_TYPE 28
#define TYPE_TIME_EXTEND 30

struct ring_buffer {
	struct buffer pages;
	size_t page; /* where the open one starts */
	int64_t time_ns;
};

struct dat_writer {
	struct buffer out, raw, names;
	struct ring_buffer cpus[CPU_COUNT];
	struct task_set named;
};

static void end_page(struct ring_buffer *ring)
{
	uint64_t length = ring->pages.length - ring->page - PAGE_HEADER_BYTES;

	if (!ring->pages.length)
		return;
	memcpy(ring->pages.bytes + ring->page + 8, &length, 8);
	buffer_align(&ring->pages, PAGE_BYTES);
}

static void start_page(struct ring_buffer *ring, int64_t time_ns)
{
	end_page(ring);
	ring->page = ring->pages.length;
	ring->time_ns = time_ns;
	buffer_add_integer(&ring->pages, (uint64_t)time_ns, 8);
	buffer_add_integer(&ring->pages, 0, 8);
}

static void add_entry_header(struct buffer *pages, uint32_t type, uint64_t delta_ns)
{
	buffer_add_integer(pages, (uint32_t)(delta_ns << TYPE_BITS | type), 4);
}

static void add_entry(struct ring_buffer *ring, int64_t time_ns, const struct buffer *raw)
{
	const size_t longest_headers = 16;
	bool is_long = raw->length / 4 > MOST_WORDS_IN_TYPE;

	if (!ring->pages.length ||
	    ring->pages.length + longest_headers + raw->length > ring->page + PAGE_BYTES)
		start_page(ring, time_ns);

	uint64_t delta_ns = (uint64_t)(time_ns - ring->time_ns);

	if (delta_ns >> DELTA_BITS) {
		add_entry_header(&ring->pages, TYPE_TIME_EXTEND, delta_ns);
		buffer_add_integer(&ring->pages, delta_ns >> DELTA_BITS, 4);
		delta_ns = 0;
	}
	add_entry_header(&ring->pages, is_long ? 0 : (uint32_t)raw->length / 4, delta_ns);
	if (is_long)
		buffer_add_integer(&ring->pages, raw->length + 4, 4);
	buffer_add(&ring->pages, raw->bytes, raw->length);
	ring->time_ns = time_ns;
}

static void write_record(void *opened, const struct record *record)
{
	struct dat_writer *writer = opened;

	if (task_set_add(&writer->named, record->task) && record->task->tid)
		buffer_printf(&writer->names, "%" PRIu32 " %s\n", record->task->tid,
			      record->task->comm);
	writer->raw.length = 0;
	layout_add_record(&writer->raw, record);
	buffer_align(&writer->raw, 4);
	add_entry(&writer->cpus[record->cpu], record->time_ns, &writer->raw);
}

static void *open_dat(const struct options *options __attribute__((unused)),
		      const struct probe *const *types, uint32_t count)
{
	struct dat_writer *writer = allocate(1, sizeof(*writer));

	layout_add_tracing_data(&writer->out, "6", types, count);
	return writer;
}

static void close_dat(void *opened)
{
	struct dat_writer *writer = opened;
	struct buffer *out = &writer->out;

	layout_add_file(out, &writer->names);
	buffer_add_integer(out, CPU_COUNT, 4);
	buffer_add(out, "options  ", sizeof("options  "));
	buffer_add_integer(out, 0, 2); /* none, but trace-cmd convert fails without the list */
	buffer_add(out, "flyrecord", sizeof("flyrecord"));

	uint64_t offset = (out->length + (size_t)CPU_COUNT * 16 + PAGE_BYTES - 1) & -PAGE_BYTES;

	for (struct ring_buffer *ring = writer->cpus; ring < writer->cpus + CPU_COUNT; ring++) {
		end_page(ring);
		buffer_add_integer(out, offset, 8);
		buffer_add_integer(out, ring->pages.length, 8);
		offset += ring->pages.length;
	}
	buffer_align(out, PAGE_BYTES);
	buffer_flush(out);
	for (struct ring_buffer *ring = writer->cpus; ring < writer->cpus + CPU_COUNT; ring++) {
		buffer_flush(&ring->pages);
		buffer_release(&ring->pages);
	}
	buffer_release(&writer->raw);
	buffer_release(out);
	free(writer);
}

const struct format trace_dat_format = {
	.name = "trace-dat",
	.summary = "trace-cmd's trace.dat, version 6",
	.has_annotations = true,
	.open = open_dat,
	.write = write_record,
	.close = close_dat,
};
