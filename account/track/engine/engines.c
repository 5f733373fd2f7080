#include "account/track/engine/engines.h"

#include <stdlib.h>

#include "account/accuracy.h"
#include "account/filters.h"
#include "account/track/engine/meter.h"
#include "account/track/engine/model.h"

#define MAX_CLIENTS 100000

/* An unnamed device is taken to be the named one of its driver, if there is one. */
static bool are_two_gpus(const struct engine_info *a, const struct engine_info *b)
{
	if (a->device == b->device || a->traits.outside_gpu || b->traits.outside_gpu)
		return false;
	return a->device->driver != b->device->driver || a->device->named == b->device->named;
}

static void name_engine(struct engines *engines, const struct tracked_engine *tracked)
{
	struct overview *overview = engines->overview;
	struct engine *engine = tracked->engine;
	bool taken = false;

	for (const struct tracked_engine *other = engines->all;
	     other < engines->all + overview->engine_count; other++) {
		if (other->info && other != tracked) {
			overview->several_gpus |= are_two_gpus(other->info, tracked->info);
			taken |= other->engine->used &&
				 !strcmp(other->engine->name, engine->short_name);
		}
	}
	engine->name = taken ? engine->full_name : engine->short_name;
	for (size_t i = 0; overview->several_gpus && i < overview->engine_count; i++)
		overview->engines[i].name = overview->engines[i].full_name;
}

static void add_engine(struct engines *engines, const struct engine_ahead *ahead)
{
	const struct engine_info *info = ahead->info;
	const struct driver *driver = info->driver;
	struct overview *overview = engines->overview;
	struct tracked_engine *tracked = &engines->all[info->index];
	struct device *device = &overview->devices[info->device->index];

	device->index = info->device->index;
	device->name = info->device->name;
	device->is_named = info->device->named;
	overview->engines[info->index] = (struct engine){
		.index = info->index,
		.device = device,
		.short_name = info->name,
		.full_name = memory_printf("%s/%s", device->name, info->name),
		.class_name = info->class_name,
		.ring = info->ring,
		.class_instance = info->class_instance,
		.hints = { driver->loose_hint, driver->unplaced_hint, driver->frequency_hint,
			   driver->completed_at_dispatch_reason },
		.is_virtual = info->kind != ENGINE_REAL,
		.outside_gpu = info->traits.outside_gpu,
	};
	if (overview->engine_count <= info->index)
		overview->engine_count = info->index + 1U;
	tracked->engine = &overview->engines[info->index];
	tracked->info = info;
	tracked->ahead = ahead;
	name_engine(engines, tracked);
	TAILQ_INIT(&tracked->unconfirmed);
	TAILQ_INIT(&tracked->fifo);
	TAILQ_INIT(&tracked->running);
	TAILQ_INIT(&tracked->by_global_seqno);
}

static bool are_priorities_of_one_engine(const struct engine_info *a, const struct engine_info *b)
{
	return a != b && a->device == b->device && a->traits.priority_of && b->traits.priority_of &&
	       !strcmp(a->traits.priority_of, b->traits.priority_of);
}

static uint32_t doubts_of(const struct engines *engines, const struct tracked_engine *tracked)
{
	const struct device *device = tracked->engine->device;
	uint32_t doubts = device->doubts;

	if (device->accuracy == ACCURACY_INFERRED && tracked->info->driver->has_firmware_scheduler)
		doubts |= DOUBT_BIT(DOUBT_FIRMWARE);
	for (size_t i = 0; i < engines->overview->engine_count; i++)
		if (engines->all[i].info &&
		    are_priorities_of_one_engine(tracked->info, engines->all[i].info))
			doubts |= DOUBT_BIT(DOUBT_PRIORITIES);
	return doubts | (model_is_parallel(tracked) ? DOUBT_BIT(DOUBT_SIDE_BY_SIDE) : 0);
}

/* With two GPUs of one driver, a change of frequency would be that of either. */
static bool can_use_frequency(const struct engines *engines, const struct kinds *kinds,
			      const struct driver *driver)
{
	const struct counter_info *pmu = kinds->frequency_counter;
	bool from_pmu = pmu && pmu->driver == driver;
	/* A phone reports its GPU's frequency, but no requests. */
	bool wanted = driver && !engines->overview->engine_count;
	const struct engine_info *first = NULL;

	for (size_t i = 0; i < engines->overview->engine_count; i++) {
		const struct tracked_engine *tracked = &engines->all[i];
		const struct engine_info *info = tracked->info;

		if (!info || info->driver != driver || info->traits.outside_gpu)
			continue;
		if ((first && are_two_gpus(first, info)) ||
		    (from_pmu && pmu->device && info->device->named &&
		     strcmp(pmu->device, info->device->name) != 0))
			return false;
		first = first && first->device->named ? first : info;
		wanted |= tracked->engine->used ? tracked->selected
						: filters_want_engine(engines->overview->selection,
								      tracked->engine);
	}
	return wanted && !(from_pmu && kinds->has_two_frequency_pmus);
}

