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

	for (size_t i = COUNT_BEFORE(history->frequencies, time_ns, rest.end_ns);
	     i && stretch_length(rest); i--) {
		const struct counter *change = &history->frequencies.items[i - 1];
		double ns = (double)stretch_length(stretch_take_after(&rest, change->time_ns));

		mhz_ns += ns * change->mhz;
		known_ns += change->mhz ? ns : 0;
	}
	return known_ns > 0 ? mhz_ns / known_ns : 0;
}

/* The usual clock of a stream whose first known one is low is the one that follows. */
static double usual_mhz_of(const struct frame_stream *stream, const struct thread_history *history,
			   struct stretch frame)
{
	struct stretch next = { frame.end_ns, frame.end_ns + stretch_length(frame) };

	return stream->usual_mhz ? stream->usual_mhz
				 : fmax(mean_mhz(history, frame), mean_mhz(history, next));
}

struct moved {
	uint64_t count, bytes;
};

static struct moved moved_in(const struct thread_history *history, const struct thread *client,
			     struct stretch frame)
{
	struct moved moved = { 0 };

	for (size_t i = COUNT_BEFORE(history->moves, time_ns, frame.start_ns);
	     i < history->moves.count && history->moves.items[i].time_ns < frame.end_ns; i++) {
		if (threads_are_one_client(history->moves.items[i].thread, client)) {
			moved.count++;
			moved.bytes += history->moves.items[i].bytes;
		}
	}
	return moved;
}

void details_describe(const struct frame_stream *stream, const struct thread_history *history,
		      const struct thread *client, struct stretch frame, struct critical_path *path)
{
	double usual_mhz = usual_mhz_of(stream, history, frame);
	struct moved moved = moved_in(history, client, frame);

	for (const struct path_link *link = path->links; link < path->links + path->count; link++) {
		double mhz = mean_mhz(
			history, (struct stretch){ link->start_ns, link->start_ns + link->ns });

		if (link->cause == CAUSE_GPU && mhz > 0 && mhz < usual_mhz * LOW_CLOCK_PCT / 100) {
			path->mhz = (uint32_t)lround(mhz);
			path->usual_mhz = (uint32_t)lround(usual_mhz);
		}
	}
	if ((double)moved.bytes > MANY_MOVES_FACTOR * stream->usual_moved_bytes) {
		path->moves = moved.count;
		path->moved_bytes = moved.bytes;
	}
}

void details_follow(struct frame_stream *stream, const struct thread_history *history,
		    const struct thread *client, struct stretch frame)
{
	double mhz = mean_mhz(history, frame), usual_mhz = usual_mhz_of(stream, history, frame);

	if (mhz > 0)
		stream->usual_mhz = usual_mhz + (mhz - usual_mhz) / MEAN_OVER;
	stream->usual_moved_bytes +=
		((double)moved_in(history, client, frame).bytes - stream->usual_moved_bytes) /
		MEAN_OVER;
}
