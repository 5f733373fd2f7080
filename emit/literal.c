#include "emit/literal.h"

#include <inttypes.h>

enum escaping {
	ESCAPE_STRING,
	ESCAPE_HTML,
	ESCAPE_DUMP,
};

/* In a dump, jansson has escaped those below a space, and any that are left are layout. */
static bool is_control(uint32_t character, enum escaping escaping)
{
	return (character < 0x20 && escaping != ESCAPE_DUMP) ||
	       (character >= 0x7f && character < 0xa0);
}

/* Controls, and each ASCII character in `special`, are written as numbers. */
static void write_escaped(FILE *stream, const char *text, const char *special,
			  enum escaping escaping)
{
	const char *unwritten = text;

	for (struct span rest = span_of(text); rest.length;) {
		uint32_t character = 0xfffd;
		size_t length = span_decode_utf8(rest, &character);
		const char *start = rest.at;

		rest = span_after(rest, length ? length : 1);
		if (length && !is_control(character, escaping) && !strchr(special, *start))
			continue;
		fwrite(unwritten, 1, (size_t)(start - unwritten), stream);
		fprintf(stream, escaping == ESCAPE_HTML ? "&#%" PRIu32 ";" : "\\u%04" PRIx32,
			character);
		unwritten = rest.at;
	}
	fputs(unwritten, stream);
}

void literal_text(FILE *stream, const char *text)
{
	if (!text) {
		fputs("null", stream);
		return;
	}
	fputc('"', stream);
	write_escaped(stream, text, "\"\\<", ESCAPE_STRING);
	fputc('"', stream);
}

void literal_html(FILE *stream, const char *text)
{
	fputc('"', stream);
	write_escaped(stream, text, "\"\\<>&'", ESCAPE_HTML);
	fputc('"', stream);
}

void literal_dump(FILE *stream, const char *json, bool is_in_page)
{
	write_escaped(stream, json, is_in_page ? "<" : "", ESCAPE_DUMP);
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
