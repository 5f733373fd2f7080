/* Fences, whose events every driver fires. Up to Linux 4.9 their names lack the "dma_". */
#include "parse/driver/decode.h"

static const struct key name_keys[] = {
	{ "context", FIELD_CTX, KEY_RIGHTMOST_NUMBER },
	{ "seqno", FIELD_SEQNO, KEY_RIGHTMOST_NUMBER },
	{ 0 },
};

static const struct key keys[] = {
	{ "driver", FIELD_TEXT, KEY_LEFTMOST_WORD },
	{ "timeline", FIELD_RING, KEY_LEFTMOST_WORD },
	{ "context", FIELD_CTX, KEY_RIGHTMOST_NUMBER },
	{ "seqno", FIELD_SEQNO, KEY_RIGHTMOST_NUMBER },
	{ 0 },
};

/* A scheduler's fences have the ring as their timeline. */
static bool decode_fence(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	struct span driver = fields_text(fields, FIELD_TEXT);

	if (!fields_have_name(fields))
		return false;
	if ((span_equals(driver, "drm_sched") || span_equals(driver, "amd_sched")) &&
	    fields_text(fields, FIELD_RING).length) {
		event->flags |= EVENT_ON_RING;
		scheduler_set_ring(fields, catalog, event);
	}
	return true;
}

static const struct key signal_keys[] = {
	{ "driver", FIELD_TEXT, KEY_LONG_WORD },
	{ "context", FIELD_CTX, KEY_RIGHTMOST_NUMBER },
	{ "seqno", FIELD_SEQNO, KEY_RIGHTMOST_NUMBER },
	{ 0 },
};

static bool decode_signal(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	if (span_equals(fields_text(fields, FIELD_TEXT), "amdgpu_userq_fence")) {
		event->flags |= EVENT_USER_QUEUE;
		catalog->has_user_queues = true;
	}
	return fields_have_name(fields);
}

static const struct key timeline_keys[] = {
	{ "driver", FIELD_TEXT, KEY_LONG_WORD },
	{ "timeline", FIELD_RING, KEY_LEFTMOST_WORD },
	{ "context", FIELD_CTX, KEY_RIGHTMOST_NUMBER },
	{ "seqno", FIELD_SEQNO, KEY_RIGHTMOST_NUMBER },
	{ 0 },
};

static bool decode_timeline(const struct fields *fields, struct catalog *catalog,
			    struct event *event)
{
	struct span timeline = fields_text(fields, FIELD_RING);

	/* A fence that is signalled may no longer tell. */
	if (timeline.length && !span_equals(timeline, "signaled"))
		event->gpu.timeline = catalog_timeline(catalog, timeline);
	return decode_signal(fields, catalog, event);
}

const struct event_type signal_with_timeline = {
	"dma_fence", "dma_fence_signaled", EVENT_SIGNAL, 0, timeline_keys, decode_timeline
};

/* clang-format off */
#define EVENTS(system) \
	{ system, system "_signaled", EVENT_SIGNAL, 0, signal_keys, decode_signal }, \
	{ system, system "_init", EVENT_FENCE_INIT, 0, keys, decode_fence }, \
	{ system, system "_wait_start", EVENT_FENCE_WAIT_BEGIN, 0, keys, decode_fence }, \
	{ system, system "_wait_end", EVENT_FENCE_WAIT_END, 0, name_keys, NULL }
/* clang-format on */

const struct event_type fence_events[] = { EVENTS("dma_fence"), EVENTS("fence"), { 0 } };
