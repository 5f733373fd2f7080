#include "account/frame/judge.h"

#include <inttypes.h>

#include "account/stats/figures.h"

static int64_t duration_of(const struct frame *frame)
{
	return frame->when.end_ns - frame->when.start_ns;
}

static int compare_durations(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) -
	       (*(const int64_t *)a < *(const int64_t *)b);
}

/* Each frame's time in a cause or, with CAUSE_COUNT, its duration. */
static int64_t *times_of(const struct stream *stream, size_t cause)
{
	int64_t *times = memory_alloc(stream->log.count * sizeof(*times)), *next = times;
	struct log_place place = { 0 };

	for (struct frame frame; frame_log_next(&stream->log, &place, &frame);)
		*next++ = cause == CAUSE_COUNT ? duration_of(&frame) : frame.ns[cause];
	return times;
}

static int64_t median_of(const struct stream *stream, size_t cause)
{
	int64_t *times = times_of(stream, cause),
		median_ns = durations_median(times, stream->log.count);

	free(times);
	return median_ns;
}

static char *name_of(const struct frames *frames, const struct stream *stream)
{
	const char *comm = task_comm(stream->task);
	bool is_shared = !comm;

	if (!stream->task)
		return memory_printf("crtc%" PRIu32, stream->crtc);
	for (size_t i = 0; comm && i < frames->streams.count; i++) {
		const struct stream *other = frames->streams.items[i];

		is_shared |= other != stream && task_comm(other->task) &&
			     !strcmp(other->task->comm, comm);
	}
	return is_shared && stream->task->tid >= 0
		       ? memory_printf("%s/%" PRId32, comm ? comm : "thread", stream->task->tid)
		       : memory_printf("%s", comm ? comm : "thread");
}

static int compare_streams(const void *a, const void *b)
{
	const struct stream *left = *(struct stream *const *)a, *right = *(struct stream *const *)b;

	if (left->log.count != right->log.count)
		return left->log.count > right->log.count ? -1 : 1;
	return strverscmp(left->name, right->name);
}

void judge_streams(struct frames *frames)
{
	for (size_t i = 0; i < frames->streams.count; i++) {
		struct stream *stream = frames->streams.items[i];

		stream->name = name_of(frames, stream);
		stream->median_ns = median_of(stream, CAUSE_COUNT);
		stream->target_ns =
			frames->options->target_ns ? frames->options->target_ns : stream->median_ns;
		/* Without pids, another thread may be adding the requests of this one. */
		stream->knows_gpu = !stream->has_bounds &&
				    (stream->has_work || (stream->task && stream->task->pid > 0));
		for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
			stream->usual_ns[cause] = median_of(stream, cause);
	}
	if (frames->streams.count)
		qsort(frames->streams.items, frames->streams.count, sizeof(struct stream *),
		      compare_streams);
}

bool judge_next(const struct stream *stream, struct log_place *place, struct frame *frame)
{
	if (!frame_log_next(&stream->log, place, frame))
		return false;
	frame->is_late = duration_of(frame) - stream->target_ns > stream->target_ns / 2 &&
			 !frame->showed_nothing_new;

	/* Where a frame is like all the others, its largest cause is the one to name. */
	bool is_usual = duration_of(frame) <= stream->median_ns + stream->median_ns / 10;

	frame->cause = CAUSE_GPU;
	for (enum cause cause = 1; cause < CAUSE_COUNT; cause++) {
		int64_t excess_ns = frame->ns[cause] - stream->usual_ns[cause],
			most_ns = frame->ns[frame->cause] - stream->usual_ns[frame->cause];

		if (is_usual ? frame->ns[cause] > frame->ns[frame->cause] : excess_ns > most_ns)
			frame->cause = cause;
	}
	return true;
}

/* One that has only a small part in the cause is not what made the frame late. */
bool judge_has_culprit(const struct frame *frame)
{
	return frame->cause < CAUSES_WITH_CULPRIT &&
	       frame->blamed[frame->cause].ns > frame->ns[frame->cause] / 10;
}

json_t *judge_describe(const struct frame *frame, const struct overview *overview)
{
	enum cause cause = frame->cause;
	json_t *row = json_pack(
		"{so so ss so so s{}}", "start_ns", value_of_ns(frame->when.start_ns),
		"duration_ns", value_of_ns(duration_of(frame)), "cause", cause_names[cause],
		"culprit",
		judge_has_culprit(frame) ? value_of_blame(overview, cause, &frame->blamed[cause])
					 : json_null(),
		"causes", value_of_causes(frame->ns), "certainty");

	if (frame->is_estimate)
		certainty_set(row, "causes", CERTAINTY_ESTIMATE);
	if (frame->crosses_loss)
		certainty_set(row, "duration_ns", CERTAINTY_AT_MOST);
	return row;
}

