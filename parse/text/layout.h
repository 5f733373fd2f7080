/*
 * Finds an event's fields in its printed payload, by their keys, and remembers where they were and
 * which bytes must be what. The scanner then reads similar lines without looking for anything.
 */
#ifndef PARSE_TEXT_LAYOUT_H
#define PARSE_TEXT_LAYOUT_H

#include "parse/driver/prototype.h"
#include "parse/text/shape.h"
#include "parse/trace.h"

/* Where a field's text lies. `base` is 10 or 16, or 0 for text. */
struct site {
	struct span text;
	uint8_t base;
};

struct payload {
	struct fields fields;
	struct site sites[FIELD_COUNT]; /* of the fields that are present */
	uint32_t keys;			/* known or not */
};

/* False if a known key has a value that is not whole, or stands twice. */
bool payload_read(struct span text, const struct key *keys, struct payload *payload);

#define TEMPLATE_BYTES 256
#define TEMPLATE_STEP 64
#define SELECTOR_DIGITS 4

/* A head starts this far before the colon that ends the time. */
#define HEAD_LEAD 11

/* Byte i fits if it is from low[i] to low[i] + range[i]. Past the length, everything fits. */
struct template
{
	uint32_t length;
	uint8_t low[TEMPLATE_BYTES], range[TEMPLATE_BYTES];
};

/* From the last digit of the seconds to the colon after the event's name. */
struct head {
	struct event_count *event;
	const struct event_type *type; /* NULL if its lines are only counted */
	uint8_t fraction_digits;
	bool needs_task;
	struct template template;
};

struct layout {
	const struct head *head;
	uint64_t present;
	uint8_t count;
	struct slot {
		uint8_t field, offset, length, base;
	} slots[FIELD_COUNT];
	/*
	 * In a plain layout the copied fields are decimals of up to eight digits, and all else that
	 * a decoder reads is in a few single digits. Those digits make the prototype's selector.
	 */
	bool plain;
	uint8_t selector_offsets[SELECTOR_DIGITS], copied_ends[FIELD_HANDLE];
	uint64_t copied_masks[FIELD_HANDLE];
	struct template template;
	struct prototypes prototypes;
};

/* A map cannot hold NULL, which is the task of a header that names none. */
struct known_task {
	const struct task *task;
	uint32_t context; /* the flags of an event's origin */
	uint16_t cpu;
};

struct layouts {
	struct map heads, payloads, tasks;
};

static inline uint64_t load_word(const char *at)
{
	uint64_t word;

	memcpy(&word, at, sizeof(word));
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	word = __builtin_bswap64(word);
#endif
	return word;
}

/* Leaves the values of the last `length` digits of a word, 1 to 8. */
static inline uint64_t digits_mask(uint32_t length)
{
	return UINT64_C(0x0f0f0f0f0f0f0f0f) << (64 - 8 * length);
}

/* The last 16 bytes of the name, without any of the time. */
static inline uint64_t head_key(const char *time_colon, const char *name_colon)
{
	size_t length = (size_t)(name_colon - time_colon);
	uint64_t last = load_word(name_colon - 8), before = load_word(name_colon - 16);

	if (length < 16) {
		last >>= length < 8 ? 64 - 8 * length : 0;
		before = length > 8 ? before >> (128 - 8 * length) : 0;
	}
	return last + (before ^ before >> 32) * 0x9e3779b97f4a7c15U + length;
}

/* `spaces` has a bit for each space among the payload's first 64 bytes. */
static inline uint64_t payload_key(uint64_t spaces, size_t length)
{
	return (length < 64 ? spaces & ((UINT64_C(1) << length) - 1) : spaces) + length;
}

/*
 * Learns a line that was read whole. `payload` is NULL for an event that is only counted, and for
 * one of the CPU scheduler. The line must lie in the source's buffer, with its margins.
 */
void layouts_learn(struct layouts *layouts, const struct header *header, struct event_count *event,
		   const struct payload *payload);
void layouts_learn_task(struct layouts *layouts, struct span text, const struct task *task);
void layouts_release(struct layouts *layouts);

#endif
