/*
 * As a window of fixed width slides along, the busy time in it changes slope only where one of
 * its edges meets a change. So the best window has an edge on a change, and all those are tried.
 */
#include <stdlib.h>

#include "account/report/report.h"

/* From `time_ns` on, `engines` are busy. The sum wraps, which its differences survive. */
struct level {
	int64_t time_ns;
	uint64_t busy_before_ns;
	uint32_t engines;
};

struct hotspot {
	struct report_base base;
	ARRAY(struct level) levels;
	size_t trailing; /* the level in which the window's start lies */
	bool found;
	int64_t best_start_ns;
	uint64_t best_busy_ns;
};

struct hotspot_figures {
	struct figure start_ns, duration_ns, busy_ns;
};

/* clang-format off */
#define ROW struct hotspot_figures
static const struct layout layout = LAYOUT(
	FIELD(start_ns, UNIT_TIMESTAMP),
	FIELD(duration_ns, UNIT_NS),
	FIELD(busy_ns, UNIT_NS, 0, &busy_doubts),
	CERTAINTIES);
/* clang-format on */

static uint64_t busy_until(const struct level *level, int64_t time_ns)
{
	return level->busy_before_ns + (uint64_t)(time_ns - level->time_ns) * level->engines;
}

static void try_window(struct hotspot *hotspot, int64_t start_ns, int64_t width_ns)
{
	const struct level *levels = hotspot->levels.items;
	uint64_t busy_ns = busy_until(&levels[hotspot->levels.count - 1], start_ns + width_ns) -
			   busy_until(&levels[hotspot->trailing], start_ns);

	if (!hotspot->found || busy_ns > hotspot->best_busy_ns) {
		hotspot->best_start_ns = start_ns;
		hotspot->best_busy_ns = busy_ns;
	}
	hotspot->found = true;
}

static void slide_to(struct hotspot *hotspot, int64_t end_ns, int64_t width_ns)
{
	int64_t start_ns = end_ns - width_ns;

	if (!hotspot->levels.count)
		ARRAY_PUSH(hotspot->levels) =
			(struct level){ .time_ns = hotspot->base.overview->window.start_ns };
	if (start_ns < hotspot->levels.items[0].time_ns)
		return;
	if (!hotspot->found)
		try_window(hotspot, hotspot->levels.items[0].time_ns, width_ns);
	while (hotspot->trailing + 1 < hotspot->levels.count &&
	       hotspot->levels.items[hotspot->trailing + 1].time_ns <= start_ns)
		try_window(hotspot, hotspot->levels.items[++hotspot->trailing].time_ns, width_ns);
	try_window(hotspot, start_ns, width_ns);
	if (hotspot->trailing > hotspot->levels.count / 2) {
		ARRAY_DROP(hotspot->levels, hotspot->trailing);
		hotspot->trailing = 0;
	}
}

static void see_state(void *self, const struct engine_state *state)
{
	struct hotspot *hotspot = self;

	if (state->was_selected_busy == state->selected_busy || !engine_is_in_gpu(state->engine))
		return;
	slide_to(hotspot, state->time_ns, hotspot->base.options->hotspot_width_ns);

	const struct level *last = &hotspot->levels.items[hotspot->levels.count - 1];
	struct level next = { state->time_ns, busy_until(last, state->time_ns),
			      state->busy_engines };

	ARRAY_PUSH(hotspot->levels) = next;
}

static bool result(void *self, struct list *rows)
{
	struct hotspot *hotspot = self;
	const struct window *window = &hotspot->base.overview->window;
	int64_t width_ns = min_ns(hotspot->base.options->hotspot_width_ns, window_duration(window));

	slide_to(hotspot, window->end_ns, width_ns);

	ROW *row = LIST_ADD(rows, ROW, figure_integer(hotspot->best_start_ns),
			    figure_integer(width_ns), figure_count(hotspot->best_busy_ns));

	row_apply_doubts(&layout, row, stats_doubts(hotspot->base.stats, NULL));
	return true;
}

static void release(void *self)
{
	free(((struct hotspot *)self)->levels.items);
}

const struct report hotspot_report = {
	REPORT_FIELD("hotspot", layout, IS_SINGLE),
	.title = "Hotspot: the stretch with most busy time, summed over engines",
	.state_size = sizeof(struct hotspot),
	.observer = { .activity = see_state },
	.result = result,
	.release = release,
};
