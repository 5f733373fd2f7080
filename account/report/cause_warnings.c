#include "account/report/findings.h"
#include "account/report/warnings.h"

#define WHAT_CAUSES_NEED \
	"That takes dispatch and dependency events, and no loss; --trace records what the kernel has"

static bool is_notable(const struct stream_figures *stream, enum cause cause)
{
	return stream->late_causes.of[cause].integer ||
	       figure_value(stream->causes.of[cause]) > figure_value(stream->time.total_ns) / 10;
}

/* Mesa names its threads after the program, as in game:cs0. */
static bool blames_own_helper(const struct stream_figures *stream)
{
	FOR_EACH(const struct frame_figures, frame, stream->late_frames) {
		if (!frame->culprit || !frame->culprit->comm)
			continue;

		struct span rest = span_of(frame->culprit->comm), program = span_take(&rest, ':');

		if (rest.length &&
		    !strncmp(stream->comm ? stream->comm : "", program.at, program.length))
			return true;
	}
	return false;
}

static void warn_of_stream(struct run *run, const struct stream_figures *stream, bool has_wakings)
{
	bool is_of_thread = figure_is_known(stream->tid);

	if (is_notable(stream, CAUSE_OUTSIDE_GPU) && is_of_thread)
		run_warn(
			run, WARNING_NO_CPU_EVENTS,
			"the trace does not show whether %s ran, waited for a CPU or slept. Record sched:sched_switch and sched:sched_waking too, as --trace does",
			stream->name);
	else if (is_notable(stream, CAUSE_SLEEP) && !has_wakings)
		run_warn(
			run, WARNING_NO_WAKINGS,
			"the sleep of %s includes its wait for a CPU after each wake-up. Record sched:sched_waking too, as --trace does",
			stream->name);
	if (is_notable(stream, CAUSE_UNKNOWN))
		run_warn(run, WARNING_UNKNOWN_CAUSES,
			 "part of the frames of %s has no known cause. " WHAT_CAUSES_NEED,
			 stream->name);
	if (is_of_thread && !figure_is_known(stream->pid) &&
	    (is_notable(stream, CAUSE_UNKNOWN) || blames_own_helper(stream)))
		run_warn(
			run, WARNING_NO_PIDS,
			"without pids, what other threads submit for %s is not known to be its own. Use --trace, perf script -F +pid or ftrace's record-tgid",
			stream->name);
}

void warnings_of_causes(struct run *run, const struct overview *overview)
{
	const struct section *causes = run_section(run, &causes_report.field);

	/* These say what else to record, and a profiler has no more to give. */
	if (overview->is_profile)
		return;
	for (size_t i = 0; i < run->frames.count && i < MAIN_STREAMS; i++)
		warn_of_stream(run, &run->frames.items[i], overview->has_wakings);
	if (run->frames.count && overview->missing_symbols)
		run_warn(run, WARNING_NO_SYMBOLS, "%s", overview->missing_symbols);
	for (size_t i = 0; causes && i < causes->rows.count; i++) {
		const struct cause_figures *row = (struct cause_figures *)causes->rows.items + i;

		if (row->cause == CAUSE_UNKNOWN && figure_value(row->pct) > 10) {
			run_warn(run, WARNING_UNKNOWN_CAUSES,
				 "part of the latency has no known cause. " WHAT_CAUSES_NEED);
			break;
		}
	}
}
