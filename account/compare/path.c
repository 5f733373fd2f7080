#include "account/compare/path.h"

#include <stdlib.h>
#include <strings.h>

#include "base/nearest.h"

#define BUSY_SYNONYMS \
	"busy=busy_pct load=busy_pct usage=busy_pct util=busy_pct utilization=busy_pct"

static const struct {
	const char *prefix;
	enum subject subject;
} prefixes[] = {
	{ "client[", SUBJECT_CLIENT },	 { "clients[", SUBJECT_CLIENT },
	{ "process[", SUBJECT_PROCESS }, { "processes[", SUBJECT_PROCESS },
	{ "frame[", SUBJECT_FRAMES },	 { "frames[", SUBJECT_FRAMES },
	{ "request[", SUBJECT_REQUEST }, { "reports.", SUBJECT_REPORT },
	{ "engines.", SUBJECT_ENGINE },	 { "classes.", SUBJECT_CLASS },
	{ "gpu.", SUBJECT_GPU },	 { "input.", SUBJECT_INPUT },
	{ "kernel[", SUBJECT_KERNEL },	 { "kernels[", SUBJECT_KERNEL },
	{ "window.", SUBJECT_WINDOW },
};

static bool take_prefix(struct span *path, const char *prefix)
{
	size_t length = strlen(prefix);

	if (path->length < length || strncasecmp(path->at, prefix, length) != 0)
		return false;
	*path = span_after(*path, length);
	return true;
}

/* Takes the key only if it is a whole word of the path. */
static bool take_key(struct span *path, const char *key)
{
	struct span rest = *path;

	if (!take_prefix(&rest, key) || (rest.length && !strchr(".[", rest.at[0])))
		return false;
	*path = rest;
	return true;
}

size_t path_bracketed_length(struct span text)
{
	struct span start = span_trim(text);
	const char *close = memmem(text.at, text.length, "].", 2);

	for (size_t i = 0; close && i < COUNT_OF(prefixes); i++)
		if ((strchr(prefixes[i].prefix, '[') || prefixes[i].subject == SUBJECT_REPORT) &&
		    take_prefix(&start, prefixes[i].prefix))
			return (size_t)(close - text.at);
	return 0;
}

/* Takes what follows a [, up to its ]. NULL if there is none. */
static char *take_bracketed(struct span *path)
{
	const char *close = memmem(path->at, path->length, "].", 2), *start = path->at;

	close = close ? close : memrchr(path->at, ']', path->length);
	if (!close)
		return NULL;
	*path = span_between(close + 1, span_end(*path));
	return span_to_utf8(span_between(start, close));
}

static const struct field *take_field(struct span *path, const struct layout *layout)
{
	FOR_FIELDS(field, layout)
		if ((field_is_figure(field) || field->layout) &&
		    (!field->key || take_key(path, field->key)))
			return field;
	return NULL;
}

static void drop_steps(struct metric *metric)
{
	for (; metric->step_count; metric->step_count--)
		free((char *)metric->steps[metric->step_count - 1].row);
}

/* Follows the keys from the subject's row. False unless they end at a figure. */
static bool read_steps(struct span path, struct metric *metric)
{
	drop_steps(metric);
	for (const struct layout *layout = metric_layout(metric);
	     layout && metric->step_count < MAX_PATH_STEPS;) {
		const struct field *field = take_field(&path, layout);

		if (!field)
			return false;

		struct path_step *step = &metric->steps[metric->step_count++];

		*step = (struct path_step){ field, NULL };
		if (field_is_figure(field))
			return !path.length;
		layout = field->layout;
		if (field->type == TYPE_LIST && (layout->fields->flags & IS_KEY) &&
		    take_prefix(&path, ".") && path.length) {
			step->row = span_to_utf8(path);
			path.length = 0;
		} else if (field->type == TYPE_LIST &&
			   !(take_prefix(&path, "[") && (step->row = take_bracketed(&path)))) {
			return false;
		}
		take_prefix(&path, ".");
	}
	return false;
}

/* Offers each figure of the layout, and of its groups. */
static void offer_figures(struct nearest *nearest, struct strbuf *keys, const struct layout *layout)
{
	FOR_FIELDS(field, layout) {
		if (field_is_figure(field)) {
			nearest_offer(nearest, field->key);
			strbuf_list(keys, " ", "%s", field->key);
		}
	}
	FOR_FIELDS(group, layout) {
		for (size_t i = 0; group->type == TYPE_GROUP && i < group->layout->field_count;
		     i++) {
			struct strbuf word = { 0 };

			strbuf_addf(&word, "%s.%s", group->key, group->layout->fields[i].key);
			nearest_offer(nearest, word.text);
		}
	}
}

