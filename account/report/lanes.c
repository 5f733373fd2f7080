/* The window's length is known only at the end, so bins merge in pairs whenever they run out. */
#include <stdlib.h>

#include "account/report/report.h"

#define BINS CAPACITY(4096)
#define COLUMNS 64

struct lane {
	bool busy;
	int64_t since_ns; /* from the window's start */
	int64_t busy_ns[BINS];
};

struct lanes {
	struct report_base base;
	uint32_t bin_bits; /* a bin is 2^bin_bits ns wide */
	struct lane *engines[MAX_ENGINES];
};

struct lane_figures {
	char *engine;
	LIST(struct figure) load;
};

/* clang-format off */
#define ROW struct lane_figures
static const struct layout layout = LAYOUT(
	FIELD(engine, TYPE_TEXT),
	FIELD(load, TYPE_LIST, .layout = &share_layout));
/* clang-format on */

static void widen_bins(struct lanes *lanes)
{
	lanes->bin_bits++;
	for (size_t i = 0; i < MAX_ENGINES; i++) {
		int64_t *bins = lanes->engines[i] ? lanes->engines[i]->busy_ns : NULL;

		for (size_t bin = 0; bins && bin < BINS; bin++)
			bins[bin] = bin < BINS / 2 ? bins[2 * bin] + bins[2 * bin + 1] : 0;
	}
}

static void advance(struct lanes *lanes, struct lane *lane, int64_t time_ns)
{
	int64_t end_ns = time_ns - lanes->base.overview->window.start_ns;

	while (end_ns >> lanes->bin_bits >= BINS)
		widen_bins(lanes);
	while (lane->busy && lane->since_ns < end_ns) {
		int64_t bin = lane->since_ns >> lanes->bin_bits,
			stop_ns = min_ns(end_ns, (bin + 1) << lanes->bin_bits);

		lane->busy_ns[bin] += stop_ns - lane->since_ns;
		lane->since_ns = stop_ns;
	}
	lane->since_ns = end_ns;
}

static struct lane *lane_of(struct lanes *lanes, const struct engine *engine)
{
	struct lane **lane = &lanes->engines[engine->index];

	return *lane ? *lane : (*lane = memory_zeroed(sizeof(**lane)));
}

static void see_state(void *self, const struct engine_state *state)
{
	struct lane *lane = lane_of(self, state->engine);

	if (lane->busy == state->selected_busy)
		return;
	advance(self, lane, state->time_ns);
	lane->busy = state->selected_busy;
}

static void add_columns(ROW *row, const struct lanes *lanes, const struct lane *lane)
{
	double duration_ns = (double)window_duration(&lanes->base.overview->window),
	       bin_ns = ldexp(1, (int)lanes->bin_bits);

	for (uint32_t column = 0; column < COLUMNS; column++) {
		double start_ns = duration_ns * column / COLUMNS,
		       end_ns = duration_ns * (column + 1) / COLUMNS, busy_ns = 0;

		for (size_t bin = (size_t)(start_ns / bin_ns);
		     bin < BINS && (double)bin * bin_ns < end_ns; bin++) {
			double bin_start_ns = (double)bin * bin_ns,
			       bin_end_ns = fmin(bin_start_ns + bin_ns, duration_ns);

			busy_ns += (double)lane->busy_ns[bin] *
				   (fmin(end_ns, bin_end_ns) - fmax(start_ns, bin_start_ns)) /
				   (bin_end_ns - bin_start_ns);
		}
		ARRAY_PUSH(row->load) = figure_share(busy_ns, end_ns - start_ns);
	}
}

static bool result(void *self, struct list *rows)
{
	struct lanes *lanes = self;
	const struct engine *engines[MAX_ENGINES];
	size_t count = overview_list_engines(lanes->base.overview, engines);

	for (size_t i = 0; i < count; i++) {
		struct lane *lane = lane_of(lanes, engines[i]);

		advance(lanes, lane, lanes->base.overview->window.end_ns);
		add_columns(LIST_ADD(rows, ROW, .engine = figure_text(engines[i]->name)), lanes,
			    lane);
	}
	return true;
}

static void release(void *self)
{
	for (size_t i = 0; i < MAX_ENGINES; i++)
		free(((struct lanes *)self)->engines[i]);
}

const struct report lanes_report = {
	REPORT_FIELD("lanes", layout, IS_TABLE_ONLY),
	.title = "Lanes: each engine's load from the window's start to its end",
	.state_size = sizeof(struct lanes),
	.observer = { .activity = see_state },
	.result = result,
	.release = release,
};
