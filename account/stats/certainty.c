#include "account/stats/certainty.h"

const char *const certainty_names[] = { "exact", "at-most", "at-least", "estimate" };
const char *const certainty_signs[] = { "", "\u2264", "\u2265", "~" };

#define BUSY "busy_ns busy_pct"
#define IDLE "idle_pct idle_empty_pct"
#define TURNS "execute runnable"

/* The figures that each doubt touches. All others are exact. */
static const struct {
	const char *name, *at_most, *at_least, *estimate, *explanation;
} table[DOUBT_COUNT] = {
	[DOUBT_NO_DISPATCHES] = {
		"no_dispatches",
		.at_most = BUSY,
		.at_least = IDLE,
		.estimate = "execute mean_busy_mhz " CLIENTS_FIGURE,
		.explanation =
			"The trace shows no dispatches, so a request counts as busy from its add. "
			"Record with --trace, which sets probes if the kernel has BTF, or on a kernel that is "
			"built with the driver's LOW_LEVEL_TRACEPOINTS.",
	},
	[DOUBT_NO_RUNS] = {
		"no_runs",
		.at_most = BUSY,
		.at_least = IDLE,
		.estimate = "execute " CLIENTS_FIGURE,
		.explanation = "The trace shows no runs, so a job counts as busy from its push. "
			       "Record the events that trace2stats --events lists, on Linux 5.8 or later.",
	},
	[DOUBT_LATE_END] = {
		"late_ends",
		.at_most = BUSY " latency",
		.at_least = IDLE " idle_runnable_pct idle_blocked_pct",
		.estimate = TURNS " runnable_pct mean_busy_mhz " CLIENTS_FIGURE,
		.explanation = "Some requests were seen to end only at their retire. "
			       "Record dma_fence:dma_fence_signaled, which fires while a thread waits.",
	},
	[DOUBT_SHARED_END] = {
		"shared_ends",
		.at_most = "latency",
		.estimate = TURNS " runnable_pct",
		.explanation = "Some requests have no end of their own, and share that of a later one. "
			       "Record dma_fence:dma_fence_signaled, which fires while a thread waits.",
	},
	[DOUBT_NO_DEPENDENCIES] = {
		"no_dependencies",
		.at_most = "queued queued_pct idle_blocked_pct",
		.at_least = "runnable runnable_pct idle_runnable_pct",
		.explanation = "A scheduler job counts as queued until it is run, though it may have "
			       "been ready before. Record gpu_scheduler:drm_sched_job_wait_dep too (from "
			       "Linux 6.17, drm_sched_job_add_dep). If it never fires, only perf.data and "
			       "perf script --header show that it was on.",
	},
	[DOUBT_UNSEEN_SIGNALS] = {
		"unseen_signals",
		.estimate = "queued queued_pct idle_blocked_pct runnable runnable_pct idle_runnable_pct",
		.explanation = "The trace does not show when the dependencies of some jobs were met. "
			       "Record the events that trace2stats --events lists, which include dma_fence_signaled.",
	},
	[DOUBT_SIDE_BY_SIDE] = {
		"side_by_side",
		.estimate = TURNS " " CLIENTS_FIGURE,
		.explanation = "Jobs of one name run side by side, so each executes from its run to its "
			       "end, and the clients may add up to more than the engine.",
	},
	[DOUBT_PRIORITIES] = {
		"priorities",
		.at_most = BUSY " execute " CLIENTS_FIGURE,
		.at_least = "idle_pct idle_runnable_pct runnable runnable_pct",
		.explanation = "Some rings are priorities of one engine, so each counts as busy while "
			       "another preempts it. The GPU's busy time does not depend on that.",
	},
	[DOUBT_FIRMWARE] = {
		"firmware",
		.estimate = TURNS " " CLIENTS_FIGURE,
		.explanation = "Firmware may share the engine out, and no event would show how. "
			       "The engine's own busy time does not depend on that.",
	},
	[DOUBT_OUT_OF_ORDER] = {
		"out_of_order",
		.estimate = TURNS " " CLIENTS_FIGURE,
		.explanation = "Some requests ended before older ones, so they did not run in turn. "
			       "The engine's own busy time does not depend on that.",
	},
	[DOUBT_SOME_CLIENTS] = {
		"some_clients",
		.estimate = BUSY " runnable_pct mean_busy_mhz",
		.explanation = "With --comm or --pid, busy time is the sum of the clients' estimates.",
	},
	[DOUBT_SAMPLED_FREQUENCY] = {
		"sampled_frequency",
		.estimate = "mean_busy_mhz",
		.explanation = "The frequency is sampled, so short changes are missed.",
	},
};

static bool lists(const char *list, const char *word)
{
	for (struct span rest = span_of(list ? list : ""); rest.length;)
		if (span_equals(span_take(&rest, ' '), word))
			return true;
	return false;
}

enum certainty certainty_of(uint32_t doubts, const char *figure)
{
	uint32_t certainty = CERTAINTY_EXACT;

	for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
		if (doubts & DOUBT_BIT(doubt))
			certainty |= lists(table[doubt].at_most, figure)    ? CERTAINTY_AT_MOST
				     : lists(table[doubt].at_least, figure) ? CERTAINTY_AT_LEAST
				     : lists(table[doubt].estimate, figure) ? CERTAINTY_ESTIMATE
									    : CERTAINTY_EXACT;
	return (enum certainty)certainty;
}

