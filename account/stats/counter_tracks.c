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

static void see_load(struct counter_tracks *tracks, const struct change *change)
{
	bool *was_busy = &tracks->is_busy[change->engine->info->index];

	if (*was_busy == change->load.selected_busy)
		return;
	*was_busy = change->load.selected_busy;
	if (*was_busy && !tracks->busy_engines++)
		tracks->busy_since_ns = change->time_ns;
	if (!*was_busy && !--tracks->busy_engines)
		end_busy(tracks, change->time_ns);
}

void counter_tracks_see_change(struct counter_tracks *tracks, const struct change *change)
{
	if (change->engine && tracks->busy) {
		see_load(tracks, change);
	} else if (!change->engine && change->mhz != tracks->mhz) {
		end_frequency(tracks, change->time_ns);
		tracks->mhz = change->mhz;
	}
}

void counter_tracks_finish(struct counter_tracks *tracks, int64_t end_ns)
{
	end_frequency(tracks, end_ns);
	if (tracks->busy_engines)
		end_busy(tracks, end_ns);
}
