#include "account/frame/display.h"

#define REGULAR_FROM_PCT 75
#define MAX_CLIENTS 4096

struct flip_count {
	uint64_t flips, last_flip;
};

/* Counts this flip for the request's client. */
static bool is_regular(struct frame_stream *stream, const struct thread *thread)
{
	if (stream->flips_by_client.count >= MAX_CLIENTS &&
	    !map_get(&stream->flips_by_client, (uintptr_t)thread, 0))
		return false;

	struct flip_count *count =
		map_obtain(&stream->flips_by_client, (uintptr_t)thread, 0, sizeof(*count));

	count->flips += count->last_flip != stream->flips;
	count->last_flip = stream->flips;
	return count->flips * 100 >= stream->flips * REGULAR_FROM_PCT;
}

const struct thread *display_find_client(struct frame_stream *stream, const struct history *history,
					 const struct pending_frame *pending,
					 struct split_frame *frame)
{
	struct stretch when = pending->when;
	int64_t period_ns = (when.end_ns - when.start_ns) / max_ns(pending->refreshes, 1),
		missed_ns = when.end_ns - period_ns;
	const struct past_request *last = NULL, *slow = NULL;

	stream->flips++;
	for (size_t i = 0; i < stream->overlapping.count; i++) {
		const struct past_request *request =
			history_request(history, stream->overlapping.items[i]);

		if (!request->thread || request->end_ns > when.end_ns ||
		    !is_regular(stream, request->thread))
			continue;
		last = !last || request->end_ns > last->end_ns ? request : last;

		/*
		 * It was unfinished at the refresh before the flip. A short request that was added
		 * late is merely the first after a pause.
		 */
		bool missed = request->add_ns < missed_ns && request->end_ns > missed_ns &&
			      (request->end_ns - request->add_ns > period_ns ||
			       request->add_ns < when.start_ns + period_ns);

		if (missed && (!slow || request->add_ns < slow->add_ns))
			slow = request;
	}
	frame->showed_nothing_new = !slow;
	return slow ? slow->thread : last ? last->thread : NULL;
}
