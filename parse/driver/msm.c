/* msm, for Adreno. Its own events time each job by the hardware's clock. */
#include <inttypes.h>
#include <stdio.h>

#include "parse/driver/decode.h"

#define FLAGS (EVENT_JOB | EVENT_BY_HANDLE | EVENT_DUPLICATE | EVENT_HARDWARE_CLOCK)

/* Sets these handles apart from addresses. */
#define HANDLE_SALT UINT64_C(0x5353000000000000)

/* clang-format off */
#define JOB_KEYS \
	{ "id", FIELD_SEQNO, KEY_NUMBER }, \
	{ "pid", FIELD_CTX, KEY_NUMBER }, \
	{ "ringid", FIELD_RING_ID, KEY_NUMBER }
/* clang-format on */

static const struct key submit_keys[] = { JOB_KEYS, { "ring", FIELD_RING_ID, KEY_NUMBER }, { 0 } };

static const struct key keys[] = {
	JOB_KEYS,
	{ "ring", FIELD_RING_ID, KEY_PAIR },
	{ "ticks", FIELD_TICKS, KEY_NUMBER },
	{ "start", FIELD_TICKS, KEY_NUMBER },
	{ "start_ticks", FIELD_TICKS, KEY_NUMBER },
	{ "elapsed", FIELD_ELAPSED, KEY_NUMBER },
	{ "mhz", FIELD_FREQUENCY, KEY_NUMBER },
	{ "clock", FIELD_FREQUENCY, KEY_NUMBER },
	{ 0 },
};

/* The clock ticks at 19.2 MHz. */
static uint32_t clock_ns(const struct fields *fields)
{
	return (uint32_t)(fields_number(fields, FIELD_TICKS, 0) * 625 / 12);
}

static bool decode_job(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	if (!fields_have_name(fields) || !fields_have(fields, FIELD_BIT(FIELD_RING_ID)))
		return false;
	event->gpu.handle = HANDLE_SALT | event->gpu.seqno;
	if (event->kind == EVENT_SIGNAL) {
		uint64_t elapsed_ns = fields_number(fields, FIELD_ELAPSED, 0);

		event->gpu.hardware = (struct hardware_times){
			clock_ns(fields), elapsed_ns <= UINT32_MAX ? (uint32_t)elapsed_ns : 0
		};
		event->gpu.mhz = (uint32_t)fields_number(fields, FIELD_FREQUENCY, 0);
		return true;
	}

	uint8_t priority = (uint8_t)fields->number[FIELD_RING_ID];
	struct fields ring = { .present = FIELD_BIT(FIELD_RING) };
	char name[8];

	/* The scheduler has the same name for it. */
	snprintf(name, sizeof(name), "ring%" PRIu8, priority);
	ring.text[FIELD_RING] = span_of(name);
	scheduler_set_ring(&ring, catalog, event);
	event->gpu.ctx = event->gpu.ctx << 8 | priority;
	event->gpu.hardware_ns = clock_ns(fields);
	return true;
}

static bool decode_frequency(const struct fields *fields, struct catalog *catalog,
			     struct event *event)
{
	(void)catalog;
	return decode_mhz(fields, &scheduler_driver, event);
}

const struct event_type msm_events[] = {
	{ "drm_msm_gpu", "msm_gpu_submit", EVENT_ADD, FLAGS, submit_keys, decode_job },
	{ "drm_msm_gpu", "msm_gpu_submit_flush", EVENT_RUN, FLAGS, keys, decode_job },
	{ "drm_msm_gpu", "msm_gpu_submit_retired", EVENT_SIGNAL, FLAGS, keys, decode_job },
	{ "drm_msm_gpu", "msm_gpu_freq_change", EVENT_FREQUENCY, 0, mhz_keys, decode_frequency },
	{ 0 },
};
