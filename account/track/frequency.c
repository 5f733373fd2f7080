#include "account/track/frequency.h"

#include <math.h>

/* The driver adds to its count only every 5 ms, so less time than this would give mostly noise. */
#define SHORTEST_NS (100 * NS_PER_MS)
#define STEP_MHZ 50
#define HIGHEST_MHZ 100000

static void change(struct cycle_count *count, struct kinds *kinds, struct ring_entry *entry,
		   const struct counter_info *counter, uint64_t mhz)
{
	if (!mhz || mhz > HIGHEST_MHZ || mhz == count->last_mhz)
		return;
	count->last_mhz = (uint32_t)mhz;
	kinds->samples_frequency = true;
	kinds_see_frequency(kinds, counter->driver);
	entry->event = (struct event){ .time_ns = entry->event.time_ns,
				       .kind = EVENT_FREQUENCY,
				       .driver = counter->driver,
				       .mhz = (uint32_t)mhz };
}

/* The mean over some readings takes the place of the first of them. */
static void end_count(struct cycle_count *count, struct kinds *kinds, const struct ring *ring,
		      uint64_t position)
{
	struct ring_entry *entry = ring_at(ring, count->first);

	if (count->first < ring->due || entry->event.kind != EVENT_COUNTER)
		entry = ring_at(ring, position);

	double mhz = (double)count->megacycles * NS_PER_S / (double)count->awake_ns;

	change(count, kinds, entry, kinds->frequency_pmu,
	       (uint64_t)(fmin(mhz, 2 * HIGHEST_MHZ) / STEP_MHZ + 0.5) * STEP_MHZ);
	count->megacycles = count->awake_ns = 0;
}

void frequency_see_reading(struct cycle_count *count, struct kinds *kinds, const struct ring *ring,
			   uint64_t position)
{
	struct ring_entry *entry = ring_at(ring, position);
	const struct event reading = entry->event;
	const struct counter_info *counter = reading.counter;

	if (counter->engine)
		return;
	/* The frequency is that of one GPU. */
	if (!kinds->frequency_pmu)
		kinds->frequency_pmu = counter;
	if (strcmp(counter->pmu, kinds->frequency_pmu->pmu) != 0) {
		kinds->version += !kinds->has_two_frequency_pmus;
		kinds->has_two_frequency_pmus = true;
	} else if (counter->unit == COUNTER_MHZ) {
		change(count, kinds, entry, counter, reading.increase);
	} else {
		/* The readings of one moment belong together. */
		if (count->awake_ns >= SHORTEST_NS && reading.time_ns > count->last_ns)
			end_count(count, kinds, ring, position);
		if (!count->awake_ns && !count->megacycles)
			count->first = position;
		*(counter->unit == COUNTER_AWAKE_NS ? &count->awake_ns : &count->megacycles) +=
			reading.increase;
		count->last_ns = reading.time_ns;
	}
}

void frequency_finish(struct cycle_count *count, struct kinds *kinds, const struct ring *ring)
{
	if (!count->last_mhz && count->awake_ns >= SHORTEST_NS / 5 && count->first >= ring->due &&
	    ring_at(ring, count->first)->event.kind == EVENT_COUNTER)
		end_count(count, kinds, ring, count->first);
}
