/* The figures of each stream of frames. */
#include <stdlib.h>

#include "account/cause/rows.h"
#include "account/report/report.h"
#include "base/ranking.h"

/* The finding names those with over a fifth of the time lost, whatever --top is. */
#define MAIN_CULPRITS 4

struct frame_report {
	struct report_base base;
	LIST(struct stream_figures) streams;

	/* Of the stream whose frames are being given. */
	struct stream_sums {
		ARRAY(int64_t) durations;
		struct distribution time, gpu;
		int64_t ns[CAUSE_COUNT], late_by_cause[CAUSE_COUNT];
		uint64_t late, estimates;
		bool has_loss, has_open, may_have_more_late, lacks_paths;
		int64_t lost_ns;
		struct loss_sums {
			struct map places; /* of each in the list, from 1 */
			LIST(struct loss_figures) list;
		} culprits, functions;
		struct ranking late_frames;
	} sums;
};

struct ranked_frame {
	int64_t duration_ns;
	struct frame frame;
};

static int compare_durations(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) -
	       (*(const int64_t *)a < *(const int64_t *)b);
}

/* The mean rate of the slowest hundredth. */
static double low_fps_of(int64_t *durations, size_t count)
{
	size_t slowest = count < 100 ? 1 : count / 100;
	double total_ns = 0;

	qsort(durations, count, sizeof(*durations), compare_durations);
	for (size_t i = count - slowest; i < count; i++)
		total_ns += (double)durations[i];
	return (double)slowest * NS_PER_S / total_ns;
}

static void set_certainties(struct stream_figures *row, const struct stream *stream,
			    const struct stream_sums *sums)
{
	if (sums->estimates > stream->count / 100) {
		group_set_certainty(&by_cause_layout, &row->causes, CERTAINTY_ESTIMATE);
		group_set_certainty(&by_cause_layout, &row->late_causes, CERTAINTY_ESTIMATE);
		if (stream->knows_gpu)
			group_set_certainty(&statistics_layout, &row->gpu, CERTAINTY_ESTIMATE);
	}
	FOR_EACH(struct loss_figures, function, row->functions)
		function->late.certainty = function->lost_ns.certainty = function->pct.certainty =
			sums->lacks_paths ? CERTAINTY_AT_LEAST : CERTAINTY_EXACT;
	row->may_be_stuck = stream->may_be_stuck;
	if (sums->has_open || stream->may_be_stuck) {
		row->fps.certainty = row->low_1pct_fps.certainty = CERTAINTY_AT_MOST;
		row->lost_ns.certainty = CERTAINTY_AT_LEAST;
		group_set_certainty(&statistics_layout, &row->time, CERTAINTY_AT_LEAST);
	}
	if (sums->may_have_more_late || stream->may_be_stuck)
		row->late.certainty = row->late_pct.certainty = row->lost_ns.certainty =
			CERTAINTY_AT_LEAST;
	if (sums->has_loss) {
		row->count.certainty = CERTAINTY_AT_LEAST;
		row->fps.certainty |= CERTAINTY_AT_LEAST;
		row->low_1pct_fps.certainty = row->late.certainty = row->late_pct.certainty =
			row->lost_ns.certainty = CERTAINTY_ESTIMATE;
		group_set_certainty(&statistics_layout, &row->time, CERTAINTY_ESTIMATE);
	}
}

static struct list rank_losses(struct loss_sums *losses, const struct layout *layout,
			       int64_t lost_ns, uint64_t top)
{
	list_rank(&losses->list.rows, layout, offsetof(struct loss_figures, lost_ns),
		  top > MAIN_CULPRITS ? top : MAIN_CULPRITS);
	FOR_EACH(struct loss_figures, row, losses->list)
		row->pct = figure_share(figure_value(row->lost_ns), (double)lost_ns);
	map_release(&losses->places, free);
	return losses->list.rows;
}

