#include "account/frame/late.h"

#include <inttypes.h>
#include <stdlib.h>

#include "account/stats/distribution.h"

struct medians {
	int64_t duration_ns, ns[CAUSE_COUNT];
};

/* Of the frames' times in a cause or, with CAUSE_COUNT, of their durations. */
static int64_t median_of(const struct frame_log *log, size_t cause)
{
	int64_t *times = memory_alloc(log->count * sizeof(*times)), *next = times;
	struct log_place place = { 0 };

	for (struct split_frame frame; frame_log_next(log, &place, &frame);)
		*next++ = cause == CAUSE_COUNT ? stretch_length(frame.when) : frame.ns[cause];

	int64_t median_ns = durations_median(times, log->count);

	free(times);
	return median_ns;
}

static char *name_of(const struct frame_stream *stream, struct frame_stream *const *all,
		     size_t count)
{
	const struct thread *thread = stream->record.thread;
	const char *comm = thread_comm(thread);
	bool is_shared = !comm;

	if (!thread)
		return memory_printf("crtc%" PRIu32, stream->crtc);
	for (size_t i = 0; comm && i < count; i++) {
		const char *other = thread_comm(all[i]->record.thread);

		is_shared |= all[i] != stream && other && !strcmp(other, comm);
	}
	return is_shared && thread->tid >= 0
		       ? memory_printf("%s/%" PRId32, comm ? comm : "thread", thread->tid)
		       : memory_printf("%s", comm ? comm : "thread");
}

static int compare_streams(const void *a, const void *b)
{
	const struct frame_stream *left = *(struct frame_stream *const *)a,
				  *right = *(struct frame_stream *const *)b;

	if (left->log.count != right->log.count)
		return left->log.count > right->log.count ? -1 : 1;
	return strverscmp(left->record.name, right->record.name);
}

/* The cause that most exceeds its median or, in a frame that is like all the others, the largest.
 */
static enum cause cause_of(const struct split_frame *frame, const struct medians *medians)
{
	static const struct medians none;
	enum cause worst = CAUSE_GPU;

	if (stretch_length(frame->when) <= medians->duration_ns + medians->duration_ns / 10)
		medians = &none;
	for (enum cause cause = 1; cause < CAUSE_COUNT; cause++)
		if (frame->ns[cause] - medians->ns[cause] > frame->ns[worst] - medians->ns[worst])
			worst = cause;
	return worst;
}

static struct frame record_of(const struct split_frame *split, const struct stream *stream,
			      const struct medians *medians)
{
	struct frame frame = {
		.stream = stream,
		.when = split->when,
		.gpu_ns = stream->knows_gpu ? split->gpu_ns : UNKNOWN,
		.is_estimate = split->is_estimate,
		.crosses_loss = split->crosses_loss,
		.is_late =
			stretch_length(split->when) - stream->target_ns > stream->target_ns / 2 &&
			!split->showed_nothing_new,
		.cause = cause_of(split, medians),
	};

	memcpy(frame.ns, split->ns, sizeof(frame.ns));
	/* A client that has only a small part in the cause is not what made the frame late. */
	if (frame.is_late && frame.cause < CAUSES_WITH_CULPRIT &&
	    split->blamed[frame.cause].ns > split->ns[frame.cause] / 10)
		frame.blame = split->blamed[frame.cause];
	return frame;
}

static void give_stream(struct frame_stream *stream, const struct frame_options *options,
			struct records *records)
{
	static const char *const sources[] = {
		[SOURCE_FLIP] = "flip", [SOURCE_MARK] = "mark", [SOURCE_PRESENT] = "present"
	};
	struct medians medians = { .duration_ns = median_of(&stream->log, CAUSE_COUNT) };
	struct stream *record = &stream->record;
	struct log_place place = { 0 };

	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		medians.ns[cause] = median_of(&stream->log, cause);
	record->source = options->text ? options->text : sources[stream->source];
	record->count = stream->log.count;
	record->target_ns = options->target_ns ? options->target_ns : medians.duration_ns;
	/* Without pids, another thread may be adding the requests of this one. */
	record->knows_gpu =
		!stream->has_bounds && (stream->has_work || thread_pid(record->thread) > 0);
	for (struct split_frame split; frame_log_next(&stream->log, &place, &split);) {
		struct frame frame = record_of(&split, record, &medians);

		RECORDS_GIVE(records, frame, &frame);
	}
}

void late_give_frames(struct frame_stream **streams, size_t count,
		      const struct frame_options *options, struct records *records)
{
	for (size_t i = 0; i < count; i++)
		streams[i]->record.name = name_of(streams[i], streams, count);
	if (count)
		qsort(streams, count, sizeof(struct frame_stream *), compare_streams);
	for (size_t i = 0; i < count; i++)
		give_stream(streams[i], options, records);
}
