#include "parse/compute/chrome.h"

#include <math.h>
#include <yajl/yajl_parse.h>

#include "base/pattern.h"

/* The parser holds a string whole, so a longer event is taken to have lost its end. */
#define MAX_EVENT_BYTES ((uint64_t)16 << 20)

/* So much of an open event stays unread, in case it turns out to be bad. */
#define KEPT_BYTES (SOURCE_CAPACITY / 2)

#define EXAMPLE_BYTES 160

#define EVENTS_KEY "traceEvents"
#define EVENTS_OPENING "{\"" EVENTS_KEY "\":["
#define FIRST_KEY_OF_A_RUN "\"format\""
#define OPENING_OF_OUR_OUTPUT EVENTS_OPENING "\n{\"ph\":\"?\",\"pid\":"

/* A bad name may hold JSON itself, so only an object with a phase or arguments is an event. */
#define NEXT_EVENT                                                                      \
	"\\}\\s*+,?\\s*+(?=\\{(?:[^{}\"]*+\"(?:[^\"\\\\]++|\\\\.)*+\"){0,32}?[^{}\"]*+" \
	"\"(?:ph\"\\s*+:\\s*+\"\\w\"|args\"\\s*+:\\s*+\\{))"
#define START_OF_EVENTS "(\"" EVENTS_KEY "\"\\s*+:\\s*+\\[)"
#define END_OF_EVENTS "\\}\\s*+,?\\s*+(?=\\]\\s*+(?:,\\s*+\"\\w+\"\\s*+:|\\}\\s*+$))"

/* How many objects and arrays are open. */
enum depth {
	IN_FILE = 1,
	IN_EVENTS,
	IN_EVENT,
	IN_ARGUMENTS,
};

/* clang-format off */
#define KEY(name, depth, kind, place) { name, sizeof(name) - 1, depth, kind, place }
/* clang-format on */

static const struct event_key {
	const char *name;
	size_t length, depth;
	enum {
		OF_TEXT,
		OF_TIME,
		OF_ID,
		OF_ARGUMENTS
	} kind;
	uint32_t place;
} event_keys[] = {
	KEY("ph", IN_EVENT, OF_TEXT, CHROME_PHASE),
	KEY("cat", IN_EVENT, OF_TEXT, CHROME_CATEGORY),
	KEY("name", IN_EVENT, OF_TEXT, CHROME_NAME),
	KEY("pid", IN_EVENT, OF_ID, CHROME_PID),
	KEY("tid", IN_EVENT, OF_ID, CHROME_TID),
	KEY("ts", IN_EVENT, OF_TIME, CHROME_START_NS),
	KEY("dur", IN_EVENT, OF_TIME, CHROME_DURATION_NS),
	KEY("args", IN_EVENT, OF_ARGUMENTS, 0),
	KEY("name", IN_ARGUMENTS, OF_TEXT, CHROME_ARGUMENT_NAME),
	KEY("device", IN_ARGUMENTS, OF_ID, CHROME_DEVICE),
	KEY("stream", IN_ARGUMENTS, OF_ID, CHROME_STREAM),
	KEY("correlation", IN_ARGUMENTS, OF_ID, CHROME_CORRELATION),
};

struct chrome {
	struct source *source;
	struct trace *trace;
	const struct chrome_handler *handler;
	void *self;
	yajl_handle parser;
	struct pattern *resumption, *end_of_events; /* NULL until they are needed */

	/* These are offsets in the input. */
	uint64_t parsed; /* the start of the parser's current or next bytes */
	uint64_t anchor; /* the last bracket of an event, or the last key outside the events */
	uint64_t line;	 /* of the source's next byte, while examples are still wanted */

	size_t depth;
	bool has_seen_events, is_in_events, is_in_arguments;
	char top_key[32];
	const struct event_key *key; /* whose value is next; NULL if that is of no use */
	struct chrome_event event;
	ARRAY(char) texts[CHROME_TEXTS];
};

static struct span without_space(struct span text)
{
	while (text.length && (is_blank(text.at[0]) || text.at[0] == '\n'))
		text = span_after(text, 1);
	return text;
}

