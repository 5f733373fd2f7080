#include <stdlib.h>

#include "account/report/report.h"

struct residency {
	uint32_t mhz;
	int64_t ns;
};

struct freq {
	struct report_base base;
	struct map by_mhz;
	uint32_t mhz; /* 0 until the first change: the time before it is at no known frequency */
	int64_t since_ns;
};

static void see_change(void *self, const struct change *change)
{
	struct freq *freq = self;

	if (change->engine)
		return;
	if (freq->mhz && change->time_ns > freq->since_ns) {
		struct residency *residency =
			map_obtain(&freq->by_mhz, freq->mhz, 0, sizeof(*residency));

		residency->mhz = freq->mhz;
		residency->ns += change->time_ns - freq->since_ns;
	}
	freq->mhz = change->mhz;
	freq->since_ns = change->time_ns;
}

static json_t *result(void *self)
{
	struct freq *freq = self;
	const struct account *account = freq->base.account;
	const struct residency *residency;

	if (!account->has_frequencies)
		return NULL;

	json_t *rows = json_array();

	see_change(freq, &(struct change){ .time_ns = account->window.end_ns });
	for (size_t position = 0; (residency = map_next(&freq->by_mhz, &position));)
		values_append(rows, json_pack("{soso}", "mhz", value_of_count(residency->mhz), "ns",
					      value_of_ns(residency->ns)));
	values_rank(rows, "mhz");
	return json_pack("{soso}", "mean_busy_mhz", figures_of_mean_frequency(&account->totals),
			 "residency", rows);
}

static void release(void *self)
{
	map_release(&((struct freq *)self)->by_mhz, free);
}

const struct report freq_report = {
	.name = "freq",
	.title = "Frequency: the mean while busy, and the time at each",
	.state_size = sizeof(struct freq),
	.observer = { .change = see_change },
	.result = result,
	.needs = EVENT_FREQUENCY,
	.release = release,
};
