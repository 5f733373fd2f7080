#include "account/records.h"

#include <stdlib.h>
#include <strings.h>

const char *const accuracy_names[] = { "upper-bound", "inferred", "measured" };
const char *const stage_names[] = { "queued", "runnable", "execute", "ctxsave", "latency", "wait" };
const char *const completion_names[] = { NULL, "signal", "notify", "out", "retire" };
const char *const idle_names[] = { "idle_empty", "idle_blocked", "idle_runnable" };

enum accuracy accuracy_of_kinds(uint32_t kinds)
{
	if ((kinds & EVENT_BIT(EVENT_IN)) && (kinds & EVENT_BIT(EVENT_OUT)))
		return ACCURACY_MEASURED;
	return kinds & DISPATCH_EVENTS ? ACCURACY_INFERRED : ACCURACY_UPPER_BOUND;
}

uint32_t device_doubts(const struct device *device, const struct driver *driver)
{
	if (device->accuracy == ACCURACY_UPPER_BOUND)
		return DOUBT_BIT(device->has_jobs ? DOUBT_NO_RUNS : DOUBT_NO_DISPATCHES);
	if (device->accuracy == ACCURACY_MEASURED)
		return 0;
	return (device_has(device, EVENT_RUN) && !device_has(device, EVENT_DEPENDENCY)
			? DOUBT_BIT(DOUBT_NO_DEPENDENCIES)
			: 0) |
	       (driver && driver->has_firmware_scheduler ? DOUBT_BIT(DOUBT_FIRMWARE) : 0);
}

bool engine_is_called(const struct engine *engine, const char *name)
{
	return !strcasecmp(name, engine->info->name) || !strcasecmp(name, engine->full_name);
}

bool overview_has(const struct overview *overview, enum event_kind kind)
{
	for (size_t i = 0; i < overview->engine_count; i++)
		if (overview->engines[i].info && device_has(overview->engines[i].device, kind))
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

const char *overview_client_name(const struct overview *overview, const struct task *task)
{
	const struct task *leader =
		task && task->pid >= 0 ? map_get(overview->tasks_by_tid, (uint32_t)task->pid, 0)
				       : NULL;

	return task_comm(leader) ? leader->comm : task_comm(task);
}

const struct task *overview_disclose(const struct overview *overview, const struct task *task)
{
	return !task || selection_takes_task(overview->selection, task) ||
			       map_get(overview->selected_pids, (uint32_t)task->pid, 0)
		       ? task
		       : NULL;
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
