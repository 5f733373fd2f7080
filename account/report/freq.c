#include <stdlib.h>

#include "account/report/report.h"
#include "account/stats/counter_tracks.h"

struct residency {
	uint32_t mhz;
	int64_t ns;
};

struct freq {
	struct report_base base;
	struct counter_tracks tracks;
	struct map by_mhz;
};

static void add_residency(void *by_mhz, struct stretch stretch, uint32_t mhz)
{
	struct residency *residency = map_obtain(by_mhz, mhz, 0, sizeof(*residency));

	residency->mhz = mhz;
	residency->ns += stretch.end_ns - stretch.start_ns;
}

static void see_counter(void *self, const struct counter *counter)
{
	struct freq *freq = self;

	freq->tracks.frequency = add_residency;
	freq->tracks.self = &freq->by_mhz;
	counter_tracks_see_counter(&freq->tracks, counter);
}

static json_t *result(void *self)
{
	struct freq *freq = self;
	const struct overview *overview = freq->base.overview;
	const struct residency *residency;

	if (!overview->has_frequency)
		return NULL;

	json_t *rows = json_array();

	counter_tracks_finish(&freq->tracks, overview->window.end_ns);
	for (size_t position = 0; (residency = map_next(&freq->by_mhz, &position));)
		values_add_row(rows, "{soso}", "mhz", value_of_count(residency->mhz), "ns",
			       value_of_ns(residency->ns));
	values_rank(rows, "mhz");

	json_t *report = json_pack("{soso}", "mean_busy_mhz",
				   figures_of_mean_frequency(&overview->gpu), "residency", rows);

	return certainty_mark(report, stats_doubts(freq->base.stats, NULL), "mean_busy_mhz",
			      "mean_busy_mhz");
}

static void add_hint(const struct report_base *base, struct strbuf *text)
{
	const struct overview *overview = base->overview;

	for (const struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++)
		if (engine->listed && !strstr(text->text, engine->info->driver->frequency_hint))
			strbuf_addf(text, "; record %s", engine->info->driver->frequency_hint);
}

static void release(void *self)
{
	map_release(&((struct freq *)self)->by_mhz, free);
}

const struct report freq_report = {
	.name = "freq",
	.title = "Frequency: the mean while busy, and the time at each",
	.state_size = sizeof(struct freq),
	.observer = { .counter = see_counter },
	.result = result,
	.add_hint = add_hint,
	.release = release,
};
