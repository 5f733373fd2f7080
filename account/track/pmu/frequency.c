#include "account/track/pmu/frequency.h"

#include <math.h>

/* The driver samples the frequency this often, from the moment at which the GPU wakes. */
#define SAMPLE_NS (5 * NS_PER_MS)

/* It counts whole megacycles, so less time than this would give mostly noise. */
#define SHORTEST_NS (100 * NS_PER_MS)
#define STEP_MHZ 50
#define HIGHEST_MHZ 100000

static void change(struct cycle_count *count, struct kinds *kinds, struct ring_entry *entry,
		   const struct counter_info *counter, uint64_t mhz)
{
	if (!mhz || mhz > HIGHEST_MHZ || mhz == count->last_mhz)
		return;
	count->last_mhz = (uint32_t)mhz;
	kinds->version += !kinds->samples_frequency;
	kinds->samples_frequency = true;
	kinds_see_frequency(kinds, counter->driver);
	entry->event = (struct event){ .time_ns = entry->event.time_ns,
				       .kind = EVENT_FREQUENCY,
				       .frequency = { counter->driver, (uint32_t)mhz } };
}

/* The mean over some readings takes the place of the first of them, or else of a later one. */
static void end_sum(struct cycle_count *count, struct kinds *kinds, const struct ring *ring)
{
	uint64_t position =
		count->sum.position < ring->due ? count->latest.position : count->sum.position;
	double mhz = count->sum.megacycles * NS_PER_S / count->sum.ns;

	if (position >= ring->due && ring_at(ring, position)->event.kind == EVENT_COUNTER)
		change(count, kinds, ring_at(ring, position), kinds->frequency_counter,
		       (uint64_t)(fmin(mhz, 2 * HIGHEST_MHZ) / STEP_MHZ + 0.5) * STEP_MHZ);
	count->sum = (struct cycles){ 0 };
}

/*
 * The time that the driver has sampled is known only if the GPU was awake throughout, or so briefly
 * that there is room for just one sample.
 */
static void end_moment(struct cycle_count *count, struct kinds *kinds, const struct ring *ring)
{
	struct cycles latest = count->latest;
	bool throughout = latest.ns >= 0.998 * (double)(count->read_ns - count->read_before_ns);

	if (latest.megacycles > 0 && latest.ns > 0 && (throughout || latest.ns < SAMPLE_NS)) {
		count->sum.position = count->sum.ns > 0 ? count->sum.position : latest.position;
		count->sum.megacycles += latest.megacycles;
		count->sum.ns += throughout ? latest.ns : SAMPLE_NS;
	}
	if (count->sum.ns >= SHORTEST_NS)
		end_sum(count, kinds, ring);
}

void frequency_see_reading(struct cycle_count *count, struct kinds *kinds, const struct ring *ring,
			   uint64_t position)
{
	struct ring_entry *entry = ring_at(ring, position);
	const struct event reading = entry->event;
	const struct counter_info *counter = reading.counter.info;

	if (counter->engine)
		return;
	if (!kinds->frequency_counter)
		kinds->frequency_counter = counter;
	if (counter->pmu_index != kinds->frequency_counter->pmu_index) {
		/* A run has the frequency of one GPU. */
		kinds->version += !kinds->has_two_frequency_pmus;
		kinds->has_two_frequency_pmus = true;
		return;
	}
	if (counter->unit == COUNTER_MHZ) {
		change(count, kinds, entry, counter, reading.counter.increase);
		return;
	}
	if (reading.time_ns > count->read_ns) {
		end_moment(count, kinds, ring);
		count->read_before_ns = count->read_ns;
		count->read_ns = reading.time_ns;
		count->latest = (struct cycles){ .position = position };
	}
	*(counter->unit == COUNTER_AWAKE_NS ? &count->latest.ns : &count->latest.megacycles) +=
		(double)reading.counter.increase;
}

void frequency_finish(struct cycle_count *count, struct kinds *kinds, const struct ring *ring)
{
	end_moment(count, kinds, ring);
	if (!count->last_mhz && count->sum.ns >= 4 * SAMPLE_NS)
		end_sum(count, kinds, ring);
}
