/* i915, from Linux 4.12 on. */
#include <inttypes.h>
#include <stdio.h>

#include "parse/driver/decode.h"

/* A virtual engine's instance is -2, in 8 bits or in 16. */
#define IS_VIRTUAL(instance) ((instance) == 254 || (instance) == 65534)
#define OTHER_CLASS 65535 /* the GSC engine has none in the user API */

/* How an event names its engine. The gem_ events number only two video rings, the others four. */
enum numbering {
	BY_CLASS,
	BY_GEM_RING,
	BY_RING,
	BY_CARD, /* for the key of any one engine of a card */
};

/* Probes that are set by hand may lack `dev`. */
#define NO_CARD UINT32_MAX
#define ANY_NAMED_CARD (UINT32_MAX - 1)

static const struct driver i915 = {
	.name = "i915",
	.loose_hint =
		"record dma_fence:dma_fence_signaled too, and up to Linux 5.0 i915:intel_engine_notify; "
		"the driver reports an end promptly only while something waits for it",
	.frequency_hint =
		"with --trace, which reads the PMU, or on older kernels i915:intel_gpu_freq_change",
	.has_firmware_scheduler = true,
};

/* clang-format off */
#define ENGINE_KEYS \
	{ "dev", FIELD_DEVICE, KEY_NUMBER }, \
	{ "ring", FIELD_RING, KEY_NUMBER }, \
	{ "engine", FIELD_CLASS, KEY_PAIR }, \
	{ "class", FIELD_CLASS, KEY_NUMBER }, \
	{ "instance", FIELD_INSTANCE, KEY_NUMBER }

#define STEP(step, kind) \
	{ "i915", "i915_request_" step, kind, 0, keys, decode_request }, \
	{ "i915", "i915_gem_request_" step, kind, 0, keys, decode_gem_request }
/* clang-format on */

static const struct key notify_keys[] = {
	ENGINE_KEYS,
	{ "seqno", FIELD_GLOBAL_SEQNO, KEY_NUMBER },
	{ 0 },
};

static const struct key keys[] = {
	ENGINE_KEYS,
	{ "ctx", FIELD_CTX, KEY_NUMBER },
	{ "seqno", FIELD_SEQNO, KEY_NUMBER },
	{ "global", FIELD_GLOBAL_SEQNO, KEY_NUMBER },
	{ "global_seqno", FIELD_GLOBAL_SEQNO, KEY_NUMBER },
	{ "port", FIELD_PORT, KEY_NUMBER },
	{ "completed?", FIELD_COMPLETED, KEY_NUMBER },
	{ "completed", FIELD_COMPLETED, KEY_NUMBER },
	{ 0 },
};

static void ring_to_class(uint32_t ring, uint32_t video_rings, uint32_t *class, uint32_t *instance)
{
	*class = ring < 2 ? ring : ring < 2 + video_rings ? 2 : 3;
	*instance = ring < 2 ? 0 : *class == 2 ? ring - 2 : ring - 2 - video_rings;
}

/* Events without a card are of the first card that is named, whichever of the two comes first. */
static const struct engine_info *engine_of_card(const struct catalog *catalog, uint32_t card)
{
	const struct engine_info *known = catalog_find_engine(catalog, card, BY_CARD),
				 *named = catalog_find_engine(catalog, ANY_NAMED_CARD, BY_CARD);

	if (known || card == NO_CARD)
		return known ? known : named;
	return named ? NULL : catalog_find_engine(catalog, NO_CARD, BY_CARD);
}

/* `number` is a ring, or a class above a 16-bit instance. */
static const struct engine_info *add_engine(struct catalog *catalog, uint32_t card,
					    enum numbering numbering, uint32_t number)
{
	static const char *const classes[] = { "rcs", "bcs", "vcs", "vecs", "ccs" };
	uint32_t class = number >> 16, instance = number & 0xffff;
	char device[16], class_name[24], name[40], ring[16], pair[24];

	if (numbering != BY_CLASS)
		ring_to_class(number, numbering == BY_GEM_RING ? 2 : 4, &class, &instance);

	const char *known = class < COUNT_OF(classes) ? classes[class]
			    : class == OTHER_CLASS    ? "other"
						      : NULL;

	if (known)
		snprintf(class_name, sizeof(class_name), "%s", known);
	else
		snprintf(class_name, sizeof(class_name), "class%" PRIu32 "_", class);
	if (IS_VIRTUAL(instance))
		snprintf(name, sizeof(name), "%s" ANY_ENGINE, class_name);
	else
		snprintf(name, sizeof(name), "%s%" PRIu32, class_name, instance);
	snprintf(device, sizeof(device), "card%" PRIu32, card == NO_CARD ? 0 : card);
	snprintf(pair, sizeof(pair), "%" PRIu32 ":%" PRIu32, class, instance);
	snprintf(ring, sizeof(ring), "%" PRIu32, number);

	const struct engine_info *peer = engine_of_card(catalog, card);
	struct engine_spec spec = {
		.driver = &i915,
		.device = span_of(peer ? peer->device->name : device),
		.name = span_of(name),
		.kind = IS_VIRTUAL(instance) ? ENGINE_VIRTUAL : ENGINE_REAL,
		.class_name = known,
		.ring = numbering == BY_CLASS ? pair : ring,
		.class_instance = pair,
	};

