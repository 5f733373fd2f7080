#include "emit/timeline/levels.h"

static void end_frequency(struct levels *levels, int64_t time_ns)
{
	if (levels->mhz && time_ns > levels->mhz_since_ns)
		levels->frequency(levels->self, (struct stretch){ levels->mhz_since_ns, time_ns },
				  levels->mhz);
	levels->mhz_since_ns = time_ns;
}

static void end_busy(struct levels *levels, int64_t time_ns)
{
	if (time_ns > levels->busy_since_ns)
		levels->busy(levels->self, (struct stretch){ levels->busy_since_ns, time_ns });
}

static void see_load(struct levels *levels, const struct change *change)
{
	bool *was_busy = &levels->is_busy[change->engine->info->index];

	if (*was_busy == change->load.selected_busy)
		return;
	*was_busy = change->load.selected_busy;
	if (*was_busy && !levels->busy_engines++)
		levels->busy_since_ns = change->time_ns;
	if (!*was_busy && !--levels->busy_engines)
		end_busy(levels, change->time_ns);
}

void levels_see_change(struct levels *levels, const struct change *change)
{
	if (change->engine && levels->busy) {
		see_load(levels, change);
	} else if (!change->engine && change->mhz != levels->mhz) {
		end_frequency(levels, change->time_ns);
		levels->mhz = change->mhz;
	}
}

void levels_finish(struct levels *levels, int64_t end_ns)
{
	end_frequency(levels, end_ns);
	if (levels->busy_engines)
		end_busy(levels, end_ns);
}
