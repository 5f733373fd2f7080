/* A message that is built piece by piece. Zero it to start; what does not fit is cut off. */
#ifndef BASE_STRBUF_H
#define BASE_STRBUF_H

#include "base/memory.h"

struct strbuf {
	char text[1024];
	size_t length;
};

void strbuf_addf(struct strbuf *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds an item, after `separator` unless it is the first. An overlong list ends in "...". */
void strbuf_list(struct strbuf *buffer, const char *separator, const char *format, ...)
	PRINTF_LIKE(3, 4);

/* The ending of a noun that follows this number. */
static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

#endif
