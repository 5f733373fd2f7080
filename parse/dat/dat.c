/* trace.dat input: merges the records of all CPUs by time, and decodes them. */
#include "parse/dat/header.h"
#include "parse/format.h"

/* Every record starts with its type, two bytes of flags, and its thread. */
#define COMMON_BYTES 8

struct record_type {
	struct event_count *counted;   /* NULL until its first record */
	struct tracepoint *tracepoint; /* NULL if it is only counted */
	bool names_task;
};

struct dat {
	struct trace *trace;
	struct dat_file file;
	struct dat_header header;
	struct dat_pages pages;
	struct dat_cpu *cpus;
	ARRAY(struct dat_cpu *) order; /* of those that have a record: the earliest is last */
	ARRAY(struct record_type) types;
};

/* As in trace-cmd, the first in the file wins a tie. */
static bool goes_before(const struct dat_cpu *a, const struct dat_cpu *b)
{
	return a->time_ns < b->time_ns || (a->time_ns == b->time_ns && a < b);
}

/* Puts the last CPU in its place. */
static void sort_last(struct dat *dat)
{
	struct dat_cpu **place = dat->order.items + dat->order.count - 1, *cpu = *place;

	for (; place > dat->order.items && goes_before(place[-1], cpu); place--)
		*place = place[-1];
	*place = cpu;
}

static void advance_last(struct dat *dat)
{
	struct dat_cpu *cpu = dat->order.items[dat->order.count - 1];

	if (dat_pages_next(&dat->pages, cpu))
		sort_last(dat);
	else
		dat->order.count--;
}

static void *dat_open(struct source *source, struct trace *trace)
{
	struct dat *dat = memory_zeroed(sizeof(*dat));
	struct dat_header *header = &dat->header;

	dat->trace = header->formats.trace = trace;
	if (!source_make_seekable(source))
		return dat;
	dat->file =
		(struct dat_file){ .source = source, .trace = trace, .size = source_size(source) };
	if (!dat_header_read(header, &dat->file))
		return dat;
	source->bytes_read = 0;
	dat_pages_init(&dat->pages, &dat->file, header->clock, header->long_bytes);
	dat->cpus = memory_zeroed((header->extents.count + 1) * sizeof(*dat->cpus));
	for (size_t i = 0; i < header->extents.count && !trace->error.status; i++) {
		dat->cpus[i].extent = header->extents.items[i];
		ARRAY_PUSH(dat->order) = &dat->cpus[i];
		advance_last(dat);
	}
	return dat;
}

static COLD void name_type(struct dat *dat, struct record_type *type, uint64_t id)
{
	struct tracepoint *tracepoint = map_get(&dat->header.formats.by_id, id, 0);

	type->counted =
		trace_event_count(dat->trace, span_of(tracepoint ? tracepoint->name : "(other)"));
	if (!tracepoint || !trace_wants(dat->trace, tracepoint->type))
		return;
	type->tracepoint = tracepoint;
	type->names_task = decode_needs_task(tracepoint->type);
}

/* What a CPU missed before its first record was overwritten. */
static COLD void add_loss(struct trace *trace, struct dat_cpu *cpu, struct batch *batch)
{
	trace_add_lost(trace, cpu->missed);
	trace->coverage.overrun |= cpu->extent.cpu < MAX_CPUS && !trace->cpus.has[cpu->extent.cpu];
	batch->events[batch->count++] =
		(struct event){ .kind = EVENT_LOST, .time_ns = max_ns(trace->coverage.last_ns, 0) };
	cpu->missed = 0;
}

/* Adds at most two events. */
static bool read_record(struct dat *dat, struct dat_cpu *cpu, struct batch *batch)
{
	struct trace *trace = dat->trace;

	if (cpu->record.length < COMMON_BYTES)
		return false;

	size_t id = (size_t)number_at(cpu->record.at, 2);
	struct record_type *type = ARRAY_AT(dat->types, id);

	if (!type->counted)
		name_type(dat, type, id);
	if (cpu->missed)
		add_loss(trace, cpu, batch);
	type->counted->count++;
	coverage_see_event(&trace->coverage, cpu->time_ns);
	coverage_see_cpu(&trace->coverage, &trace->cpus, cpu->extent.cpu, cpu->time_ns);
	if (!type->tracepoint)
		return true;

	struct event *event = &batch->events[batch->count];

	if (!tracepoint_decode(type->tracepoint, cpu->record, &trace->catalog, event))
		return false;
	event->time_ns = cpu->time_ns;
	if (trace->wants_frames && event_has_origin(event->kind))
		tracepoint_set_origin(cpu->record, cpu->extent.cpu, event);
	event->task = type->names_task ? dat_threads_task(&dat->header.threads, &trace->catalog,
							  (int32_t)number_at(cpu->record.at + 4, 4))
				       : NULL;
	batch->count++;
	return true;
}

static void dat_fill(void *self, struct batch *batch)
{
	struct dat *dat = self;

	while (dat->order.count && !dat->trace->error.status) {
		struct dat_cpu *cpu = dat->order.items[dat->order.count - 1];

		if (batch->count + 2 > BATCH_EVENTS)
			return;
		if (read_record(dat, cpu, batch))
			advance_last(dat);
		else
			dat_pages_damaged(&dat->pages, cpu,
					  "a record does not fit its event's layout");
	}
	batch->last = true;
}

static void dat_close(void *self)
{
	struct dat *dat = self;

	for (size_t i = 0; dat->cpus && i < dat->header.extents.count; i++)
		free(dat->cpus[i].bytes.items);
	free(dat->cpus);
	free(dat->order.items);
	free(dat->types.items);
	dat_pages_release(&dat->pages);
	dat_header_release(&dat->header);
	dat_file_release(&dat->file);
	free(dat);
}

const struct format dat_format = { dat_open, dat_fill, dat_close };
