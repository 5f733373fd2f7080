#include "account/track/pmu/counters.h"

#include <math.h>

/* perf prints no reading that is 0, so the one before this may be long ago. */
static int64_t start_of(const struct pmu_times *pmu, const struct window *window,
			const struct event *reading)
{
	int64_t length_ns =
		reading->time_ns - max_ns(pmu->read_before_ns, window->recorded.start_ns);

	if (reading->counter.info->unit != COUNTER_BUSY_NS)
		return reading->time_ns - max_ns(length_ns, 1);
	if (pmu->period_ns)
		length_ns = min_ns(length_ns, pmu->period_ns);
	return reading->time_ns - max_ns(length_ns, max_ns((int64_t)reading->counter.increase, 1));
}

/* The part of a reading that falls in some of its time. */
static double part_of(const struct event *reading, int64_t length_ns, int64_t overlap_ns,
		      bool evenly)
{
	double increase = (double)reading->counter.increase,
	       overlap = (double)max_ns(overlap_ns, 0);

	return evenly ? increase * overlap / (double)length_ns : fmin(increase, overlap);
}

/* The reading that ends a silence covers its last period. Readings may come a little late. */
static int64_t unread_in(struct silence silence, const struct pmu_times *pmu)
{
	return silence.length_ns > pmu->usual_ns + pmu->usual_ns / 2
		       ? max_ns(silence.relevant_ns - pmu->usual_ns, 0)
		       : 0;
}

static void add_silence(struct unread *unread, const struct pmu_times *pmu, int64_t relevant_ns)
{
	struct silence silence = { pmu->read_ns - pmu->read_before_ns, relevant_ns };

	if (unread->first_count < FIRST_SILENCES)
		unread->first[unread->first_count++] = silence;
	else
		unread->ns += unread_in(silence, pmu);
}

static int64_t total_unread(const struct unread *unread, const struct pmu_times *pmu)
{
	int64_t ns = unread->ns;

	for (size_t i = 0; i < unread->first_count; i++)
		ns += unread_in(unread->first[i], pmu);
	return ns;
}

static void see_moment(struct pmu_times *pmu, const struct window *window, int64_t time_ns)
{
	int64_t gap_ns = time_ns - pmu->read_ns,
		longer_ns = max_ns(gap_ns, pmu->read_ns - pmu->read_before_ns);

	if (pmu->read_ns && (!pmu->period_ns || gap_ns < pmu->period_ns))
		pmu->period_ns = gap_ns;
	if (!pmu->read_before_ns)
		pmu->usual_ns = pmu->period_ns;
	else
		pmu->usual_ns = min_ns(pmu->usual_ns, longer_ns);
	pmu->read_before_ns = pmu->read_ns;
	pmu->read_ns = time_ns;
	if (window->start_ns != UNKNOWN)
		add_silence(&pmu->unread, pmu,
			    window_overlap(window, max_ns(pmu->read_before_ns, window->start_ns),
					   time_ns));
}

/* A busy counter that is silent may have been 0, which only the trace can tell. */
static void see_traced(struct traced *traced, const struct pmu_times *pmu,
		       const struct window *window, const struct tracked_engine *engine)
{
	int64_t busy_ns = engine->engine->usage.activity_ns[ACTIVITY_BUSY];

	if (engine->activity == ACTIVITY_BUSY)
		busy_ns += window_elapsed(window, pmu->read_ns) - engine->activity_clock_ns;
	add_silence(&traced->unread, pmu, busy_ns - traced->busy_ns);
	traced->busy_ns = busy_ns;
}