/* The mean rate of the slowest hundredth. */
static double low_fps_of(const struct stream *stream)
{
	int64_t *times = times_of(stream, CAUSE_COUNT);
	size_t count = stream->log.count < 100 ? 1 : stream->log.count / 100;
	double total_ns = 0;

	qsort(times, stream->log.count, sizeof(*times), compare_durations);
	for (size_t i = stream->log.count - count; i < stream->log.count; i++)
		total_ns += (double)times[i];
	free(times);
	return (double)count * NS_PER_S / total_ns;
}

struct sums {
	struct distribution time, gpu;
	int64_t ns[CAUSE_COUNT];
	uint64_t late, late_by_cause[CAUSE_COUNT], estimates;
	bool has_loss;
	json_t *late_frames;
	int64_t shortest_kept_ns;
};

static void add_frame(struct sums *sums, const struct frame *frame, const struct overview *overview,
		      uint64_t top)
{
	distribution_add(&sums->time, duration_of(frame));
	distribution_add(&sums->gpu, frame->gpu_ns);
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		sums->ns[cause] += frame->ns[cause];
	sums->estimates += frame->is_estimate;
	sums->has_loss |= frame->crosses_loss;
	sums->late += frame->is_late;
	sums->late_by_cause[frame->cause] += frame->is_late;
	if (!frame->is_late || duration_of(frame) <= sums->shortest_kept_ns)
		return;
	values_append(sums->late_frames, judge_describe(frame, overview));
	if (json_array_size(sums->late_frames) < 2 * top)
		return;
	values_keep_top(sums->late_frames, "duration_ns", top);
	sums->shortest_kept_ns =
		(int64_t)values_number(json_array_get(sums->late_frames, top - 1), "duration_ns");
}

static json_t *source_of(const struct frames *frames, const struct stream *stream)
{
	static const char *const names[] = {
		[SOURCE_FLIP] = "flip", [SOURCE_MARK] = "mark", [SOURCE_PRESENT] = "present"
	};

	return value_of_text(frames->options->text ? frames->options->text : names[stream->source]);
}

static json_t *figures_of(const struct frames *frames, const struct stream *stream, uint64_t top)
{
	const struct task *task = stream->task;
	struct sums sums = { .late_frames = json_array() };
	struct distribution nothing = { 0 };
	struct log_place place = { 0 };
	json_t *late_causes = json_object();

	for (struct frame frame; judge_next(stream, &place, &frame);)
		add_frame(&sums, &frame, frames->history->overview, top);
	values_keep_top(sums.late_frames, "duration_ns", top);
	distribution_finish(&sums.time);
	distribution_finish(&sums.gpu);
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		if (sums.late_by_cause[cause])
			values_set(late_causes, cause_names[cause],
				   value_of_count(sums.late_by_cause[cause]));

	json_t *figures = json_pack(
		"{so so so so so so so so so so so so so so so s{}}", "source",
		source_of(frames, stream), "comm", value_of_text(task_comm(task)), "tid",
		value_of_tid(task), "pid", value_of_pid(task), "count",
		value_of_count(sums.time.count), "fps",
		value_of_real((double)sums.time.count * NS_PER_S / (double)sums.time.total),
		"low_1pct_fps", value_of_real(low_fps_of(stream)), "target_ns",
		value_of_ns(stream->target_ns), "late", value_of_count(sums.late), "late_pct",
		value_of_share((double)sums.late, (double)sums.time.count), "time",
		figures_of_stage(&sums.time, true), "gpu",
		figures_of_stage(stream->knows_gpu ? &sums.gpu : &nothing, false), "causes",
		value_of_causes(sums.ns), "late_causes", late_causes, "late_frames",
		sums.late_frames, "certainty");

	if (sums.estimates > sums.time.count / 100) {
		certainty_set(figures, "causes", CERTAINTY_ESTIMATE);
		certainty_set(figures, "late_causes", CERTAINTY_ESTIMATE);
		certainty_set(figures, "gpu",
			      stream->knows_gpu ? CERTAINTY_ESTIMATE : CERTAINTY_EXACT);
	}
	if (sums.has_loss) {
		certainty_set(figures, "count", CERTAINTY_AT_LEAST);
		certainty_set(figures, "fps", CERTAINTY_AT_LEAST);
		certainty_set(figures, "low_1pct_fps", CERTAINTY_ESTIMATE);
		certainty_set(figures, "time", CERTAINTY_ESTIMATE);
	}
	if (!task || sums.has_loss) {
		certainty_set(figures, "late", CERTAINTY_ESTIMATE);
		certainty_set(figures, "late_pct", CERTAINTY_ESTIMATE);
	}
	distribution_release(&sums.time);
	distribution_release(&sums.gpu);
	return figures;
}

json_t *judge_figures(const struct frames *frames, uint64_t top)
{
	json_t *streams = json_object();

	for (size_t i = 0; i < frames->streams.count; i++)
		values_set(streams, frames->streams.items[i]->name,
			   figures_of(frames, frames->streams.items[i], top));
	return streams;
}
