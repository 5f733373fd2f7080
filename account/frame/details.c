#include "account/frame/details.h"

#include <math.h>

#define MEAN_OVER 16

/* A clock is unusual below this share of its mean, and moves are above this multiple of theirs. */
#define LOW_CLOCK_PCT 60
#define MANY_MOVES_FACTOR 4

/* 0 if it is unknown. */
static double mean_mhz(const struct thread_history *history, struct stretch rest)
{
	double mhz_ns = 0, known_ns = 0;

	for (size_t i = LOG_COUNT_BEFORE(history->frequencies, rest.end_ns);
	     i && stretch_length(rest); i--) {
		const struct counter *change = &history->frequencies.items[i - 1];
		double ns = (double)stretch_length(stretch_take_after(&rest, change->time_ns));

		mhz_ns += ns * change->mhz;
		known_ns += change->mhz ? ns : 0;
	}
	return known_ns > 0 ? mhz_ns / known_ns : 0;
}

/* The usual clock of a stream whose first known one is low is the one that follows. */
static void see_clock(struct frame_stream *stream, const struct thread_history *history,
		      struct stretch frame, struct critical_path *path)
{
	double mhz = mean_mhz(history, frame), usual_mhz = stream->usual_mhz;

	if (!usual_mhz)
		usual_mhz = fmax(
			mhz, mean_mhz(history,
				      (struct stretch){ frame.end_ns,
							frame.end_ns + stretch_length(frame) }));
	if (mhz > 0)
		stream->usual_mhz = usual_mhz + (mhz - usual_mhz) / MEAN_OVER;
	for (size_t i = 0; path && i < path->count; i++) {
		const struct path_link *link = &path->links[i];

		mhz = mean_mhz(history,
			       (struct stretch){ link->start_ns, link->start_ns + link->ns });
		if (link->cause == CAUSE_GPU && mhz > 0 && mhz < usual_mhz * LOW_CLOCK_PCT / 100) {
			path->mhz = (uint32_t)lround(mhz);
			path->usual_mhz = (uint32_t)lround(usual_mhz);
		}
	}
}

void details_see_frame(struct frame_stream *stream, const struct thread_history *history,
		       const struct thread *client, struct stretch frame,
		       struct critical_path *path)
{
	uint64_t moves = 0, bytes = 0;

	see_clock(stream, history, frame, path);
	for (size_t i = LOG_COUNT_BEFORE(history->moves, frame.start_ns);
	     i < history->moves.count && history->moves.items[i].time_ns < frame.end_ns; i++) {
		if (threads_are_one_client(history->moves.items[i].thread, client)) {
			moves++;
			bytes += history->moves.items[i].bytes;
		}
	}
	if (path && (double)bytes > MANY_MOVES_FACTOR * stream->usual_moved_bytes) {
		path->moves = moves;
		path->moved_bytes = bytes;
	}
	stream->usual_moved_bytes += ((double)bytes - stream->usual_moved_bytes) / MEAN_OVER;
}
