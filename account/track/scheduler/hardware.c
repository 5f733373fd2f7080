#include "account/track/scheduler/hardware.h"

/* A job that is in flight for more events than this keeps the times of its events. */
#define SEARCH_EVENTS CAPACITY(4096)

/* The two clocks are read a moment apart. */
#define TOLERANCE_NS NS_PER_MS
/* The interrupt at a job's end takes no longer. */
#define END_SEEN_WITHIN_NS (200 * NS_PER_US)

void hardware_see_flush(const struct ring *ring, uint64_t position)
{
	uint64_t run = ring_find_run(ring, position, 0);

	ring_at(ring, position)->event.gpu.job_number =
		run == NO_POSITION ? 0 : ring_at(ring, run)->request->number;
}

static uint64_t find_flush(const struct ring *ring, uint64_t report)
{
	uint64_t handle = ring_at(ring, report)->event.gpu.handle;

	for (uint64_t position = report;
	     position > ring->due && report - position < SEARCH_EVENTS;) {
		const struct event *event = &ring_at(ring, --position)->event;

		if (event->kind == EVENT_RUN && (event->flags & EVENT_HARDWARE_CLOCK) &&
		    event->gpu.handle == handle)
			return position;
	}
	return NO_POSITION;
}

/* Looks back from `last`. */
static uint64_t find_step(const struct ring *ring, uint64_t last, uint64_t job_number,
			  enum event_kind kind)
{
	for (uint64_t position = last + 1;
	     position > ring->due && last + 1 - position < SEARCH_EVENTS;) {
		const struct ring_entry *entry = ring_at(ring, --position);

		if (entry->event.kind == kind && entry->request &&
		    entry->request->number == job_number)
			return position;
	}
	return NO_POSITION;
}

/* Only the low half of the hardware's clock is known, so this is the last time that fits it. */
static int64_t start_of(const struct event *flush, const struct event *report, int64_t latest_ns)
{
	uint32_t delay_ns = report->gpu.hardware.start_ns - flush->gpu.hardware_ns;
	int64_t limit_ns = latest_ns + TOLERANCE_NS;

	return limit_ns - (uint32_t)((uint32_t)(limit_ns - flush->time_ns) - delay_ns);
}

/* The entry goes no further than `last`. */
static void move(const struct ring *ring, uint64_t position, uint64_t last, int64_t time_ns)
{
	struct ring_entry moved = *ring_at(ring, position);

	moved.event.time_ns = time_ns;
	for (; position < last && ring_at(ring, position + 1)->event.time_ns < time_ns; position++)
		*ring_at(ring, position) = *ring_at(ring, position + 1);
	for (; position > ring->due && ring_at(ring, position - 1)->event.time_ns > time_ns;
	     position--)
		*ring_at(ring, position) = *ring_at(ring, position - 1);
	*ring_at(ring, position) = moved;
}

const struct job_ahead *hardware_see_report(const struct ring *ring, uint64_t position,
					    int64_t *last_end_ns)
{
	const struct event report = ring_at(ring, position)->event;
	uint64_t flush_at =
		report.gpu.hardware.length_ns ? find_flush(ring, position) : NO_POSITION;

	if (flush_at == NO_POSITION)
		return NULL;

	const struct ring_entry *flush = ring_at(ring, flush_at);
	uint64_t number = flush->request ? flush->request->number : flush->event.gpu.job_number,
		 run = find_step(ring, flush_at, number, EVENT_RUN),
		 end = run == NO_POSITION ? run : find_step(ring, position, number, EVENT_SIGNAL);

	if (end == NO_POSITION || end < run)
		return NULL;

	struct request_ahead *job = ring_at(ring, run)->request;
	int64_t run_ns = ring_at(ring, run)->event.time_ns,
		latest_ns = ring_at(ring, end)->event.time_ns - report.gpu.hardware.length_ns,
		start_ns = start_of(&flush->event, &report, latest_ns);

	if (latest_ns < run_ns)
		return NULL;
	/* The start may be by another clock than the flush. The GPU takes a job once it is free. */
	if (start_ns < run_ns - TOLERANCE_NS) {
		start_ns = max_ns(flush->event.time_ns, *last_end_ns);
		if (latest_ns - start_ns > END_SEEN_WITHIN_NS)
			job_of(job)->doubts |= DOUBT_BIT(DOUBT_UNSEEN_START);
	}
	start_ns = max_ns(min_ns(start_ns, latest_ns), run_ns);
	job->dispatch.time_ns = start_ns;
	job_of(job)->mhz = (uint16_t)report.gpu.mhz;
	move(ring, run, end - 1, start_ns);
	*last_end_ns = start_ns + report.gpu.hardware.length_ns;
	move(ring, end, end, *last_end_ns);
	return job_of(job);
}
