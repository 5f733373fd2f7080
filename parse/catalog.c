#include "parse/catalog.h"

#include <stdlib.h>

#define MAX_NAME_BYTES 64
#define MAX_TIMELINES 4096
#define MAX_ENGINE_KEYS 65536

static char *copy_name(struct span name)
{
	return span_to_utf8(span_clip(name, MAX_NAME_BYTES));
}

/* There are never more devices than engines, so there is room. */
static const struct device_info *obtain_device(struct catalog *catalog,
					       const struct engine_spec *spec)
{
	bool named = spec->device.length > 0;
	char *name = copy_name(named ? spec->device : span_of(spec->driver->name));
	struct device_info *device = catalog->devices;

	for (; device < catalog->devices + catalog->device_count; device++) {
		if (!strcmp(device->name, name)) {
			free(name);
			return device;
		}
	}
	*device = (struct device_info){ (uint16_t)catalog->device_count++, named, name,
					spec->driver };
	return device;
}

static struct engine_info *obtain_engine(struct catalog *catalog, const struct engine_spec *spec)
{
	const struct device_info *device = obtain_device(catalog, spec);
	char *name = copy_name(spec->name);
	struct engine_info *engine = catalog->engines;

	for (; engine < catalog->engines + catalog->engine_count; engine++) {
		if (engine->device == device && !strcmp(engine->name, name)) {
			free(name);
			return engine;
		}
	}
	*engine = (struct engine_info){
		.index = (uint16_t)catalog->engine_count,
		.kind = spec->kind,
		.traits = spec->traits,
		.name = name,
		.class_name = spec->class_name ? memory_copy_string(spec->class_name)
					       : hardware_class_of(name),
		.ring = memory_copy_string(spec->ring ? spec->ring : name),
		.class_instance =
			memory_copy_string(spec->class_instance ? spec->class_instance : ""),
		.device = device,
		.driver = spec->driver,
	};
	catalog->engine_count++;
	return engine;
}

const struct engine_info *catalog_add_engine(struct catalog *catalog, uint64_t a, uint64_t b,
					     const struct engine_spec *spec)
{
	if (catalog->engine_count == MAX_ENGINES ||
	    catalog->engines_by_key.count == MAX_ENGINE_KEYS) {
		error_no_answer(
			catalog->error, "limit",
			"the trace reaches the limit of %d engines\n"
			"hint: no real machine has so many; check that the input is one whole trace",
			MAX_ENGINES);
		return catalog->engines;
	}

	struct engine_info *engine = obtain_engine(catalog, spec);

	map_put(&catalog->engines_by_key, a, b, engine);
	catalog->version++;
	return engine;
}

const struct task *catalog_task(struct catalog *catalog, int32_t tid, int32_t pid, struct span comm)
{
	uint64_t ids = (uint64_t)(uint32_t)tid << 32 | (uint32_t)pid;
	uint64_t name = comm.at ? span_hash(comm) : UINT64_MAX;
	struct task *task = map_get(&catalog->tasks, ids, name);

	if (task || (tid < 0 && !comm.at))
		return task;
	if (catalog->tasks.count == MAX_TASKS) {
		error_no_answer(catalog->error, "limit",
				"the trace passes the limit of %d threads and process names\n"
				"hint: record for a shorter time, or split the trace",
				MAX_TASKS);
		return NULL;
	}
	task = pool_take(&catalog->task_pool, sizeof(*task));
	*task = (struct task){ tid, pid, comm.at ? copy_name(comm) : NULL,
			       .older = catalog->newest_task };
	catalog->newest_task = task;
	map_put(&catalog->tasks, ids, name, task);
	return task;
}

static bool is_remembered(void *task, void *unused)
{
	(void)unused;
	return !((struct task *)task)->is_forgotten;
}

void catalog_forget_tasks(struct catalog *catalog)
{
	map_filter(&catalog->tasks, is_remembered, NULL);
	for (struct task **link = &catalog->newest_task, *task; (task = *link);) {
		if (task->is_forgotten) {
			*link = task->older;
			free(task->comm);
			pool_give(&catalog->task_pool, task);
		} else {
			link = &task->older;
		}
	}
	catalog->task_version++;
}

const char *catalog_timeline(struct catalog *catalog, struct span name)
{
	uint64_t hash = span_hash(name);
	char *timeline = map_get(&catalog->timelines, hash, 0);

	if (!timeline && catalog->timelines.count < MAX_TIMELINES)
		map_put(&catalog->timelines, hash, 0, timeline = copy_name(name));
	return timeline;
}

const char *catalog_comm(struct catalog *catalog, struct span comm)
{
	comm = span_clip(comm, COMM_BYTES - 1);

	uint64_t hash = span_hash(comm);
	char *copy = map_get(&catalog->comms, hash, 0);

	if (!copy && catalog->comms.count < MAX_TASKS)
		map_put(&catalog->comms, hash, 0, copy = memory_copy_text(comm.at, comm.length));
	return copy;
}

static void release_counter(const struct counter_info *counter)
{
	free(counter->pmu);
	free(counter->device);
	free(counter->engine);
}

const struct counter_info *catalog_add_counter(struct catalog *catalog, struct counter_info counter)
{
	if (catalog->counter_count == MAX_COUNTERS) {
		release_counter(&counter);
		return NULL;
	}
	counter.index = (uint16_t)catalog->counter_count++;
	while (counter.pmu_index < counter.index &&
	       strcmp(catalog->counters[counter.pmu_index].pmu, counter.pmu) != 0)
		counter.pmu_index++;
	catalog->counters[counter.index] = counter;
	return &catalog->counters[counter.index];
}

static void free_task(void *task)
{
	free(((struct task *)task)->comm);
}

void catalog_release(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->device_count; i++)
		free(catalog->devices[i].name);
	for (size_t i = 0; i < catalog->engine_count; i++) {
		free(catalog->engines[i].name);
		free(catalog->engines[i].class_name);
		free(catalog->engines[i].ring);
		free(catalog->engines[i].class_instance);
	}
	for (size_t i = 0; i < catalog->counter_count; i++)
		release_counter(&catalog->counters[i]);
	map_release(&catalog->engines_by_key, NULL);
	map_release(&catalog->timelines, free);
	map_release(&catalog->comms, free);
	map_release(&catalog->tasks, free_task);
	pool_release(&catalog->task_pool);
}
