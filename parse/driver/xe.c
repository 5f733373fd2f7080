/*
 * Xe. Each queue has a scheduler of its own, named by class and GuC id, so a ring is no engine.
 * A queue event, which follows each run on the same thread, names the engine.
 */
#include <inttypes.h>

#include "base/strbuf.h"
#include "parse/driver/decode.h"

#define KEY_SALT UINT64_C(0x8e8e000000000000)
#define NO_CLASS 0xff
#define GUC_STATE_KILLED 0x80
#define DUPLICATE (EVENT_JOB | EVENT_BY_HANDLE | EVENT_DUPLICATE)

enum xe_class {
	XE_RENDER,
	XE_VIDEO,
	XE_ENHANCE,
	XE_COPY,
	XE_OTHER,
	XE_COMPUTE,
};

static const char *const classes[] = { "rcs", "vcs", "vecs", "bcs", "gsc", "ccs" };

static const struct driver xe = {
	.name = "xe",
	.unplaced_hint = "record 'xe:xe_exec_queue_s*' too",
	.completed_at_dispatch_reason =
		"Xe reports the jobs of long-running compute queues as finished at once",
	.frequency_hint = "with --trace, which reads the PMU from Linux 6.16 on",
	.has_firmware_scheduler = true,
};

static const struct key queue_keys[] = {
	{ "dev", FIELD_DEVICE, KEY_TEXT },
	{ "", FIELD_CLASS, KEY_PAIR },
	{ "class", FIELD_CLASS, KEY_NUMBER },
	{ "logical_mask", FIELD_INSTANCE, KEY_NUMBER },
	{ "gt", FIELD_TILE, KEY_NUMBER },
	{ "gt_id", FIELD_TILE, KEY_NUMBER },
	{ "guc_id", FIELD_QUEUE, KEY_NUMBER },
	{ "width", FIELD_WIDTH, KEY_NUMBER },
	{ 0 },
};

static const struct key timeout_keys[] = {
	{ "dev", FIELD_DEVICE, KEY_TEXT },
	{ "guc_id", FIELD_QUEUE, KEY_NUMBER },
	{ "guc_state", FIELD_STATE, KEY_NUMBER },
	{ 0 },
};

static const struct key job_keys[] = {
	{ "dev", FIELD_DEVICE, KEY_TEXT },
	{ "fence", FIELD_HANDLE, KEY_ADDRESS },
	{ "seqno", FIELD_SEQNO, KEY_NUMBER },
	{ "gt", FIELD_TILE, KEY_NUMBER },
	{ "gt_id", FIELD_TILE, KEY_NUMBER },
	{ "guc_id", FIELD_QUEUE, KEY_NUMBER },
	{ 0 },
};

static bool is_single(uint32_t mask)
{
	return mask && !(mask & (mask - 1));
}

/* Invalidations have schedulers under their bind queue's name, and run on no engine. */
static const struct engine_info *add_invalidations(struct catalog *catalog, struct span device,
						   uint64_t device_key)
{
	struct engine_spec spec = {
		.driver = &xe,
		.device = device,
		.name = span_of("tlb-invalidation"),
		.traits = { .side_by_side = true, .outside_gpu = true },
	};

	return catalog_add_engine(catalog, UINT64_MAX, device_key, &spec);
}

static const char *class_name_of(uint8_t class)
{
	return class < COUNT_OF(classes) ? classes[class] : ANY_CLASS;
}

static struct strbuf name_of(uint8_t class, uint32_t mask, uint8_t gt)
{
	bool media = class == XE_VIDEO || class == XE_ENHANCE || class == XE_OTHER;
	struct strbuf name = { 0 };

	strbuf_addf(&name, "%s", class_name_of(class));
	if (is_single(mask))
		strbuf_addf(&name, "%d", __builtin_ctz(mask));
	else
		strbuf_addf(&name, ANY_ENGINE);
	/* The media engines of a single tile sit on GT 1. Any further GT repeats the names. */
	if (gt > media)
		strbuf_addf(&name, "-gt%" PRIu8, gt);
	return name;
}

