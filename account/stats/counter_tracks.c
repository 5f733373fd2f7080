#include "account/stats/counter_tracks.h"

static void end_frequency(struct counter_tracks *tracks, int64_t time_ns)
{
	if (tracks->mhz && time_ns > tracks->mhz_since_ns)
		tracks->frequency(tracks->self, (struct stretch){ tracks->mhz_since_ns, time_ns },
				  tracks->mhz);
	tracks->mhz_since_ns = time_ns;
}

static void end_busy(struct counter_tracks *tracks, int64_t time_ns)
{
	if (time_ns > tracks->busy_since_ns)
		tracks->busy(tracks->self, (struct stretch){ tracks->busy_since_ns, time_ns });
}

void counter_tracks_see_state(struct counter_tracks *tracks, const struct engine_state *state)
{
	bool *was_busy = &tracks->is_busy[state->engine->info->index];

	if (!tracks->busy || !engine_is_in_gpu(state->engine) || *was_busy == state->selected_busy)
		return;
	*was_busy = state->selected_busy;
	if (*was_busy && !tracks->busy_engines++)
		tracks->busy_since_ns = state->time_ns;
	if (!*was_busy && !--tracks->busy_engines)
		end_busy(tracks, state->time_ns);
}

void counter_tracks_see_counter(struct counter_tracks *tracks, const struct counter *counter)
{
	if (counter->mhz == tracks->mhz)
		return;
	end_frequency(tracks, counter->time_ns);
	tracks->mhz = counter->mhz;
}

void counter_tracks_finish(struct counter_tracks *tracks, int64_t end_ns)
{
	end_frequency(tracks, end_ns);
	if (tracks->busy_engines)
		end_busy(tracks, end_ns);
}
