#include "emit/text/safe.h"

#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

#include "base/memory.h"

static bool is_control(uint32_t character)
{
	return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
	       (character >= 0x2028 && character <= 0x202e) ||
	       (character >= 0x2066 && character <= 0x2069) || character == 0xfffe ||
	       character == 0xffff;
}

char *safe_copy(const char *text, bool keep_lines)
{
	struct span rest = span_of(text);
	size_t room = rest.length * 4 + 1;
	char *copy = memory_alloc(room), *end = copy;

	while (rest.length) {
		uint32_t character = (uint8_t)rest.at[0];
		size_t length = span_decode_utf8(rest, &character);

		if (length && (!is_control(character) || (keep_lines && character == '\n')))
			end = mempcpy(end, rest.at, length);
		else
			end += snprintf(end, room - (size_t)(end - copy),
					character > 0xff ? "\\u%04" PRIx32 : "\\x%02" PRIx32,
					character);
		rest = span_after(rest, length ? length : 1);
	}
	*end = '\0';
	return copy;
}

/* The user's locale is never set, so that output is the same in all of them. */
static size_t width_of(uint32_t character)
{
	static locale_t utf8;

	if (character < 0x300)
		return 1;
	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);

	locale_t before = uselocale(utf8);
	int width = wcwidth((wchar_t)character);

	uselocale(before);
	return width < 0 ? 1 : (size_t)width;
}

static struct span measure(struct span text, size_t limit, size_t *width)
{
	struct span rest = text;

	for (*width = 0; rest.length;) {
		uint32_t character = '?';
		size_t length = span_decode_utf8(rest, &character);

		if (*width + width_of(character) > limit)
			break;
		*width += width_of(character);
		rest = span_after(rest, length ? length : 1);
	}
	return span_between(text.at, rest.at);
}

size_t safe_width(struct span text)
{
	size_t width;

	measure(text, SIZE_MAX, &width);
	return width;
}

struct span safe_cut(struct span text, size_t width)
{
	size_t used;

	return measure(text, width, &used);
}

void safe_put(FILE *stream, const char *text)
{
	char *safe = safe_copy(text, false);

	fputs(safe, stream);
	free(safe);
}

void safe_put_xml(FILE *stream, const char *text)
{
	char *safe = safe_copy(text, false);

	for (const char *c = safe; *c; c++)
		fprintf(stream, strchr("<>&\"'", *c) ? "&#%d;" : "%c", *c);
	free(safe);
}

/* Entities rather than backslashes: they hold inside a table and inside HTML, in every dialect. */
void safe_put_markdown(FILE *stream, const char *text)
{
	char *safe = safe_copy(text, false);

	for (const char *c = safe; *c; c++) {
		bool within_word = *c == '_' && c > safe &&
				   (is_digit(c[1]) || (c[1] >= 'a' && c[1] <= 'z')) &&
				   (is_digit(c[-1]) || c[-1] >= 'a');
		bool starts_link = (*c == ':' && c[1] == '/') ||
				   (*c == '.' && c - safe >= 3 && !strncmp(c - 3, "www", 3));

		if (starts_link || (strchr("\\`*_[]<>&|~!#@$", *c) && !within_word))
			fprintf(stream, "&#%d;", *c);
		else
			fputc(*c, stream);
	}
	free(safe);
}

/* A spreadsheet takes a cell that starts with one of these as a formula, even within quotes. */
void safe_put_csv(FILE *stream, const char *text)
{
	char *safe = safe_copy(text, false);
	const char *first = safe + strspn(safe, " ");
	bool formula = *first && strchr("=+-@", *first), quoted = formula || strpbrk(safe, ",;\"");

	fputs(formula ? "\"'" : quoted ? "\"" : "", stream);
	for (const char *c = safe; *c; c++) {
		if (*c == '"')
			fputc('"', stream);
		fputc(*c, stream);
	}
	fputs(quoted ? "\"" : "", stream);
	free(safe);
}

void safe_add_csv(FILE *stream, const char *text)
{
	fputc(',', stream);
	if (text)
		safe_put_csv(stream, text);
}

void safe_put_wrapped(FILE *stream, const char *text, size_t indent)
{
	char *safe = safe_copy(text, false);

	for (struct span rest = span_of(safe); rest.length;) {
		struct span line = safe_cut(rest, PAGE_WIDTH - (rest.at == safe ? 0 : indent));
		const char *space =
			line.length < rest.length ? memrchr(line.at, ' ', line.length + 1) : NULL;

		if (space && space > line.at + indent)
			line = span_between(line.at, space);
		fprintf(stream, "%*s%.*s\n", rest.at == safe ? 0 : (int)indent, "",
			(int)line.length, line.at);
		rest = span_trim(span_after(rest, line.length));
	}
	free(safe);
}
