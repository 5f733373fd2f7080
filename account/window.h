/* The stretch of the trace that is reported. */
#ifndef ACCOUNT_WINDOW_H
#define ACCOUNT_WINDOW_H

#include "account/selection.h"
#include "base/units.h"

struct stretch {
	int64_t start_ns, end_ns;
};

static inline int64_t stretch_length(struct stretch stretch)
{
	return stretch.end_ns - stretch.start_ns;
}

/* Takes from `rest` what lies after a time. */
static inline struct stretch stretch_take_after(struct stretch *rest, int64_t time_ns)
{
	struct stretch taken = { min_ns(max_ns(time_ns, rest->start_ns), rest->end_ns),
				 rest->end_ns };

	rest->end_ns = taken.start_ns;
	return taken;
}

struct window {
	/* What counts: all time, or the user's bounds. One that is not found yet is INT64_MAX. */
	int64_t from_ns, to_ns;
	/* What is reported. Each is UNKNOWN until it is found. */
	int64_t start_ns, end_ns;
	int64_t first_event_ns, last_event_ns;
	struct stretch recorded; /* by events of any kind */
	struct stretch marked;	 /* by marks and the boundaries of frames; zero if there are none */
	int64_t unrecorded_ns;	 /* how much of --from to --to lies outside that */
	int64_t all_cpus_ns;	 /* if the CPUs' buffers began at different times, the last; or 0 */
	const struct selection *selection;
};

void window_init(struct window *window, const struct selection *selection);

/* `recorded` reaches from the first event of any kind to the last one so far. */
void window_see_recorded(struct window *window, struct stretch recorded);

/* Before any event: starts where all CPUs record, unless the user's bounds say otherwise. */
void window_await_cpus(struct window *window, int64_t all_cpus_ns);

void window_see_first_event(struct window *window, int64_t time_ns);
void window_see_boundary(struct window *window, int64_t time_ns);
void window_see_mark(struct window *window, int64_t time_ns, const char *text);

/* Fixes the end. False, with `error` set, if the bounds leave nothing of the trace. */
bool window_close(struct window *window, struct error *error);

static inline void window_see_event(struct window *window, int64_t time_ns)
{
	if (window->first_event_ns == UNKNOWN)
		window_see_first_event(window, time_ns);
	window->last_event_ns = time_ns;
}

static inline bool window_holds(const struct window *window, int64_t time_ns)
{
	return time_ns >= window->from_ns && time_ns <= window->to_ns;
}

/* The first and the last request do not cut frames off. */
static inline bool window_holds_frame(const struct window *window, struct stretch frame)
{
	return frame.start_ns >= window->from_ns &&
	       (!window->selection->to.kind || frame.end_ns <= window->to_ns);
}

/* Whether a CPU that was not recording yet may explain events that are missing from this time. */
static inline bool window_excuses(const struct window *window, int64_t since_ns)
{
	return window->all_cpus_ns && since_ns <= window->all_cpus_ns &&
	       window->from_ns >= window->all_cpus_ns;
}

static inline int64_t window_overlap(const struct window *window, int64_t start_ns, int64_t end_ns)
{
	return max_ns(min_ns(end_ns, window->to_ns) - max_ns(start_ns, window->from_ns), 0);
}

/* How much of what counts has passed by this time. */
static inline int64_t window_elapsed(const struct window *window, int64_t time_ns)
{
	return max_ns(min_ns(time_ns, window->to_ns) - window->from_ns, 0);
}

static inline int64_t window_duration(const struct window *window)
{
	return window->end_ns - window->start_ns;
}

#endif
