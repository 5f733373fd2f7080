/* Text input: cuts it into lines, for the scanner first and the careful reader otherwise. */
#include <inttypes.h>
#include <stdlib.h>

#include "parse/format.h"
#include "parse/text/line.h"

/* No trace goes so long without an event, and /dev/urandom has no end. */
#define MAX_BYTES_WITHOUT_EVENT (UINT64_C(16) << 20)

struct text {
	struct scan scan;
	scan_fn *scan_lines;
	struct line_reader *careful;
	bool ends_lines_with_cr;
	uint64_t events_at_check, offset_at_check;
};

/* The variable is for tests, which hold the three ways of reading equal. */
static scan_fn *choose_scanner(void)
{
	const char *choice = getenv("TRACE2STATS_SCANNER");
	scan_fn *vectors = scan_with_vectors();

	if (choice && !strcmp(choice, "none"))
		return NULL;
	return !vectors || (choice && !strcmp(choice, "portable")) ? scan_portable : vectors;
}

static void *text_open(struct source *source, struct trace *trace)
{
	struct text *text = memory_zeroed(sizeof(*text));

	text->scan = (struct scan){ .source = source, .trace = trace };
	text->scan_lines = choose_scanner();
	text->careful = line_reader_new(&text->scan);
	return text;
}

static void check_for_events(struct text *text)
{
	struct trace *trace = text->scan.trace;
	uint64_t offset = source_offset(text->scan.source);

	if (offset - text->offset_at_check < MAX_BYTES_WITHOUT_EVENT)
		return;
	if (trace_events(trace) == text->events_at_check) {
		line_reader_conclude(text->careful);
		error_no_answer(
			&trace->error, "limit",
			"%s: no trace event in the %" PRIu64 " MiB before line %" PRIu64
			", which is the limit\n"
			"hint: the input should be perf.data, or the text of perf script, trace-cmd report or tracefs",
			trace->name, MAX_BYTES_WITHOUT_EVENT >> 20, trace->lines);
	}
	text->events_at_check = trace_events(trace);
	text->offset_at_check = offset;
}

/* Some editors end lines with a carriage return alone. */
static bool mend_line_ends(struct text *text)
{
	struct source *source = text->scan.source;
	struct span unread = source_unread(source);
	const char *first = memchr(unread.at, '\r', unread.length);

	if (!first ||
	    (!text->ends_lines_with_cr && (text->scan.trace->lines || first + 1 == source->end)))
		return false;
	text->ends_lines_with_cr = true;
	for (char *c = source->next; c < source->end; c++)
		if (*c == '\r')
			*c = '\n';
	return true;
}

static void refill(struct text *text)
{
	struct source *source = text->scan.source;
	struct trace *trace = text->scan.trace;

	check_for_events(text);
	if (source_unread(source).length == SOURCE_CAPACITY)
		error_no_answer(
			&trace->error, "limit",
			"%s: line %" PRIu64 " passes the limit of %zu MiB\n"
			"hint: a trace has one event a line; if this is one, cut -c -4096 shortens its lines",
			trace->name, trace->lines + 1, SOURCE_CAPACITY >> 20);
	else
		source_refill(source);
}

static void read_carefully(struct text *text, char *newline, struct batch *batch)
{
	struct source *source = text->scan.source;
	char *line = source->next;
	size_t length = (size_t)(newline - line);
	bool terminated = newline < source->end;

	source->next = newline + terminated;
	text->scan.trace->lines++;
	while (length && line[length - 1] == '\r')
		length--;
	line_reader_read(text->careful, line, length, terminated, batch);
}

static void text_fill(void *self, struct batch *batch)
{
	struct text *text = self;
	struct source *source = text->scan.source;

	while (!text->scan.trace->error.status) {
		if (text->scan_lines && !line_reader_is_wary(text->careful))
			text->scan_lines(&text->scan, batch);
		if (batch->count == BATCH_EVENTS)
			return;

		char *newline = memchr(source->next, '\n', source_unread(source).length);

		if (newline) {
			read_carefully(text, newline, batch);
		} else if (mend_line_ends(text)) {
			continue;
		} else if (!source->finished) {
			batch->live = source_lags(source);
			if (batch->live)
				return;
			refill(text);
		} else if (source->next < source->end) {
			read_carefully(text, source->end, batch);
		} else {
			line_reader_conclude(text->careful);
			break;
		}
	}
	batch->last = true;
}

static void text_close(void *self)
{
	struct text *text = self;

	line_reader_free(text->careful);
	layouts_release(&text->scan.layouts);
	free(text);
}

const struct format text_format = { text_open, text_fill, text_close };
