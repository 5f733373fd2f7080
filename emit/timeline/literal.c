#include "emit/timeline/literal.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"

static bool is_control(uint32_t character)
{
	return character < 0x20 || (character >= 0x7f && character < 0xa0);
}

/* Controls, and each ASCII character in `special`, are written as numbers in the given form. */
static void write_escaped(FILE *stream, const char *text, const char *special, bool as_html)
{
	for (struct span rest = span_of(text); rest.length;) {
		uint32_t character = 0;
		size_t length = span_decode_utf8(rest, &character);

		if (length && !is_control(character) && !strchr(special, *rest.at))
			fwrite(rest.at, 1, length, stream);
		else if (as_html)
			fprintf(stream, "&#%" PRIu32 ";", length ? character : 0xfffd);
		else
			fprintf(stream, "\\u%04" PRIx32, length ? character : 0xfffd);
		rest = span_after(rest, length ? length : 1);
	}
}

void literal_text(FILE *stream, const char *text)
{
	if (!text) {
		fputs("null", stream);
		return;
	}
	fputc('"', stream);
	write_escaped(stream, text, "\"\\<", false);
	fputc('"', stream);
}

void literal_html(FILE *stream, const char *text)
{
	fputc('"', stream);
	write_escaped(stream, text, "\"\\<>&'", true);
	fputc('"', stream);
}

void literal_value(FILE *stream, const json_t *value)
{
	char *text = memory_check(
		json_dumps(value ? value : json_null(), JSON_COMPACT | JSON_ENCODE_ANY));

	/* What is left to escape can stand only inside strings. */
	write_escaped(stream, text, "<", false);
	free(text);
}

struct label literal_microseconds(int64_t ns)
{
	struct label label;

	if (ns % NS_PER_US)
		snprintf(label.text, sizeof(label.text), "%" PRId64 ".%03" PRId64, ns / NS_PER_US,
			 ns % NS_PER_US);
	else
		snprintf(label.text, sizeof(label.text), "%" PRId64, ns / NS_PER_US);
	return label;
}
