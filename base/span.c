#include "base/span.h"

#include "base/memory.h"

bool span_equals(struct span span, const char *text)
{
	return span.length == strlen(text) && span_starts_with(span, text);
}

bool span_starts_with(struct span span, const char *text)
{
	size_t length = strlen(text);

	return span.length >= length && (!length || !memcmp(span.at, text, length));
}

bool span_ends_with(struct span span, const char *text)
{
	size_t length = strlen(text);

	return span.length >= length && span_equals(span_after(span, span.length - length), text);
}

struct span span_without_prefix(struct span text, const char *prefix)
{
	return span_starts_with(text, prefix) ? span_after(text, strlen(prefix)) : text;
}

struct span span_without_suffix(struct span text, const char *suffix)
{
	text.length -= span_ends_with(text, suffix) ? strlen(suffix) : 0;
	return text;
}

struct span span_before(struct span span, const char *text)
{
	const char *found = span.length ? memmem(span.at, span.length, text, strlen(text)) : NULL;

	return found ? span_between(span.at, found) : span;
}

bool span_contains(struct span span, const char *text)
{
	return span_before(span, text).length < span.length;
}

struct span span_trim(struct span span)
{
	while (span.length && is_blank(span.at[0]))
		span = span_after(span, 1);
	while (span.length && is_blank(span.at[span.length - 1]))
		span.length--;
	return span;
}

struct span span_take(struct span *rest, char separator)
{
	const char *found = memchr(rest->at, separator, rest->length);
	struct span taken = found ? span_between(rest->at, found) : *rest;

	*rest = span_after(*rest, taken.length + (found != NULL));
	return taken;
}

struct span span_last_brackets(struct span text)
{
	size_t depth = 0;

	for (size_t i = span_ends_with(text, ")") ? text.length : 0; i--;) {
		depth += text.at[i] == ')';
		if (text.at[i] == '(' && !--depth)
			return span_after(text, i);
	}
	return span_after(text, text.length);
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ hash >> 31) * 0xbf58476d1ce4e5b9U;
	return (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15U;
}

uint64_t span_hash(struct span span)
{
	uint64_t hash = span.length, word = 0;

	if (span.length < sizeof(word)) {
		for (size_t i = 0; i < span.length; i++)
			word = word << 8 | (uint8_t)span.at[i];
		return mix(hash, word);
	}

	/* The last word may overlap the one before it. */
	const char *last = span_end(span) - sizeof(word);

	for (const char *at = span.at; at < last; at += sizeof(word)) {
		memcpy(&word, at, sizeof(word));
		hash = mix(hash, word);
	}
	memcpy(&word, last, sizeof(word));
	return mix(hash, word);
}

static uint32_t digit_value(char c)
{
	if (is_digit(c))
		return (uint32_t)(c - '0');
	c |= 0x20;
	return c >= 'a' && c <= 'f' ? (uint32_t)(c - 'a' + 10) : UINT32_MAX;
}

bool span_to_number(struct span span, uint32_t base, uint64_t *number)
{
	uint64_t value = 0;

	if (span.length > 2 && span.at[0] == '0' && span.at[1] == 'x') {
		span = span_after(span, 2);
		base = 16;
	}
	for (size_t i = 0; i < span.length; i++) {
		uint32_t digit = digit_value(span.at[i]);

		if (digit >= base || __builtin_mul_overflow(value, base, &value) ||
		    __builtin_add_overflow(value, digit, &value))
			return false;
	}
	*number = value;
	return span.length > 0;
}

size_t span_decode_utf8(struct span span, uint32_t *character)
{
	static const uint32_t smallest[] = { 0, 1, 0x80, 0x800, 0x10000 };
	uint8_t lead = span.length ? (uint8_t)span.at[0] : 0xff;
	size_t length = lead < 0x80 ? 1 : lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;

	if (!length || length > span.length || lead > 0xf4)
		return 0;

	uint32_t value = length == 1 ? lead : lead & (0x7fU >> length);

	for (size_t i = 1; i < length; i++) {
		if ((span.at[i] & 0xc0) != 0x80)
			return 0;
		value = value << 6 | (span.at[i] & 0x3f);
	}
	if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
		return 0;
	*character = value;
	return length;
}

char *span_to_utf8(struct span span)
{
	static const char replacement[3] = { '\xef', '\xbf', '\xbd' };
	char *text = memory_alloc(span.length * sizeof(replacement) + 1);
	char *end = text;

	while (span.length) {
		uint32_t character;
		size_t length = span_decode_utf8(span, &character);

		end = length ? mempcpy(end, span.at, length)
			     : mempcpy(end, replacement, sizeof(replacement));
		span = span_after(span, length ? length : 1);
	}
	*end = '\0';
	return text;
}