static bool reject_key(struct span path, const struct metric *metric, struct error *error)
{
	struct span typed = path;
	struct strbuf keys = { 0 };
	struct nearest nearest;

	/* An engine's name ends at the first dot that no digit follows. */
	if (metric->subject == SUBJECT_ENGINE || metric->subject == SUBJECT_CLASS)
		do
			span_take(&typed, '.');
		while (typed.length && (is_digit(typed.at[0]) || typed.at[0] == '*'));
	typed = typed.length ? typed : path;
	nearest_start(&nearest, typed);
	offer_figures(&nearest, &keys, metric_layout(metric));
	if (metric->subject == SUBJECT_ENGINE)
		nearest_offer_synonyms(
			&nearest,
			"p50=latency.p50_ns p95=latency.p95_ns p99=latency.p99_ns latency=latency.mean_ns " BUSY_SYNONYMS);
	else if (metric->subject == SUBJECT_FRAMES)
		nearest_offer_synonyms(
			&nearest,
			"p50=time.p50_ns p95=time.p95_ns p99=time.p99_ns rate=fps jank=late_pct");
	else if (metric->subject <= SUBJECT_GPU)
		nearest_offer_synonyms(&nearest, BUSY_SYNONYMS);
	if (!*nearest.word)
		return error_trouble(
			error,
			"'%.*s' is no figure that can be gated\nhint: --json shows the figures, such as %s",
			(int)typed.length, typed.at, keys.text);
	return error_trouble(error,
			     "'%.*s' is no figure that can be gated\nhint: did you mean '%s'?",
			     (int)typed.length, typed.at, nearest.word);
}

/* An engine's name may hold dots, so it ends at the first that a key follows. */
static bool read_engines(struct span path, struct metric *metric, struct error *error)
{
	struct span rest = path;
	bool names_engine = !subject_has_comm(metric->subject);

	while (rest.length && !read_steps(rest, metric) &&
	       !(metric->step_count && metric->steps[0].field->layout))
		span_take(&rest, '.');
	if (!read_steps(rest, metric))
		return reject_key(path, metric, error);
	if (rest.at > path.at + 1)
		*(names_engine ? &metric->name : &metric->engines) =
			span_to_utf8(span_between(path.at, rest.at - 1));
	return metric->name ||
	       error_trouble(error, "it names no %s\nhint: put a name, or * for all, before .%s",
			     metric->subject == SUBJECT_CLASS ? "class" : "engine",
			     metric->steps[0].field->key);
}

static bool read_report(struct span *path, struct metric *metric, struct error *error)
{
	struct strbuf names = { 0 };

	for (const struct report *const *report = reports; *report; report++) {
		if ((*report)->field.flags & IS_TABLE_ONLY)
			continue;
		if (!metric->report && take_key(path, (*report)->field.key))
			metric->report = *report;
		strbuf_list(&names, ", ", "%s", (*report)->field.key);
	}
	if (!metric->report)
		return error_trouble(error, "it names no report\nhint: the JSON has %s",
				     names.text);
	return (metric->report->field.flags & IS_SINGLE) || take_prefix(path, "[") ||
	       error_trouble(
		       error,
		       "it names no row\nhint: write reports.%s[ROW].FIGURE, with the row's number from 0, its name or a glob",
		       metric->report->field.key);
}

bool path_parse(struct span path, struct metric *metric, struct error *error)
{
	const char *prefix = "";

	*metric = (struct metric){ .subject = SUBJECT_RUN };
	if (!memchr(path.at, '.', path.length) && read_steps(path, metric))
		return true;
	metric->subject = SUBJECT_ENGINE;
	for (size_t i = 0; !*prefix && i < COUNT_OF(prefixes); i++) {
		if (take_prefix(&path, prefixes[i].prefix)) {
			metric->subject = prefixes[i].subject;
			prefix = prefixes[i].prefix;
		}
	}
	if (metric->subject == SUBJECT_REPORT && !read_report(&path, metric, error))
		return false;
	if (*prefix && path.at[-1] == '[' && !(metric->name = take_bracketed(&path)))
		return error_trouble(error, "%s lacks its ]\nhint: write %sNAME].FIGURE", prefix,
				     prefix);
	if (metric->name || metric->report)
		take_prefix(&path, ".");
	if (metric->subject <= SUBJECT_PROCESS)
		return read_engines(path, metric, error);
	return read_steps(path, metric) || reject_key(path, metric, error);
}

void path_release(struct metric *metric)
{
	drop_steps(metric);
	free((char *)metric->name);
	free((char *)metric->engines);
}
