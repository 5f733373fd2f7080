#include "parse/text/normalize.h"

#include "base/span.h"

static size_t colour_length(struct span text)
{
	size_t length = 2;

	if (!span_starts_with(text, "\033["))
		return 0;
	while (length < text.length && (is_digit(text.at[length]) || text.at[length] == ';'))
		length++;
	return length < text.length && (text.at[length] == 'm' || text.at[length] == 'K')
		       ? length + 1
		       : 0;
}

size_t normalize_colours(char *line, size_t length)
{
	struct span rest = { line, length };
	char *end = line;

	if (span_starts_with(rest, "\xef\xbb\xbf"))
		rest = span_after(rest, 3);
	else if (!memchr(line, '\033', length))
		return length;
	while (rest.length) {
		size_t skipped = colour_length(rest);

		if (!skipped)
			*end++ = rest.at[0];
		rest = span_after(rest, skipped ? skipped : 1);
	}
	return (size_t)(end - line);
}

size_t normalize_spaces(char *line, size_t length)
{
	char *end = line;

	for (struct span rest = { line, length }; rest.length;) {
		bool is_space = span_starts_with(rest, NO_BREAK_SPACE);

		*end++ = (char)(is_space ? ' ' : rest.at[0]);
		rest = span_after(rest, 1 + is_space);
	}
	return (size_t)(end - line);
}
