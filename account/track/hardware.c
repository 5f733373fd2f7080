#include "account/track/hardware.h"

/* A job that is in flight for more events than this keeps the times of its events. */
#define SEARCH_EVENTS 4096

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

/* These give `end` if there is none. This one looks for the event that ties the two clocks. */
static uint64_t find_tie(const struct ring *ring, uint64_t end)
{
	uint64_t handle = ring_at(ring, end)->event.handle;

	for (uint64_t position = end; position > ring->due && end - position < SEARCH_EVENTS;) {
		const struct event *event = &ring_at(ring, --position)->event;

		if (event->kind == EVENT_RUN && (event->flags & EVENT_HARDWARE_CLOCK) &&
		    event->handle == handle)
			return position;
	}
	return end;
}

static uint64_t find_run(const struct ring *ring, uint64_t tie, uint64_t end)
{
	uint64_t run = ring_at(ring, tie)->request ? tie : ring_find_run(ring, tie, 0);

	return run == NO_POSITION || run < ring->due ? end : run;
}

const struct job_ahead *hardware_time_job(const struct ring *ring, uint64_t position)
{
	const struct event report = ring_at(ring, position)->event;
	uint64_t tie = find_tie(ring, position),
		 run = tie == position ? position : find_run(ring, tie, position), end = run;

	if (run == position || !report.hardware.length_ns)
		return NULL;

	struct request_ahead *job = ring_at(ring, run)->request;
	const struct event *tied = &ring_at(ring, tie)->event;
	int32_t delay_ns = (int32_t)(report.hardware.start_ns - tied->hardware_ns);

	while (++end <= position && !(ring_at(ring, end)->request == job &&
				      ring_at(ring, end)->event.kind == EVENT_SIGNAL))
		;
	if (end > position)
		return NULL;

	/* The clocks are read a moment apart, and the job cannot end after it is said to have. */
	int64_t latest_ns = ring_at(ring, end)->event.time_ns - report.hardware.length_ns,
		start_ns = min_ns(tied->time_ns + max_ns(delay_ns, 0), latest_ns);

	if (start_ns < ring_at(ring, run)->event.time_ns)
		return NULL;
	job->dispatch.time_ns = start_ns;
	job_of(job)->mhz = (uint16_t)report.mhz;
	move(ring, run, end - 1, start_ns);
	move(ring, end, end, start_ns + report.hardware.length_ns);
	return job_of(job);
}