static struct stream_figures row_of(const struct stream *stream, struct stream_sums *sums,
				    uint64_t top)
{
	distribution_finish(&sums->time);
	distribution_finish(&sums->gpu);
	ranking_trim(&sums->late_frames, sizeof(struct ranked_frame), top);

	struct stream_figures row = {
		.name = figure_text(stream->name),
		.source = figure_text(stream->source),
		.comm = figure_text(thread_comm(stream->thread)),
		.tid = figure_integer(thread_tid(stream->thread)),
		.pid = figure_integer(thread_pid(stream->thread)),
		.process = figure_text(
			thread_pid(stream->thread) > 0 ? stream->thread->process->name : NULL),
		.refresh_ns = figure_if(stream->refresh_ns, figure_integer(stream->refresh_ns)),
		.lost_ns = figure_integer(sums->lost_ns),
		.count = figure_count(stream->count),
		.fps = figure_real((double)stream->count * NS_PER_S / (double)sums->time.total),
		.low_1pct_fps = figure_real(low_fps_of(sums->durations.items, stream->count)),
		.target_ns = figure_integer(stream->target_ns),
		.late = figure_count(sums->late),
		.late_pct = figure_share((double)sums->late, (double)stream->count),
		.time = figures_of_stage(&sums->time, true),
		.gpu = figures_of_stage(&sums->gpu, false),
		.causes = figures_by_cause(sums->ns, false),
		.late_causes = figures_by_cause(sums->late_by_cause, false),
	};

	row.culprits.rows = rank_losses(&sums->culprits, &loss_layout, sums->lost_ns, top);
	row.culprits.is_present = true;
	row.functions.rows = rank_losses(&sums->functions, &function_layout, sums->lost_ns, top);
	row.functions.is_present = row.functions.count;
	for (size_t i = 0; i < sums->late_frames.count; i++)
		ARRAY_PUSH(row.late_frames) = figures_of_frame(
			&((struct ranked_frame *)sums->late_frames.items)[i].frame);
	set_certainties(&row, stream, sums);
	return row;
}

static uint64_t hash_of(const char *name)
{
	return name ? span_hash(span_of(name)) : 0;
}

/* A row is either a culprit's or some code's. */
static void add_to_row(struct loss_sums *losses, enum cause cause, const char *comm,
		       const struct code *code, int64_t lost_ns)
{
	size_t *place = map_obtain(&losses->places, cause + hash_of(code->library),
				   hash_of(comm ? comm : code->function), sizeof(*place));

	if (!*place) {
		ARRAY_PUSH(losses->list) = (struct loss_figures){ cause,
								  figure_text(comm),
								  figure_text(code->function),
								  figure_text(code->library),
								  figure_count(0),
								  .lost_ns = figure_integer(0) };
		*place = losses->list.count;
	}
	losses->list.items[*place - 1].late.integer++;
	losses->list.items[*place - 1].lost_ns.integer += lost_ns;
}

/* A late frame's time beyond the target is put down to its culprit, and to that one's code. */
static void add_loss(struct stream_sums *sums, const struct frame *frame)
{
	int64_t lost_ns = stretch_length(frame->when) - frame->stream->target_ns;
	const struct code *code = frame->path ? &frame->path->code : NULL;

	add_to_row(&sums->culprits, frame->cause, culprit_name(frame->cause, &frame->blame.culprit),
		   &(struct code){ 0 }, lost_ns);
	if (code && code->ns)
		add_to_row(&sums->functions, frame->cause, NULL, code,
			   (int64_t)((double)lost_ns * (double)code->ns / (double)code->whole_ns));
	sums->lacks_paths |= !code;
	sums->lost_ns += lost_ns;
}

static void see_frame(void *self, const struct frame *frame)
{
	struct frame_report *report = self;
	struct stream_sums *sums = &report->sums;
	uint64_t top = report->base.options->top;
	int64_t duration_ns = stretch_length(frame->when);
	struct ranked_frame *ranked =
		frame->is_late
			? ranking_offer(&sums->late_frames, duration_ns, sizeof(*ranked), top)
			: NULL;

	ARRAY_PUSH(sums->durations) = duration_ns;
	distribution_add(&sums->time, duration_ns);
	if (frame->stream->knows_gpu)
		distribution_add(&sums->gpu, frame->gpu_ns);
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		sums->ns[cause] += frame->ns[cause];
	sums->estimates += frame->is_estimate;
	sums->has_loss |= frame->crosses_loss;
	sums->has_open |= frame->is_open;
	sums->may_have_more_late |= frame->may_be_late;
	if (frame->is_late)
		add_loss(sums, frame);
	sums->late += frame->is_late;
	sums->late_by_cause[frame->cause] += frame->is_late;
	if (ranked)
		ranked->frame = *frame;
	if (sums->durations.count < frame->stream->count)
		return;
	ARRAY_PUSH(report->streams) = row_of(frame->stream, sums, top);
	free(sums->durations.items);
	free(sums->late_frames.items);
	distribution_release(&sums->time);
	distribution_release(&sums->gpu);
	*sums = (struct stream_sums){ 0 };
}

static bool result(void *self, struct list *rows)
{
	struct frame_report *report = self;

	*rows = report->streams.rows;
	report->streams.rows = (struct list){ 0 };
	return rows->count;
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
	list_release(&((struct frame_report *)self)->streams.rows, &stream_layout);
}

const struct report frames_report = {
	REPORT_FIELD("frames", stream_layout, IS_TABLE_ONLY),
	.title = "Frames",
	.is_rare = true,
	.wants = WANTS_CAUSES | WANTS_FRAMES | WANTS_FRAMES_REPORT,
	.state_size = sizeof(struct frame_report),
	.observer = { .frame = see_frame },
	.result = result,
	.add_hint = add_hint,
	.release = release,
};
