#include "account/track/engines.h"

#include <inttypes.h>
#include <stdlib.h>

#include "account/track/meter.h"
#include "account/track/model.h"
#include "base/strbuf.h"

#define MAX_CLIENTS 100000

/* An unnamed device is taken to be the named one of its driver, if there is one. */
static bool are_two_gpus(const struct engine_info *a, const struct engine_info *b)
{
	if (a->device == b->device || a->traits.outside_gpu || b->traits.outside_gpu)
		return false;
	return a->device->driver != b->device->driver || a->device->named == b->device->named;
}

static void name_engine(struct overview *overview, struct engine *engine)
{
	bool taken = false;

	for (size_t i = 0; i < overview->engine_count; i++) {
		const struct engine *other = &overview->engines[i];

		if (other->info && other != engine) {
			overview->several_gpus |= are_two_gpus(other->info, engine->info);
			taken |= other->used && !strcmp(other->name, engine->info->name);
		}
	}
	engine->name = taken ? engine->full_name : engine->info->name;
	for (size_t i = 0; overview->several_gpus && i < overview->engine_count; i++)
		overview->engines[i].name = overview->engines[i].full_name;
}

static void add_engine(struct engines *engines, const struct engine_ahead *ahead)
{
	const struct engine_info *info = ahead->info;
	struct overview *overview = engines->overview;
	struct tracked_engine *tracked = &engines->all[info->index];
	struct engine *engine = &overview->engines[info->index];

	engine->info = info;
	engine->device = &engines->devices[info->device->index];
	engine->full_name = memory_printf("%s/%s", info->device->name, info->name);
	if (overview->engine_count <= info->index)
		overview->engine_count = info->index + 1U;
	name_engine(overview, engine);
	tracked->engine = engine;
	tracked->ahead = ahead;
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

static uint32_t doubts_from_others(const struct overview *overview, const struct engine_info *info)
{
	for (size_t i = 0; i < overview->engine_count; i++)
		if (overview->engines[i].info &&
		    are_priorities_of_one_engine(info, overview->engines[i].info))
			return DOUBT_BIT(DOUBT_PRIORITIES);
	return 0;
}

static bool is_ignored(const struct selection *selection, const struct engine *engine)
{
	for (size_t i = 0; i < selection->ignored_rings.count; i++) {
		const char *name = selection->ignored_rings.items[i];

		if (engine_is_called(engine, name) || !strcmp(name, engine->info->ring) ||
		    !strcmp(name, engine->info->class_instance))
			return true;
	}
	return false;
}

static bool matches(struct pattern *pattern, const struct engine *engine)
{
	/* A pattern that names a device must work before the second GPU has turned up. */
	const char *name = strchr(pattern_text(pattern), '/') ? engine->full_name : engine->name;

	return pattern_match(pattern, span_of(engine->info->name)) ||
	       pattern_match(pattern, span_of(name));
}

static bool is_wanted(const struct selection *selection, const struct engine *engine)
{
	return !is_ignored(selection, engine) &&
	       (!selection->engine || matches(selection->engine, engine));
}

/* With two GPUs of one driver, a change of frequency would be that of either. */
static bool can_use_frequency(const struct overview *overview, const struct kinds *kinds,
			      const struct driver *driver)
{
	const struct counter_info *pmu = kinds->frequency_counter;
	bool from_pmu = pmu && pmu->driver == driver, wanted = false;
	const struct engine_info *first = NULL;

	for (const struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++) {
		const struct engine_info *info = engine->info;

		if (!info || info->driver != driver || !engine_is_in_gpu(engine))
			continue;
		if ((first && are_two_gpus(first, info)) ||
		    (from_pmu && pmu->device && info->device->named &&
		     strcmp(pmu->device, info->device->name) != 0))
			return false;
		first = first && first->device->named ? first : info;
		wanted |= engine->used ? engine->selected : is_wanted(overview->selection, engine);
	}
	return wanted && !(from_pmu && kinds->has_two_frequency_pmus);
}

/* A run has one frequency: that of the first GPU to report it, among those that are wanted. */
static void choose_frequency(struct engines *engines, const struct kinds *kinds)
{
	struct overview *overview = engines->overview;

	for (size_t i = 0; !engines->frequency_driver && i < COUNT_OF(kinds->frequency_drivers);
	     i++)
		if (can_use_frequency(overview, kinds, kinds->frequency_drivers[i]))
			engines->frequency_driver = kinds->frequency_drivers[i];

	const struct driver *driver = engines->frequency_driver;
	bool usable = can_use_frequency(overview, kinds, driver),
	     sampled = kinds->samples_frequency && kinds->frequency_counter->driver == driver;

	for (struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++) {
		engine->has_frequency = usable && engine->info && engine->info->driver == driver &&
					engine_is_in_gpu(engine);
		engine->doubts |=
			engine->has_frequency && sampled ? DOUBT_BIT(DOUBT_SAMPLED_FREQUENCY) : 0;
	}
	overview->has_frequency = usable;
}

void engines_update(struct engines *engines, const struct kinds *kinds)
{
	if (engines->kinds_version == kinds->version)
		return;
	engines->kinds_version = kinds->version;
	for (size_t i = 0; i < MAX_ENGINES; i++) {
		struct device device = kinds_of_device(kinds, i);

		engines->overview->late_completions +=
			engines->device_used[i] && device.accuracy != engines->devices[i].accuracy;
		engines->devices[i] = device;
		if (kinds->engines[i].info && !engines->all[i].engine)
			add_engine(engines, &kinds->engines[i]);
	}
	for (size_t i = 0; i < engines->overview->engine_count; i++) {
		struct tracked_engine *tracked = &engines->all[i];
		struct engine *engine = tracked->engine;

		if (!engine)
			continue;
		tracked->model = model_for(engine->device, tracked->ahead);
		tracked->shows_submits = device_shows_submits(engine->device);
		engine->doubts = device_doubts(engine->device, engine->info->driver) |
				 (model_is_parallel(tracked) ? DOUBT_BIT(DOUBT_SIDE_BY_SIDE) : 0) |
				 doubts_from_others(engines->overview, engine->info);
	}
	choose_frequency(engines, kinds);
}

void engines_use(struct engines *engines, struct tracked_engine *tracked)
{
	const struct selection *selection = engines->overview->selection;
	struct engine *engine = tracked->engine;

	if (engine->used)
		return;
	name_engine(engines->overview, engine);
	engine->used = true;
	engine->first_name = engine->name;
	tracked->ignored = is_ignored(selection, engine);
	tracked->selected = engine->selected = is_wanted(selection, engine);
	tracked->state_is_open_ns = INT64_MAX;
	tracked->in_gpu = engine->selected && engine_is_in_gpu(engine);
	for (size_t i = 0; i < selection->expected_engines.count; i++)
		engine->listed |= engine->selected &&
				  engine_is_called(engine, selection->expected_engines.items[i]);
}

struct tracked_client *engines_client(struct engines *engines, struct tracked_engine *engine,
				      const struct task *task)
{
	struct overview *overview = engines->overview;
	struct tracked_client *client =
		map_obtain(&engines->clients, (uintptr_t)task, (uintptr_t)engine, sizeof(*client));

	if (client->engine)
		return client;
	if (overview->clients.count == MAX_CLIENTS)
		error_no_answer(engines->error, "limit",
				"the trace passes the limit of %d pairs of thread and engine\n"
				"hint: record for a shorter time, or split the trace",
				MAX_CLIENTS);
	engines_use(engines, engine);
	engines->device_used[engine->engine->info->device->index] = true;
	client->engine = engine;
	client->client = (struct client){ task, engine->engine, (uint32_t)overview->clients.count,
					  selection_takes_task(overview->selection, task) };
	ARRAY_PUSH(overview->clients) = &client->client;
	return client;
}

void engines_select_clients(struct engines *engines)
{
	struct tracked_client *client;

	for (size_t position = 0; (client = map_next(&engines->clients, &position));)
		client->client.selected =
			selection_takes_task(engines->overview->selection, client->client.task);
}

static bool check_engines(const struct engines *engines)
{
	const struct selection *selection = engines->overview->selection;
	struct strbuf names = { 0 };
	bool any_kept = false;

	for (size_t i = 0; i < engines->overview->engine_count; i++) {
		const struct engine *engine = &engines->overview->engines[i];

		if (engine->selected)
			return true;
		if (engine->used)
			strbuf_list(&names, ", ", "%s", engine->name);
		any_kept |= engine->used && !engines->all[i].ignored;
	}
	if (!any_kept)
		return error_no_answer(engines->error, "no_match",
				       "--ignore-ring leaves no engine\nhint: the trace has %s",
				       names.text);
	for (size_t i = 0; i < selection->expected_engines.count; i++)
		if (pattern_match(selection->engine, span_of(selection->expected_engines.items[i])))
			return true;
	return error_no_answer(engines->error, "no_match",
			       "--engine '%s' matches no engine\nhint: the trace has %s",
			       pattern_text(selection->engine), names.text);
}

static bool check_clients(const struct overview *overview, struct error *error)
{
	struct strbuf names = { 0 }, asked = { 0 };
	struct map listed = { 0 };
	const struct selection *selection = overview->selection;
	bool found = !selection_limits_clients(selection);

	for (size_t i = 0; !found && i < overview->clients.count; i++) {
		const struct task *task = overview->clients.items[i]->task;
		const char *comm = task_comm(task);
		int32_t id = !comm || !selection->pid ? 0 : task->pid >= 0 ? task->pid : task->tid;

		found = overview->clients.items[i]->selected;
		if (!comm ||
		    map_put(&listed, id ? 0 : span_hash(span_of(comm)), (uint32_t)id, &names))
			continue;
		if (id)
			strbuf_list(&names, ", ", "%" PRId32 " (%s)", id, comm);
		else
			strbuf_list(&names, ", ", "%s", comm);
	}
	map_release(&listed, NULL);
	if (found)
		return true;
	if (selection->comm)
		strbuf_addf(&asked, "--comm '%s'", pattern_text(selection->comm));
	if (selection->pid)
		strbuf_list(&asked, " with ", "--pid %" PRIu64, selection->pid);
	error_no_answer(error, "no_match", "%s matches no client\nhint: the trace has %s",
			asked.text, names.length ? names.text : "no process names");
	error->has_private_hint = true;
	return false;
}

bool engines_check_selection(const struct engines *engines)
{
	return check_engines(engines) && check_clients(engines->overview, engines->error);
}

void engines_release(struct engines *engines)
{
	for (size_t i = 0; i < engines->overview->engine_count; i++) {
		free(engines->overview->engines[i].full_name);
		meter_release_engine(&engines->all[i]);
	}
	free(engines->overview->clients.items);
	free(engines->overview->counted.items);
	map_release(&engines->clients, free);
}
