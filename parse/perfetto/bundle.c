#include "parse/perfetto/bundle.h"

#include "parse/binary/formats.h"

#define MAX_COMMS 65536

/* FtraceEventBundle, and the FtraceEvent in it. */
enum {
	BUNDLE_CPU = 1,
	BUNDLE_EVENT = 2,
	BUNDLE_LOST_EVENTS = 3,
	BUNDLE_COMPACT_SCHED = 4,
	BUNDLE_ERROR = 8,
	BUNDLE_LAST_READ_TIME = 9,
	BUNDLE_PREVIOUS_END = 10,
	BUNDLE_DESCRIPTOR = 11,
	FTRACE_TIME = 1,
	FTRACE_TID = 2,
};

/* CompactSched. All but the names are packed arrays, with an entry for each event. */
enum {
	SWITCH_TIMES = 1,
	SWITCH_PREVIOUS_STATES = 2,
	SWITCH_NEXT_TIDS = 3,
	COMPACT_COMM = 5,
	SWITCH_NEXT_COMMS = 6,
	WAKING_TIMES = 7,
	WAKING_TIDS = 8,
	WAKING_CPUS = 9,
	WAKING_FLAGS = 12,
};

static inline int64_t checked_time(struct wire *wire, uint64_t time_ns)
{
	return time_ns <= LATEST_NS ? (int64_t)time_ns : wire_fail(wire);
}

/* Each time in an array is the difference from the one before it. */
static inline int64_t next_time(struct wire *times, int64_t last_ns)
{
	return wire_is_empty(*times) ? NO_MORE_NS
				     : checked_time(times, (uint64_t)last_ns + wire_take(times));
}

static inline void next_event(struct bundle *bundle)
{
	struct wire_field field;
	struct wire event;
	uint64_t time_ns = UINT64_MAX;

	if (wire_take_tag(&bundle->events, WIRE_BYTES_TAG(BUNDLE_EVENT))) {
		event = wire_take_bytes(&bundle->events);
	} else if (wire_next_of(&bundle->events, BUNDLE_EVENT, &field)) {
		event = field.bytes;
	} else {
		bundle->event_ns = NO_MORE_NS;
		return;
	}
	bundle->tid = -1;
	bundle->payload.number = 0;
	/* Perfetto writes these two first, and they are quicker to take than to look for. */
	if (wire_take_tag(&event, WIRE_VARINT_TAG(FTRACE_TIME)))
		time_ns = wire_take(&event);
	if (wire_take_tag(&event, WIRE_VARINT_TAG(FTRACE_TID)))
		bundle->tid = (int32_t)wire_take(&event);
	while (wire_next(&event, &field)) {
		if (field.bytes.at)
			bundle->payload = field;
		else if (field.number == FTRACE_TIME)
			time_ns = field.value;
		else if (field.number == FTRACE_TID)
			bundle->tid = (int32_t)field.value;
	}
	bundle->event_ns = checked_time(&bundle->events, time_ns);
}

static void open_compact(struct bundle *bundle, struct wire compact)
{
	for (struct wire_field field; wire_next(&compact, &field);) {
		if (field.number == COMPACT_COMM && bundle->comms.count < MAX_COMMS)
			ARRAY_PUSH(bundle->comms) = wire_text(field.bytes);
		else if (field.number < COMPACT_FIELDS)
			bundle->columns[field.number] = field.bytes;
	}
}

/* The compact lists and the descriptors follow the events, so the whole bundle is walked first. */
FLATTEN void bundle_open(struct bundle *bundle, struct wire message)
{
	bundle->events = message;
	bundle->cpu = 0;
	bundle->follows_loss = bundle->has_errors = false;
	bundle->previous_end_ns = UNKNOWN;
	bundle->last_ns = 0;
	bundle->comms.count = 0;
	for (size_t i = 0; i < COMPACT_FIELDS; i++)
		bundle->columns[i] = (struct wire){ .damaged = message.damaged };
	for (struct wire_field field; wire_next(&message, &field);) {
		if (field.number == BUNDLE_EVENT) {
			while (wire_take_tag(&message, WIRE_BYTES_TAG(BUNDLE_EVENT)))
				wire_take_bytes(&message);
		} else if (field.number == BUNDLE_CPU) {
			bundle->cpu = field.value < MAX_CPUS ? (uint32_t)field.value
							     : wire_fail(&message);
		} else if (field.number == BUNDLE_LOST_EVENTS) {
			bundle->follows_loss = field.value;
		} else if (field.number == BUNDLE_ERROR) {
			bundle->has_errors = true;
		} else if (field.number == BUNDLE_PREVIOUS_END ||
			   field.number == BUNDLE_LAST_READ_TIME) {
			bundle->previous_end_ns = checked_time(&message, field.value);
			bundle->previous_end_is_kept = field.number == BUNDLE_PREVIOUS_END;
		} else if (field.number == BUNDLE_COMPACT_SCHED) {
			open_compact(bundle, field.bytes);
		} else if (field.number == BUNDLE_DESCRIPTOR) {
			payloads_describe(&bundle->payloads, field.bytes);
		}
	}
	next_event(bundle);
	bundle->switch_ns = next_time(&bundle->columns[SWITCH_TIMES], 0);
	bundle->waking_ns = next_time(&bundle->columns[WAKING_TIMES], 0);
}

static COLD void refuse_event(struct trace *trace, const struct event_type *type)
{
	error_no_answer(
		&trace->error, "unreadable",
		"%s has a %s event without the fields that it needs\n"
		"hint: Perfetto leaves out fields that it does not expect of the kernel; record with a newer Perfetto, or with trace2stats --trace",
		trace->name, type->name);
}

