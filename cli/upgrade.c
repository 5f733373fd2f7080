#include "cli/upgrade.h"

#include <math.h>

#include "account/stats/certainty.h"
#include "account/stats/clients.h"
#include "account/stats/input.h"
#include "parse/driver/decode.h"

/* The numbers of events of some kinds. Where two layers report each job, one of them counts. */
struct recorded {
	double request_adds, job_adds, job_runs;
	bool dispatches, placements, prompt_ends;
};

static struct recorded what_was_recorded(const json_t *run)
{
	struct recorded recorded = { 0 };
	const char *name;
	json_t *count;

	json_object_foreach(values_get(run, "input", "event_counts"), name, count) {
		const struct event_type *type = decode_find(span_of(name));

		if (!type)
			continue;
		if (type->kind == EVENT_ADD && (type->flags & EVENT_JOB))
			recorded.job_adds = fmax(recorded.job_adds, json_number_value(count));
		else if (type->kind == EVENT_ADD)
			recorded.request_adds += json_number_value(count);
		else if (type->kind == EVENT_RUN)
			recorded.job_runs = fmax(recorded.job_runs, json_number_value(count));
		recorded.dispatches |= type->kind == EVENT_IN || type->kind == EVENT_EXECUTE;
		recorded.placements |= type->kind == EVENT_PLACE;
		recorded.prompt_ends |= type->kind == EVENT_SIGNAL || type->kind == EVENT_NOTIFY;
	}
	return recorded;
}

/* Beside a GPU without jobs, whose engines start with its card, the others have jobs. */
static bool has_jobs(const char *engine, struct recorded recorded)
{
	return (recorded.job_adds || recorded.job_runs) &&
	       (!(recorded.request_adds || recorded.dispatches) ||
		!span_starts_with(span_of(engine), "card"));
}

static bool is_common(const json_t *engine, const char *count)
{
	return values_number(engine, count) > values_number(engine, "requests") / 100;
}

/* Those that the run shows, and those that it can neither show nor rule out. */
struct doubts {
	uint32_t shown, possible;
};

static struct doubts doubts_of(const char *name, const json_t *engine, struct recorded recorded)
{
	const char *accuracy = values_text(engine, "accuracy", "");
	const uint32_t shared = DOUBT_BIT(DOUBT_SHARED_END), late = DOUBT_BIT(DOUBT_LATE_END),
		       firmware = DOUBT_BIT(DOUBT_FIRMWARE),
		       out_of_order = DOUBT_BIT(DOUBT_OUT_OF_ORDER);
	struct doubts doubts = { 0 };

	if (!strcmp(accuracy, accuracy_names[ACCURACY_UPPER_BOUND])) {
		doubts.shown =
			DOUBT_BIT(has_jobs(name, recorded) ? DOUBT_NO_RUNS : DOUBT_NO_DISPATCHES);
		doubts.shown |= values_number(engine, "prompt_end_pct") < 99 ? late : 0;
		doubts.possible = has_jobs(name, recorded) ? 0 : shared;
	} else if (!strcmp(accuracy, accuracy_names[ACCURACY_MEASURED])) {
		if (is_common(engine, "merged"))
			*(recorded.prompt_ends ? &doubts.possible : &doubts.shown) = shared;
		doubts.possible |= is_common(engine, "partial") ? late : 0;
	} else if (has_jobs(name, recorded)) {
		doubts.shown = DOUBT_BIT(DOUBT_NO_DEPENDENCIES);
		doubts.shown |= recorded.placements ? firmware : 0;
		doubts.possible = firmware | out_of_order;
	} else {
		doubts.shown = firmware | (recorded.prompt_ends ? 0 : late);
		doubts.possible = out_of_order | shared | late;
	}
	return doubts;
}

/* Such a run gave all the time of coalesced requests to the first, so only its sums compare. */
static void forget_spread(json_t *engine)
{
	static const char *const keys[] = { "stddev_ns", "p50_ns", "p95_ns", "p99_ns", "max_ns" };

	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		json_object_del(json_object_get(engine, "execute"), keys[i]);
		json_object_del(json_object_get(engine, "runnable"), keys[i]);
	}
}

static void add_doubts(const char *name, json_t *engine, struct recorded recorded, bool is_whole)
{
	struct doubts doubts = doubts_of(name, engine, recorded);

	if (!is_whole && certainty_of(doubts.shown | doubts.possible, CLIENTS_FIGURE))
		doubts.possible |= DOUBT_BIT(DOUBT_SOME_CLIENTS);
	if ((doubts.shown & DOUBT_BIT(DOUBT_SHARED_END)) && values_number(engine, "merged") > 0)
		forget_spread(engine);
	/* Such a run counted a job that never ran as queued. */
	if (has_jobs(name, recorded) && recorded.job_runs &&
	    recorded.job_adds > recorded.job_runs &&
	    values_number(engine, "unfinished") + values_number(engine, "partial") > 0)
		json_object_del(engine, "idle_empty_pct");
	certainty_mark_engine(engine, doubts.shown | doubts.possible);
	if (doubts.possible & ~doubts.shown)
		values_set(engine, "possible_doubts",
			   value_of_doubts(doubts.possible & ~doubts.shown));
}

static bool is_outside_gpu(const char *engine)
{
	const char *slash = strrchr(engine, '/');
	struct error error = { 0 };
	struct catalog *catalog = memory_zeroed(sizeof(*catalog));
	struct fields fields = { .present = FIELD_BIT(FIELD_RING) };
	struct event event = { 0 };

	catalog->error = &error;
	fields.text[FIELD_RING] = span_of(slash ? slash + 1 : engine);
	scheduler_set_ring(&fields, catalog, &event);

	bool is_outside = catalog->engines[event.engine].traits.outside_gpu;

	catalog_release(catalog);
	free(catalog);
	return is_outside;
}

void upgrade_run(json_t *run)
{
	struct recorded recorded = what_was_recorded(run);
	bool lacks_certainty = false;
	const char *name;
	json_t *engine;

	if (!json_object_get(run, "selected_pct"))
		input_add_selected(run, recorded.request_adds + recorded.job_adds);
	json_object_foreach(json_object_get(run, "engines"), name, engine) {
		if (!json_object_get(engine, "certainty")) {
			add_doubts(name, engine, recorded, input_is_whole(run));
			lacks_certainty = true;
		}
		/* The GPU's figures then hold work that is not the GPU's. */
		if (!json_is_false(json_object_get(engine, "in_gpu")) && is_outside_gpu(name)) {
			values_set(engine, "in_gpu", json_false());
			json_object_clear(json_object_get(run, "gpu"));
		}
	}
	if (lacks_certainty && json_is_object(json_object_get(run, "gpu")))
		certainty_mark_gpu(run);
	if (lacks_certainty)
		certainty_mark_clients(run);
	if (!json_object_get(run, "processes"))
		clients_add_processes(run, NULL);
}
