#include "emit/text/sections.h"

#include <math.h>
#include <stdlib.h>

#include "emit/text/causes.h"
#include "emit/text/safe.h"

#define BAR_WIDTH 44

static void print_title(const char *title, FILE *stream, struct style style)
{
	fprintf(stream, "\n%s", style_tone(style, TONE_BOLD));
	safe_put(stream, title);
	fprintf(stream, "%s\n", style_tone(style, TONE_PLAIN));
}

static void add_sparkline(struct strbuf *text, const json_t *shares, struct style style)
{
	static const char *const blocks[] = { " ",	"\u2581", "\u2582", "\u2583", "\u2584",
					      "\u2585", "\u2586", "\u2587", "\u2588" };
	static const char *const marks[] = { " ", ".", ":", "-", "=", "+", "*", "%", "#" };

	strbuf_addf(text, "|");
	for (size_t i = 0; i < json_array_size(shares); i++) {
		double level = fmin(
			ceil(json_number_value(json_array_get(shares, i)) / 100 * 8 - 1e-4), 8);

		strbuf_addf(text, "%s",
			    (style.unicode ? blocks : marks)[level > 0 ? (size_t)level : 0]);
	}
	strbuf_addf(text, "|");
}

/* A list in one cell: names, names with their times, or shares as a picture. */
static void add_list(struct grid *grid, const json_t *list, enum certainty certainty,
		     struct style style)
{
	struct strbuf text = { 0 };
	const json_t *item;
	size_t index;

	json_array_foreach(list, index, item) {
		if (json_is_string(item))
			strbuf_list(&text, " + ", "%s", json_string_value(item));
		else if (json_is_object(item))
			strbuf_list(&text, ", ", "%s %s", values_text(item, "comm", "(unknown)"),
				    figure_with_sign(json_object_get(item, "ns"), "ns", certainty)
					    .text);
	}
	if (!text.length && json_array_size(list))
		add_sparkline(&text, list, style);
	grid_text(grid, text.length ? text.text : NULL);
}

static void add_title(struct grid *grid, const char *key, bool is_text)
{
	struct span name = span_of(key);
	struct strbuf title = { 0 };

	if (span_ends_with(name, "_ns") || span_ends_with(name, "_pct") ||
	    span_ends_with(name, "_mhz"))
		name.length = (size_t)(strrchr(key, '_') - key);
	if (span_equals(name, "ns") || span_equals(name, "pct") || span_equals(name, "mhz"))
		name = span_of(*key == 'n' ? "time" : *key == 'p' ? "share" : "frequency");
	strbuf_addf(&title, "%s%.*s%s", is_text ? "<" : "", (int)name.length, name.at,
		    strcmp(key, "gpu_pct") ? "" : " share");
	for (char *c = title.text; (c = strchr(c, '_'));)
		*c = ' ';
	grid_columns(grid, (const char *[]){ title.text }, 1);
}

static void add_cell(struct grid *grid, const json_t *row, const char *key, bool is_request,
		     struct style style)
{
	const json_t *value = json_object_get(row, key);

	if (json_is_array(value))
		add_list(grid, value, certainty_in(row, key), style);
	else if (is_request && !strcmp(key, "ctx") && !json_is_null(value))
		grid_format(grid, "%s/%s", figure_of(row, "ctx").text,
			    figure_of(row, "seqno").text);
	else
		grid_figure(grid, row, key);
}

/* The first value in a column that is not null. */
static const json_t *example_of(const json_t *rows, const char *key)
{
	for (size_t i = 0; i < json_array_size(rows); i++)
		if (!json_is_null(json_object_get(json_array_get(rows, i), key)))
			return json_object_get(json_array_get(rows, i), key);
	return NULL;
}

/* Leaves out the columns that say nothing, and joins ctx and seqno as --request takes them. */
static void print_rows(const json_t *rows, FILE *stream, struct style style)
{
	json_t *first = json_array_get(rows, 0), *value;
	bool has_requests = json_object_get(first, "seqno") != NULL;
	ARRAY(const char *) keys = { 0 };
	struct grid grid = { 0 };
	const char *key;

	json_object_foreach(first, key, value) {
		const json_t *example = example_of(rows, key);

		if (!example || json_is_object(example) || !strcmp(key, "seqno"))
			continue;
		ARRAY_PUSH(keys) = key;
		add_title(&grid, has_requests && !strcmp(key, "ctx") ? "request" : key,
			  json_is_string(example) || json_is_array(example));
	}
	for (size_t i = 0; i < json_array_size(rows); i++)
		for (size_t column = 0; column < keys.count; column++)
			add_cell(&grid, json_array_get(rows, i), keys.items[column], has_requests,
				 style);
	fputs(keys.count ? "" : "none\n", stream);
	grid_print(&grid, stream, style);
	free(keys.items);
}

static void print_bars(const json_t *row, FILE *stream, struct style style)
{
	const json_t *buckets = json_object_get(row, "buckets"), *bucket;
	double most = 1;
	size_t index;

	json_array_foreach(buckets, index, bucket)
		most = fmax(most, values_number(bucket, "count"));
	safe_put(stream, values_text(row, "engine", ""));
	fprintf(stream, " %s", values_text(row, "stage", ""));
	fprintf(stream, certainty_in(row, "buckets") ? " (%s)\n" : "\n",
		certainty_names[certainty_in(row, "buckets")]);
	json_array_foreach(buckets, index, bucket) {
		double count = values_number(bucket, "count");

		fprintf(stream, "  %8s to %8s %9.0f%s",
			units_duration(values_number(bucket, "low_ns")).text,
			units_duration(values_number(bucket, "high_ns")).text, count,
			count > 0 ? "  " : "");
		for (size_t length = (size_t)ceil(count / most * BAR_WIDTH); length; length--)
			fputs(style.unicode ? "\u2588" : "#", stream);
		fputc('\n', stream);
	}
}

