#include "account/window.h"

/* A bound that is only rounded stays as it was given. One that is further out is taken in. */
#define ROUNDING_NS NS_PER_S

static int64_t known_bound(const struct moment *moment)
{
	return moment->kind == MOMENT_ABSOLUTE ? moment->ns : INT64_MAX;
}

void window_init(struct window *window, const struct selection *selection)
{
	*window = (struct window){
		.from_ns = selection->from.kind ? known_bound(&selection->from) : 0,
		.to_ns = known_bound(&selection->to),
		.start_ns = selection->from.kind == MOMENT_ABSOLUTE ? selection->from.ns : UNKNOWN,
		.end_ns = UNKNOWN,
		.first_event_ns = UNKNOWN,
		.last_event_ns = UNKNOWN,
		.recorded = { UNKNOWN, UNKNOWN },
		.selection = selection,
	};
}

void window_see_recorded(struct window *window, struct stretch recorded)
{
	if (window->recorded.start_ns == UNKNOWN && window->start_ns != UNKNOWN &&
	    recorded.start_ns - window->start_ns > ROUNDING_NS)
		window->start_ns = recorded.start_ns;
	window->recorded = recorded;
}

void window_await_cpus(struct window *window, int64_t all_cpus_ns)
{
	const struct moment *to = &window->selection->to;
	int64_t to_ns =
		to->kind == MOMENT_RELATIVE ? window->recorded.start_ns + to->ns : window->to_ns;

	window->all_cpus_ns = all_cpus_ns;
	if (!window->selection->from.kind && to->kind != MOMENT_MARK && to_ns > all_cpus_ns)
		window->from_ns = all_cpus_ns;
}

void window_see_first_event(struct window *window, int64_t time_ns)
{
	const struct selection *selection = window->selection;

	window->first_event_ns = time_ns;
	if (selection->from.kind == MOMENT_NONE)
		window->start_ns = max_ns(time_ns, window->from_ns);
	if (selection->from.kind == MOMENT_RELATIVE)
		window->start_ns = window->from_ns = time_ns + selection->from.ns;
	if (selection->to.kind == MOMENT_RELATIVE)
		window->to_ns = time_ns + selection->to.ns;
}

void window_see_boundary(struct window *window, int64_t time_ns)
{
	struct stretch *marked = &window->marked;

	*marked = (struct stretch){ marked->end_ns ? min_ns(marked->start_ns, time_ns) : time_ns,
				    max_ns(marked->end_ns, time_ns) };
}

static bool awaits(const struct moment *moment, int64_t bound_ns)
{
	return moment->kind == MOMENT_MARK && bound_ns == INT64_MAX;
}

/* The end is looked for only after the start, so that one pattern can serve for both. */
void window_see_mark(struct window *window, int64_t time_ns, const char *text)
{
	const struct selection *selection = window->selection;

	window_see_boundary(window, time_ns);
	if (awaits(&selection->from, window->from_ns)) {
		if (pattern_match(selection->from.mark, span_of(text)))
			window->start_ns = window->from_ns = time_ns;
	} else if (awaits(&selection->to, window->to_ns) && time_ns >= window->from_ns &&
		   pattern_match(selection->to.mark, span_of(text))) {
		window->to_ns = time_ns;
	}
}

static bool miss_mark(const struct moment *moment, const char *where, struct error *error)
{
	return error_no_answer(
		error, "no_mark",
		"no trace_marker line%s matches '%s'\n"
		"hint: marks are recorded by tracefs and trace-cmd; perf may not receive them. In a profile, they are annotations",
		where, pattern_text(moment->mark));
}

/* Time in which nothing was recorded is not idle. */
static void clip_to_recording(struct window *window)
{
	struct stretch *recorded = &window->recorded;

	recorded->start_ns = min_ns(recorded->start_ns, window->first_event_ns);
	recorded->end_ns = max_ns(recorded->end_ns, window->last_event_ns);
	window->unrecorded_ns = max_ns(window->end_ns - recorded->end_ns, 0);
	if (window->unrecorded_ns > ROUNDING_NS)
		window->end_ns = recorded->end_ns;

	/* Scripts give --from 0 for the start, whenever that is. */
	bool means_the_start = window->from_ns == 0 && window->start_ns > 0;

	if (window->selection->from.kind == MOMENT_ABSOLUTE && !means_the_start)
		window->unrecorded_ns += max_ns(recorded->start_ns - window->from_ns, 0);
}

bool window_close(struct window *window, struct error *error)
{
	const struct selection *selection = window->selection;

	if (awaits(&selection->from, window->from_ns))
		return miss_mark(&selection->from, "", error);
	if (awaits(&selection->to, window->to_ns))
		return miss_mark(&selection->to, selection->from.kind ? " after --from" : "",
				 error);
	window->end_ns = selection->to.kind ? window->to_ns : window->last_event_ns;
	if (window->start_ns <= min_ns(window->end_ns, window->last_event_ns) &&
	    window->end_ns >= window->first_event_ns) {
		clip_to_recording(window);
		/* Ignored engines, and the frequency, may have gone on past the window. */
		window->to_ns = window->end_ns;
		return true;
	}
	return error_no_answer(
		error, "empty_window",
		"--from and --to leave nothing of the trace, whose requests run from %s to %s\n"
		"hint: give seconds as the trace prints them, or +1.5s for a time from its first request",
		units_timestamp(window->first_event_ns).text,
		units_timestamp(window->last_event_ns).text);
}