/* A mask of 0 gives the stand-in for jobs that are not placed yet. */
static uint16_t engine_of(struct catalog *catalog, struct span device, uint8_t class, uint32_t mask,
			  uint8_t gt)
{
	uint64_t a = (uint64_t)gt << 40 | (uint64_t) class << 32 | mask,
		 b = span_hash(device) ^ KEY_SALT;
	const struct engine_info *engine = catalog_find_engine(catalog, a, b);

	if (engine)
		return engine->index;

	bool single = is_single(mask);
	struct strbuf name = name_of(class, mask, gt);
	struct engine_spec spec = {
		.driver = &xe,
		.device = device,
		.name = span_of(name.text),
		.class_name = class_name_of(class),
		.kind = single ? ENGINE_REAL : ENGINE_UNPLACED,
	};

	/* Only kernels whose scheduler events name a device have schedulers for invalidations. */
	if (class == XE_COPY && !single && device.length)
		spec.traits.never_placed = add_invalidations(catalog, device, b);
	return catalog_add_engine(catalog, a, b, &spec)->index;
}

bool xe_map_ring(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	struct span ring = fields_text(fields, FIELD_RING), name = ring;
	uint64_t queue;

	while (name.length && is_digit(name.at[name.length - 1]))
		name.length--;
	if (name.length < 3 || name.length > 5 ||
	    !span_to_number(span_after(ring, name.length), 10, &queue))
		return false;
	if (span_equals(name, "gsccs"))
		name.length = 3;
	for (size_t class = 0; class < COUNT_OF(classes); class ++) {
		if (span_equals(name, classes[class])) {
			event->engine = engine_of(catalog, fields_text(fields, FIELD_DEVICE),
						  (uint8_t) class, 0, 0);
			event->gpu.queue = (uint32_t)queue;
			return true;
		}
	}
	return false;
}

static bool decode_queue(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	if (!fields_have(fields, FIELD_BIT(FIELD_CLASS) | FIELD_BIT(FIELD_INSTANCE) |
					 FIELD_BIT(FIELD_QUEUE)))
		return false;

	struct placement_event *placement = &event->placement;
	uint32_t mask = (uint32_t)fields->number[FIELD_INSTANCE];
	uint64_t width = is_single(mask) ? fields_number(fields, FIELD_WIDTH, 1) : 1;

	placement->queue = (uint32_t)fields->number[FIELD_QUEUE];
	/* A parallel job holds the mask's engine and the next ones. */
	do
		placement->engines[placement->width] = (uint8_t)engine_of(
			catalog, fields_text(fields, FIELD_DEVICE),
			(uint8_t)fields->number[FIELD_CLASS], mask << placement->width,
			(uint8_t)fields_number(fields, FIELD_TILE, 0));
	while (++placement->width < width && placement->width < MAX_WIDTH &&
	       mask << placement->width);
	event->engine = placement->engines[0];
	return true;
}

/* A queue's number is unique only within a GT, which holds some of the classes. */
static bool decode_reset(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	event->flags |= EVENT_ON_RING;
	event->reset.queue = (uint32_t)fields_number(fields, FIELD_QUEUE, 0);
	event->engine = engine_of(catalog, fields_text(fields, FIELD_DEVICE),
				  (uint8_t)fields_number(fields, FIELD_CLASS, NO_CLASS), 0, 0);
	return fields_have(fields, FIELD_BIT(FIELD_QUEUE));
}

/* Closing a queue that still has jobs takes them through the timeout handler. */
static bool decode_timeout(const struct fields *fields, struct catalog *catalog,
			   struct event *event)
{
	event->reset.is_routine = fields_number(fields, FIELD_STATE, 0) & GUC_STATE_KILLED;
	return decode_reset(fields, catalog, event);
}

