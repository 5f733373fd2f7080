#include "account/frame/display.h"

#define RECENT_FLIPS 16
#define MAX_CLIENTS 4096

struct client_flips {
	uint64_t last_flip;
	uint16_t recent; /* a bit for each flip for which it finished a request, the last lowest */
};

/* Counts this flip for the client. False also if that has been done already. */
static bool count_regular(struct frame_stream *stream, const struct thread *thread)
{
	if (stream->flips_by_client.count >= MAX_CLIENTS)
		map_release(&stream->flips_by_client, free);

	struct client_flips *client = map_obtain(&stream->flips_by_client,
						 (uintptr_t)thread->process, 0, sizeof(*client));
	uint64_t since = stream->flips - client->last_flip;

	if (!since)
		return false;
	client->recent = (uint16_t)(since < RECENT_FLIPS ? client->recent << since | 1 : 1);
	client->last_flip = stream->flips;
	return 2 * (int64_t)__builtin_popcount(client->recent) >=
	       min_ns((int64_t)stream->flips, RECENT_FLIPS);
}

size_t display_find_shown(struct frame_stream *stream, const struct history *history,
			  struct stretch frame, const struct past_request *shown[MAX_SHOWN_CLIENTS])
{
	size_t count = 0;

	stream->flips++;
	for (size_t i = COUNT_BEFORE(history->ends, end_ns, frame.end_ns + 1);
	     i && history->ends.items[i - 1].end_ns > frame.start_ns; i--) {
		const struct past_request *request =
			history_request(history, history->ends.items[i - 1].number);

		if (request && request->thread && count_regular(stream, request->thread) &&
		    count < MAX_SHOWN_CLIENTS)
			shown[count++] = request;
	}
	return count;
}