/* A run has one frequency: that of the first GPU to report it, among those that are wanted. */
static void choose_frequency(struct engines *engines, const struct kinds *kinds)
{
	struct overview *overview = engines->overview;

	/* A choice that was made without any engine holds only until the first turns up. */
	if (!engines->has_chosen_among_engines)
		engines->frequency_driver = NULL;
	engines->has_chosen_among_engines = overview->engine_count;
	for (size_t i = 0; !engines->frequency_driver && i < COUNT_OF(kinds->frequency_drivers);
	     i++)
		if (can_use_frequency(engines, kinds, kinds->frequency_drivers[i]))
			engines->frequency_driver = kinds->frequency_drivers[i];

	const struct driver *driver = engines->frequency_driver;
	bool usable = can_use_frequency(engines, kinds, driver),
	     sampled = kinds->samples_frequency && kinds->frequency_counter->driver == driver;

	for (struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++) {
		engine->has_frequency = usable && engine->device &&
					engines->all[engine->index].info->driver == driver &&
					engine_is_in_gpu(engine);
		engine->doubts |=
			engine->has_frequency && sampled ? DOUBT_BIT(DOUBT_SAMPLED_FREQUENCY) : 0;
	}
	overview->has_frequency = usable;
}

static void describe_device(struct device *device, uint64_t kinds, bool has_jobs)
{
	device->accuracy = accuracy_of_kinds(kinds);
	device->doubts = 0;
	if (device->accuracy == ACCURACY_UPPER_BOUND)
		device->doubts = DOUBT_BIT(has_jobs ? DOUBT_NO_RUNS : DOUBT_NO_DISPATCHES);
	else if (device->accuracy == ACCURACY_INFERRED && (kinds & EVENT_BIT(EVENT_RUN)) &&
		 !(kinds & EVENT_BIT(EVENT_DEPENDENCY)))
		device->doubts = DOUBT_BIT(DOUBT_NO_DEPENDENCIES);
	device->has_jobs = has_jobs;
	device->shows_ports = device->accuracy == ACCURACY_MEASURED;
	device->shows_adds = kinds & EVENT_BIT(EVENT_ADD);
	device->shows_wait_begins = kinds & EVENT_BIT(EVENT_WAIT_BEGIN);
	device->shows_wait_ends = kinds & EVENT_BIT(EVENT_WAIT_END);
	device->shows_submits = device->accuracy != ACCURACY_UPPER_BOUND &&
				(kinds & (EVENT_BIT(EVENT_SUBMIT) | EVENT_BIT(EVENT_RUN)));
}

void engines_update(struct engines *engines, const struct kinds *kinds)
{
	struct overview *overview = engines->overview;

	if (engines->kinds_version == kinds->version)
		return;
	engines->kinds_version = kinds->version;
	for (size_t i = 0; i < MAX_ENGINES; i++) {
		struct device *device = &overview->devices[i];
		enum accuracy before = device->accuracy;

		describe_device(device, kinds_of_device(kinds, i), kinds->device_has_jobs[i]);
		overview->late_completions += engines->device_used[i] && device->accuracy != before;
		if (kinds->engines[i].info && !engines->all[i].engine)
			add_engine(engines, &kinds->engines[i]);
	}
	for (size_t i = 0; i < overview->engine_count; i++) {
		struct tracked_engine *tracked = &engines->all[i];
		struct engine *engine = tracked->engine;

		if (!engine)
			continue;
		tracked->kinds = kinds_of_device(kinds, engine->device->index);
		tracked->model = model_for(engine->device, tracked->ahead);
		tracked->shows_submits = engine->device->shows_submits;
		engine->doubts = doubts_of(engines, tracked);
	}
	choose_frequency(engines, kinds);
}

void engines_use(struct engines *engines, struct tracked_engine *tracked)
{
	struct engine *engine = tracked->engine;

	if (engine->used)
		return;
	name_engine(engines, tracked);
	filters_use_engine(engines->overview->selection, engine);
	tracked->ignored = engine->ignored;
	tracked->selected = engine->selected;
	tracked->state_is_open_ns = INT64_MAX;
	tracked->in_gpu = engine->selected && engine_is_in_gpu(engine);
}

struct tracked_client *engines_client(struct engines *engines, struct tracked_engine *engine,
				      const struct thread *thread)
{
	struct overview *overview = engines->overview;
	struct tracked_client *client = map_obtain(&engines->clients, (uintptr_t)thread,
						   (uintptr_t)engine, sizeof(*client));

	if (client->engine)
		return client;
	if (overview->clients.count == MAX_CLIENTS)
		error_no_answer(engines->error, "limit",
				"the trace passes the limit of %d pairs of thread and engine\n"
				"hint: record for a shorter time, or split the trace",
				MAX_CLIENTS);
	engines_use(engines, engine);
	engines->device_used[engine->info->device->index] = true;
	client->engine = engine;

	uint64_t process = thread ? (uintptr_t)thread->process : 0;

	client->first_of_process = map_get(&engines->first_clients, process, (uintptr_t)engine);
	if (!client->first_of_process)
		map_put(&engines->first_clients, process, (uintptr_t)engine,
			client->first_of_process = client);
	client->client = (struct client){ thread, engine->engine, (uint32_t)overview->clients.count,
					  selection_takes_thread(overview->selection, thread) };
	ARRAY_PUSH(overview->clients) = &client->client;
	return client;
}

void engines_select_clients(struct engines *engines)
{
	struct tracked_client *client;

	for (size_t position = 0; (client = map_next(&engines->clients, &position));)
		client->client.selected =
			selection_takes_thread(engines->overview->selection, client->client.thread);
}

void engines_release(struct engines *engines)
{
	for (size_t i = 0; i < engines->overview->engine_count; i++)
		meter_release_engine(&engines->all[i]);
	map_release(&engines->first_clients, NULL);
	map_release(&engines->clients, free);
}
