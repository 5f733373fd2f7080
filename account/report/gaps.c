#include <stdlib.h>

#include "account/report/ranking.h"
#include "account/report/report.h"

struct gap {
	struct rank rank; /* its length */
	int64_t start_ns;
	uint8_t cause;
	const struct context *context; /* with `seqno`, the request that ended it, if one did */
	uint32_t seqno;
};

struct lane {
	enum engine_state state;
	int64_t since_ns, idle_ns[IDLE_CAUSES]; /* of the open gap */
	struct ranking ranking;
};

struct gaps {
	struct report_base base;
	struct lane engines[MAX_ENGINES], gpu;
	uint32_t engines_in_state[STATE_BUSY + 1];
};

/* A gap may have several causes in turn. It is named after the one that lasted longest. */
static void close_gap(const struct gaps *gaps, struct lane *lane, const struct change *change)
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
		*gap = (struct gap){ gap->rank, change->time_ns - length_ns, cause, change->context,
				     change->seqno };
}

static void enter(const struct gaps *gaps, struct lane *lane, enum engine_state state,
		  const struct change *change)
{
	if (lane->state != STATE_BUSY) {
		lane->idle_ns[lane->state] +=
			change->time_ns -
			max_ns(lane->since_ns, gaps->base.account->window.start_ns);
		if (state == STATE_BUSY)
			close_gap(gaps, lane, change);
	}
	lane->state = state;
	lane->since_ns = change->time_ns;
}

static void see_change(void *self, const struct change *change)
{
	struct gaps *gaps = self;
	struct lane *lane = change->engine ? &gaps->engines[change->engine->info->index] : NULL;
	enum engine_state furthest = STATE_BUSY;

	if (!lane || lane->state == change->load.state)
		return;
	gaps->engines_in_state[lane->state]--;
	gaps->engines_in_state[change->load.state]++;
	enter(gaps, lane, change->load.state, change);
	while (furthest > STATE_IDLE_EMPTY && !gaps->engines_in_state[furthest])
		furthest--;
	enter(gaps, &gaps->gpu, furthest, change);
}

static void add_rows(const struct gaps *gaps, struct lane *lane, const char *name,
		     bool tells_causes, json_t *rows)
{
	enter(gaps, lane, STATE_BUSY,
	      &(struct change){ .time_ns = gaps->base.account->window.end_ns });
	ranking_trim(&lane->ranking, sizeof(struct gap), gaps->base.options->top);
	for (size_t i = 0; i < lane->ranking.count; i++) {
		const struct gap *gap = (const struct gap *)lane->ranking.items + i;

		values_append(
			rows,
			json_pack("{ss so so so so so}", "engine", name, "start_ns",
				  value_of_ns(gap->start_ns), "duration_ns",
				  value_of_ns(gap->rank.key), "cause",
				  value_of_text(tells_causes || gap->cause == STATE_IDLE_EMPTY
							? idle_names[gap->cause]
							: NULL),
				  "ctx",
				  gap->context ? value_of_ctx(gap->context->number) : json_null(),
				  "seqno", value_if(gap->context, value_of_count(gap->seqno))));
	}
}

static json_t *result(void *self)
{
	struct gaps *gaps = self;
	const struct engine *engines[MAX_ENGINES];
	size_t count = engines_listed(&gaps->base.account->engines, engines);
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
	.observer = { .change = see_change },
	.result = result,
	.release = release,
};
