#include "account/compare/metric.h"

#include <stdlib.h>
#include <strings.h>

#include "base/nearest.h"
#include "base/strbuf.h"

const char *const subject_keys[] = { "engines", "classes", "clients", "processes",
				     "frames",	"gpu",	   "input",   "window" };

static const char engine_keys[] =
	"requests requests_per_s unfinished partial cancelled merged preemptions prompt_end_pct busy_ns "
	"busy_pct idle_pct idle_runnable_pct idle_blocked_pct idle_empty_pct runnable_pct "
	"queued_pct wait_pct";
static const char *const keys_of[] = {
	[SUBJECT_ENGINE] = engine_keys,
	[SUBJECT_CLASS] = "busy_pct engines",
	[SUBJECT_CLIENT] = "busy_pct busy_ns requests",
	[SUBJECT_PROCESS] = "busy_pct busy_ns requests",
	[SUBJECT_FRAMES] = "fps low_1pct_fps late late_pct count target_ns",
	[SUBJECT_GPU] = "busy_pct busy_ns idle_pct mean_busy_mhz",
	[SUBJECT_INPUT] = "events malformed_lines lost_events suspected_loss out_of_order damaged",
	[SUBJECT_WINDOW] = "duration_ns start_ns end_ns",
};
static const char statistics[] = "mean_ns count total_ns stddev_ns p50_ns p95_ns p99_ns max_ns";
static const char counted_keys[] = "busy_pct busy_ns idle_pct";
static const char causes[] =
	"gpu gpu_contention dependency driver cpu cpu_contention sleep outside_gpu unknown";

/* The objects within a subject's own, and their keys. */
static const struct {
	enum subject subject;
	const char *names, *keys;
} groups[] = {
	{ SUBJECT_ENGINE, "queued runnable execute ctxsave latency wait", statistics },
	{ SUBJECT_ENGINE, "counted", counted_keys },
	{ SUBJECT_CLASS, "counted", counted_keys },
	{ SUBJECT_FRAMES, "time gpu", statistics },
	{ SUBJECT_FRAMES, "late_causes", causes },
};

static bool is_word(struct span text, struct span word)
{
	return text.length == word.length && !strncasecmp(text.at, word.at, word.length);
}

/* The list's own spelling of the word, or an empty span. */
static struct span find_word(const char *list, struct span word)
{
	struct span rest = span_of(list), known;

	while ((known = span_take(&rest, ' ')).length && !is_word(word, known))
		;
	return known;
}

static struct span take_last(struct span *path)
{
	const char *dot = memrchr(path->at, '.', path->length);
	struct span last = dot ? span_between(dot + 1, span_end(*path)) : *path;

	path->length -= last.length + (dot != NULL);
	return last;
}

static bool take_prefix(struct span *path, const char *prefix)
{
	size_t length = strlen(prefix);

	if (path->length < length || strncasecmp(path->at, prefix, length) != 0)
		return false;
	*path = span_after(*path, length);
	return true;
}

static void offer_all(struct nearest *nearest, struct span group, const char *list)
{
	for (struct span rest = span_of(list); rest.length;) {
		struct span key = span_take(&rest, ' ');
		struct strbuf word = { 0 };

		strbuf_addf(&word, "%.*s%s%.*s", (int)group.length, group.at,
			    group.length ? "." : "", (int)key.length, key.at);
		nearest_offer(nearest, word.text);
	}
}

#define BUSY_SYNONYMS \
	"busy=busy_pct load=busy_pct usage=busy_pct util=busy_pct utilization=busy_pct"

