#include <stdlib.h>

#include "account/report/report.h"
#include "account/report/rows.h"
#include "base/ranking.h"

struct gap {
	int64_t length_ns, start_ns;
	uint8_t cause;
	bool ended;
	uint64_t ctx; /* with `seqno`, the request that ended it */
	uint32_t seqno;
	const struct thread *thread; /* that added that request */
	bool lacks_launch;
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

/* clang-format off */
#define ROW struct gap_figures
static const struct layout layout = LAYOUT(
	FIELD(engine, TYPE_TEXT, IS_NAME),
	FIELD(start_ns, UNIT_TIMESTAMP),
	FIELD(duration_ns, UNIT_NS, IS_INCIDENT, &gpu_idle_doubts),
	FIELD(cause, TYPE_TEXT),
	FIELD(ctx, UNIT_NUMBER),
	FIELD(seqno, UNIT_NUMBER),
	FIELD(during, TYPE_TEXT),
	CERTAINTIES);
/* clang-format on */

/* Where events are missing, an engine only seems idle. */
static bool touches_loss(const struct gaps *gaps, int64_t start_ns, int64_t length_ns)
{
	return losses_overlap(&gaps->base.overview->losses,
			      (struct stretch){ start_ns, start_ns + length_ns + 1 });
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
		*gap = (struct gap){ length_ns,
				     state->time_ns - length_ns,
				     cause,
				     state->engine != NULL,
				     state->ctx,
				     state->seqno,
				     state->client ? state->client->thread : NULL,
				     state->lacks_launch };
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
	struct lane *lane = &gaps->engines[state->engine->index];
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

static const char *activity_during(const struct overview *overview, const struct gap *gap)
{
	const struct annotation_source *source = &overview->annotations;

	return source->during && overview_disclose(overview, gap->thread)
		       ? source->during(
				 source->self, gap->thread,
				 (struct stretch){ gap->start_ns, gap->start_ns + gap->length_ns })
		       : NULL;
}

static void add_rows(const struct gaps *gaps, struct lane *lane, const struct engine *engine,
		     bool tells_causes, struct list *rows)
{
	/* Other processes may use the GPU, but not a stream of the profiled one. */
	uint32_t doubts = stats_doubts(gaps->base.stats, engine) &
			  ~(engine ? DOUBT_BIT(DOUBT_OTHER_PROCESSES) : 0);

	enter(gaps, lane, ACTIVITY_BUSY,
	      &(struct engine_state){ .time_ns = gaps->base.overview->window.end_ns });
	ranking_trim(&lane->ranking, sizeof(struct gap), gaps->base.options->top);
	for (size_t i = 0; i < lane->ranking.count; i++) {
		const struct gap *gap = (const struct gap *)lane->ranking.items + i;

		/* Some losses are suspected only long after. */
		if (touches_loss(gaps, gap->start_ns, gap->length_ns))
			continue;

		bool has_cause =
			tells_causes || (gap->cause == ACTIVITY_IDLE_EMPTY && !gap->lacks_launch);
		ROW *row =
			LIST_ADD(rows, ROW, .engine = figure_text(engine ? engine->name : "gpu"),
				 .cause = figure_text(has_cause ? idle_names[gap->cause] : NULL),
				 .during = figure_text(activity_during(gaps->base.overview, gap)),
				 .start_ns = figure_integer(gap->start_ns),
				 .duration_ns = figure_integer(gap->length_ns),
				 .ctx = figure_if(gap->ended, figure_ctx(gap->ctx)),
				 .seqno = figure_if(gap->ended, figure_count(gap->seqno)));

		row_apply_doubts(&layout, row, doubts);
	}
}

static bool result(void *self, struct list *rows)
{
	struct gaps *gaps = self;
	const struct engine *engines[MAX_ENGINES];
	size_t count = overview_list_engines(gaps->base.overview, engines);
	bool all_tell_causes = true;

	for (size_t i = 0; i < count; i++) {
		all_tell_causes &= device_shows_ready_times(engines[i]->device);
		add_rows(gaps, &gaps->engines[engines[i]->index], engines[i],
			 device_shows_ready_times(engines[i]->device), rows);
	}
	add_rows(gaps, &gaps->gpu, NULL, all_tell_causes, rows);
	list_rank(rows, &layout, offsetof(ROW, duration_ns), UINT64_MAX);
	return true;
}

static void release(void *self)
{
	struct gaps *gaps = self;

	for (size_t i = 0; i < MAX_ENGINES; i++)
		free(gaps->engines[i].ranking.items);
	free(gaps->gpu.ranking.items);
}

const struct report gaps_report = {
	REPORT_FIELD("gaps", layout, 0),
	.title = "Longest idle gaps, and the requests that ended them",
	.by_engine = true,
	.state_size = sizeof(struct gaps),
	.observer = { .activity = see_state },
	.result = result,
	.release = release,
};