	catalog_add_engine(catalog, card, BY_CARD, &spec);
	if (card != NO_CARD && !catalog_find_engine(catalog, ANY_NAMED_CARD, BY_CARD))
		catalog_add_engine(catalog, ANY_NAMED_CARD, BY_CARD, &spec);
	return catalog_add_engine(catalog, (uint64_t)card << 32 | number, numbering, &spec);
}

static inline bool decode_engine(const struct fields *fields, enum numbering numbering,
				 struct catalog *catalog, struct event *event)
{
	uint32_t card = (uint32_t)fields_number(fields, FIELD_DEVICE, NO_CARD), number;

	if (fields_have(fields, FIELD_BIT(FIELD_CLASS) | FIELD_BIT(FIELD_INSTANCE))) {
		numbering = BY_CLASS;
		number = (uint32_t)fields->number[FIELD_CLASS] << 16 |
			 (uint16_t)fields->number[FIELD_INSTANCE];
	} else if (fields_have(fields, FIELD_BIT(FIELD_RING))) {
		number = (uint32_t)fields->number[FIELD_RING];
	} else {
		return false;
	}

	const struct engine_info *engine =
		catalog_find_engine(catalog, (uint64_t)card << 32 | number, numbering);

	event->engine = (engine ? engine : add_engine(catalog, card, numbering, number))->index;
	return true;
}

static inline bool decode_step(const struct fields *fields, enum numbering numbering,
			       struct catalog *catalog, struct event *event)
{
	if (fields_number(fields, FIELD_PORT, 0))
		event->flags |= EVENT_SECOND_PORT;
	if (!fields_number(fields, FIELD_COMPLETED, 1))
		event->flags |= EVENT_UNFINISHED;
	return fields_have_name(fields) &&
	       (event->kind != EVENT_IN || fields_have(fields, FIELD_BIT(FIELD_PORT))) &&
	       decode_engine(fields, numbering, catalog, event);
}

static bool decode_request(const struct fields *fields, struct catalog *catalog,
			   struct event *event)
{
	return decode_step(fields, BY_RING, catalog, event);
}

static bool decode_gem_request(const struct fields *fields, struct catalog *catalog,
			       struct event *event)
{
	return decode_step(fields, BY_GEM_RING, catalog, event);
}

/*
 * A notify numbers rings as the trace's requests do. Before a ring's first request it can end
 * nothing, so either numbering will do until then.
 */
static bool decode_notify(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	uint64_t ring = fields_number(fields, FIELD_RING, 0);
	uint64_t key = fields_number(fields, FIELD_DEVICE, NO_CARD) << 32 | (uint32_t)ring;
	bool newer = ring > 4 || catalog_find_engine(catalog, key, BY_RING);

	return fields_have(fields, FIELD_BIT(FIELD_GLOBAL_SEQNO)) &&
	       decode_engine(fields, newer ? BY_RING : BY_GEM_RING, catalog, event);
}

static bool decode_frequency(const struct fields *fields, struct catalog *catalog,
			     struct event *event)
{
	(void)catalog;
	return decode_mhz(fields, &i915, event);
}

/* A discrete card's PMU has its address in its name, but its events have only the card's number. */
bool i915_map_counter(struct span pmu, struct span event, struct counter_info *counter)
{
	if (!span_equals(pmu, "i915") && !span_starts_with(pmu, "i915_"))
		return false;
	counter->driver = &i915;
	if (span_ends_with(event, "-busy")) {
		counter->unit = COUNTER_BUSY_NS;
		counter->engine = span_to_utf8(span_without_suffix(event, "-busy"));
		return true;
	}
	/* A second GT has only the media engines. */
	event = span_without_suffix(event, "-gt0");
	counter->unit =
		span_equals(event, "actual-frequency") ? COUNTER_MEGACYCLES : COUNTER_AWAKE_NS;
	return span_equals(event, "actual-frequency") ||
	       span_equals(event, "software-gt-awake-time");
}

const struct event_type i915_events[] = {
	STEP("queue", EVENT_ACTIVITY),
	STEP("add", EVENT_ADD),
	STEP("submit", EVENT_SUBMIT),
	STEP("execute", EVENT_EXECUTE),
	STEP("in", EVENT_IN),
	STEP("out", EVENT_OUT),
	STEP("retire", EVENT_RETIRE),
	STEP("wait_begin", EVENT_WAIT_BEGIN),
	STEP("wait_end", EVENT_WAIT_END),
	/* No kernel has a tracepoint of this name, but --trace sets a probe. */
	{ "i915", "i915_request_unsubmit", EVENT_UNSUBMIT, 0, keys, decode_request },
	{ "i915", "i915_request_guc_submit", EVENT_ACTIVITY, 0, keys, decode_request },
	{ "i915", "intel_engine_notify", EVENT_NOTIFY, 0, notify_keys, decode_notify },
	{ "i915", "intel_gpu_freq_change", EVENT_FREQUENCY, 0, mhz_keys, decode_frequency },
	{ 0 },
};
