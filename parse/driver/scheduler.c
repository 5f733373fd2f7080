/* The DRM scheduler. Up to Linux 6.16 a job is known by its fence's address, then by its name. */
#include <inttypes.h>
#include <stdio.h>

#include "parse/driver/decode.h"

/* Sets these engines' keys apart from other drivers'. */
#define KEY_SALT UINT64_C(0x5c4ed00000000000)

#define BY_HANDLE (EVENT_JOB | EVENT_BY_HANDLE)

/* Newer kernels add the client, the group and the queue to this. */
#define PANTHOR_QUEUE "panthor-queue"

/* Stands for all rings where not even the address of a ring's name is left, as in Perfetto. */
#define UNNAMED_RINGS "unnamed"

const struct driver scheduler_driver = {
	.name = "drm",
	.frequency_hint =
		"devfreq:devfreq_frequency, if devfreq sets this GPU's clock; amdgpu has no event for it",
	.unplaced_hint =
		"record dma_fence:dma_fence_init too, as this kernel's job events hold only the address of a ring's name",
};

static ring_map_fn *const ring_maps[] = { xe_map_ring };

/* Rings that are not simply an engine of the GPU, which runs one job at a time. */
static const struct {
	const char *name;
	struct ring_traits traits;
} odd_rings[] = {
	{ UNNAMED_RINGS, { .side_by_side = true } },
	{ "nouveau_sched", { .side_by_side = true } },
	{ "pan_js", { .side_by_side = true } },
	{ PANTHOR_QUEUE, { .side_by_side = true } },
	{ "pvr-queue", { .side_by_side = true } },
	{ "amdxdna_js", { .side_by_side = true, .outside_gpu = true } },
	{ "msm-vm-bind", { .side_by_side = true, .outside_gpu = true } },
	{ "panthor-vm-bind", { .side_by_side = true, .outside_gpu = true } },
	{ "v3d_cpu", { .outside_gpu = true } },
	{ "gfx_high", { .priority_of = "gfx" } },
	{ "gfx_low", { .priority_of = "gfx" } },
	{ "ring0", { .priority_of = "adreno" } },
	{ "ring1", { .priority_of = "adreno" } },
	{ "ring2", { .priority_of = "adreno" } },
	{ "ring3", { .priority_of = "adreno" } },
};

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

static const struct key wait_dep_keys[] = {
	{ "ring", FIELD_RING, KEY_TEXT },
	{ "name", FIELD_RING, KEY_TEXT },
	{ "id", FIELD_SEQNO, KEY_NUMBER },
	{ "fence", FIELD_BLOCKER_HANDLE, KEY_ADDRESS },
	{ "context", FIELD_BLOCKER_CTX, KEY_NUMBER },
	{ "ctx", FIELD_BLOCKER_CTX, KEY_NUMBER },
	{ "seq", FIELD_BLOCKER_SEQNO, KEY_NUMBER },
	{ "seqno", FIELD_BLOCKER_SEQNO, KEY_NUMBER },
	{ 0 },
};

static const struct key dependency_keys[] = {
	{ "fence", FIELD_CTX, KEY_PAIR },
	{ "fence", FIELD_BLOCKER_CTX, KEY_PAIR },
	{ "fence_context", FIELD_CTX, KEY_NUMBER },
	{ "fence_seqno", FIELD_SEQNO, KEY_NUMBER },
	{ "ctx", FIELD_BLOCKER_CTX, KEY_NUMBER },
	{ "seqno", FIELD_BLOCKER_SEQNO, KEY_NUMBER },
	{ 0 },
};

static bool is_address(struct span name)
{
	uint64_t address;

	return (name.length == 8 || name.length == 16) && span_to_number(name, 16, &address);
}

static const struct engine_info *add_engine(struct catalog *catalog, uint64_t a, uint64_t b,
					    struct span device, struct span ring)
{
	struct engine_spec spec = { .driver = &scheduler_driver, .device = device, .name = ring };

