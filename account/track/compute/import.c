#include "account/track/compute/import.h"

#include "account/filters.h"
#include "account/track/compute/ends.h"
#include "account/track/compute/launches.h"
#include "account/track/compute/replay.h"

static bool span_matches(const struct compute_profile *profile, const struct host_span *span,
			 struct pattern *pattern)
{
	return pattern_match(pattern, span_of(profile->names.items[span->name]));
}

static bool is_frame(const struct compute_profile *profile, const struct host_span *span,
		     const struct frame_options *frames)
{
	if (frames->mark)
		return span_matches(profile, span, frames->mark);
	return (!frames->source || frames->source == SOURCE_STEP) && span_is_step(profile, span);
}

/* When the work that the step's process launched in it was done, or else its own end. */
static int64_t work_end_of(const struct compute_profile *profile, const struct host_span *span)
{
	const struct host_thread *threads = profile->threads.items;
	size_t count = launches_before(profile, span->end_ns);
	int64_t end_ns = span->end_ns;

	for (size_t i = launches_before(profile, span->start_ns); i < count; i++) {
		const struct operation *operation = &profile->operations.items[i];

		if (operation->launch_ns != UNKNOWN &&
		    threads[operation->thread].pid == threads[span->thread].pid)
			end_ns = max_ns(end_ns, operation->end_ns);
	}
	return end_ns;
}

static void give_step(const struct compute_profile *profile, const struct host_span *span,
		      struct stretch when, const struct thread *thread, struct records *records)
{
	struct overview *overview = &records->overview;
	struct boundary start = { SOURCE_STEP, when.start_ns, thread, .only_starts = true },
			end = { SOURCE_STEP, when.end_ns, thread, .only_starts = false };
	size_t launches =
		launches_before(profile, when.end_ns) - launches_before(profile, span->start_ns);

	if (launches > overview->most_requests_in_frame)
		overview->most_requests_in_frame = launches;
	window_see_boundary(&overview->window, start.time_ns);
	window_see_boundary(&overview->window, end.time_ns);
	RECORDS_GIVE(records, boundary, &start);
	RECORDS_GIVE(records, boundary, &end);
}

/*
 * Returns whether there was one. A step within another is no frame of its own. Where the host
 * mostly runs over a step ahead, its own times say nothing of the pace, so each step ends with its
 * work.
 */
static bool give_steps(const struct import *import, const struct compute_profile *profile,
		       struct records *records, const struct frame_options *frames)
{
	ARRAY(const struct host_span *) steps = { 0 };
	const struct host_span *last = NULL;
	size_t ahead = 0;
	int64_t last_end_ns = 0;

	FOR_EACH(const struct host_span, span, profile->spans) {
		const struct thread *thread = import->streams.threads.items[span->thread];

		if (!thread || !is_frame(profile, span, frames) ||
		    !selection_takes_process(records->overview.selection, thread) ||
		    (last && last->thread == span->thread && span->start_ns < last->end_ns))
			continue;
		ARRAY_PUSH(steps) = last = span;
		ahead += work_end_of(profile, span) - span->end_ns > span->end_ns - span->start_ns;
	}
	for (size_t i = 0; i < steps.count; i++) {
		const struct host_span *span = steps.items[i];
		struct stretch when = { span->start_ns, ahead > steps.count / 2
								? work_end_of(profile, span)
								: span->end_ns };

		if (i && steps.items[i - 1]->thread == span->thread)
			when.start_ns = max_ns(when.start_ns, last_end_ns);
		last_end_ns = when.end_ns = max_ns(when.end_ns, when.start_ns);
		give_step(profile, span, when, import->streams.threads.items[span->thread],
			  records);
	}
	free(steps.items);
	return last;
}

/* For --from and --to, a mark is the start of an annotation. */
static void find_mark(const struct compute_profile *profile, struct window *window,
		      struct pattern *pattern, int64_t after_ns)
{
	const struct host_span *first = NULL;

	FOR_EACH(const struct host_span, span, profile->spans)
		if (span->start_ns > after_ns && (!first || span->start_ns < first->start_ns) &&
		    span_matches(profile, span, pattern))
			first = span;
	if (first)
		window_see_mark(window, first->start_ns, profile->names.items[first->name]);
}

/* The window runs from the first launch to the last end or, without work, over the steps. */
static void open_window(const struct compute_profile *profile, struct overview *overview)
{
	const struct selection *selection = overview->selection;
	struct window *window = &overview->window;
	struct stretch work = { INT64_MAX, UNKNOWN };

	FOR_EACH(const struct operation, operation, profile->operations)
		if (!overview->engines[operation->stream].ignored)
			work = (struct stretch){ min_ns(work.start_ns,
							operation_first_ns(operation)),
						 max_ns(work.end_ns, operation->end_ns) };
	if (work.end_ns == UNKNOWN)
		work = window->marked;
	window_see_recorded(window, (struct stretch){ min_ns(profile->first_ns, work.start_ns),
						      profile->last_ns });
	window_see_event(window, work.start_ns);
	window_see_event(window, work.end_ns);
	if (selection->from.mark)
		find_mark(profile, window, selection->from.mark, UNKNOWN);
	if (selection->to.mark)
		find_mark(profile, window, selection->to.mark,
			  selection->from.kind ? window->from_ns : UNKNOWN);
}

static const char *annotation_during(void *self, const struct thread *thread,
				     struct stretch stretch)
{
	struct import *import = self;

	for (uint32_t i = 0; i < import->streams.threads.count; i++) {
		if (import->streams.threads.items[i] == thread) {
			span_sums_add(&import->sums, i, stretch);
			break;
		}
	}

	struct named_time most = span_sums_take(&import->sums, stretch_length(stretch));

	return most.ns > stretch_length(stretch) / 2 ? most.name : NULL;
}

bool import_profile(struct import *import, struct compute_profile *profile, struct records *records,
		    const struct frame_options *frames, struct error *error)
{
	struct overview *overview = &records->overview;

	overview->is_profile = true;
	overview->loss.malformed_in_window = profile->unreadable_work;
	overview->annotations = (struct annotation_source){ annotation_during, import };
	import->sums.profile = profile;
	launches_join(profile);
	spans_order(profile);
	if (!streams_add_all(&import->streams, profile, records, error))
		return false;

	bool has_steps = frames && give_steps(import, profile, records, frames);

	if (profile->operations.count ? !filters_check(overview, has_steps, error) : !has_steps)
		return false;
	open_window(profile, overview);

	/* It stays open meanwhile, as the last wait outlasts the last work. */
	struct window closed = overview->window;

	if (!window_close(&closed, error))
		return false;
	ends_examine(profile, &import->streams);
	replay_profile(profile, &import->streams, records,
		       (struct stretch){ closed.start_ns, closed.end_ns }, error);
	overview->window = closed;
	RECORDS_GIVE(records, progress, INT64_MAX);
	RECORDS_GIVE(records, settled, closed.end_ns);
	return !error->status;
}

void import_release(struct import *import)
{
	streams_release(&import->streams);
	span_sums_release(&import->sums);
}
