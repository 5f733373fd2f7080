/* trace.dat input: merges the records of all CPUs by time, and decodes them. */
#include "base/heap.h"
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
	struct heap merge; /* of the CPUs with a record; as in trace-cmd, the first wins a tie */
	ARRAY(struct record_type) types;
};

static void *dat_open(struct source *source, struct trace *trace)
{
	struct dat *dat = memory_zeroed(sizeof(*dat));
	struct dat_header *header = &dat->header;

	dat->trace = header->formats.trace = trace;
	tasks_init(&header->tasks, &trace->catalog, FTRACE_IDLE_NAME);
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
		if (dat_pages_next(&dat->pages, &dat->cpus[i]))
			heap_add(&dat->merge, dat->cpus[i].time_ns, &dat->cpus[i]);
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
	if (trace_wants_origin(trace, event))
		tracepoint_set_origin(cpu->record, cpu->extent.cpu, event);
	event->task = type->names_task ? tasks_find(&dat->header.tasks,
						    (int32_t)number_at(cpu->record.at + 4, 4), -1)
				       : NULL;
	batch->count++;
	return true;
}

static void dat_fill(void *self, struct batch *batch)
{
	struct dat *dat = self;

	while (dat->merge.count && !dat->trace->error.status) {
		struct dat_cpu *cpu = heap_first(&dat->merge);

		if (batch->count + 2 > BATCH_EVENTS)
			return;
		if (!read_record(dat, cpu, batch))
			dat_pages_damaged(&dat->pages, cpu,
					  "a record does not fit its event's layout");
		else if (dat_pages_next(&dat->pages, cpu))
			heap_replace_first(&dat->merge, cpu->time_ns, cpu);
		else
			heap_take(&dat->merge);
	}
	batch->last = true;
}

static void dat_close(void *self)
{
	struct dat *dat = self;

	for (size_t i = 0; dat->cpus && i < dat->header.extents.count; i++)
		free(dat->cpus[i].bytes.items);
	free(dat->cpus);
	free(dat->merge.items);
	free(dat->types.items);
	dat_pages_release(&dat->pages);
	dat_header_release(&dat->header);
	dat_file_release(&dat->file);
	free(dat);
}

const struct format dat_format = { dat_open, dat_fill, dat_close };
