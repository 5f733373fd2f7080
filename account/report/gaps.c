#include <stdlib.h>

#include "account/report/ranking.h"
#include "account/report/report.h"

struct gap {
	struct rank rank; /* its length */
	int64_t start_ns;
	uint8_t cause;
	bool ended;
	uint64_t ctx; /* with `seqno`, the request that ended it */
	uint32_t seqno;
};

struct lane {
	enum activity activity;
	int64_t since_ns, idle_ns[IDLE_CAUSES]; /* of the open gap */
	struct ranking ranking;
};

struct gaps {
	struct report_base base;
	struct lane engines[MAX_ENGINES], gpu;
	uint32_t engines_by_activity[ACTIVITY_BUSY + 1];
};

/* A gap may have several causes in turn. It is named after the one that lasted longest. */
static void close_gap(const struct gaps *gaps, struct lane *lane, const struct engine_state *state)
{
	int64_t length_ns = 0;
	uint8_t cause = 0;

	for (size_t i = 0; i < IDLE_CAUSES; i++) {
		length_ns += lane->idle_ns[i];
		cause = lane->idle_ns[i] > lane->idle_ns[cause] ? (uint8_t)i : cause;
	}
	memset(lane->idle_ns, 0, sizeof(lane->idle_ns));

	struct gap *gap = length_ns ? ranking_offer(&lane->ranking, length_ns, sizeof(*gap),
						    gaps->base.options->top)
				    : NULL;

	if (gap)
		*gap = (struct gap){ gap->rank,	 state->time_ns - length_ns,
				     cause,	 state->engine != NULL,
				     state->ctx, state->seqno };
}

static void enter(const struct gaps *gaps, struct lane *lane, enum activity activity,
		  const struct engine_state *state)
{
	if (lane->activity != ACTIVITY_BUSY) {
		lane->idle_ns[lane->activity] +=
			state->time_ns -
			max_ns(lane->since_ns, gaps->base.overview->window.start_ns);
		if (activity == ACTIVITY_BUSY)
			close_gap(gaps, lane, state);
	}
	lane->activity = activity;
	lane->since_ns = state->time_ns;
}

static void see_state(void *self, const struct engine_state *state)
{
	struct gaps *gaps = self;
	struct lane *lane = &gaps->engines[state->engine->info->index];
	enum activity furthest = ACTIVITY_BUSY;

	if (lane->activity == state->activity)
		return;
	gaps->engines_by_activity[lane->activity]--;
	gaps->engines_by_activity[state->activity]++;
	enter(gaps, lane, state->activity, state);
	while (furthest > ACTIVITY_IDLE_EMPTY && !gaps->engines_by_activity[furthest])
		furthest--;
	enter(gaps, &gaps->gpu, furthest, state);
}

static void add_rows(const struct gaps *gaps, struct lane *lane, const char *name,
		     bool tells_causes, json_t *rows)
{
	enter(gaps, lane, ACTIVITY_BUSY,
	      &(struct engine_state){ .time_ns = gaps->base.overview->window.end_ns });
	ranking_trim(&lane->ranking, sizeof(struct gap), gaps->base.options->top);
	for (size_t i = 0; i < lane->ranking.count; i++) {
		const struct gap *gap = (const struct gap *)lane->ranking.items + i;

		values_add_row(rows, "{ss so so so so so}", "engine", name, "start_ns",
			       value_of_ns(gap->start_ns), "duration_ns",
			       value_of_ns(gap->rank.key), "cause",
			       value_of_text(tells_causes || gap->cause == ACTIVITY_IDLE_EMPTY
						     ? idle_names[gap->cause]
						     : NULL),
			       "ctx", value_if(gap->ended, value_of_ctx(gap->ctx)), "seqno",
			       value_if(gap->ended, value_of_count(gap->seqno)));
	}
}

static json_t *result(void *self)
{
	struct gaps *gaps = self;
	const struct engine *engines[MAX_ENGINES];
	size_t count = overview_list_engines(gaps->base.overview, engines);
	json_t *rows = json_array();
	bool all_tell_causes = true;

	for (size_t i = 0; i < count; i++) {
		all_tell_causes &= device_shows_submits(engines[i]->device);
		add_rows(gaps, &gaps->engines[engines[i]->info->index], engines[i]->name,
			 device_shows_submits(engines[i]->device), rows);
	}
	add_rows(gaps, &gaps->gpu, "gpu", all_tell_causes, rows);
	values_rank(rows, "duration_ns");
	return rows;
}

static void release(void *self)
{
	struct gaps *gaps = self;

	for (size_t i = 0; i < MAX_ENGINES; i++)
		free(gaps->engines[i].ranking.items);
	free(gaps->gpu.ranking.items);
}

const struct report gaps_report = {
	.name = "gaps",
	.title = "Longest idle gaps, and the requests that ended them",
	.by_engine = true,
	.state_size = sizeof(struct gaps),
	.observer = { .engine_state = see_state },
	.result = result,
	.release = release,
};
