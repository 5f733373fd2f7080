#include "account/frame/recent.h"

#include "account/cause/kernel.h"
#include "account/frame/late.h"
#include "account/stats/distribution.h"

#define RECENT_FRAMES 128
#define FRAMES_BETWEEN_MEDIANS 16
#define FRAMES_FOR_CAUSES 3

/* A sleep may be a pause from the first if it waits for input, and from the second in any case. */
#define IDLE_POLL_NS (100 * NS_PER_MS)
#define IDLE_SLEEP_NS (2 * NS_PER_S)

struct recent_frames {
	uint64_t count;
	int64_t durations[RECENT_FRAMES], times[CAUSE_COUNT][RECENT_FRAMES];
	struct medians medians;
};

/* A stream's first frames have few before them, so those that follow fill the places. */
static void find_medians(struct recent_frames *recent, const struct stretch *next,
			 size_t next_count)
{
	size_t count = recent->count < RECENT_FRAMES ? recent->count : RECENT_FRAMES,
	       filled = count;

	for (; filled < RECENT_FRAMES && filled - count < next_count; filled++)
		recent->durations[filled] = stretch_length(next[filled - count]);
	recent->medians.duration_ns = durations_median(recent->durations, filled);
	for (enum cause cause = 0; count >= FRAMES_FOR_CAUSES && cause < CAUSE_COUNT; cause++)
		recent->medians.ns[cause] = durations_median(recent->times[cause], count);
}

struct frame recent_judge(struct frame_stream *stream, const struct split_frame *split,
			  const struct stretch *next, size_t next_count,
			  const struct frame_options *options)
{
	if (!stream->recent)
		stream->recent = memory_zeroed(sizeof(*stream->recent));

	struct recent_frames *recent = stream->recent;
	size_t place = recent->count++ % RECENT_FRAMES;

	recent->durations[place] = stretch_length(split->when);
	for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
		recent->times[cause][place] = late_time_in(split, cause, &stream->record);
	if (recent->count < FRAMES_BETWEEN_MEDIANS || recent->count % FRAMES_BETWEEN_MEDIANS == 0)
		find_medians(recent, next, next_count);

	struct frame frame = late_judge(stream, split, &recent->medians, options);

	frame.is_estimate |= frame.is_late && recent->count < FRAMES_FOR_CAUSES;
	return frame;
}

bool recent_may_be_idle(const struct frame *frame)
{
	bool polls = frame->path && kernel_activity_is_poll(frame->path->code.kernel_activity);

	return frame->cause == CAUSE_SLEEP &&
	       frame->ns[CAUSE_SLEEP] > (polls ? IDLE_POLL_NS : IDLE_SLEEP_NS);
}