	if (is_address(ring) || span_equals(ring, UNNAMED_RINGS)) {
		spec.kind = ENGINE_UNPLACED;
		spec.class_name = "ring";
	}
	for (size_t i = 0; i < COUNT_OF(odd_rings); i++)
		if (span_equals(ring, odd_rings[i].name))
			spec.traits = odd_rings[i].traits;
	/* Rockchip's NPU names the ring of each core after its device, such as fdab0000.npu. */
	spec.traits.outside_gpu |= span_ends_with(ring, ".npu");
	return catalog_add_engine(catalog, a, b, &spec);
}

void scheduler_set_ring(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	struct span device = fields_text(fields, FIELD_DEVICE),
		    ring = fields_text(fields, FIELD_RING);
	char address[17];

	for (size_t i = 0; i < COUNT_OF(ring_maps); i++)
		if (ring_maps[i](fields, catalog, event))
			return;
	/* Before Linux 5.19 a record holds only the name's address, which perf prints like this. */
	if (!ring.length) {
		snprintf(address, sizeof(address), "%" PRIx64, fields->number[FIELD_RING]);
		ring = span_of(fields->number[FIELD_RING] ? address : UNNAMED_RINGS);
	} else if (span_starts_with(ring, PANTHOR_QUEUE "-")) {
		ring.length = strlen(PANTHOR_QUEUE);
	}

	uint64_t a = span_hash(ring), b = span_hash(device) ^ KEY_SALT;
	const struct engine_info *engine = catalog_find_engine(catalog, a, b);

	event->engine = (engine ? engine : add_engine(catalog, a, b, device, ring))->index;
}

static bool decode_ring(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	if (!fields_have(fields, FIELD_BIT(FIELD_RING)))
		return false;
	scheduler_set_ring(fields, catalog, event);
	return true;
}

static bool decode_job(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	bool by_handle = event->flags & EVENT_BY_HANDLE;

	if (by_handle != fields_have(fields, FIELD_BIT(FIELD_HANDLE)))
		return false;
	if (event->kind == EVENT_SIGNAL)
		return by_handle || fields_have_name(fields);
	return fields_have_name(fields) && decode_ring(fields, catalog, event);
}

static bool decode_dependency(const struct fields *fields, struct catalog *catalog,
			      struct event *event)
{
	if (!fields_have(fields, FIELD_BIT(FIELD_SEQNO) | FIELD_BIT(FIELD_BLOCKER_CTX) |
					 FIELD_BIT(FIELD_BLOCKER_SEQNO)))
		return false;
	event->gpu.blocker = (struct fence_name){ (uint32_t)fields->number[FIELD_BLOCKER_CTX],
						  (uint32_t)fields->number[FIELD_BLOCKER_SEQNO] };
	if (!(event->flags & EVENT_BY_HANDLE))
		return fields_have_name(fields);
	event->gpu.blocker_handle = fields_number(fields, FIELD_BLOCKER_HANDLE, 0);
	return fields_have(fields, FIELD_BIT(FIELD_BLOCKER_HANDLE)) &&
	       decode_ring(fields, catalog, event);
}

/* clang-format off */
#define EVENT(name, ...) { "gpu_scheduler", name, __VA_ARGS__ }
/* clang-format on */

const struct event_type scheduler_events[] = {
	EVENT("drm_sched_job_queue", EVENT_ADD, EVENT_JOB, keys, decode_job),
	EVENT("drm_sched_job_run", EVENT_RUN, EVENT_JOB, keys, decode_job),
	EVENT("drm_sched_job_done", EVENT_SIGNAL, EVENT_JOB, keys, decode_job),
	EVENT("drm_sched_job_add_dep", EVENT_DEPENDENCY, EVENT_JOB, dependency_keys,
	      decode_dependency),
	EVENT("drm_sched_job_unschedulable", EVENT_BLOCKED, EVENT_JOB, dependency_keys,
	      decode_dependency),
	EVENT("drm_sched_job", EVENT_ADD, BY_HANDLE, keys, decode_job),
	EVENT("drm_run_job", EVENT_RUN, BY_HANDLE, keys, decode_job),
	EVENT("drm_sched_process_job", EVENT_SIGNAL, BY_HANDLE, keys, decode_job),
	EVENT("drm_sched_job_wait_dep", EVENT_DEPENDENCY, BY_HANDLE, wait_dep_keys,
	      decode_dependency),
	{ 0 },
};
