/* The DRM scheduler. Up to Linux 6.16 a job is known by its fence's address, then by its name. */
#include "parse/driver/decode.h"

/* Sets these engines' keys apart from other drivers'. */
#define KEY_SALT UINT64_C(0x5c4ed00000000000)

static const struct driver scheduler = { .name = "drm" };

static ring_map_fn *const ring_maps[] = { xe_map_ring };

static const struct key keys[] = {
	{ "dev", FIELD_DEVICE, KEY_TEXT },
	{ "ring", FIELD_RING, KEY_TEXT },
	{ "name", FIELD_RING, KEY_TEXT },
	{ "entity", FIELD_CTX, KEY_ADDRESS },
	{ "id", FIELD_SEQNO, KEY_NUMBER },
	{ "fence", FIELD_HANDLE, KEY_ADDRESS_OR_NAME },
	{ "fence_context", FIELD_CTX, KEY_NUMBER },
	{ "fence_seqno", FIELD_SEQNO, KEY_NUMBER },
	{ 0 },
};

uint16_t scheduler_engine(const struct fields *fields, struct catalog *catalog)
{
	struct span device = fields_text(fields, FIELD_DEVICE),
		    ring = fields_text(fields, FIELD_RING);
	uint64_t a = span_hash(ring), b = span_hash(device) ^ KEY_SALT;
	const struct engine_info *engine = catalog_find_engine(catalog, a, b);

	if (!engine)
		engine = catalog_add_engine(catalog, a, b,
					    &(struct engine_spec){ .driver = &scheduler,
								   .device = device,
								   .name = ring });
	return engine->index;
}

static bool decode_job(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	bool by_handle = event->flags & EVENT_BY_HANDLE;

	if (by_handle != fields_have(fields, FIELD_BIT(FIELD_HANDLE)))
		return false;
	if (event->kind == EVENT_SIGNAL)
		return by_handle || fields_have_name(fields);
	if (!fields_have_name(fields) || !fields_text(fields, FIELD_RING).length)
		return false;
	for (size_t i = 0; i < COUNT_OF(ring_maps); i++)
		if (ring_maps[i](fields, catalog, event))
			return true;
	event->engine = scheduler_engine(fields, catalog);
	return true;
}

const struct event_type scheduler_events[] = {
	{ "gpu_scheduler", "drm_sched_job_queue", EVENT_ADD, EVENT_JOB, keys, decode_job },
	{ "gpu_scheduler", "drm_sched_job_run", EVENT_RUN, EVENT_JOB, keys, decode_job },
	{ "gpu_scheduler", "drm_sched_job_done", EVENT_SIGNAL, EVENT_JOB, keys, decode_job },
	{ "gpu_scheduler", "drm_sched_job", EVENT_ADD, EVENT_JOB | EVENT_BY_HANDLE, keys,
	  decode_job },
	{ "gpu_scheduler", "drm_run_job", EVENT_RUN, EVENT_JOB | EVENT_BY_HANDLE, keys,
	  decode_job },
	{ "gpu_scheduler", "drm_sched_process_job", EVENT_SIGNAL, EVENT_JOB | EVENT_BY_HANDLE, keys,
	  decode_job },
	{ 0 },
};
