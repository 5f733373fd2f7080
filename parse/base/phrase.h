/* A message that is built piece by piece. Zero it to start; what does not fit is cut off. */
#ifndef PARSE_BASE_PHRASE_H
#define PARSE_BASE_PHRASE_H

#include "parse/base/memory.h"

struct phrase {
	char text[1024];
	size_t length;
};

void phrase_add(struct phrase *phrase, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds an item, after `separator` unless it is the first. A list that grows too long ends in "...".
 */
void phrase_list(struct phrase *phrase, const char *separator, const char *format, ...)
	PRINTF_LIKE(3, 4);

#endif
