/* --frames-csv: a row for each frame. */
#include <inttypes.h>

#include "emit/format.h"
#include "emit/text/safe.h"

static bool write_header(struct output *output, const struct summary *summary)
{
	(void)summary;
	if (output->state)
		return true;
	output->state = output;
	fputs("stream,start_ns,duration_ns,gpu_time_ns,late,cause,culprit", output->stream);
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		fprintf(output->stream, ",%s_ns%s", cause_names[cause],
			cause == CAUSE_UNKNOWN ? ",certainty" : "");
	fputs(",function,library\n", output->stream);
	return true;
}

static void see_frame(void *self, const struct frame *frame)
{
	FILE *out = ((struct output *)self)->stream;
	const char *culprit = culprit_name(frame->cause, &frame->blame.culprit);

	write_header(self, NULL);
	safe_put_csv(out, frame->stream->name);
	fprintf(out, ",%" PRId64 ",%" PRId64 ",", frame->when.start_ns,
		stretch_length(frame->when));
	if (frame->gpu_ns != UNKNOWN)
		fprintf(out, "%" PRId64, frame->gpu_ns);
	fprintf(out, ",%d,%s", frame->is_late, frame->is_late ? cause_names[frame->cause] : "");
	safe_add_csv(out, culprit);
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++) {
		fprintf(out, ",%" PRId64, frame->ns[cause]);
		if (cause == CAUSE_UNKNOWN)
			fputs(frame->is_estimate ? ",estimate" : ",exact", out);
	}
	safe_add_csv(out, frame->path ? frame->path->code.function : NULL);
	safe_add_csv(out, frame->path ? frame->path->code.library : NULL);
	fputc('\n', out);
}

const struct output_format frames_csv_output = {
	.flag = { .name = "frames-csv",
		  .extension = ".csv",
		  .help = "a row for each frame, with its causes",
		  .needs_trace = true,
		  .needs_frames = true },
	.observer = { .frame = see_frame },
	.write = write_header,
};
