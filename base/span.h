/* Borrowed bytes with a length, and the numbers and text in them. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct span {
	const char *at;
	size_t length;
};

static inline struct span span_of(const char *text)
{
	return (struct span){ text, strlen(text) };
}

static inline struct span span_between(const char *start, const char *end)
{
	return (struct span){ start, (size_t)(end - start) };
}

static inline const char *span_end(struct span span)
{
	return span.at + span.length;
}

static inline struct span span_after(struct span span, size_t skipped)
{
	return (struct span){ span.at + skipped, span.length - skipped };
}

/* The first `most` bytes, or all of a shorter span. */
static inline struct span span_clip(struct span span, uint64_t most)
{
	return (struct span){ span.at, span.length < most ? span.length : (size_t)most };
}

/* Fills `size` bytes with as much as fits before a NUL, and then with zeros. */
static inline void span_copy_to(char *into, size_t size, struct span span)
{
	memset(into, 0, size);
	memcpy(into, span.at, span_clip(span, size - 1).length);
}

/* Unlike those of ctype.h, these are the same in every locale. */
static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

bool span_equals(struct span span, const char *text);
bool span_starts_with(struct span span, const char *text);
bool span_ends_with(struct span span, const char *text);
struct span span_without_prefix(struct span text, const char *prefix);
struct span span_without_suffix(struct span text, const char *suffix);
struct span span_trim(struct span span);

bool span_contains(struct span span, const char *text);

/* What precedes the first `text`, or else all of the span. */
struct span span_before(struct span span, const char *text);

/* Takes from `rest` what precedes `separator`, and the separator too. */
struct span span_take(struct span *rest, char separator);

/* The round brackets that end the text, with what is between them; empty if there are none. */
struct span span_last_brackets(struct span text);

uint64_t span_hash(struct span span);

/* Whole spans only. A leading 0x means base 16, whatever `base` is. */
bool span_to_number(struct span span, uint32_t base, uint64_t *number);

/* A copy that is valid UTF-8, with U+FFFD for each byte that is not. The caller frees it. */
char *span_to_utf8(struct span span);

/* The length of the UTF-8 character at the start, which it decodes; 0 if there is none. */
size_t span_decode_utf8(struct span span, uint32_t *character);

#endif
