/*
 * Remembers what a decoder made of an event's other fields, such as its engine and port, so that
 * the next event with the same values needs only its copied fields read.
 */
#ifndef PARSE_DRIVER_PROTOTYPE_H
#define PARSE_DRIVER_PROTOTYPE_H

#include "parse/driver/decode.h"

#define PROTOTYPE_BITS 7

struct prototype {
	uint64_t selector; /* the other fields' values, packed by the caller */
	uint32_t version;  /* the catalog's: a new engine may change what a decoder does */
	uint8_t decoded[sizeof(struct event) -
			offsetof(struct event, flags)]; /* flags, engine, kind */
};

/* Zero it to start. */
struct prototypes {
	struct prototype all[1 << PROTOTYPE_BITS];
};

/* Whether the type's decoder derives only an engine and flags, which is all a prototype holds. */
static inline bool prototypes_serve(const struct event_type *type)
{
	return !(type->flags & EVENT_JOB) && type->keys != signal_with_timeline.keys &&
	       type->kind <= EVENT_NOTIFY;
}

/* A selector may be four small numbers, which the golden ratio's low half would map too close. */
static inline struct prototype *prototype_for(struct prototypes *prototypes, uint64_t selector)
{
	return &prototypes->all[selector * UINT64_C(0x9e3779b93c6ea54f) >> (64 - PROTOTYPE_BITS)];
}

/* Sets all but the copied numbers, the time and the task. False if the event must be decoded. */
static inline bool prototypes_apply(struct prototypes *prototypes, uint64_t selector,
				    const struct catalog *catalog, struct event *event)
{
	const struct prototype *prototype = prototype_for(prototypes, selector);

	event->gpu.handle = 0;
	memcpy((char *)event + offsetof(struct event, flags), prototype->decoded,
	       sizeof(prototype->decoded));
	return prototype->selector == selector && prototype->version == catalog->version;
}

static inline void prototypes_learn(struct prototypes *prototypes, uint64_t selector,
				    const struct catalog *catalog, const struct event *event)
{
	struct prototype *prototype = prototype_for(prototypes, selector);

	prototype->selector = selector;
	prototype->version = catalog->version;
	memcpy(prototype->decoded, (const char *)event + offsetof(struct event, flags),
	       sizeof(prototype->decoded));
}

#endif
