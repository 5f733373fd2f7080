#include "account/compare/upgrade.h"

#include "account/stats/certainty.h"
#include "account/stats/clients.h"
#include "parse/driver/decode.h"

struct recorded {
	bool jobs, other_requests, placements, prompt_ends;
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
		recorded.jobs |= type->kind == EVENT_RUN;
		recorded.other_requests |= type->kind == EVENT_IN || type->kind == EVENT_EXECUTE;
		recorded.placements |= type->kind == EVENT_PLACE;
		recorded.prompt_ends |= type->kind == EVENT_SIGNAL || type->kind == EVENT_NOTIFY;
	}
	return recorded;
}

static uint32_t bit_if(bool holds, enum doubt doubt)
{
	return holds ? DOUBT_BIT(doubt) : 0;
}

/*
 * A stored run shows only some doubts for certain. For the rest it is taken to be like `peer`, the
 * same engine in a newer run, so that it goes on judging traces of its own kind.
 */
static uint32_t doubts_of(const char *name, const json_t *engine, struct recorded recorded,
			  uint32_t peer)
{
	const char *accuracy = values_text(engine, "accuracy", "");
	uint32_t shared = DOUBT_BIT(DOUBT_SHARED_END), late = DOUBT_BIT(DOUBT_LATE_END);

	if (!strcmp(accuracy, accuracy_names[ACCURACY_UPPER_BOUND]))
		return DOUBT_BIT(peer & DOUBT_BIT(DOUBT_NO_RUNS) ? DOUBT_NO_RUNS
								 : DOUBT_NO_DISPATCHES) |
		       (peer & shared) |
		       bit_if(values_number(engine, "prompt_end_pct") < 99, DOUBT_LATE_END);
	if (!strcmp(accuracy, accuracy_names[ACCURACY_MEASURED])) {
		bool merges =
			values_number(engine, "merged") > values_number(engine, "requests") / 100;

		return (merges && !recorded.prompt_ends ? shared : 0) |
		       (recorded.prompt_ends ? peer & shared : 0) | (peer & late);
	}

	uint32_t unseen = peer & (DOUBT_BIT(DOUBT_FIRMWARE) | DOUBT_BIT(DOUBT_OUT_OF_ORDER));
	/* Beside a GPU without jobs, whose engines start with its card, the others have jobs. */
	bool has_jobs = recorded.jobs &&
			(!recorded.other_requests || !span_starts_with(span_of(name), "card"));

	if (has_jobs)
		return DOUBT_BIT(DOUBT_NO_DEPENDENCIES) | unseen |
		       bit_if(recorded.placements && !peer, DOUBT_FIRMWARE);
	return DOUBT_BIT(DOUBT_FIRMWARE) | unseen | (peer & shared) |
	       (recorded.prompt_ends ? peer & late : late);
}

static bool has_certainty(const json_t *run)
{
	const char *name;
	json_t *engine;

	json_object_foreach(json_object_get(run, "engines"), name, engine)
		if (!json_object_get(engine, "certainty"))
			return false;
	return true;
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

/* Such a run counted jobs that never ran as queued, and work that is not the GPU's as the GPU's. */
static void forget_what_is_counted_anew(json_t *run, const json_t *newer_run)
{
	json_t *newer = json_pack("[O?]", newer_run), *peer;
	bool never_ran = runs_have_warning(newer, "never_ran");
	const char *name;

	json_object_foreach(json_object_get(newer_run, "engines"), name, peer) {
		json_t *engine = values_get(run, "engines", name);

		if ((never_ran || values_number(peer, "cancelled") > 0) &&
		    values_number(engine, "unfinished") + values_number(engine, "partial") > 0)
			json_object_del(engine, "idle_empty_pct");
		if (json_is_false(json_object_get(peer, "in_gpu")))
			json_object_clear(json_object_get(run, "gpu"));
	}
	json_decref(newer);
}

static void upgrade(json_t *run, const json_t *newer_run)
{
	struct recorded recorded = what_was_recorded(run);
	const char *name;
	json_t *engine;

	json_object_foreach(json_object_get(run, "engines"), name, engine) {
		uint32_t peer = doubts_of_engine(values_get(newer_run, "engines", name));

		certainty_mark_engine(engine, doubts_of(name, engine, recorded, peer) |
						      (peer & DOUBT_BIT(DOUBT_SOME_CLIENTS)));
		if ((doubts_of_engine(engine) & DOUBT_BIT(DOUBT_SHARED_END)) &&
		    values_number(engine, "merged") > 0)
			forget_spread(engine);
	}
	forget_what_is_counted_anew(run, newer_run);
	if (json_is_object(json_object_get(run, "gpu")))
		certainty_mark_gpu(run);
	certainty_mark_clients(run);
}

void upgrade_runs(const struct run_sets *sets)
{
	const json_t *newer_run = NULL;
	json_t *run;

	for (size_t i = 0; !newer_run && (run = runs_at(sets, i)); i++)
		newer_run = has_certainty(run) ? run : NULL;
	for (size_t i = 0; (run = runs_at(sets, i)); i++) {
		if (!has_certainty(run))
			upgrade(run, newer_run);
		if (!json_object_get(run, "processes"))
			clients_add_processes(run, NULL);
	}
}
