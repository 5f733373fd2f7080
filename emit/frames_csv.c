/* --frames-csv: a row for each frame. */
#include <inttypes.h>

#include "account/frame/judge.h"
#include "emit/format.h"
#include "emit/text/safe.h"

static void put_frame(const struct output *output, const struct stream *stream,
		      const struct frame *frame)
{
	FILE *out = output->stream;
	const char *culprit = frame->is_late && judge_has_culprit(frame)
				      ? culprit_name(output->overview, frame->cause,
						     &frame->blamed[frame->cause].culprit)
				      : NULL;

	safe_put_csv(out, stream->name);
	fprintf(out, ",%" PRId64 ",%" PRId64 ",", frame->when.start_ns,
		frame->when.end_ns - frame->when.start_ns);
	if (stream->knows_gpu)
		fprintf(out, "%" PRId64, frame->gpu_ns);
	fprintf(out, ",%d,%s,", frame->is_late, frame->is_late ? cause_names[frame->cause] : "");
	safe_put_csv(out, culprit ? culprit : "");
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		fprintf(out, ",%" PRId64, frame->ns[cause]);
	fprintf(out, ",%s\n", frame->is_estimate ? "estimate" : "exact");
}

static bool write_frames(struct output *output, const struct summary *summary)
{
	fputs("stream,start_ns,duration_ns,gpu_time_ns,late,cause,culprit", output->stream);
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		fprintf(output->stream, ",%s_ns", cause_names[cause]);
	fputs(",certainty\n", output->stream);
	for (size_t i = 0; i < summary->frames.streams.count; i++) {
		const struct stream *stream = summary->frames.streams.items[i];
		struct log_place place = { 0 };

		for (struct frame frame; judge_next(stream, &place, &frame);)
			put_frame(output, stream, &frame);
	}
	return true;
}

const struct output_format frames_csv_output = {
	.flag = { .name = "frames-csv",
		  .extension = ".csv",
		  .help = "a row for each frame, with its causes",
		  .needs_trace = true,
		  .needs_frames = true },
	.write = write_frames,
};
