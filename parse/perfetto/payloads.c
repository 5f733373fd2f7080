#include "parse/perfetto/payloads.h"

#include <inttypes.h>

#define MAX_LAYOUTS 16384

/* GenericEventDescriptor, and the DescriptorProto in it, which GenericFtraceEvent resembles. */
enum {
	DESCRIPTOR_NUMBER = 1,
	DESCRIPTOR_MESSAGE = 2,
	MESSAGE_NAME = 1,
	MESSAGE_FIELD = 2,
	MEMBER_NAME = 1,
	MEMBER_NUMBER = 3,
};

#define FENCE_FIELDS "context driver seqno timeline"
#define OLD_JOB_FIELDS "entity fence hw_job_count id job_count name"
#define JOB_FIELDS "name job_count hw_job_count dev fence_context fence_seqno client_id"
#define DEPENDENCY_FIELDS "fence_context fence_seqno ctx seqno"
#define WAKING_FIELDS "comm pid prio success target_cpu"
#define VIRTIO_FIELDS "ctx_id dev fence_id flags name num_free seqno type vq"

/* From ftrace_event.proto. Fields count from 1. A row without any only names what is counted. */
static const struct numbered {
	uint32_t number;
	const char *name, *fields;
} numbered[] = {
	{ 3, "print", "ip buf" },
	{ PAYLOAD_SWITCH, "sched_switch",
	  "prev_comm prev_pid prev_prio prev_state next_comm next_pid next_prio" },
	{ 11, "cpu_frequency", "" },
	{ 13, "cpu_idle", "" },
	{ 16, "clock_set_rate", "" },
	{ 17, "sched_wakeup", WAKING_FIELDS },
	{ PAYLOAD_BLOCKED_REASON, "sched_blocked_reason", "" },
	{ PAYLOAD_WAKING, "sched_waking", WAKING_FIELDS },
	{ 24, "softirq_entry", "" },
	{ 25, "softirq_exit", "" },
	{ 36, "irq_handler_entry", "" },
	{ 37, "irq_handler_exit", "" },
	{ 50, "binder_transaction", "" },
	{ 51, "binder_transaction_received", "" },
	{ 57, "workqueue_execute_end", "" },
	{ 58, "workqueue_execute_start", "" },
	{ 114, "sched_wakeup_new", "" },
	{ PAYLOAD_NEW_TASK, "task_newtask", "" },
	{ PAYLOAD_RENAME, "task_rename", "" },
	{ 238, "sched_process_exit", "" },
	{ 240, "sched_process_free", "" },
	{ 313, "rss_stat", "" },
	{ 316, "fence_init", FENCE_FIELDS },
	{ 319, "fence_signaled", FENCE_FIELDS },
	{ 329, "sys_enter", "" },
	{ 330, "sys_exit", "" },
	{ 332, "gpu_frequency", "gpu_id state" },
	{ 340, "gpu_mem_total", "" },
	{ 409, "drm_vblank_event", "crtc high_prec seq time" },
	{ 410, "drm_vblank_event_delivered", "crtc file seq" },
	{ 411, "drm_sched_job", OLD_JOB_FIELDS },
	{ 412, "drm_run_job", OLD_JOB_FIELDS },
	{ 413, "drm_sched_process_job", "fence" },
	{ 414, "dma_fence_init", FENCE_FIELDS },
	{ 415, "dma_fence_emit", FENCE_FIELDS },
	{ 416, "dma_fence_signaled", FENCE_FIELDS },
	{ 417, "dma_fence_wait_start", FENCE_FIELDS },
	{ 418, "dma_fence_wait_end", FENCE_FIELDS },
	{ 468, "virtio_gpu_cmd_queue", VIRTIO_FIELDS },
	{ 469, "virtio_gpu_cmd_response", VIRTIO_FIELDS },
	{ 488, "gpu_work_period", "" },
	{ 509, "gpu_frequency", "gpu_freq gpu_id" },
	{ 541, "devfreq_frequency", "dev_name freq prev_freq busy_time total_time" },
	{ 591, "drm_sched_job_add_dep", DEPENDENCY_FIELDS },
	{ 592, "drm_sched_job_done", "fence_context fence_seqno" },
	{ 593, "drm_sched_job_queue", JOB_FIELDS },
	{ 594, "drm_sched_job_run", JOB_FIELDS },
	{ 595, "drm_sched_job_unschedulable", DEPENDENCY_FIELDS },
};

/* The name of an event is at 0, and that of each field at its number. */
struct description {
	struct span names[MAX_FIELDS];
	size_t count;
};

/* As in the other formats, the first key of a table wins where several give one field. */
static void match_keys(struct payload_layout *layout, const struct description *description)
{
	uint64_t taken = 0;

	for (const struct key *key = layout->type->keys; key->name; key++) {
		for (size_t number = 1; number < description->count; number++) {
			/* Of a pair, only the kernel's own names for its halves are fields. */
			if (key->form == KEY_PAIR || (taken & FIELD_BIT(key->field)) ||
			    !description->names[number].length ||
			    !span_equals(description->names[number], key->name))
				continue;
			layout->keys[number] = key;
			taken |= FIELD_BIT(key->field);
		}
	}
}

static bool has_room(struct payloads *payloads, const struct map *map)
{
	return map->count < MAX_LAYOUTS ||
	       error_no_answer(
		       &payloads->trace->error, "limit",
		       "the recording passes the limit of %d kinds of event\n"
		       "hint: no kernel has so many; check that the input is one whole trace",
		       MAX_LAYOUTS);
}

