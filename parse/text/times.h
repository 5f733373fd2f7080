/* Checks the time of each line against those around it. */
#ifndef PARSE_TEXT_TIMES_H
#define PARSE_TEXT_TIMES_H

#include "parse/event.h"
#include "parse/trace.h"

/* An event's line that has been read. */
struct timed_line {
	struct span text;
	uint64_t number;
	int64_t time_ns;
	uint32_t cpu; /* MAX_CPUS if it is unknown */
	bool follows_loss, has_event;
	struct event_count *counted;
	struct event event;
};

/* Zero it to start, and set `trace`. */
struct times {
	struct trace *trace;
	int64_t last_ns;	/* of the last line that was accepted */
	struct timed_line held; /* its time is far from the last, so the next must confirm it */
	char *held_text;	/* NULL if no line is held */
	struct {
		uint32_t lines, falls;
		int64_t highest_ns;
		bool decided;
	} delta;
};

/* By whole seconds, which the scanner has at hand. CPUs' lines are out of order by far less. */
static inline bool times_is_far_after(int64_t time_ns, int64_t other_ns)
{
	return time_ns / NS_PER_S - other_ns / NS_PER_S > 1;
}

static inline bool times_are_far_apart(int64_t a_ns, int64_t b_ns)
{
	return times_is_far_after(a_ns, b_ns) || times_is_far_after(b_ns, a_ns);
}

/* Whether lines that are near the last in time may pass unchecked. */
static inline bool times_are_settled(const struct times *times)
{
	return times->delta.decided && !times->held_text;
}

/* Adds to the batch the held line's event, and this line's unless it is held in turn. */
void times_take(struct times *times, const struct timed_line *line, struct batch *batch);

/* For when no further line is to be had. Adds at most one event. */
void times_flush(struct times *times, struct batch *batch);

/* Sets the trace's error if the times so far are differences. */
void times_check_for_delta(struct times *times);

void times_release(struct times *times);

#endif
