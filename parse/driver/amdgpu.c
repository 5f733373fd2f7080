/* amdgpu's own events. They name the scheduler's finished fence, whose signal ends the job. */
#include "parse/driver/decode.h"

/* Old kernels print an address as `ring_name`, so the ring is taken from `timeline`. */
static const struct key keys[] = {
	{ "timeline", FIELD_RING, KEY_TEXT },
	{ "context", FIELD_CTX, KEY_NUMBER },
	{ "seqno", FIELD_SEQNO, KEY_NUMBER },
	{ "fence", FIELD_HANDLE, KEY_ADDRESS_OR_NAME },
	{ 0 },
};

static bool decode_job(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	if (!fields_have_name(fields) || !fields_text(fields, FIELD_RING).length)
		return false;
	scheduler_set_ring(fields, catalog, event);
	return true;
}

const struct event_type amdgpu_events[] = {
	{ "amdgpu", "amdgpu_cs_ioctl", EVENT_ADD, EVENT_JOB | EVENT_DUPLICATE, keys, decode_job },
	{ "amdgpu", "amdgpu_sched_run_job", EVENT_RUN, EVENT_JOB | EVENT_DUPLICATE, keys,
	  decode_job },
	/* ROCm's own build of the driver has this, and every ROCm program fires it as it starts. */
	{ "amdkfd", "kfd_map_memory_to_gpu_start", EVENT_UNSEEN_WORK, 0, no_keys, NULL },
	{ 0 },
};