static bool reject_key(struct span path, enum subject subject, struct error *error)
{
	struct span typed = path;
	struct nearest nearest;

	/* An engine's name ends at the first dot that no digit follows. */
	if (subject <= SUBJECT_CLASS)
		do
			span_take(&typed, '.');
		while (typed.length && (is_digit(typed.at[0]) || typed.at[0] == '*'));
	typed = typed.length ? typed : path;
	nearest_start(&nearest, typed);
	offer_all(&nearest, span_of(""), keys_of[subject]);
	for (size_t i = 0; i < COUNT_OF(groups); i++)
		for (struct span rest = span_of(groups[i].names);
		     groups[i].subject == subject && rest.length;)
			offer_all(&nearest, span_take(&rest, ' '), groups[i].keys);
	if (subject == SUBJECT_ENGINE)
		nearest_offer_synonyms(
			&nearest,
			"p50=latency.p50_ns p95=latency.p95_ns p99=latency.p99_ns latency=latency.mean_ns " BUSY_SYNONYMS);
	else if (subject == SUBJECT_FRAMES)
		nearest_offer_synonyms(
			&nearest,
			"p50=time.p50_ns p95=time.p95_ns p99=time.p99_ns rate=fps jank=late_pct");
	else if (find_word(keys_of[subject], span_of("busy_pct")).length)
		nearest_offer_synonyms(&nearest, BUSY_SYNONYMS);
	if (!*nearest.word)
		return error_trouble(
			error,
			"'%.*s' is no figure that can be gated\nhint: --json shows the figures, such as %s",
			(int)typed.length, typed.at, keys_of[subject]);
	return error_trouble(error,
			     "'%.*s' is no figure that can be gated\nhint: did you mean '%s'?",
			     (int)typed.length, typed.at, nearest.word);
}

static bool read_subject(struct span *path, struct metric *metric, struct error *error)
{
	static const struct {
		const char *prefix;
		enum subject subject;
	} bracketed[] = { { "client[", SUBJECT_CLIENT },   { "clients[", SUBJECT_CLIENT },
			  { "process[", SUBJECT_PROCESS }, { "processes[", SUBJECT_PROCESS },
			  { "frame[", SUBJECT_FRAMES },	   { "frames[", SUBJECT_FRAMES } };

	for (size_t i = 0; i < COUNT_OF(bracketed); i++) {
		if (!take_prefix(path, bracketed[i].prefix))
			continue;

		const char *close = memrchr(path->at, ']', path->length),
			   *first = memmem(path->at, path->length, "].", 2);

		close = first ? first : close;
		if (!close)
			return error_trouble(error, "%s lacks its ]\nhint: write %sNAME].FIGURE",
					     bracketed[i].prefix, bracketed[i].prefix);
		metric->subject = bracketed[i].subject;
		metric->name = span_to_utf8(span_between(path->at, close));
		*path = span_between(close + 1, span_end(*path));
		take_prefix(path, ".");
		return true;
	}
	for (enum subject subject = 0; subject <= SUBJECT_WINDOW; subject++) {
		struct span rest = *path;

		if (!subject_has_comm(subject) && subject != SUBJECT_FRAMES &&
		    is_word(span_take(&rest, '.'), span_of(subject_keys[subject]))) {
			metric->subject = subject;
			*path = rest;
			break;
		}
	}
	return true;
}

bool metric_parse(struct span path, struct metric *metric, struct error *error)
{
	*metric = (struct metric){ .subject = SUBJECT_ENGINE };
	if (!read_subject(&path, metric, error))
		return false;
	if (metric->subject == SUBJECT_INPUT && take_prefix(&path, "event_counts.")) {
		metric->group = memory_printf("event_counts");
		metric->key = span_to_utf8(path);
		return path.length ||
		       error_trouble(error, "event_counts needs an event's name after it");
	}

	struct span name = path, last = take_last(&name),
		    key = find_word(keys_of[metric->subject], last), owner = name,
		    typed_group = take_last(&owner);

	for (size_t i = 0; i < COUNT_OF(groups); i++) {
		struct span group = find_word(groups[i].names, typed_group);

		if (groups[i].subject == metric->subject && group.length) {
			name = owner;
			key = find_word(groups[i].keys, last);
			metric->group = span_to_utf8(group);
		}
	}
	if (!key.length || (name.length && metric->subject > SUBJECT_PROCESS))
		return reject_key(path, metric->subject, error);
	metric->key = span_to_utf8(key);
	if (subject_has_comm(metric->subject) && name.length)
		metric->engines = span_to_utf8(name);
	if (metric->subject > SUBJECT_CLASS)
		return true;
	metric->name = span_to_utf8(name);
	return name.length ||
	       error_trouble(error, "it names no %s\nhint: put a name, or * for all, before .%s",
			     metric->subject == SUBJECT_CLASS ? "class" : "engine",
			     metric->group ? metric->group : metric->key);
}

void metric_release(struct metric *metric)
{
	free(metric->name);
	free(metric->engines);
	free(metric->group);
	free(metric->key);
}
