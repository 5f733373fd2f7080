#include "parse/text/times.h"

/* So many lines are enough to tell --deltatime from --reltime. */
#define DELTA_SAMPLE 200

void times_check_for_delta(struct times *times)
{
	if (!times->delta.decided && times->delta.falls >= 2 &&
	    times->delta.falls * 6 > times->delta.lines)
		error_no_answer(
			&times->trace->error, "unreadable",
			"%s: its times start at 0 and keep falling back, as with perf script --deltatime\n"
			"hint: leave --deltatime out",
			times->trace->name);
	times->delta.decided = true;
}

static void watch_for_delta(struct times *times, int64_t time_ns)
{
	if (times->delta.decided)
		return;
	if (!times->delta.lines++ && time_ns >= NS_PER_S)
		times->delta.decided = true;
	times->delta.falls += time_ns < times->delta.highest_ns / 2;
	times->delta.highest_ns = max_ns(times->delta.highest_ns, time_ns);
	if (times->delta.lines == DELTA_SAMPLE)
		times_check_for_delta(times);
}

static bool has_begun(const struct times *times)
{
	return times->trace->coverage.first_ns != UNKNOWN;
}

static void accept(struct times *times, const struct timed_line *line, struct batch *batch)
{
	struct trace *trace = times->trace;

	times->last_ns = line->time_ns;
	line->counted->count++;
	coverage_see_event(&trace->coverage, line->time_ns);
	/* trace-cmd tells of a buffer that overran just before its first event. */
	if (coverage_see_cpu(&trace->coverage, &trace->cpus, line->cpu, line->time_ns))
		trace->coverage.overrun |= line->follows_loss;
	if (line->has_event)
		batch->events[batch->count++] = line->event;
}

/* A long pause is no fault, so the time must be out of order. `next_ns` may be UNKNOWN. */
static bool is_wrong(const struct times *times, int64_t time_ns, int64_t next_ns)
{
	if (next_ns == UNKNOWN)
		return times_is_far_after(times->last_ns, time_ns);
	/* Where the neighbours are out of order themselves, a second trace has begun. */
	return !times_is_far_after(times->last_ns, next_ns) &&
	       (times_is_far_after(times->last_ns, time_ns) ||
		times_is_far_after(time_ns, next_ns));
}

static void resolve_held(struct times *times, int64_t next_ns, struct batch *batch)
{
	struct timed_line *held = &times->held;

	if (!times->held_text)
		return;
	if (is_wrong(times, held->time_ns, next_ns)) {
		trace_add_malformed(times->trace, held->number, held->text);
		times->trace->has_wrong_time = true;
		batch->events[batch->count++] =
			(struct event){ .kind = EVENT_MALFORMED,
					.time_ns = has_begun(times) ? times->last_ns : next_ns };
	} else {
		accept(times, held, batch);
		held->has_event = false;
	}
	times_release(times);
}

void times_take(struct times *times, const struct timed_line *line, struct batch *batch)
{
	watch_for_delta(times, line->time_ns);
	resolve_held(times, line->time_ns, batch);
	if (has_begun(times) && !times_are_far_apart(times->last_ns, line->time_ns)) {
		accept(times, line, batch);
		return;
	}
	times->held = *line;
	times->held.text.at = times->held_text = memory_copy_text(line->text.at, line->text.length);
}

void times_flush(struct times *times, struct batch *batch)
{
	resolve_held(times, UNKNOWN, batch);
}

void times_release(struct times *times)
{
	if (times->held_text && times->held.has_event)
		event_release(&times->held.event);
	free(times->held_text);
	times->held_text = NULL;
}
