#include "account/track/counters.h"

#include <math.h>

/* perf prints no reading that is 0, so the one before this may be long ago. */
static int64_t start_of(const struct pmu_times *pmu, const struct window *window,
			const struct event *reading)
{
	int64_t length_ns =
		reading->time_ns - max_ns(pmu->read_before_ns, window->recorded.start_ns);

	if (reading->counter->unit != COUNTER_BUSY_NS)
		return reading->time_ns - max_ns(length_ns, 1);
	if (pmu->period_ns)
		length_ns = min_ns(length_ns, pmu->period_ns);
	return reading->time_ns - max_ns(length_ns, max_ns((int64_t)reading->increase, 1));
}

/* The part of a reading that falls in some of its time. */
static double part_of(const struct event *reading, int64_t length_ns, int64_t overlap_ns,
		      bool evenly)
{
	double increase = (double)reading->increase, overlap = (double)max_ns(overlap_ns, 0);

	return evenly ? increase * overlap / (double)length_ns : fmin(increase, overlap);
}

static void see_moment(struct pmu_times *pmu, int64_t time_ns)
{
	int64_t gap_ns = time_ns - pmu->read_ns;

	if (gap_ns <= 0)
		return;
	if (pmu->read_ns && (!pmu->period_ns || gap_ns < pmu->period_ns))
		pmu->period_ns = gap_ns;
	pmu->read_before_ns = pmu->read_ns;
	pmu->read_ns = time_ns;
}

void counters_see_reading(struct counters *counters, const struct window *window,
			  const struct event *reading)
{
	struct pmu_times *pmu = &counters->pmus[reading->counter->pmu_index];
	struct counter_sum *sum = &counters->sums[reading->counter->index];

	see_moment(pmu, reading->time_ns);
	if (window->start_ns == UNKNOWN)
		return;

	int64_t start_ns = start_of(pmu, window, reading), length_ns = reading->time_ns - start_ns,
		from_ns = max_ns(start_ns, window->start_ns),
		overlap_ns = min_ns(reading->time_ns, window->to_ns) - from_ns;
	/* Where the window's edge is a request event, the work lies on the window's side of it. */
	bool evenly = reading->counter->unit != COUNTER_BUSY_NS ||
		      window->to_ns < reading->time_ns ||
		      (window->selection->from.kind && from_ns > start_ns);

	if (window->last_event_ns >= sum->read_ns)
		sum->by_last_event = sum->total + part_of(reading, length_ns,
							  window->last_event_ns - from_ns, evenly);
	sum->total += part_of(reading, length_ns, overlap_ns, evenly);
	if (evenly && overlap_ns > 0)
		sum->guessed_ns += min_ns(overlap_ns, length_ns - overlap_ns);
	sum->read_ns = reading->time_ns;
}

static double total_of(const struct counters *counters, const struct window *window,
		       const struct counter_info *counter)
{
	const struct counter_sum *sum = &counters->sums[counter->index];

	return window->selection->to.kind || window->end_ns >= sum->read_ns ? sum->total
									    : sum->by_last_event;
}

/* NaN where the ticks of the engine have no total beside them. */
static double busy_ns_of(const struct counters *counters, const struct catalog *catalog,
			 const struct window *window, const struct counter_info *busy)
{
	if (busy->unit == COUNTER_BUSY_NS)
		return total_of(counters, window, busy);
	for (const struct counter_info *all = catalog->counters;
	     all < catalog->counters + catalog->counter_count; all++)
		if (all->unit == COUNTER_ALL_TICKS && all->pmu_index == busy->pmu_index &&
		    !strcmp(all->engine, busy->engine))
			return total_of(counters, window, busy) / total_of(counters, window, all) *
			       (double)(min_ns(window->end_ns,
					       counters->pmus[busy->pmu_index].read_ns) -
					window->start_ns);
	return NAN;
}

/* Where the events' name for a device is not that of its PMU, there must be just one of each. */
static const struct device_info *device_of(const struct catalog *catalog,
					   const struct overview *overview,
					   const struct counter_info *counter)
{
	const struct device_info *found = NULL;
	bool several = false;

	for (const struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++) {
		const struct device_info *device = engine->used ? engine->info->device : NULL;

		if (!device || engine->info->driver != counter->driver)
			continue;
		if (counter->device && device->named) {
			if (!strcmp(counter->device, device->name))
				return device;
			continue;
		}
		several |= found && found != device;
		found = device;
	}
	for (size_t i = 0; i < catalog->counter_count; i++)
		several |= catalog->counters[i].driver == counter->driver &&
			   catalog->counters[i].pmu_index != counter->pmu_index;
	return several ? NULL : found;
}

/* A recording may stop between two readings. */
static int64_t unread_ns(const struct pmu_times *pmu, const struct window *window)
{
	int64_t period_ns = pmu->period_ns ? pmu->period_ns : INT64_MAX;

	if (window->recorded.end_ns - window->end_ns >= period_ns)
		return 0;
	return min_ns(max_ns(window->end_ns - pmu->read_ns, 0), period_ns);
}

void counters_finish(const struct counters *counters, const struct catalog *catalog,
		     struct overview *overview)
{
	const struct window *window = &overview->window;

	overview->lists_counters = catalog->lists_counters;
	for (const struct counter_info *counter = catalog->counters;
	     counter < catalog->counters + catalog->counter_count; counter++) {
		const struct pmu_times *pmu = &counters->pmus[counter->pmu_index];

		if (!pmu->read_ns ||
		    (counter->unit != COUNTER_BUSY_NS && counter->unit != COUNTER_BUSY_TICKS))
			continue;

		const struct device_info *device = device_of(catalog, overview, counter);
		double busy_ns = busy_ns_of(counters, catalog, window, counter);

		if (device && busy_ns >= 0)
			ARRAY_PUSH(overview->counted) = (struct counted){
				.device = device,
				.engine = counter->engine,
				.busy_ns = llround(fmin(busy_ns, (double)window_duration(window))),
				.unread_ns = unread_ns(pmu, window),
				.guessed_ns = counters->sums[counter->index].guessed_ns,
			};
	}
}