/* `origin` says whether it fired in an interrupt, and is 0 if that is unknown. */
static inline void add_event(struct bundle *bundle, const struct payload_layout *layout,
			     const struct fields *fields, int32_t tid, uint32_t origin)
{
	struct trace *trace = bundle->payloads.trace;
	struct item *item = rounds_reserve(bundle->rounds);

	if (!decode_event(layout->type, fields, &trace->catalog, &item->event)) {
		if (!*bundle->events.damaged)
			refuse_event(trace, layout->type);
		return;
	}
	item->event.time_ns = bundle->last_ns;
	if (trace_wants_origin(trace, &item->event)) {
		item->event.cpu = (uint16_t)bundle->cpu;
		item->event.flags |= origin;
	}
	item->kind = layout->names_task ? ITEM_EVENT_OF_TASK : ITEM_EVENT;
	item->thread = (struct thread_ids){ -1, tid };
	rounds_keep(bundle->rounds);
}

static inline void read_event(struct bundle *bundle, struct running *running)
{
	struct fields fields;

	if (bundle->payload.number) {
		const struct payload_layout *layout =
			payloads_read(&bundle->payloads, &bundle->payload, &fields);

		layout->counted->count++;
		perfetto_threads_see_event(bundle->rounds, running, bundle->last_ns, bundle->tid,
					   &bundle->payload);
		if (layout->type)
			add_event(bundle, layout, &fields, bundle->tid, 0);
		else if (bundle->payload.number == PAYLOAD_BLOCKED_REASON)
			blocked_reasons_read(&bundle->reasons, bundle->rounds, bundle->last_ns,
					     bundle->payload.bytes);
	}
	next_event(bundle);
}

/* The task that leaves is the one that the CPU last switched to. The idle task stands for none. */
static OUT_OF_LINE void read_switch(struct bundle *bundle, struct running *running)
{
	const struct payload_layout *layout = payloads_find(&bundle->payloads, PAYLOAD_SWITCH);
	int32_t next_tid = (int32_t)wire_take(&bundle->columns[SWITCH_NEXT_TIDS]);
	uint64_t index = wire_take(&bundle->columns[SWITCH_NEXT_COMMS]);
	struct fields fields;

	if (index >= bundle->comms.count) {
		wire_fail(&bundle->events);
		return;
	}
	layout->counted->count++;
	if (layout->type) {
		fields.present = FIELD_BIT(FIELD_PREVIOUS_TID) | FIELD_BIT(FIELD_PREVIOUS_COMM) |
				 FIELD_BIT(FIELD_STATE) | FIELD_BIT(FIELD_TID) |
				 FIELD_BIT(FIELD_TEXT);
		fields.number[FIELD_PREVIOUS_TID] = running->tid < 0 ? 0 : (uint32_t)running->tid;
		fields.text[FIELD_PREVIOUS_COMM] = span_of(running->comm);
		fields.number[FIELD_STATE] = wire_take(&bundle->columns[SWITCH_PREVIOUS_STATES]);
		fields.number[FIELD_TID] = (uint32_t)next_tid;
		fields.text[FIELD_TEXT] = bundle->comms.items[index];
		add_event(bundle, layout, &fields, running->tid, EVENT_IN_TASK);
	}
	perfetto_threads_see_switch(bundle->rounds, running, bundle->last_ns, next_tid,
				    bundle->comms.items[index]);
	bundle->switch_ns = next_time(&bundle->columns[SWITCH_TIMES], bundle->switch_ns);
}

static OUT_OF_LINE void read_waking(struct bundle *bundle, const struct running *running)
{
	const struct payload_layout *layout = payloads_find(&bundle->payloads, PAYLOAD_WAKING);
	struct wire *flags = &bundle->columns[WAKING_FLAGS];
	struct fields fields;

	layout->counted->count++;
	if (layout->type) {
		fields.present = FIELD_BIT(FIELD_TID) | FIELD_BIT(FIELD_CPU);
		fields.number[FIELD_TID] = wire_take(&bundle->columns[WAKING_TIDS]);
		fields.number[FIELD_CPU] = wire_take(&bundle->columns[WAKING_CPUS]);
		/* Older versions of Perfetto keep no flags. */
		add_event(bundle, layout, &fields, running->tid,
			  wire_is_empty(*flags) ? 0 : tracepoint_origin((uint8_t)wire_take(flags)));
	}
	bundle->waking_ns = next_time(&bundle->columns[WAKING_TIMES], bundle->waking_ns);
}

/* Events of one instant go in the usual order: a signal, the wake-up, and then the switch. */
FLATTEN void bundle_read(struct bundle *bundle, struct running *running)
{
	struct coverage *coverage = &bundle->payloads.trace->coverage;

	for (int64_t time_ns; (time_ns = bundle_next_ns(bundle)) != NO_MORE_NS &&
			      rounds_has_room(bundle->rounds) && !*bundle->events.damaged;) {
		coverage_see_event(coverage, bundle->last_ns = time_ns);
		if (time_ns == bundle->event_ns)
			read_event(bundle, running);
		else if (time_ns == bundle->waking_ns)
			read_waking(bundle, running);
		else
			read_switch(bundle, running);
	}
}

void bundle_release(struct bundle *bundle)
{
	payloads_release(&bundle->payloads);
	blocked_reasons_release(&bundle->reasons);
	free(bundle->comms.items);
}
