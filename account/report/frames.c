/* The figures of each stream of frames. */
#include <inttypes.h>

#include "account/report/report.h"
#include "account/stats/stream_sums.h"

struct frame_report {
	struct report_base base;
	struct stream_sums sums;
};

static void see_frame(void *self, const struct frame *frame)
{
	struct frame_report *report = self;

	report->sums.top = report->base.options->top;
	stream_sums_add(&report->sums, frame);
}

static void see_stream_end(void *self, const struct stream *stream)
{
	stream_sums_end(&((struct frame_report *)self)->sums, stream);
}

static bool result(void *self, struct list *rows)
{
	struct frame_report *report = self;

	*rows = stream_sums_take_whole(&report->sums, report->base.options->frames.target_ns);
	return rows->count;
}

static void add_warnings(const void *self, struct run *run)
{
	const struct stream_sums *sums = &((const struct frame_report *)self)->sums;

	if (sums->dropped)
		run_warn(run, WARNING_MANY_STREAMS,
			 "the result leaves out %" PRIu64
			 " short streams that had ended; --comm chooses among them",
			 sums->dropped);
}

static void add_hint(const struct report_base *base, struct strbuf *text)
{
	if (base->options->frames.text)
		strbuf_addf(
			text,
			", as %s does not come twice in one thread or display, within the window",
			base->options->frames.text);
	strbuf_addf(
		text,
		". With --trace, it sets probes on the present calls and records page flips; for a program that writes to trace_marker, give --frames mark:REGEX");
}

static void release(void *self)
{
	stream_sums_release(&((struct frame_report *)self)->sums);
}

const struct report frames_report = {
	REPORT_FIELD("frames", stream_layout, IS_TABLE_ONLY),
	.title = "Frames",
	.is_rare = true,
	.wants = WANTS_CAUSES | WANTS_FRAMES | WANTS_FRAMES_REPORT,
	.state_size = sizeof(struct frame_report),
	.observer = { .frame = see_frame, .stream_end = see_stream_end },
	.result = result,
	.add_warnings = add_warnings,
	.add_hint = add_hint,
	.profile_hint =
		"; give the profiler a schedule and call its step(), or choose annotations with --frames mark:REGEX",
	.release = release,
};
