#include "account/overview.h"

#include <stdlib.h>
#include <strings.h>

const char *const accuracy_names[] = { "upper-bound", "inferred", "measured", NULL };

bool engine_is_called(const struct engine *engine, const char *name)
{
	return !strcasecmp(name, engine->short_name) || !strcasecmp(name, engine->full_name);
}

bool overview_shows_adds(const struct overview *overview)
{
	for (size_t i = 0; i < overview->engine_count; i++)
		if (overview->engines[i].device && overview->engines[i].device->shows_adds)
			return true;
	return false;
}

static int compare_names(const void *a, const void *b)
{
	return strverscmp((*(const struct engine *const *)a)->name,
			  (*(const struct engine *const *)b)->name);
}

size_t overview_list_engines(const struct overview *overview,
			     const struct engine *sorted[MAX_ENGINES])
{
	size_t count = 0;

	for (size_t i = 0; i < overview->engine_count; i++)
		if (overview->engines[i].listed)
			sorted[count++] = &overview->engines[i];
	qsort(sorted, count, sizeof(const struct engine *), compare_names);
	return count;
}

bool overview_is_damaged(const struct overview *overview)
{
	const struct loss *loss = &overview->loss;
	const struct disorder *disorder = &overview->disorder;

	return loss->cut_short || loss->lost_in_window || loss->malformed_in_window ||
	       loss->lacks_ends || loss_is_widely_suspected(loss) || disorder->doubled ||
	       disorder->too_late > disorder->events / 100 || disorder_has_jump(disorder) ||
	       (disorder->lone_ns && window_holds(&overview->window, disorder->lone_ns));
}
