#include "bench/generator/payload.h"

#define FIRST_GENERIC_NUMBER 65536

/* clang-format off */
#define FENCE { "context", "driver", "seqno", "timeline" }
#define OLD_JOB { "entity", "fence", "hw_job_count", "id", "job_count", "name" }
#define JOB { "name", "job_count", "hw_job_count", "dev", "fence_context", "fence_seqno", "client_id" }
/* clang-format on */

static const struct {
	uint32_t number;
	const char *name, *fields[MOST_FIELDS];
} numbered[] = {
	{ 3, "tracing_mark_write", { "ip", "buf" } },
	{ 4,
	  "sched_switch",
	  { "prev_comm", "prev_pid", "prev_prio", "prev_state", "next_comm", "next_pid",
	    "next_prio" } },
	{ 20, "sched_waking", { "comm", "pid", "prio", "success", "target_cpu" } },
	{ 409, "drm_vblank_event", { "crtc", "high_prec", "seq" } },
	{ 411, "drm_sched_job", OLD_JOB },
	{ 412, "drm_run_job", OLD_JOB },
	{ 413, "drm_sched_process_job", { "fence" } },
	{ 414, "dma_fence_init", FENCE },
	{ 416, "dma_fence_signaled", FENCE },
	{ 417, "dma_fence_wait_start", FENCE },
	{ 418, "dma_fence_wait_end", FENCE },
	{ 591, "drm_sched_job_add_dep", { "fence_context", "fence_seqno", "ctx", "seqno" } },
	{ 592, "drm_sched_job_done", { "fence_context", "fence_seqno" } },
	{ 593, "drm_sched_job_queue", JOB },
	{ 594, "drm_sched_job_run", JOB },
};

static uint32_t number_among(const char *const *names, const char *name)
{
	for (uint32_t i = 0; names[i]; i++)
		if (!strcmp(names[i], name))
			return i + 1;
	die("Perfetto has no number for the field %s", name);
}

struct payload payload_of(const struct probe *probe)
{
	size_t row = 0;

	while (row < COUNT_OF(numbered) && strcmp(numbered[row].name, probe->tracepoint->name) != 0)
		row++;

	struct payload payload = { .probe = probe, .is_generic = row == COUNT_OF(numbered) };

	payload.number =
		payload.is_generic ? FIRST_GENERIC_NUMBER + probe->type : numbered[row].number;
	for (uint32_t i = 0; i < probe->field_count; i++)
		payload.field_numbers[i] =
			payload.is_generic
				? i + 1
				: number_among(numbered[row].fields, probe->fields[i]->name);
	return payload;
}

/* Perfetto resolves only the addresses of constant strings, which a ring's name is not. */
static const char *text_of(const struct record *record, uint32_t index)
{
	const struct field *field = record->probe->fields[index];

	if (field->source == FROM_RING_ADDRESS)
		return "";
	return field->type == TYPE_STRING ? record->values[index].text : NULL;
}

static void add_value(struct buffer *out, uint32_t number, const struct record *record,
		      uint32_t index)
{
	uint64_t value = record->values[index].number;

	if (text_of(record, index))
		protobuf_add_text(out, number, text_of(record, index));
	else if (record->probe->fields[index]->type == TYPE_INT)
		protobuf_add_number(out, number, (uint64_t)(int64_t)(int32_t)value);
	else
		protobuf_add_number(out, number, value);
}

void payload_add(struct buffer *out, const struct payload *payload, const struct record *record)
{
	size_t message = protobuf_begin(out, payload->number);

	for (uint32_t i = 0; i < record->probe->field_count; i++)
		add_value(out, payload->field_numbers[i], record, i);
	protobuf_end(out, message);
}

void payload_add_with_names(struct buffer *out, const struct record *record)
{
	enum {
		GENERIC = 327,
		NAME = 1,
		FIELD = 2,
		AS_TEXT = 3,
		AS_SIGNED = 4,
		AS_UNSIGNED = 5
	};
	size_t message = protobuf_begin(out, GENERIC);

	protobuf_add_text(out, NAME, record->probe->tracepoint->name);
	for (uint32_t i = 0; i < record->probe->field_count; i++) {
		const struct field *field = record->probe->fields[i];
		uint32_t as_number = field->type == TYPE_INT ? AS_SIGNED : AS_UNSIGNED;
		size_t member = protobuf_begin(out, FIELD);

		protobuf_add_text(out, NAME, field->name);
		add_value(out, text_of(record, i) ? AS_TEXT : as_number, record, i);
		protobuf_end(out, member);
	}
	protobuf_end(out, message);
}

static void describe_field(struct buffer *out, const struct field *field, uint32_t number)
{
	enum {
		FIELD = 2,
		NAME = 1,
		NUMBER = 3,
		TYPE = 5,
		SIGNED = 3,
		UNSIGNED = 4,
		STRING = 9
	};
	uint32_t as_number = field->type == TYPE_INT ? SIGNED : UNSIGNED;
	size_t member = protobuf_begin(out, FIELD);

	protobuf_add_number(out, NUMBER, number);
	protobuf_add_text(out, NAME, field->name);
	protobuf_add_number(out, TYPE, field->type == TYPE_STRING ? STRING : as_number);
	protobuf_end(out, member);
}

void payload_describe(struct buffer *out, const struct payload *payload)
{
	enum {
		DESCRIPTOR = 11,
		NUMBER = 1,
		MESSAGE = 2,
		GROUP = 3,
		NAME = 1
	};
	const struct probe *probe = payload->probe;
	size_t descriptor = protobuf_begin(out, DESCRIPTOR);

	protobuf_add_number(out, NUMBER, payload->number);
	protobuf_add_text(out, GROUP, probe->tracepoint->system);

	size_t message = protobuf_begin(out, MESSAGE);

	protobuf_add_text(out, NAME, probe->tracepoint->name);
	for (uint32_t i = 0; i < probe->field_count; i++)
		describe_field(out, probe->fields[i], payload->field_numbers[i]);
	protobuf_end(out, message);
	protobuf_end(out, descriptor);
}
