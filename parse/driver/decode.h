/*
 * The kernel events that we know. Every format fills a `struct fields` by an event's keys,
 * and its driver turns that into a `struct event`.
 */
#ifndef PARSE_DRIVER_DECODE_H
#define PARSE_DRIVER_DECODE_H

#include "parse/catalog.h"
#include "parse/event.h"

/* A printed pair, A:B, fills a field and the one after it. */
enum field_id {
	/* These are copied to the event's `gpu` as they are. A decoder may only test for them. */
	FIELD_CTX,
	FIELD_SEQNO,
	FIELD_GLOBAL_SEQNO,
	FIELD_HANDLE,

	FIELD_CLASS,
	FIELD_INSTANCE, /* for Xe, a mask of them */
	FIELD_RING_ID,
	FIELD_RING_SEQNO, /* only as the other half of that pair */
	FIELD_QUEUE,
	FIELD_TEXT,
	FIELD_DEVICE,
	FIELD_RING,
	FIELD_PORT,
	FIELD_COMPLETED,
	FIELD_STATE,
	FIELD_TILE,
	FIELD_WIDTH,
	FIELD_BLOCKER_CTX,
	FIELD_BLOCKER_SEQNO,
	FIELD_BLOCKER_HANDLE,
	FIELD_TICKS,
	FIELD_ELAPSED,
	FIELD_FREQUENCY,
	FIELD_FILE,
	FIELD_CRTC,
	FIELD_SEQUENCE,
	FIELD_TID,
	FIELD_PREVIOUS_TID,
	FIELD_PREVIOUS_COMM,
	FIELD_CPU,
	FIELD_BYTES,
	FIELD_TYPE,
	FIELD_FLAGS,
	FIELD_COUNT,
};

#define COPIED_FIELDS (FIELD_HANDLE + 1)
#define FIELD_BIT(field) (UINT64_C(1) << (field))

/* Only the fields that are present are set. The number of a text is 0. */
struct fields {
	uint64_t present;
	uint64_t number[FIELD_COUNT];
	struct span text[FIELD_COUNT];
};

enum key_form {
	KEY_NUMBER,
	KEY_RIGHTMOST_NUMBER, /* free text before it may imitate the key */
	KEY_ADDRESS,
	KEY_PAIR,
	KEY_ADDRESS_OR_NAME, /* an address, or CTX:SEQNO */
	/* From here on they are text. */
	KEY_TEXT,
	KEY_LEFTMOST_WORD, /* free text after it may imitate the key */
	KEY_LONG_WORD,	   /* the same, but a short one may be left out, which is much faster */
};

/* With its NUL. It is a power of two, so that a mask can test a field's length against it. */
#define LONG_WORD_BYTES 16

/*
 * Lists of keys hold the printed names and the kernel's own, and end with a NULL name. A name that
 * is printed twice is listed twice in a row.
 */
struct key {
	const char *name; /* "" for a value that is printed without one */
	enum field_id field;
	enum key_form form;
};

/* These serve several tables. */
extern const struct key no_keys[], mhz_keys[], vblank_keys[];

struct event_type {
	const char *system, *name;
	enum event_kind kind;
	uint32_t flags;
	const struct key *keys;
	/* Adds to the event; false if a field is missing. NULL requires every key's field. */
	bool (*decode)(const struct fields *fields, struct catalog *catalog, struct event *event);
};

/* Each driver's table, which ends with a NULL name. */
extern const struct event_type i915_events[], scheduler_events[], amdgpu_events[], xe_events[],
	v3d_events[], msm_events[], virtio_events[], fence_events[], common_events[];

/* These are looked for only when they are needed. */
extern const struct event_type frame_events[], any_event, signal_with_timeline;

/* Decodes any event of a vblank. Old kernels give no file. */
bool vblank_decode(const struct fields *fields, struct catalog *catalog, struct event *event);

/* That of every ring which no other driver claims. */
extern const struct driver scheduler_driver;

/* Sets the engine, and the queue, of a scheduler's ring, whichever event names it. */
void scheduler_set_ring(const struct fields *fields, struct catalog *catalog, struct event *event);