/* Past the limit, this sets the trace's error and gives any layout. */
static struct payload_layout *obtain(struct payloads *payloads,
				     const struct description *description)
{
	uint64_t name = span_hash(description->names[0]), fields = 0;
	size_t position = 0;

	for (size_t number = 1; number < description->count; number++)
		fields = fields * 31 + span_hash(description->names[number]) + 1;

	struct payload_layout *layout = map_get(&payloads->by_names, name, fields);

	if (layout)
		return layout;
	if (!has_room(payloads, &payloads->by_names))
		return map_next(&payloads->by_names, &position);
	layout = map_add_zeroed(&payloads->by_names, name, fields, sizeof(*layout));
	layout->counted = trace_event_count(payloads->trace, description->names[0]);
	if (trace_wants(payloads->trace, layout->counted->type)) {
		layout->type = layout->counted->type;
		layout->names_task = decode_needs_task(layout->type);
		match_keys(layout, description);
	}
	return layout;
}

static const struct payload_layout *give_number(struct payloads *payloads, uint32_t number,
						const struct description *description)
{
	struct payload_layout *layout = obtain(payloads, description);

	if (has_room(payloads, &payloads->by_number))
		map_put(&payloads->by_number, number, 0, layout);
	return layout;
}

OUT_OF_LINE const struct payload_layout *payloads_add_numbered(struct payloads *payloads,
							       uint32_t number)
{
	const struct numbered *row = numbered, *end = numbered + COUNT_OF(numbered);
	struct description description = { .count = 1 };
	struct strbuf name = { 0 };

	while (row < end && row->number != number)
		row++;
	strbuf_addf(&name, "ftrace-event-%" PRIu32, number);
	description.names[0] = span_of(row < end ? row->name : name.text);
	for (struct span rest = span_of(row < end ? row->fields : ""); rest.length;)
		description.names[description.count++] = span_take(&rest, ' ');
	return give_number(payloads, number, &description);
}

void payloads_describe(struct payloads *payloads, struct wire descriptor)
{
	struct wire message = wire_find(descriptor, DESCRIPTOR_MESSAGE).bytes;
	struct description description = { { wire_find_text(message, MESSAGE_NAME) }, 1 };

	for (struct wire_field member; wire_next_of(&message, MESSAGE_FIELD, &member);) {
		uint64_t number = wire_find(member.bytes, MEMBER_NUMBER).value;

		if (!number || number >= MAX_FIELDS)
			continue;
		description.names[number] = wire_find_text(member.bytes, MEMBER_NAME);
		if (description.count <= number)
			description.count = (size_t)number + 1;
	}
	give_number(payloads, (uint32_t)wire_find(descriptor, DESCRIPTOR_NUMBER).value,
		    &description);
}

static inline void set_value(struct fields *fields, const struct key *key, uint64_t number,
			     struct span text)
{
	fields->present |= FIELD_BIT(key->field);
	fields->number[key->field] = number;
	fields->text[key->field] = text;
}

static inline void set_field(struct fields *fields, const struct key *key,
			     const struct wire_field *field)
{
	if (key && (!field->bytes.at || key->form >= KEY_TEXT))
		set_value(fields, key, field->value, wire_text(field->bytes));
}

/* Most fields are numbers with a tag of one byte, so those are read without wire_next(). */
static inline void read_fields(const struct payload_layout *layout, struct wire payload,
			       struct fields *fields)
{
	const uint8_t type_and_more_bits = 0x87;
	struct wire_field field;

	while (payload.at < payload.end) {
		uint8_t tag = (uint8_t)*payload.at;

		if ((tag & type_and_more_bits) == WIRE_VARINT) {
			const struct key *key = layout->keys[tag >> 3];

			payload.at++;
			field.value = wire_varint_at(&payload.at);
			if (key)
				set_value(fields, key, field.value, span_of(""));
		} else if (wire_next(&payload, &field) && field.number < MAX_FIELDS) {
			set_field(fields, layout->keys[field.number], &field);
		}
	}
	if (payload.at > payload.end)
		wire_fail(&payload);
}

/* In the older generic encoding, every event spells out its name and those of its fields. */
static OUT_OF_LINE const struct payload_layout *
read_generic(struct payloads *payloads, struct wire event, struct fields *fields)
{
	struct description description;
	struct wire_field values[MAX_FIELDS];

	description.names[0] = wire_find_text(event, MESSAGE_NAME);
	description.count = 1;
	for (struct wire_field member, part;
	     description.count < MAX_FIELDS && wire_next_of(&event, MESSAGE_FIELD, &member);
	     description.count++) {
		description.names[description.count] = span_of("");
		values[description.count].number = 0;
		while (wire_next(&member.bytes, &part)) {
			if (part.number == MEMBER_NAME)
				description.names[description.count] = wire_text(part.bytes);
			else
				values[description.count] = part;
		}
	}

	const struct payload_layout *layout = obtain(payloads, &description);

	for (size_t number = 1; number < description.count; number++)
		if (values[number].number)
			set_field(fields, layout->keys[number], &values[number]);
	return layout;
}

const struct payload_layout *payloads_read(struct payloads *payloads,
					   const struct wire_field *payload, struct fields *fields)
{
	fields->present = 0;
	if (payload->number == PAYLOAD_GENERIC)
		return read_generic(payloads, payload->bytes, fields);

	const struct payload_layout *layout = payloads_find(payloads, payload->number);

	if (layout->type)
		read_fields(layout, payload->bytes, fields);
	return layout;
}

void payloads_release(struct payloads *payloads)
{
	map_release(&payloads->by_number, NULL);
	map_release(&payloads->by_names, free);
}