static bool is_our_output(struct span start)
{
	const char *opening = OPENING_OF_OUR_OUTPUT;

	for (size_t i = 0; opening[i]; i++)
		if (i == start.length || (opening[i] != '?' && opening[i] != start.at[i]))
			return false;
	return true;
}

bool chrome_begins(struct source *source)
{
	struct span start =
		without_space(span_without_prefix(source_unread(source), BYTE_ORDER_MARK));

	if (!span_starts_with(start, "{"))
		return false;
	start = without_space(span_after(start, 1));
	if ((start.length && start.at[0] != '"') || span_starts_with(start, FIRST_KEY_OF_A_RUN))
		return false;
	source_need(source, KEPT_BYTES);
	start = source_unread(source);
	return (span_contains(start, "\"" EVENTS_KEY "\"") ||
		span_contains(start, "\"deviceProperties\"")) &&
	       !is_our_output(start);
}

const char *chrome_misfit(struct span start)
{
	struct span text = without_space(span_without_prefix(start, BYTE_ORDER_MARK));

	if (!span_contains(text, "\"ph\"") && !span_contains(text, "\"" EVENTS_KEY "\""))
		return NULL;
	if (span_starts_with(text, "["))
		return "this is a bare array of Chrome trace events, and no whole profile\n"
		       "hint: if they are PyTorch's: jq '{" EVENTS_KEY ": .}' FILE | trace2stats";
	if (!span_starts_with(without_space(span_without_prefix(text, "{")), "\""))
		return "a Markdown fence, a comment or other text comes before the JSON; take out all but the JSON";
	return NULL;
}

/* A double would lose the nanoseconds of a Unix time, so it is only for an exponent. */
static int64_t microseconds_in_ns(struct span text)
{
	char digits[48], *end;
	int64_t ns;

	if (units_read_decimal(text, NS_PER_US, &ns))
		return ns;
	span_copy_to(digits, sizeof(digits), text);

	long double value = strtold(digits, &end) * NS_PER_US;

	return end > digits && !*end && text.length < sizeof(digits) && value >= 0 &&
			       value < (long double)LATEST_NS
		       ? llroundl(value)
		       : UNKNOWN;
}

/* An id may be a string, such as "stream 7". */
static int64_t id_in(struct span text)
{
	uint64_t id;

	while (text.length && !is_digit(text.at[0]) && text.at[0] != '-')
		text = span_after(text, 1);
	return span_to_number(span_trim(span_take(&text, '.')), 10, &id) ? (int64_t)(id & INT64_MAX)
									 : UNKNOWN;
}

static void keep_text(struct chrome *chrome, uint32_t place, struct span text)
{
	ARRAY_RESERVE(chrome->texts[place], text.length + 1);
	chrome->event.texts[place] =
		(struct span){ memcpy(chrome->texts[place].items, text.at, text.length),
			       text.length };
}

static int see_number(void *self, const char *at, size_t length)
{
	struct chrome *chrome = self;
	const struct event_key *key = chrome->key;
	struct span value = { at, length };

	if (!chrome->is_in_events)
		chrome->handler->property(chrome->self, span_of(chrome->top_key), value);
	if (!key)
		return true;
	if (key->kind == OF_TEXT)
		keep_text(chrome, key->place, value);
	else if (key->kind == OF_TIME)
		chrome->event.numbers[key->place] = microseconds_in_ns(value);
	else if (key->kind == OF_ID)
		chrome->event.numbers[key->place] = id_in(value);
	chrome->key = NULL;
	return true;
}

static int see_string(void *self, const unsigned char *at, size_t length)
{
	return see_number(self, (const char *)at, length);
}

static void anchor_here(struct chrome *chrome)
{
	chrome->anchor = chrome->parsed + yajl_get_bytes_consumed(chrome->parser) - 1;
}

