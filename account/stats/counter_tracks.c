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
	if (!tracks->busy || tracks->is_busy == (state->busy_engines > 0))
		return;
	tracks->is_busy = state->busy_engines > 0;
	if (tracks->is_busy)
		tracks->busy_since_ns = state->time_ns;
	else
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
	if (tracks->is_busy)
		end_busy(tracks, end_ns);
	tracks->is_busy = false;
}
