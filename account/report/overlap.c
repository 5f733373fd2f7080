#include "account/report/report.h"

struct overlap {
	struct report_base base;
	size_t busy_count;
	struct busy_engine {
		uint16_t index;
		int64_t since_ns;
	} busy[MAX_ENGINES];
	bool is_busy[MAX_ENGINES];
	int64_t both_ns[MAX_ENGINES]
		       [MAX_ENGINES]; /* by the one that stopped first, then the other */
};

static void stop(struct overlap *overlap, uint16_t index, int64_t time_ns)
{
	size_t place = 0;

	while (overlap->busy[place].index != index)
		place++;

	int64_t since_ns = overlap->busy[place].since_ns;

	overlap->busy[place] = overlap->busy[--overlap->busy_count];
	for (size_t i = 0; i < overlap->busy_count; i++)
		overlap->both_ns[index][overlap->busy[i].index] +=
			time_ns - max_ns(since_ns, overlap->busy[i].since_ns);
}

static void see_state(void *self, const struct engine_state *state)
{
	struct overlap *overlap = self;

	if (overlap->is_busy[state->engine->info->index] == state->selected_busy)
		return;

	uint16_t index = state->engine->info->index;

	overlap->is_busy[index] = state->selected_busy;
	if (state->selected_busy)
		overlap->busy[overlap->busy_count++] =
			(struct busy_engine){ index, state->time_ns };
	else
		stop(overlap, index, state->time_ns);
}

static json_t *result(void *self)
{
	struct overlap *overlap = self;
	const struct engine *engines[MAX_ENGINES];
	size_t count = overview_list_engines(overlap->base.overview, engines);
	json_t *rows = json_array();

	while (overlap->busy_count)
		stop(overlap, overlap->busy[0].index, overlap->base.overview->window.end_ns);
	for (size_t i = 0; i < count; i++) {
		for (size_t j = i + 1; j < count; j++) {
			uint16_t a = engines[i]->info->index, b = engines[j]->info->index;
			json_t *row = values_add_row(
				rows, "{s[ss]so}", "engines", engines[i]->name, engines[j]->name,
				"overlap_ns",
				value_of_ns(overlap->both_ns[a][b] + overlap->both_ns[b][a]));

			certainty_mark(row,
				       stats_doubts(overlap->base.stats, engines[i]) |
					       stats_doubts(overlap->base.stats, engines[j]),
				       "busy_ns", "overlap_ns");
		}
	}
	values_rank(rows, "overlap_ns");
	return rows;
}

const struct report overlap_report = {
	.name = "overlap",
	.title = "Overlap: time in which both engines were busy",
	.state_size = sizeof(struct overlap),
	.observer = { .activity = see_state },
	.result = result,
};
