#include "account/frame/late.h"

#include <inttypes.h>

#include "account/cause/profile.h"
#include "account/stats/distribution.h"
#include "base/names.h"

/* For a display that does not tell its rate. */
#define USUAL_REFRESH_NS (NS_PER_S / 60)

/* A stream's frames within the window. */
struct reading {
	const struct frame_stream *stream;
	const struct window *window;
	struct log_place place;
};

static bool read_next(struct reading *reading, struct split_frame *frame)
{
	while (frame_log_next(&reading->stream->log, &reading->place, frame))
		if (window_holds_frame(reading->window, frame->when))
			return true;
	return false;
}

/*
 * A wait of under one refresh for the next vblank is an effect of being late, and never the cause.
 */
int64_t late_time_in(const struct split_frame *frame, enum cause cause, const struct stream *stream)
{
	return cause == CAUSE_DISPLAY
		       ? max_ns(frame->ns[cause] - (stream->refresh_ns ? stream->refresh_ns
								       : USUAL_REFRESH_NS),
				0)
		       : frame->ns[cause];
}

/* Counts the frames that have ended. A cause that no frame has costs no memory. */
static struct medians medians_of(struct reading reading, uint64_t *count)
{
	ARRAY(int64_t) times[CAUSE_COUNT + 1] = { 0 };
	struct medians medians = { 0 };

	*count = 0;
	for (struct split_frame frame;
	     read_next(&reading, &frame) && !(frame.flags & FRAME_IS_OPEN); ++*count) {
		ARRAY_PUSH(times[CAUSE_COUNT]) = stretch_length(frame.when);
		for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
			if (late_time_in(&frame, cause, &reading.stream->record))
				ARRAY_PUSH(times[cause]) =
					late_time_in(&frame, cause, &reading.stream->record);
	}
	for (size_t cause = 0; cause <= CAUSE_COUNT; cause++) {
		if (times[cause].count > *count / 2) {
			(void)ARRAY_AT(times[cause], *count - 1);
			*(cause < CAUSE_COUNT ? &medians.ns[cause] : &medians.duration_ns) =
				durations_median(times[cause].items, *count);
		}
		free(times[cause].items);
	}
	return medians;
}

/* The cause that most exceeds its median or, in a frame that is like all others, the largest. */
static enum cause cause_of(const struct split_frame *frame, const struct stream *stream,
			   const struct medians *medians)
{
	static const struct medians none;
	enum cause worst = CAUSE_GPU;

	if (stretch_length(frame->when) <= medians->duration_ns + medians->duration_ns / 10)
		medians = &none;
	for (enum cause cause = 1; cause < CAUSE_COUNT; cause++)
		if (late_time_in(frame, cause, stream) - medians->ns[cause] >
		    late_time_in(frame, worst, stream) - medians->ns[worst])
			worst = cause;
	return worst;
}

static bool is_long(int64_t duration_ns, const struct stream *stream)
{
	return duration_ns - stream->target_ns > stream->target_ns / 2;
}

void late_see_end(struct frame_stream *stream)
{
	stream->record.may_be_stuck = is_long(stream->may_be_stuck_ns, &stream->record);
}

static void describe(struct frame_stream *stream, const struct medians *medians,
		     const struct frame_options *options)
{
	static const char *const sources[] = { [SOURCE_FLIP] = "flip",
					       [SOURCE_MARK] = "mark",
					       [SOURCE_STEP] = "step",
					       [SOURCE_PRESENT] = "present" };
	struct stream *record = &stream->record;

	record->source = options->text ? options->text : sources[stream->last.source];
	record->target_ns = options->target_ns ? options->target_ns : medians->duration_ns;
	/* Without pids, another thread may be adding the requests of this one. */
	record->knows_gpu = stream->has_requests && !stream->has_bounds &&
			    (stream->has_work || thread_pid(record->thread) > 0);
}

struct frame late_judge(struct frame_stream *of, const struct split_frame *split,
			const struct medians *medians, const struct frame_options *options)
{
	const struct stream *stream = &of->record;

	describe(of, medians, options);

	struct frame frame = {
		.stream = stream,
		.when = split->when,
		.gpu_ns = stream->knows_gpu ? split->gpu_ns : UNKNOWN,
		.is_estimate = split->flags & FRAME_IS_ESTIMATE,
		.crosses_loss = split->flags & FRAME_CROSSES_LOSS,
		.is_open = split->flags & FRAME_IS_OPEN,
		.is_late = is_long(stretch_length(split->when), stream) &&
			   !(split->flags & (FRAME_WAS_IDLE | FRAME_MAY_BE_IDLE)),
		.may_be_late = is_long(stretch_length(split->when), stream) &&
			       (split->flags & FRAME_MAY_BE_IDLE),
		.cause = cause_of(split, stream, medians),
	};

	memcpy(frame.ns, split->ns, sizeof(frame.ns));
	/* A client that has only a small part in the cause is not what made the frame late. */
	if (frame.is_late && split->blamed[frame.cause].ns > split->ns[frame.cause] / 10)
		frame.blame = split->blamed[frame.cause];
	return frame;
}

