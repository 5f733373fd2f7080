#include "parse/perf/samples.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/units.h"
#include "parse/flight/flight.h"
#include "parse/io/source.h"

#define MAX_ATTRIBUTES 16384
#define MAX_IDS (1 << 20)
#define FORMAT_LOST (1 << 4) /* PERF_FORMAT_LOST, which headers before Linux 6.0 lack */
#define READ_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)
#define GROUP_WITH_IDS (PERF_FORMAT_GROUP | PERF_FORMAT_ID)

/* The parts of a sample that are one word each and come first, in this order. */
#define BEFORE_TID (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP)
#define BEFORE_TIME (BEFORE_TID | PERF_SAMPLE_TID)
#define BEFORE_ID (BEFORE_TIME | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define BEFORE_CPU (BEFORE_ID | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID)
#define FIXED_PARTS (BEFORE_CPU | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD)

/* What follows the time at the end of any other record. */
#define TRAILER_AFTER_TIME \
	(PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

struct attribute {
	uint32_t type;
	uint64_t config, sample_type, read_format;
	bool has_trailer, names_task, reads_group, gives_stacks;
	size_t tid_offset, time_offset, id_offset, fixed_bytes;
	size_t cpu_offset;	     /* 0 if there is none */
	char *name;		     /* as perf was given it, for an event of a PMU; else NULL */
	struct event_count *counted; /* NULL until its first sample */
	struct tracepoint *tracepoint;
};

static size_t bytes_of(uint64_t sample_type, uint64_t parts)
{
	return 8 * (size_t)__builtin_popcountll(sample_type & parts);
}

void samples_init(struct samples *samples, struct trace *trace)
{
	samples->trace = samples->formats.trace = trace;
	samples->chains.stacks = &trace->stacks;
	rounds_init(&samples->rounds, &trace->catalog, PERF_IDLE_NAME);
}

bool samples_add_attribute(struct samples *samples, struct span attr, struct span ids)
{
	struct perf_event_attr known = { 0 };

	if (attr.length < PERF_ATTR_SIZE_VER0 || samples->attributes.count == MAX_ATTRIBUTES ||
	    samples->attributes_by_id.count + ids.length / 8 > MAX_IDS)
		return false;
	/* All that we need is in the first version, and later ones only add to its end. */
	memcpy(&known, attr.at, PERF_ATTR_SIZE_VER0);

	struct attribute *attribute = memory_alloc(sizeof(*attribute));
	uint64_t parts = known.sample_type;

	*attribute = (struct attribute){
		.type = known.type,
		.config = known.config,
		.sample_type = parts,
		.read_format = known.read_format,
		.has_trailer = known.sample_id_all,
		.reads_group = (parts & PERF_SAMPLE_READ) &&
			       (known.read_format & GROUP_WITH_IDS) == GROUP_WITH_IDS,
		.tid_offset = bytes_of(parts, BEFORE_TID),
		.time_offset = bytes_of(parts, BEFORE_TIME),
		.id_offset = parts & PERF_SAMPLE_IDENTIFIER ? 0 : bytes_of(parts, BEFORE_ID),
		.fixed_bytes = bytes_of(parts, FIXED_PARTS),
		.cpu_offset = parts & PERF_SAMPLE_CPU ? bytes_of(parts, BEFORE_CPU) : 0,
	};
	if (samples->trace->flight && !samples->attributes.count)
		samples->trace->flight->time_offset =
			sizeof(struct perf_event_header) + attribute->time_offset;
	if (known.write_backward)
		samples->rounds.is_backward = samples->trace->coverage.overrun = true;
	ARRAY_PUSH(samples->attributes) = attribute;
	samples->has_stacks |= samples->trace->wants_stacks && ((parts & PERF_SAMPLE_CALLCHAIN) ||
								known.type != PERF_TYPE_TRACEPOINT);
	memset(samples->recent_ids, 0, sizeof(samples->recent_ids));
	for (size_t i = 0; i + 8 <= ids.length; i += 8)
		map_put(&samples->attributes_by_id, number_at(ids.at + i, 8), 0, attribute);
	return true;
}

bool samples_read_names(struct samples *samples, struct span description)
{
	struct cursor cursor = { description, false };
	uint64_t count = cursor_number(&cursor, 4), attr_bytes = cursor_number(&cursor, 4);

	for (; count && !cursor.overrun; count--) {
		cursor_bytes(&cursor, attr_bytes);

		uint64_t id_count = cursor_number(&cursor, 4);
		struct cursor padded = { cursor_bytes(&cursor, cursor_number(&cursor, 4)), false },
			      ids = { cursor_bytes(&cursor, id_count * 8), false };
		struct span name = cursor_string(&padded);
		struct attribute *attribute =
			map_get(&samples->attributes_by_id, cursor_number(&ids, 8), 0);

		if (!attribute || attribute->name || attribute->type == PERF_TYPE_TRACEPOINT ||
		    !memchr(name.at, '/', name.length))
			continue;
		attribute->name = span_to_utf8(name);
		/* This makes a counter known that stays at 0. */
		trace_event_count(samples->trace, span_of(attribute->name));
		samples->trace->catalog.lists_counters = true;
	}
	return !cursor.overrun;
}

/* perf makes all events agree on where their id is. Records that it makes up itself have id 0. */
static OUT_OF_LINE struct attribute *find_attribute(const struct samples *samples, struct span body,
						    size_t id_offset)
{
	struct attribute *first = samples->attributes.items[0];

	if (samples->attributes.count == 1 ||
	    !(first->sample_type & (PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER)))
		return first;
	if (id_offset > body.length || body.length - id_offset < 8)
		return NULL;

	uint64_t id = number_at(body.at + id_offset, 8);
	struct attribute *found = map_get(&samples->attributes_by_id, id, 0);

	return found || id ? found : first;
}

/* The kernel gives ids out in sequence, so their low bits tell nearly all of them apart. */
static inline struct attribute *attribute_of_sample(struct samples *samples, struct span body,
						    size_t id_offset)
{
	uint64_t id = number_at(body.at + id_offset, 8);
	struct recent_id *recent = &samples->recent_ids[id % RECENT_IDS];

	if (recent->id != id || !recent->attribute)
		*recent = (struct recent_id){ id, find_attribute(samples, body, id_offset) };
	return recent->attribute;
}

static struct tracepoint *tracepoint_of(const struct samples *samples,
					const struct attribute *attribute)
{
	return attribute->type == PERF_TYPE_TRACEPOINT
		       ? map_get(&samples->formats.by_id, attribute->config, 0)
		       : NULL;
}

/* By the first sample, the layouts of all the recorded events have come. */
static void list_events(struct samples *samples)
{
	for (; samples->listed < samples->attributes.count; samples->listed++) {
		const struct tracepoint *tracepoint =
			tracepoint_of(samples, samples->attributes.items[samples->listed]);

		trace_list_event(samples->trace, tracepoint ? tracepoint->type : NULL);
	}
}

static OUT_OF_LINE void name_attribute(struct samples *samples, struct attribute *attribute)
{
	static const char *const hardware[] = { "cycles",	"instructions", "cache-references",
						"cache-misses", "branches",	"branch-misses" };
	static const char *const software[] = { "cpu-clock", "task-clock", "page-faults",
						"context-switches", "cpu-migrations" };
	struct tracepoint *tracepoint = tracepoint_of(samples, attribute);
	struct strbuf name = { 0 };

	list_events(samples);
	if (tracepoint || attribute->name)
		strbuf_addf(&name, "%s", tracepoint ? tracepoint->name : attribute->name);
	else if (attribute->type == PERF_TYPE_HARDWARE && attribute->config < COUNT_OF(hardware))
		strbuf_addf(&name, "%s", hardware[attribute->config]);
	else if (attribute->type == PERF_TYPE_SOFTWARE && attribute->config < COUNT_OF(software))
		strbuf_addf(&name, "%s", software[attribute->config]);
	else
		strbuf_addf(&name, "type-%" PRIu32 "-event-%" PRIu64, attribute->type,
			    attribute->config);
	attribute->counted = trace_event_count(samples->trace, span_of(name.text));

	const struct event_type *type = tracepoint ? tracepoint->type : attribute->counted->type;

	attribute->gives_stacks =
		samples->has_stacks && type && (attribute->sample_type & PERF_SAMPLE_TID) &&
		(type->kind == EVENT_SAMPLE ||
		 (type->kind == EVENT_SWITCH && (attribute->sample_type & PERF_SAMPLE_CALLCHAIN)));
	samples->lacks_formats |= attribute->type == PERF_TYPE_TRACEPOINT && !tracepoint;
	if (!tracepoint || !trace_wants(samples->trace, tracepoint->type))
		return;
	attribute->names_task =
		decode_needs_task(tracepoint->type) && (attribute->sample_type & PERF_SAMPLE_TID);
	if ((attribute->sample_type & PERF_SAMPLE_RAW) &&
	    (attribute->sample_type & PERF_SAMPLE_TIME))
		attribute->tracepoint = tracepoint;
	else
		samples->lacks_fields = true;
}

static struct span take_words(struct cursor *cursor, uint64_t count, size_t words_each)
{
	return cursor_bytes(cursor, count > UINT16_MAX ? UINT64_MAX : count * words_each * 8);
}

/* Goes from the end of the fixed parts to the raw fields. The result is empty without a chain. */
static inline struct span take_chain(const struct attribute *attribute, struct cursor *cursor)
{
	if (attribute->sample_type & PERF_SAMPLE_READ) {
		uint64_t format = attribute->read_format,
			 counters = format & PERF_FORMAT_GROUP ? cursor_number(cursor, 8) : 1;

		cursor_bytes(cursor, bytes_of(format, READ_TIMES));
		take_words(cursor, counters,
			   1 + bytes_of(format, PERF_FORMAT_ID | FORMAT_LOST) / 8);
	}
	return attribute->sample_type & PERF_SAMPLE_CALLCHAIN
		       ? take_words(cursor, cursor_number(cursor, 8), 1)
		       : (struct span){ 0 };
}

static inline void keep_item(struct samples *samples, struct item *item,
			     const struct attribute *attribute, struct span body, bool names_task)
{
	memcpy(&item->thread, body.at + attribute->tid_offset, sizeof(item->thread));
	item->kind = names_task ? ITEM_EVENT_OF_TASK : ITEM_EVENT;
	rounds_keep(&samples->rounds);
}

/* `owner` is the sample or the switch. The idle task, which has tid 0, is never a culprit. */
static OUT_OF_LINE void read_stack(struct samples *samples, const struct attribute *attribute,
				   struct span body, struct event owner)
{
	struct cursor cursor = { span_after(body, attribute->fixed_bytes), false };
	struct span words = take_chain(attribute, &cursor);
	struct item *item = rounds_reserve(&samples->rounds);

	if (samples->rounds.taking || !number_at(body.at + attribute->tid_offset + 4, 4) ||
	    (owner.kind == EVENT_SWITCH && !event_is_sleep(&owner)))
		return;
	if (!words.length && owner.kind == EVENT_SAMPLE &&
	    (attribute->sample_type & PERF_SAMPLE_IP))
		words = (struct span){ body.at + attribute->tid_offset - 8, 8 };
	item->event = event_of_stack(&owner, perf_chains_read(&samples->chains, words));
	keep_item(samples, item, attribute, body, true);
}

/* As perf script does, takes each member of the group that has changed for a sample of its own. */
static OUT_OF_LINE bool read_group(struct samples *samples, const struct attribute *leader,
				   struct span body, int64_t time_ns)
{
	struct cursor cursor = { span_after(body, leader->fixed_bytes), false };
	uint64_t count = cursor_number(&cursor, 8);
	struct event readings[MAX_COUNTERS];
	size_t changed = 0;

	cursor_bytes(&cursor, bytes_of(leader->read_format, READ_TIMES));
	for (; count && !cursor.overrun; count--) {
		uint64_t value = cursor_number(&cursor, 8), id = cursor_number(&cursor, 8);
		struct attribute *member = map_get(&samples->attributes_by_id, id, 0);

		cursor_bytes(&cursor, bytes_of(leader->read_format, FORMAT_LOST));
		if (!member || member == leader || member->type == PERF_TYPE_TRACEPOINT)
			continue;

		uint64_t *last = map_obtain(&samples->last_values, id, 0, sizeof(*last)),
			 increase = value - *last;

		*last = value;
		if (!member->counted)
			name_attribute(samples, member);
		member->counted->count += increase != 0;
		if (increase && increase <= LATEST_NS && member->counted->counter &&
		    changed < MAX_COUNTERS)
			readings[changed++] =
				(struct event){ .time_ns = time_ns,
						.kind = EVENT_COUNTER,
						.counter.increase = increase,
						.counter.info = member->counted->counter };
	}
	rounds_add_events(&samples->rounds, readings, changed);
	return !cursor.overrun;
}

/* With --overwrite, each CPU's events come together, from its last back to its first. */
static OUT_OF_LINE void see_cpu_backward(struct samples *samples, uint32_t cpu, int64_t time_ns)
{
	int64_t *last_cpu_ns = &samples->trace->coverage.last_cpu_ns;

	if (cpu != samples->backward_cpu)
		samples->other_cpus_ns = *last_cpu_ns;
	samples->backward_cpu = cpu;
	*last_cpu_ns = max_ns(samples->other_cpus_ns, time_ns);
}

static inline uint32_t cpu_of(const struct attribute *attribute, struct span body)
{
	return attribute->cpu_offset ? (uint32_t)number_at(body.at + attribute->cpu_offset, 4)
				     : MAX_CPUS;
}

static inline void see_time(struct samples *samples, const struct attribute *attribute,
			    struct span body, int64_t time_ns)
{
	struct trace *trace = samples->trace;
	uint32_t cpu = cpu_of(attribute, body);

	coverage_see_event(&trace->coverage, time_ns);
	if (cpu >= MAX_CPUS || trace->cpus.has[cpu])
		return;
	if (samples->rounds.is_backward)
		see_cpu_backward(samples, cpu, time_ns);
	else
		coverage_see_cpu(&trace->coverage, &trace->cpus, cpu, time_ns);
}

/* A sample that has no fields to decode may still have counters or a call chain. */
static inline bool read_plain_sample(struct samples *samples, const struct attribute *attribute,
				     struct span body)
{
	uint64_t time_ns = attribute->sample_type & PERF_SAMPLE_TIME
				   ? number_at(body.at + attribute->time_offset, 8)
				   : UINT64_MAX;

	attribute->counted->count++;
	if (time_ns > LATEST_NS)
		return true;
	see_time(samples, attribute, body, (int64_t)time_ns);
	if (attribute->reads_group && !read_group(samples, attribute, body, (int64_t)time_ns))
		return false;
	if (attribute->gives_stacks && attribute->type != PERF_TYPE_TRACEPOINT)
		read_stack(samples, attribute, body,
			   (struct event){ (int64_t)time_ns, .kind = EVENT_SAMPLE });
	return true;
}

static inline bool read_tracepoint(struct samples *samples, const struct attribute *attribute,
				   struct span body)
{
	struct cursor cursor = { span_after(body, attribute->fixed_bytes), false };
	uint64_t time_ns = number_at(body.at + attribute->time_offset, 8);

	attribute->counted->count++;
	if (time_ns > LATEST_NS)
		return false;
	see_time(samples, attribute, body, (int64_t)time_ns);
	if (attribute->sample_type & (PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN))
		take_chain(attribute, &cursor);

	struct span raw = cursor_bytes(&cursor, cursor_number(&cursor, 4));
	struct item *item = rounds_reserve(&samples->rounds);

	samples->time_ns = (int64_t)time_ns;
	if (cursor.overrun ||
	    !tracepoint_decode(attribute->tracepoint, raw, &samples->trace->catalog, &item->event))
		return false;
	item->event.time_ns = samples->time_ns;
	if (trace_wants_origin(samples->trace, &item->event)) {
		tracepoint_set_origin(raw, cpu_of(attribute, body), &item->event);
		samples->last_ns_by_cpu[item->event.cpu] = samples->time_ns;
	}
	if (attribute->gives_stacks) {
		struct event owner = item->event;

		keep_item(samples, item, attribute, body, true);
		read_stack(samples, attribute, body, owner);
	} else {
		keep_item(samples, item, attribute, body, attribute->names_task);
	}
	return true;
}

static inline bool read_sample(struct samples *samples, struct span body, size_t id_offset)
{
	struct attribute *attribute = attribute_of_sample(samples, body, id_offset);

	if (!attribute || body.length < attribute->fixed_bytes)
		return false;
	/* The usual sample has a tracepoint, which implies a name. */
	if (!attribute->tracepoint && !attribute->counted)
		name_attribute(samples, attribute);
	return attribute->tracepoint ? read_tracepoint(samples, attribute, body)
				     : read_plain_sample(samples, attribute, body);
}

FLATTEN size_t samples_read_many(struct samples *samples, struct span records)
{
	const size_t header_bytes = sizeof(struct perf_event_header);
	const char *next = records.at, *end = span_end(records);

	if (!samples->attributes.count)
		return 0;
	/* The margin makes a header readable even where the records end within it. */
	for (size_t id_offset = samples->attributes.items[0]->id_offset; !samples->rounds.taking;) {
		size_t size = number_at(next + offsetof(struct perf_event_header, size), 2);

		source_prefetch(next);
		if (number_at(next, 4) != PERF_RECORD_SAMPLE || size < header_bytes ||
		    size > (size_t)(end - next) ||
		    !read_sample(samples, span_between(next + header_bytes, next + size),
				 id_offset))
			break;
		next += size;
	}
	return (size_t)(next - records.at);
}

/* 0, which sorts first, for what perf wrote before the recording began. */
static int64_t trailer_time(const struct samples *samples, struct span body)
{
	uint64_t parts = samples->attributes.items[0]->sample_type;
	size_t id_from_end =
		parts & PERF_SAMPLE_IDENTIFIER ? 8 : bytes_of(parts, TRAILER_AFTER_TIME);
	const struct attribute *attribute =
		samples->attributes.items[0]->has_trailer
			? find_attribute(samples, body, body.length - id_from_end)
			: NULL;
	size_t from_end = attribute ? 8 + bytes_of(attribute->sample_type, TRAILER_AFTER_TIME) : 0;

	if (!attribute || !(attribute->sample_type & PERF_SAMPLE_TIME) || from_end > body.length)
		return samples->time_ns;

	uint64_t time_ns = number_at(span_end(body) - from_end, 8);

	return time_ns > LATEST_NS ? 0 : (int64_t)time_ns;
}

/* When the CPU of a record last had an event; 0 if that is unknown. */
static int64_t last_time_of_cpu(const struct samples *samples, struct span body)
{
	const struct attribute *first = samples->attributes.items[0];
	size_t from_end = bytes_of(first->sample_type, PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
	uint64_t cpu = first->has_trailer && first->cpu_offset && from_end <= body.length
			       ? number_at(span_end(body) - from_end, 4)
			       : MAX_CPUS;

	return cpu < MAX_CPUS ? samples->last_ns_by_cpu[cpu] : 0;
}

static void add_loss(struct samples *samples, uint64_t events, int64_t since_ns, int64_t time_ns)
{
	trace_add_lost(samples->trace, events ? events : 1);
	rounds_add_loss(&samples->rounds, since_ns, time_ns);
}

static bool read_other(struct samples *samples, uint32_t type, struct span body)
{
	struct cursor cursor = { body, false };
	struct naming naming = { .time_ns = trailer_time(samples, body), .parent_tid = -1 };

	switch (type) {
	case PERF_RECORD_COMM:
		cursor_number(&cursor, 4);
		naming.tid = (int32_t)cursor_number(&cursor, 4);
		rounds_add_naming(&samples->rounds, naming, cursor_string(&cursor));
		break;
	case PERF_RECORD_FORK:
		cursor_number(&cursor, 8);
		naming.tid = (int32_t)cursor_number(&cursor, 4);
		naming.parent_tid = (int32_t)(cursor_number(&cursor, 4) & INT32_MAX);
		rounds_add_naming(&samples->rounds, naming, span_of(""));
		break;
	case PERF_RECORD_EXIT:
		cursor_number(&cursor, 8);
		naming.tid = (int32_t)cursor_number(&cursor, 4);
		naming.is_exit = true;
		rounds_add_naming(&samples->rounds, naming, span_of(""));
		break;
	case PERF_RECORD_LOST:
		cursor_number(&cursor, 8);
		add_loss(samples, cursor_number(&cursor, 8), last_time_of_cpu(samples, body),
			 naming.time_ns ? naming.time_ns : samples->time_ns);
		break;
	default: /* PERF_RECORD_LOST_SAMPLES */
		samples->lost_in_totals += cursor_number(&cursor, 8) & UINT32_MAX;
		break;
	}
	return !cursor.overrun;
}

static void read_mapping(struct samples *samples, struct record record)
{
	struct event event;

	if (samples->rounds.taking || !perf_chains_read_mapping(&samples->chains, record, &event))
		return;
	event.time_ns = trailer_time(samples, record.body);
	rounds_add_events(&samples->rounds, &event, 1);
}

bool samples_read(struct samples *samples, struct record record)
{
	uint32_t type = record.type;
	/* A sound sample would have been taken already. */
	bool is_whole = type != PERF_RECORD_SAMPLE;

	if (type == PERF_RECORD_COMM || type == PERF_RECORD_FORK || type == PERF_RECORD_LOST ||
	    type == PERF_RECORD_LOST_SAMPLES ||
	    (type == PERF_RECORD_EXIT && samples->trace->is_live))
		is_whole = samples->attributes.count && read_other(samples, type, record.body);
	if (samples->has_stacks && record_is_sideband(record))
		read_mapping(samples, record);
	return is_whole;
}

/*
 * perf ends with each event's total of lost samples, most of which it has reported already. With
 * --overwrite they are those of its pauses, in which it wrote earlier files.
 */
void samples_finish(struct samples *samples)
{
	if (samples->lost_in_totals > samples->trace->lost_events && !samples->rounds.is_backward)
		add_loss(samples, samples->lost_in_totals - samples->trace->lost_events, 0,
			 samples->trace->lost_events ? samples->time_ns : UNKNOWN);
	if (!samples->rounds.taking)
		rounds_end_all(&samples->rounds);
}

void samples_release(struct samples *samples)
{
	for (size_t i = 0; i < samples->attributes.count; i++) {
		free(samples->attributes.items[i]->name);
		free(samples->attributes.items[i]);
	}
	map_release(&samples->last_values, free);
	free(samples->attributes.items);
	map_release(&samples->attributes_by_id, NULL);
	perf_chains_release(&samples->chains);
	formats_release(&samples->formats);
	rounds_release(&samples->rounds);
}