static bool decode_job(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	uint64_t needed = FIELD_BIT(FIELD_HANDLE) | FIELD_BIT(FIELD_SEQNO);

	if (!fields_have(fields,
			 event->kind == EVENT_SIGNAL ? needed : needed | FIELD_BIT(FIELD_QUEUE)))
		return false;
	if (event->kind == EVENT_SIGNAL)
		return true;
	event->gpu.queue = (uint32_t)fields->number[FIELD_QUEUE];
	event->gpu.ctx = fields_number(fields, FIELD_TILE, 0) << 32 | event->gpu.queue;
	event->engine = engine_of(catalog, fields_text(fields, FIELD_DEVICE), NO_CLASS, 0, 0);
	return true;
}

/* The value of NAME=VALUE in a list with commas: 0 if it is left out, UINT64_MAX if it is bad. */
static uint64_t term_of(struct span terms, const char *name)
{
	uint64_t value = 0;

	while (terms.length) {
		struct span term = span_take(&terms, ',');

		if (span_equals(span_take(&term, '='), name) && !span_to_number(term, 10, &value))
			return UINT64_MAX;
	}
	return value;
}

/* Such as xe_0000_03_00.0/engine-active-ticks,gt=0,engine_class=1,engine_instance=0/. */
bool xe_map_counter(struct span pmu, struct span event, struct counter_info *counter)
{
	/* The PMU numbers the classes as the user API does. */
	static const uint8_t class_of[] = { XE_RENDER, XE_COPY, XE_VIDEO, XE_ENHANCE, XE_COMPUTE };
	struct span name = span_take(&event, ',');
	uint64_t class = term_of(event, "engine_class"),
		 instance = term_of(event, "engine_instance"), gt = term_of(event, "gt");
	bool is_active = span_equals(name, "engine-active-ticks"),
	     is_of_engine = is_active || span_equals(name, "engine-total-ticks");

	if (!span_starts_with(pmu, "xe_") || term_of(event, "function") ||
	    !(is_of_engine ? class < COUNT_OF(class_of) && instance < 32 && gt <= UINT8_MAX
			   : span_equals(name, "gt-actual-frequency") && !gt))
		return false;
	counter->driver = &xe;
	counter->unit = is_active      ? COUNTER_BUSY_TICKS
			: is_of_engine ? COUNTER_ALL_TICKS
				       : COUNTER_MHZ;
	counter->device = span_to_utf8(span_after(pmu, strlen("xe_")));
	for (char *c = counter->device; (c = strchr(c, '_'));)
		*c = ':';
	if (is_of_engine)
		counter->engine = memory_copy_string(
			name_of(class_of[class], UINT32_C(1) << instance, (uint8_t)gt).text);
	return true;
}

const struct event_type xe_events[] = {
	{ "xe", "xe_exec_queue_submit", EVENT_PLACE, 0, queue_keys, decode_queue },
	{ "xe", "xe_exec_queue_scheduling_enable", EVENT_PLACE, 0, queue_keys, decode_queue },
	{ "xe", "xe_sched_job_exec", EVENT_ADD, DUPLICATE, job_keys, decode_job },
	{ "xe", "xe_sched_job_run", EVENT_RUN, DUPLICATE, job_keys, decode_job },
	{ "xe", "xe_hw_fence_signal", EVENT_SIGNAL, DUPLICATE, job_keys, decode_job },
	{ "xe", "xe_sched_job_timedout", EVENT_RESET, 0, timeout_keys, decode_timeout },
	{ "xe", "xe_sched_job_ban", EVENT_RESET, 0, queue_keys, decode_reset },
	{ "xe", "xe_exec_queue_reset", EVENT_RESET, 0, queue_keys, decode_reset },
	{ "xe", "xe_exec_queue_memory_cat_error", EVENT_RESET, 0, queue_keys, decode_reset },
	{ 0 },
};