static int see_key(void *self, const unsigned char *at, size_t length)
{
	struct chrome *chrome = self;

	chrome->key = NULL;
	if (chrome->depth == IN_FILE) {
		span_copy_to(chrome->top_key, sizeof(chrome->top_key),
			     (struct span){ (const char *)at, length });
		anchor_here(chrome);
	}
	if (!chrome->is_in_events || (chrome->depth != IN_EVENT && !chrome->is_in_arguments))
		return true;
	for (const struct event_key *key = event_keys;
	     !chrome->key && key < event_keys + COUNT_OF(event_keys); key++)
		if (key->length == length && key->depth == chrome->depth &&
		    key->name[0] == (char)at[0] && !memcmp(key->name, at, length))
			chrome->key = key;
	return true;
}

static void clear_event(struct chrome *chrome)
{
	for (size_t i = 0; i < CHROME_TEXTS; i++)
		chrome->event.texts[i] = span_of("");
	for (size_t i = 0; i < CHROME_NUMBERS; i++)
		chrome->event.numbers[i] = UNKNOWN;
}

static int see_opening(void *self)
{
	struct chrome *chrome = self;

	if (++chrome->depth == IN_EVENTS && !strcmp(chrome->top_key, EVENTS_KEY))
		chrome->has_seen_events = chrome->is_in_events = true;
	if (chrome->is_in_events && chrome->depth <= IN_EVENT)
		anchor_here(chrome);
	if (chrome->depth == IN_ARGUMENTS)
		chrome->is_in_arguments = chrome->key && chrome->key->kind == OF_ARGUMENTS;
	chrome->key = NULL;
	return true;
}

/* The unread bytes from an offset on, or all of them if that has been passed. */
static struct span unread_from(const struct chrome *chrome, uint64_t offset)
{
	uint64_t first = source_offset(chrome->source);

	return span_after(source_unread(chrome->source), offset > first ? offset - first : 0);
}

static uint64_t line_at(const struct chrome *chrome, const char *at)
{
	uint64_t line = chrome->line;

	if (chrome->trace->malformed_lines < MALFORMED_EXAMPLES)
		for (const char *byte = chrome->source->next; byte < at; byte++)
			line += *byte == '\n';
	return line;
}

static void pass_to(struct chrome *chrome, const char *at)
{
	chrome->line = line_at(chrome, at);
	chrome->source->next += at - chrome->source->next;
}

/* An event spans lines, and its example is put on one. */
static void count_malformed(struct chrome *chrome, struct span bytes)
{
	char example[EXAMPLE_BYTES];
	size_t length = 0;

	for (struct span rest = bytes; rest.length && length < sizeof(example);) {
		struct span word = without_space(rest);

		example[length++] = (char)(word.length < rest.length ? ' ' : rest.at[0]);
		rest = word.length < rest.length ? word : span_after(rest, 1);
	}
	trace_add_malformed(chrome->trace, line_at(chrome, bytes.at),
			    (struct span){ example, length });
}

static int see_closing(void *self)
{
	struct chrome *chrome = self;
	size_t depth = chrome->depth--;
	uint64_t start = chrome->anchor;

	chrome->key = NULL;
	if (!chrome->is_in_events || depth > IN_EVENT)
		return true;
	anchor_here(chrome);
	chrome->is_in_events = depth == IN_EVENT;
	if (depth == IN_EVENT && !chrome->handler->event(chrome->self, &chrome->event))
		count_malformed(chrome,
				span_clip(unread_from(chrome, start), chrome->anchor + 1 - start));
	clear_event(chrome);
	return !chrome->trace->error.status;
}

static void *allocate(void *unused, size_t size)
{
	(void)unused;
	return memory_alloc(size);
}

static void *reallocate(void *unused, void *block, size_t size)
{
	(void)unused;
	return memory_check(realloc(block, size));
}

static void deallocate(void *unused, void *block)
{
	(void)unused;
	free(block);
}

/* A parser cannot go on after an error, so a new one is brought into the same state. */
static void start_parser(struct chrome *chrome, const char *opening)
{
	static const yajl_callbacks callbacks = { .yajl_number = see_number,
						  .yajl_string = see_string,
						  .yajl_map_key = see_key,
						  .yajl_start_map = see_opening,
						  .yajl_start_array = see_opening,
						  .yajl_end_map = see_closing,
						  .yajl_end_array = see_closing };

	if (chrome->parser)
		yajl_free(chrome->parser);
	chrome->parser = yajl_alloc(
		&callbacks, &(yajl_alloc_funcs){ allocate, reallocate, deallocate, NULL }, chrome);
	chrome->depth = 0;
	clear_event(chrome);
	yajl_parse(chrome->parser, (const unsigned char *)opening, strlen(opening));
	chrome->anchor = chrome->parsed = source_offset(chrome->source);
}