/* The same if the ring is one of this driver's, whose name is not that of an engine. */
typedef bool ring_map_fn(const struct fields *fields, struct catalog *catalog, struct event *event);

ring_map_fn xe_map_ring;

/* Fills in the unit, the driver and the names of PMU/EVENT/, if that is one of this driver's. */
typedef bool counter_map_fn(struct span pmu, struct span event, struct counter_info *counter);

counter_map_fn i915_map_counter, xe_map_counter;

/* Adds the counter that perf calls by this name. NULL if we know of none. */
const struct counter_info *decode_counter(struct span name, struct catalog *catalog);

/* Walks the events of every driver: pass NULL for the first. NULL follows the last. */
const struct event_type *decode_next(const struct event_type *type);

/* The event of this name in any driver's table, or in the given one. NULL if there is none. */
const struct event_type *decode_find(struct span name);
const struct event_type *decode_find_in(const struct event_type *table, struct span name);

/* The event that ends the requests which this one names. */
const struct event_type *decode_end_of(const struct event_type *type);

/* Whether the event's driver is the one that has this ring. */
bool decode_is_about(const struct event_type *type, const struct engine_info *ring);

static inline bool fields_have(const struct fields *fields, uint64_t bits)
{
	return (fields->present & bits) == bits;
}

static inline uint64_t fields_number(const struct fields *fields, enum field_id field,
				     uint64_t fallback)
{
	/* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): `present` guards it. */
	return fields->present & FIELD_BIT(field) ? fields->number[field] : fallback;
}

static inline struct span fields_text(const struct fields *fields, enum field_id field)
{
	return fields->present & FIELD_BIT(field) ? fields->text[field] : (struct span){ "", 0 };
}

static inline bool fields_have_name(const struct fields *fields)
{
	return fields_have(fields, FIELD_BIT(FIELD_CTX) | FIELD_BIT(FIELD_SEQNO));
}

/* For a driver whose event has `mhz_keys`. */
static inline bool decode_mhz(const struct fields *fields, const struct driver *driver,
			      struct event *event)
{
	event->frequency =
		(struct frequency_event){ driver,
					  (uint32_t)fields_number(fields, FIELD_FREQUENCY, 0) };
	return fields_have(fields, FIELD_BIT(FIELD_FREQUENCY));
}

/* Most events fire in whichever task was interrupted, which is not worth naming. */
static inline bool decode_needs_task(const struct event_type *type)
{
	const uint64_t kinds = EVENT_BIT(EVENT_ADD) | WAIT_BEGIN_EVENTS | WAIT_END_EVENTS |
			       EVENT_BIT(EVENT_PLACE) | EVENT_BIT(EVENT_FENCE_INIT) |
			       EVENT_BIT(EVENT_MARK) | EVENT_BIT(EVENT_CALL) |
			       EVENT_BIT(EVENT_SWITCH) | EVENT_BIT(EVENT_WAKING) |
			       EVENT_BIT(EVENT_BUFFER_MOVE);

	return (kinds & EVENT_BIT(type->kind)) || (type->flags & (EVENT_JOB | EVENT_BOUNDS_FRAME));
}

/* Leaves the time and the task to the caller. */
static inline bool decode_event(const struct event_type *type, const struct fields *fields,
				struct catalog *catalog, struct event *event)
{
	*event = (struct event){
		.gpu.ctx = fields_number(fields, FIELD_CTX, 0),
		.gpu.handle = fields_number(fields, FIELD_HANDLE, 0),
		.gpu.seqno = (uint32_t)fields_number(fields, FIELD_SEQNO, 0),
		.gpu.global_seqno = (uint32_t)fields_number(fields, FIELD_GLOBAL_SEQNO, 0),
		.kind = (uint8_t)type->kind,
		.flags = type->flags,
	};
	if (type->kind == EVENT_RESET)
		event->reset.type = type;
	else if (type->kind == EVENT_CALL)
		event->call.type = type;
	for (const struct key *key = type->keys; !type->decode && key->name; key++)
		if (!fields_have(fields, FIELD_BIT(key->field)))
			return false;
	return !type->decode || type->decode(fields, catalog, event);
}

#endif
