#include "account/report/report.h"

struct overlap {
	struct report_base base;
	size_t busy_count;
	struct busy_engine {
		uint16_t index;
		int64_t since_ns;
	} busy[MAX_ENGINES];
	int64_t both_ns[MAX_ENGINES]
		       [MAX_ENGINES]; /* by the one that stopped first, then the other */
};

struct overlap_figures {
	LIST(char *) engines;
	struct figure overlap_ns;
};

/* clang-format off */
#define ROW struct overlap_figures
static const struct layout layout = LAYOUT(
	FIELD(engines, TYPE_LIST, .layout = &text_layout),
	FIELD(overlap_ns, UNIT_NS, IS_TOTAL, &busy_doubts),
	CERTAINTIES);
/* clang-format on */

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

	if (state->was_selected_busy == state->selected_busy)
		return;

	uint16_t index = state->engine->index;

	if (state->selected_busy)
		overlap->busy[overlap->busy_count++] =
			(struct busy_engine){ index, state->time_ns };
	else
		stop(overlap, index, state->time_ns);
}

static bool result(void *self, struct list *rows)
{
	struct overlap *overlap = self;
	const struct engine *engines[MAX_ENGINES];
	size_t count = overview_list_engines(overlap->base.overview, engines);

	while (overlap->busy_count)
		stop(overlap, overlap->busy[0].index, overlap->base.overview->window.end_ns);
	for (size_t i = 0; i < count; i++) {
		for (size_t j = i + 1; j < count; j++) {
			uint16_t a = engines[i]->index, b = engines[j]->index;
			ROW *row = LIST_ADD(rows, ROW,
					    .overlap_ns = figure_integer(overlap->both_ns[a][b] +
									 overlap->both_ns[b][a]));

			ARRAY_PUSH(row->engines) = figure_text(engines[i]->name);
			ARRAY_PUSH(row->engines) = figure_text(engines[j]->name);
			row_apply_doubts(&layout, row,
					 stats_doubts(overlap->base.stats, engines[i]) |
						 stats_doubts(overlap->base.stats, engines[j]));
		}
	}
	list_rank(rows, &layout, offsetof(ROW, overlap_ns), UINT64_MAX);
	return true;
}

const struct report overlap_report = {
	REPORT_FIELD("overlap", layout, 0),
	.is_whole = true,
	.title = "Overlap: time in which both engines were busy",
	.state_size = sizeof(struct overlap),
	.observer = { .activity = see_state },
	.result = result,
};