void late_set_path(struct frame *frame, struct critical_path *path,
		   const struct symbol_source *symbols)
{
	profile_look_up(&path->profile, symbols);
	for (struct path_link *link = path->links; link < path->links + path->count; link++) {
		struct code code =
			profile_find_code(&path->profile, link->cause, link->culprit.thread);

		link->function = code.function;
		link->library = code.library;
	}
	path->code = profile_find_code(&path->profile, frame->cause, frame->blame.culprit.thread);
	if (path->code.hottest && !path->code.hottest->image->is_c_library && symbols->line_at)
		path->source_line = symbols->line_at(symbols->self, path->code.hottest);
	frame->path = path;
}

/* Its last frame counts only if that is late already. */
static bool has_late_open_frame(struct reading reading)
{
	for (struct split_frame frame; read_next(&reading, &frame);)
		if (frame.flags & FRAME_IS_OPEN)
			return is_long(stretch_length(frame.when), &reading.stream->record);
	return false;
}

static void give_stream(struct frame_stream *stream, const struct frame_options *options,
			struct records *records)
{
	struct stream *record = &stream->record;
	struct reading reading = { stream, .window = &records->overview.window };
	struct medians medians = medians_of(reading, &record->count);
	struct ranked_path *paths = stream->paths.items;
	size_t next_path = 0;
	struct split_frame split;

	if (!record->count)
		return;
	stream->has_requests = records->overview.requests;
	describe(stream, &medians, options);
	late_see_end(stream);
	record->count += has_late_open_frame(reading);
	for (uint64_t i = 0; i < record->count && read_next(&reading, &split); i++) {
		struct frame frame = late_judge(stream, &split, &medians, options);

		while (next_path < stream->paths.count &&
		       paths[next_path].start_ns < frame.when.start_ns)
			next_path++;
		if (frame.is_late && next_path < stream->paths.count &&
		    paths[next_path].start_ns == frame.when.start_ns)
			late_set_path(&frame, &paths[next_path].path, &records->symbols);
		RECORDS_GIVE(records, frame, &frame);
	}
}

static int compare_streams(const void *a, const void *b, void *unused)
{
	const struct frame_stream *left = *(struct frame_stream *const *)a,
				  *right = *(struct frame_stream *const *)b;

	(void)unused;
	if (left->split != right->split)
		return left->split > right->split ? -1 : 1;
	return strverscmp(left->record.name, right->record.name);
}

static void name_plainly(struct frame_stream *stream)
{
	const struct thread *thread = stream->record.thread;

	free(stream->record.name);
	if (stream->last.source == SOURCE_STEP)
		stream->record.name = memory_copy_string("step");
	else if (thread)
		stream->record.name = memory_copy_string(thread->comm ? thread->comm : "thread");
	else
		stream->record.name = memory_printf("crtc%" PRIu32, stream->last.crtc);
}

void late_name_stream(struct frame_stream *stream, struct map *uses)
{
	name_plainly(stream);
	names_make_unique(&stream->record.name, uses);
}

/* Of streams with one name, the one with most frames keeps it, so that it matches a baseline's. */
static void name_streams(struct streams *streams)
{
	struct map uses = { 0 };

	FOR_EACH(struct frame_stream *, stream, *streams)
		name_plainly(*stream);
	sort_stably(streams->items, streams->count, sizeof(struct frame_stream *), compare_streams,
		    NULL);
	FOR_EACH(struct frame_stream *, stream, *streams)
		late_name_stream(*stream, &uses);
	map_release(&uses, free);
}

void late_give_frames(struct streams *streams, const struct frame_options *options,
		      uint64_t kept_paths, struct records *records)
{
	name_streams(streams);
	FOR_EACH(struct frame_stream *, stream, *streams) {
		struct ranking *paths = &(*stream)->paths;

		ranking_trim(paths, sizeof(struct ranked_path), kept_paths);
		SORT_BY((struct ranked_path *)paths->items, paths->count, start_ns, ASCENDING);
		give_stream(*stream, options, records);
	}
}