enum certainty certainty_of_statistic(enum certainty of_stage, const char *statistic)
{
	if (!of_stage || !strcmp(statistic, "count"))
		return CERTAINTY_EXACT;
	/* Beside counted busy time, idle time has the opposite bound. */
	if (!strcmp(statistic, "idle_pct") && of_stage != CERTAINTY_ESTIMATE)
		return of_stage ^ CERTAINTY_ESTIMATE;
	/* A bound on each value is none on their spread. */
	return strcmp(statistic, "stddev_ns") ? of_stage : CERTAINTY_ESTIMATE;
}

enum certainty certainty_named(const char *name)
{
	enum certainty certainty = CERTAINTY_EXACT;

	while (name && certainty < CERTAINTY_ESTIMATE &&
	       strcmp(name, certainty_names[certainty]) != 0)
		certainty++;
	return certainty;
}

enum certainty certainty_in(const json_t *object, const char *key)
{
	const json_t *certainty = json_object_get(object, "certainty");

	/* A client's row has one kind, which is that of its busy time. */
	return certainty_named(json_string_value(json_is_string(certainty) && lists(BUSY, key)
							 ? certainty
							 : json_object_get(certainty, key)));
}

void certainty_set(json_t *row, const char *key, enum certainty certainty)
{
	json_t *map = json_object_get(row, "certainty");

	map = map ? map : values_set(row, "certainty", json_object());
	if (certainty)
		values_set(map, key, json_string(certainty_names[certainty]));
}

static void mark(json_t *row, const char *key, enum certainty certainty)
{
	const json_t *value = json_object_get(row, key);

	if (json_is_object(value))
		value = json_object_get(value, "total_ns");
	certainty_set(row, key, value && !json_is_null(value) ? certainty : CERTAINTY_EXACT);
}

json_t *certainty_mark(json_t *row, uint32_t doubts, const char *figure, const char *keys)
{
	for (struct span rest = span_of(keys); rest.length;) {
		char *key = span_to_utf8(span_take(&rest, ' '));

		mark(row, key, certainty_of_statistic(certainty_of(doubts, figure), key));
		free(key);
	}
	return row;
}

json_t *certainty_mark_stages(json_t *row, uint32_t doubts)
{
	for (enum stage stage = 0; stage < STAGE_WAIT; stage++) {
		char *key = memory_printf("%s_ns", stage_names[stage]);

		certainty_mark(row, doubts, stage_names[stage], key);
		free(key);
	}
	return row;
}

static void mark_all(json_t *object, uint32_t doubts)
{
	const char *key;
	json_t *unused;

	values_set(object, "certainty", json_object());
	json_object_foreach(object, key, unused)
		mark(object, key, certainty_of(doubts, key));
}

json_t *value_of_doubts(uint32_t doubts)
{
	json_t *names = json_array();

	for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
		if (doubts & DOUBT_BIT(doubt))
			values_append(names, json_string(table[doubt].name));
	return names;
}

void certainty_mark_engine(json_t *engine, uint32_t doubts)
{
	values_set(engine, "doubts", value_of_doubts(doubts));
	mark_all(engine, doubts);
}

void certainty_mark_gpu(json_t *figures)
{
	uint32_t doubts = 0;
	const char *name;
	json_t *engine;

	json_object_foreach(json_object_get(figures, "engines"), name, engine)
		if (!json_is_false(json_object_get(engine, "in_gpu")))
			doubts |= doubts_of_engine(engine);
	mark_all(json_object_get(figures, "gpu"), doubts & ~DOUBT_BIT(DOUBT_PRIORITIES));
}

void certainty_mark_clients(json_t *figures)
{
	size_t index;
	json_t *row;

	json_array_foreach(json_object_get(figures, "clients"), index, row) {
		uint32_t doubts = doubts_of_engine(
			values_get(figures, "engines", values_text(row, "engine", "")));

		values_set(row, "certainty",
			   json_string(certainty_names[certainty_of(doubts, CLIENTS_FIGURE)]));
	}
}

uint32_t doubts_named(const json_t *names)
{
	uint32_t doubts = 0;
	size_t index;
	json_t *name;

	json_array_foreach(names, index, name)
		for (enum doubt doubt = 0; json_is_string(name) && doubt < DOUBT_COUNT; doubt++)
			if (!strcmp(json_string_value(name), table[doubt].name))
				doubts |= DOUBT_BIT(doubt);
	return doubts;
}

uint32_t doubts_of_engine(const json_t *engine)
{
	return doubts_named(json_object_get(engine, "doubts"));
}

uint32_t doubts_of_figures(const json_t *figures)
{
	uint32_t doubts = 0;
	const char *name;
	json_t *engine;

	json_object_foreach(json_object_get(figures, "engines"), name, engine)
		doubts |= doubts_of_engine(engine);
	return doubts;
}

void doubts_explain(struct strbuf *text, uint32_t doubts, const char *figure)
{
	for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
		if ((doubts & DOUBT_BIT(doubt)) &&
		    (!figure || certainty_of(DOUBT_BIT(doubt), figure)))
			strbuf_list(text, " ", "%s", table[doubt].explanation);
}
