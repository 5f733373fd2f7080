/* Finds an event's fields in its printed payload, by their keys. */
#ifndef PARSE_TEXT_PAYLOAD_H
#define PARSE_TEXT_PAYLOAD_H

#include "parse/driver/decode.h"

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

/* Takes the next word from `rest`. It is empty at the end. */
struct span payload_next_word(struct span *rest);

#endif
