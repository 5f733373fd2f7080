#include <stdlib.h>

#include "account/report/report.h"
#include "account/stats/counter_tracks.h"

struct residency {
	struct figure mhz, ns;
};

struct freq_figures {
	struct figure mean_busy_mhz;
	LIST(struct residency) residency;
};

/* clang-format off */
#define ROW struct residency
static const struct layout residency_layout = LAYOUT(
	FIELD(mhz, UNIT_MHZ, .what = "frequency"),
	FIELD(ns, UNIT_NS, IS_TOTAL, .what = "time"));
#undef ROW
#define ROW struct freq_figures
static const struct layout layout = LAYOUT(
	FIELD(mean_busy_mhz, UNIT_MHZ, 0, &frequency_doubts),
	FIELD(residency, TYPE_LIST, .layout = &residency_layout),
	CERTAINTIES);
/* clang-format on */

struct freq {
	struct report_base base;
	struct counter_tracks tracks;
	struct map by_mhz;
};

static void add_residency(void *by_mhz, struct stretch stretch, uint32_t mhz)
{
	struct residency *residency = map_obtain(by_mhz, mhz, 0, sizeof(*residency));

	residency->mhz = figure_count(mhz);
	residency->ns = figure_integer(residency->ns.integer + stretch_length(stretch));
}

static void see_counter(void *self, const struct counter *counter)
{
	struct freq *freq = self;

	freq->tracks.frequency = add_residency;
	freq->tracks.self = &freq->by_mhz;
	counter_tracks_see_counter(&freq->tracks, counter);
}

static bool result(void *self, struct list *rows)
{
	struct freq *freq = self;
	const struct overview *overview = freq->base.overview;
	const struct residency *residency;

	if (!overview->has_frequency)
		return false;

	ROW *row = LIST_ADD(rows, ROW, .mean_busy_mhz = figures_of_mean_frequency(&overview->gpu));

	counter_tracks_finish(&freq->tracks, overview->window.end_ns);
	for (size_t position = 0; (residency = map_next(&freq->by_mhz, &position));)
		ARRAY_PUSH(row->residency) = *residency;
	list_rank(&row->residency.rows, &residency_layout, offsetof(struct residency, mhz),
		  UINT64_MAX);
	row_apply_doubts(&layout, row, stats_doubts(freq->base.stats, NULL));
	return true;
}

static void add_hint(const struct report_base *base, struct strbuf *text)
{
	const struct engine *engines = base->overview->engines;
	struct names hints = { 0 };

	for (size_t i = 0; i < base->overview->engine_count; i++) {
		if (engines[i].listed && !names_have(&hints, engines[i].hints.frequency)) {
			strbuf_addf(text, "; record %s", engines[i].hints.frequency);
			ARRAY_PUSH(hints) = figure_text(engines[i].hints.frequency);
		}
	}
	names_release(&hints);
}

static void release(void *self)
{
	map_release(&((struct freq *)self)->by_mhz, free);
}

const struct report freq_report = {
	REPORT_FIELD("freq", layout, IS_SINGLE),
	.is_whole = true,
	.title = "Frequency: the mean while busy, and the time at each",
	.state_size = sizeof(struct freq),
	.observer = { .counter = see_counter },
	.result = result,
	.add_hint = add_hint,
	.release = release,
};