/* Keeps each engine's rows in their order. */
static json_t *group_by_engine(const json_t *rows)
{
	json_t *groups = json_object(), *grouped = json_array(), *row, *group;
	const char *name;
	size_t index;

	json_array_foreach(rows, index, row) {
		name = values_text(row, "engine", "");
		group = json_object_get(groups, name);
		json_array_append(group ? group : values_set(groups, name, json_array()), row);
	}
	groups = values_sorted_by_key(groups);
	json_object_foreach(groups, name, group)
		json_array_extend(grouped, group);
	json_decref(groups);
	return grouped;
}

/* Its plain values make one row, and each list a table. */
static void print_object(json_t *object, FILE *stream, struct style style)
{
	json_t *rows = json_pack("[{}]"), *value;
	const char *key;

	json_object_foreach(object, key, value)
		if (!json_is_array(value))
			json_object_set(json_array_get(rows, 0), key, value);
	print_rows(rows, stream, style);
	json_object_foreach(object, key, value)
		if (json_is_array(value))
			print_rows(value, stream, style);
	json_decref(rows);
}

static void print_explanation(const json_t *row, const char *lead, FILE *stream)
{
	struct strbuf causes = { 0 }, blockers = { 0 }, line = { 0 };

	view_causes(&causes, row);
	view_blockers(&blockers, row);
	strbuf_addf(&line, "%s%s%s%s", lead, causes.length ? causes.text : "unknown",
		    blockers.length ? "; " : "", blockers.text);
	safe_put_wrapped(stream, line.text, *lead ? 4 : 0, PAGE_WIDTH);
}

static void print_explanations(const json_t *rows, FILE *stream)
{
	const json_t *row;
	size_t index;

	json_array_foreach(rows, index, row) {
		struct strbuf name = { 0 };

		if (!json_object_get(row, "causes"))
			return;
		fputs(index ? "" : "\n", stream);
		strbuf_addf(&name, "%s/%s: ", figure_of(row, "ctx").text,
			    figure_of(row, "seqno").text);
		print_explanation(row, name.text, stream);
	}
}

void sections_print_report(const struct section *section, FILE *stream, struct style style)
{
	if (section->value ? section->report == &frames_report : !section->reason)
		return;

	json_t *rows = section->report->by_engine ? group_by_engine(section->value)
						  : json_incref(section->value);

	print_title(section->report->title, stream, style);
	if (!section->value)
		safe_put_wrapped(stream, section->reason, 0, PAGE_WIDTH);
	else if (json_is_object(rows))
		print_object(rows, stream, style);
	else if (!json_object_get(json_array_get(rows, 0), "buckets"))
		print_rows(rows, stream, style);
	else
		for (size_t i = 0; i < json_array_size(rows); i++)
			print_bars(json_array_get(rows, i), stream, style);
	print_explanations(rows, stream);
	json_decref(rows);
}

void sections_print_request(const json_t *detail, FILE *stream, struct style style)
{
	static const char *const titles[] = { "queued",	 "runnable",	"execute", "ctxsave",
					      "latency", "preemptions", "merged",  "partial" };
	static const char *const keys[] = { "queued_ns",  "runnable_ns", "execute_ns", "ctxsave_ns",
					    "latency_ns", "preemptions", "merged",     "partial" };
	static const char *const lists[][2] = { { "events", "Events" },
						{ "slices", "On the engine" },
						{ "behind", "Ran behind" },
						{ "waits", "Waits for it" } };
	struct strbuf text = { 0 };
	struct grid grid = { 0 };

	strbuf_addf(&text,
		    "Request %s/%s of %s (tid %s) on %s, %s: ", figure_of(detail, "ctx").text,
		    figure_of(detail, "seqno").text,
		    values_text(detail, "comm", "an unknown client"), figure_of(detail, "tid").text,
		    values_text(detail, "engine", ""), values_text(detail, "accuracy", ""));
	if (values_text(detail, "evidence", NULL))
		strbuf_addf(&text, "done at %s (%s)",
			    figure_label(json_object_get(detail, "done_ns"), "time_ns").text,
			    values_text(detail, "evidence", ""));
	else
		strbuf_addf(&text, json_is_true(json_object_get(detail, "cancelled"))
					   ? "cancelled before it ran"
					   : "never seen to finish");
	safe_put_wrapped(stream, text.text, 2, PAGE_WIDTH);
	print_title("Stages", stream, style);
	grid_columns(&grid, titles, COUNT_OF(titles));
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		grid_figure(&grid, detail, keys[i]);
	grid_print(&grid, stream, style);
	print_title("Causes", stream, style);
	print_explanation(detail, "", stream);
	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		print_title(lists[i][1], stream, style);
		if (!strcmp(lists[i][0], "behind") && isnan(values_number(detail, "runnable_ns")))
			fputs("unknown, as the trace does not show when it was ready\n", stream);
		else
			print_rows(json_object_get(detail, lists[i][0]), stream, style);
	}
}