struct chrome *chrome_new(struct source *source, struct trace *trace,
			  const struct chrome_handler *handler, void *self)
{
	struct chrome *chrome = MEMORY_NEW(struct chrome, source, trace, handler, self, .line = 1);

	pass_to(chrome, span_without_prefix(source_unread(source), BYTE_ORDER_MARK).at);
	start_parser(chrome, "");
	return chrome;
}

/* A stray or a missing comma loses nothing. */
static bool is_only_punctuation(struct span bytes)
{
	for (size_t i = 0; i < bytes.length; i++)
		if (!bytes.at[i] || !strchr("[]},\t\r\n ", bytes.at[i]))
			return false;
	return true;
}

static void skip_to(struct chrome *chrome, const char *at)
{
	struct span bytes = span_between(chrome->source->next, at);

	if (!is_only_punctuation(bytes)) {
		chrome->handler->skipped(chrome->self, chrome->is_in_events ? &chrome->event : NULL,
					 bytes);
		count_malformed(chrome, bytes);
	}
	clear_event(chrome);
	pass_to(chrome, at);
}

static bool resume_after(struct chrome *chrome, const struct pattern *found)
{
	skip_to(chrome, span_end(pattern_group(found, 0)));
	start_parser(chrome, EVENTS_OPENING);
	return true;
}

/* An odd quote may have hidden the end of the bad event, so the search begins at its start. */
static bool recover(struct chrome *chrome)
{
	struct source *source = chrome->source;

	if (!chrome->resumption) {
		chrome->resumption = pattern_new(START_OF_EVENTS "|" NEXT_EVENT);
		chrome->end_of_events = pattern_new(END_OF_EVENTS);
	}
	pass_to(chrome, unread_from(chrome, chrome->anchor).at);
	while (!pattern_match(chrome->resumption, source_unread(source))) {
		if (source_unread(source).length == SOURCE_CAPACITY)
			skip_to(chrome, source->next + KEPT_BYTES);
		if (source_refill(source))
			continue;
		if (chrome->is_in_events &&
		    pattern_match(chrome->end_of_events, source_unread(source)))
			return resume_after(chrome, chrome->end_of_events);
		if (chrome->is_in_events)
			trace_cut_short(chrome->trace, source->end_offset);
		skip_to(chrome, source->end);
		return false;
	}
	if (chrome->has_seen_events && pattern_group(chrome->resumption, 1).at)
		return error_no_answer(
			&chrome->trace->error, "unsupported",
			"%s holds several profiles, one after the other\nhint: read each by itself",
			chrome->trace->name);
	return resume_after(chrome, chrome->resumption);
}

bool chrome_read(struct chrome *chrome)
{
	struct source *source = chrome->source;

	if (chrome->parsed == source->end_offset && !source_refill(source)) {
		if (chrome->depth)
			trace_cut_short(chrome->trace, source->end_offset);
		return false;
	}

	struct span bytes = unread_from(chrome, chrome->parsed);

	if (yajl_parse(chrome->parser, (const unsigned char *)bytes.at, bytes.length) ||
	    source->end_offset - chrome->anchor > MAX_EVENT_BYTES)
		return !chrome->trace->error.status && recover(chrome);
	chrome->parsed = source->end_offset;

	struct span open = unread_from(chrome, chrome->anchor);

	pass_to(chrome, open.length > KEPT_BYTES ? source->end - KEPT_BYTES : open.at);
	return true;
}

void chrome_free(struct chrome *chrome)
{
	yajl_free(chrome->parser);
	pattern_free(chrome->resumption);
	pattern_free(chrome->end_of_events);
	for (size_t i = 0; i < CHROME_TEXTS; i++)
		free(chrome->texts[i].items);
	free(chrome);
}
