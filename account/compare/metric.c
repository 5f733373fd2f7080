#include "account/compare/metric.h"

#include <stdlib.h>
#include <strings.h>

#include "base/nearest.h"
#include "base/strbuf.h"

const char *const subject_keys[] = { "engines", "classes", "clients", "processes",
				     "gpu",	"input",   "window" };

static const char engine_keys[] =
	"requests requests_per_s unfinished partial cancelled merged preemptions prompt_end_pct busy_ns "
	"busy_pct idle_pct idle_runnable_pct idle_blocked_pct idle_empty_pct runnable_pct "
	"queued_pct wait_pct";
static const char *const keys_of[] = {
	[SUBJECT_ENGINE] = engine_keys,
	[SUBJECT_CLASS] = "busy_pct engines",
	[SUBJECT_CLIENT] = "busy_pct busy_ns requests",
	[SUBJECT_PROCESS] = "busy_pct busy_ns requests",
	[SUBJECT_GPU] = "busy_pct busy_ns idle_pct mean_busy_mhz",
	[SUBJECT_INPUT] = "events malformed_lines lost_events suspected_loss out_of_order damaged",
	[SUBJECT_WINDOW] = "duration_ns start_ns end_ns",
};
static const char stages[] = "queued runnable execute ctxsave latency wait";
static const char statistics[] = "mean_ns count total_ns stddev_ns p50_ns p95_ns p99_ns max_ns";
static const char counted_keys[] = "busy_pct busy_ns idle_pct";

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
	for (struct span rest = span_of(stages); subject == SUBJECT_ENGINE && rest.length;)
		offer_all(&nearest, span_take(&rest, ' '), statistics);
	if (subject <= SUBJECT_CLASS)
		offer_all(&nearest, span_of("counted"), counted_keys);
	return error_trouble(error,
			     "'%.*s' is no figure that can be gated\nhint: did you mean '%s'?",
			     (int)typed.length, typed.at, nearest.word);
}

static bool read_subject(struct span *path, struct metric *metric, struct error *error)
{
	bool is_process = take_prefix(path, "process[") || take_prefix(path, "processes[");

	if (is_process || take_prefix(path, "client[") || take_prefix(path, "clients[")) {
		const char *word = is_process ? "process" : "client";
		const char *close = memrchr(path->at, ']', path->length),
			   *first = memmem(path->at, path->length, "].", 2);

		close = first ? first : close;
		if (!close)
			return error_trouble(error,
					     "%s[ lacks its ]\nhint: write %s[COMM].busy_pct", word,
					     word);
		metric->subject = is_process ? SUBJECT_PROCESS : SUBJECT_CLIENT;
		metric->name = span_to_utf8(span_between(path->at, close));
		*path = span_between(close + 1, span_end(*path));
		take_prefix(path, ".");
		return true;
	}
	for (enum subject subject = 0; subject <= SUBJECT_WINDOW; subject++) {
		struct span rest = *path;

		if (!subject_has_comm(subject) &&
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
		    key = find_word(keys_of[metric->subject], last), owner = name;

	if (metric->subject <= SUBJECT_CLASS && is_word(take_last(&owner), span_of("counted"))) {
		name = owner;
		key = find_word(counted_keys, last);
		metric->group = memory_printf("counted");
	} else if (!key.length && metric->subject == SUBJECT_ENGINE) {
		struct span stage = find_word(stages, take_last(&name));

		key = stage.length ? find_word(statistics, last) : key;
		metric->group = span_to_utf8(stage);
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