void counters_see_reading(struct counters *counters, const struct overview *overview,
			  const struct tracked_engine *engines, const struct event *reading)
{
	const struct window *window = &overview->window;
	struct pmu_times *pmu = &counters->pmus[reading->counter.info->pmu_index];
	struct counter_sum *sum = &counters->sums[reading->counter.info->index];

	if (reading->time_ns > pmu->read_ns) {
		see_moment(pmu, window, reading->time_ns);
		for (size_t i = 0; i < overview->engine_count; i++)
			if (engines[i].engine &&
			    engines[i].info->driver == reading->counter.info->driver)
				see_traced(&counters->traced[i], pmu, window, &engines[i]);
	}
	if (window->start_ns == UNKNOWN)
		return;

	int64_t start_ns = start_of(pmu, window, reading), length_ns = reading->time_ns - start_ns,
		from_ns = max_ns(start_ns, window->start_ns),
		overlap_ns = min_ns(reading->time_ns, window->to_ns) - from_ns;
	/* Where the window's edge is a request event, the work lies on the window's side of it. */
	bool evenly = reading->counter.info->unit != COUNTER_BUSY_NS ||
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
static const struct device *device_of(const struct catalog *catalog,
				      const struct tracked_engine *engines,
				      const struct counter_info *counter)
{
	const struct device *found = NULL;
	bool several = false;

	for (const struct tracked_engine *engine = engines; engine < engines + MAX_ENGINES;
	     engine++) {
		if (!engine->info || !engine->engine->used ||
		    engine->info->driver != counter->driver)
			continue;

		const struct device *device = engine->engine->device;

		if (counter->device && device->is_named) {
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
static int64_t unread_at_stop(const struct pmu_times *pmu, const struct window *window)
{
	int64_t period_ns = pmu->period_ns ? pmu->period_ns : INT64_MAX;

	if (window->recorded.end_ns - window->end_ns >= period_ns)
		return 0;
	return min_ns(max_ns(window->end_ns - pmu->read_ns, 0), period_ns);
}

/* Work that the trace has on a virtual engine may have run on any of its class. */
static bool may_count(const struct counted *counted, const struct engine *engine)
{
	return engine->device == counted->device &&
	       (engine->is_virtual ? span_starts_with(span_of(counted->engine), engine->class_name)
				   : !strcmp(counted->engine, engine->short_name));
}

/* The busy time that the trace has before, between and after the readings. */
static int64_t unread_busy_ns(const struct counters *counters, const struct pmu_times *pmu,
			      const struct overview *overview, const struct counted *counted)
{
	int64_t ns = 0;

	for (size_t i = 0; i < overview->engine_count; i++) {
		const struct engine *engine = &overview->engines[i];
		const struct traced *traced = &counters->traced[i];

		if (may_count(counted, engine))
			ns += total_unread(&traced->unread, pmu) +
			      max_ns(engine->usage.activity_ns[ACTIVITY_BUSY] - traced->busy_ns, 0);
	}
	return ns;
}

static void add_unread(const struct counters *counters, const struct overview *overview,
		       const struct counter_info *counter, struct counted *counted)
{
	const struct window *window = &overview->window;
	const struct pmu_times *pmu = &counters->pmus[counter->pmu_index];

	if (counter->unit == COUNTER_BUSY_NS) {
		counted->unread_ns = max_ns(unread_at_stop(pmu, window),
					    unread_busy_ns(counters, pmu, overview, counted));
		return;
	}
	/* The total of ticks is never 0, and the ratio of the readings stands in for any gap. */
	counted->unread_ns = max_ns(window->end_ns - pmu->read_ns, 0);
	counted->guessed_ns += total_unread(&pmu->unread, pmu);
}

void counters_finish(const struct counters *counters, const struct catalog *catalog,
		     const struct tracked_engine *engines, struct overview *overview)
{
	const struct window *window = &overview->window;

	overview->lists_counters = catalog->lists_counters;
	for (const struct counter_info *counter = catalog->counters;
	     counter < catalog->counters + catalog->counter_count; counter++) {
		const struct pmu_times *pmu = &counters->pmus[counter->pmu_index];

		if (!pmu->read_ns ||
		    (counter->unit != COUNTER_BUSY_NS && counter->unit != COUNTER_BUSY_TICKS))
			continue;

		const struct device *device = device_of(catalog, engines, counter);
		double busy_ns = busy_ns_of(counters, catalog, window, counter);

		if (!device || isnan(busy_ns) || busy_ns < 0)
			continue;

		struct counted counted = {
			.device = device,
			.engine = counter->engine,
			.busy_ns = llround(fmin(busy_ns, (double)window_duration(window))),
			.guessed_ns = counters->sums[counter->index].guessed_ns,
		};

		add_unread(counters, overview, counter, &counted);
		ARRAY_PUSH(overview->counted) = counted;
	}
}
