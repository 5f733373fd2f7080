#include <stdlib.h>

#include "account/report/ranking.h"
#include "account/report/report.h"

#define MAX_LOSSES 1024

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
	size_t loss_count;
	struct stretch losses[MAX_LOSSES]; /* in order, and apart */
};

/* Keeps memory flat, at the price of the gaps between the losses that it joins. */
static void join_pairs(struct gaps *gaps)
{
	gaps->loss_count /= 2;
	for (size_t i = 0; i < gaps->loss_count; i++)
		gaps->losses[i] = (struct stretch){ gaps->losses[2 * i].start_ns,
						    gaps->losses[2 * i + 1].end_ns };
}

static void see_mark(void *self, const struct mark *mark)
{
	struct gaps *gaps = self;
	struct stretch loss = { mark->since_ns, mark->time_ns };

	if (mark->kind < MARK_LOST_EVENTS)
		return;
	if (gaps->loss_count == MAX_LOSSES)
		join_pairs(gaps);

	size_t end = gaps->loss_count, start;

	while (end && gaps->losses[end - 1].start_ns > loss.end_ns)
		end--;
	for (start = end; start && gaps->losses[start - 1].end_ns >= loss.start_ns; start--)
		loss = (struct stretch){ min_ns(loss.start_ns, gaps->losses[start - 1].start_ns),
					 max_ns(loss.end_ns, gaps->losses[start - 1].end_ns) };
	memmove(gaps->losses + start + 1, gaps->losses + end,
		(gaps->loss_count - end) * sizeof(loss));
	gaps->losses[start] = loss;
	gaps->loss_count = gaps->loss_count - end + start + 1;
}

/* Where events are missing, an engine only seems idle. */
static bool touches_loss(const struct gaps *gaps, int64_t start_ns, int64_t length_ns)
{
	for (size_t i = gaps->loss_count; i && gaps->losses[i - 1].end_ns >= start_ns; i--)
		if (gaps->losses[i - 1].start_ns <= start_ns + length_ns)
			return true;
	return false;
}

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

	if (!length_ns || touches_loss(gaps, state->time_ns - length_ns, length_ns))
		return;

	struct gap *gap =
		ranking_offer(&lane->ranking, length_ns, sizeof(*gap), gaps->base.options->top);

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
	if (engine_is_in_gpu(state->engine)) {
		gaps->engines_by_activity[lane->activity]--;
		gaps->engines_by_activity[state->activity]++;
	}
	enter(gaps, lane, state->activity, state);
	while (furthest > ACTIVITY_IDLE_EMPTY && !gaps->engines_by_activity[furthest])
		furthest--;
	enter(gaps, &gaps->gpu, furthest, state);
}

static void add_rows(const struct gaps *gaps, struct lane *lane, const struct engine *engine,
		     bool tells_causes, json_t *rows)
{
	enter(gaps, lane, ACTIVITY_BUSY,
	      &(struct engine_state){ .time_ns = gaps->base.overview->window.end_ns });
	ranking_trim(&lane->ranking, sizeof(struct gap), gaps->base.options->top);
	for (size_t i = 0; i < lane->ranking.count; i++) {
		const struct gap *gap = (const struct gap *)lane->ranking.items + i;

		/* Some losses are suspected only long after. */
		if (touches_loss(gaps, gap->start_ns, gap->rank.key))
			continue;

		json_t *row = values_add_row(
			rows, "{ss so so so so so}", "engine", engine ? engine->name : "gpu",
			"start_ns", value_of_ns(gap->start_ns), "duration_ns",
			value_of_ns(gap->rank.key), "cause",
			value_of_text(tells_causes || gap->cause == ACTIVITY_IDLE_EMPTY
					      ? idle_names[gap->cause]
					      : NULL),
			"ctx", value_if(gap->ended, value_of_ctx(gap->ctx)), "seqno",
			value_if(gap->ended, value_of_count(gap->seqno)));

		certainty_mark(row, stats_doubts(gaps->base.stats, engine), "idle_pct",
			       "duration_ns");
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
		add_rows(gaps, &gaps->engines[engines[i]->info->index], engines[i],
			 device_shows_submits(engines[i]->device), rows);
	}
	add_rows(gaps, &gaps->gpu, NULL, all_tell_causes, rows);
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
	.observer = { .mark = see_mark, .activity = see_state },
	.result = result,
	.release = release,
};
