#include "account/engines.h"

#include <stdlib.h>
#include <strings.h>

#include "account/account.h"
#include "base/strbuf.h"

enum accuracy device_accuracy(const struct device *device)
{
	if (device_has(device, EVENT_IN))
		return device_has(device, EVENT_OUT) ? ACCURACY_MEASURED : ACCURACY_INFERRED;
	return device_has(device, EVENT_EXECUTE) || device_has(device, EVENT_RUN)
		       ? ACCURACY_INFERRED
		       : ACCURACY_UPPER_BOUND;
}

/* An unnamed device is taken to be the named one of its driver, if there is one. */
static bool are_two_gpus(const struct engine_info *a, const struct engine_info *b)
{
	if (a->device == b->device)
		return false;
	return a->device->driver != b->device->driver || a->device->named == b->device->named;
}

static void name_engine(struct engines *engines, struct engine *engine)
{
	bool taken = false;

	for (size_t i = 0; i < engines->count; i++) {
		const struct engine *other = &engines->all[i];

		if (other->info && other != engine) {
			engines->several_gpus |= are_two_gpus(other->info, engine->info);
			taken |= other->used && !strcmp(other->name, engine->info->name);
		}
	}
	engine->name = taken ? engine->full_name : engine->info->name;
	for (size_t i = 0; engines->several_gpus && i < engines->count; i++)
		engines->all[i].name = engines->all[i].full_name;
}

static void add_engine(struct engines *engines, const struct engine_info *info)
{
	struct engine *engine = &engines->all[info->index];

	engine->info = info;
	engine->device = &engines->devices[info->device->index];
	engine->full_name = memory_printf("%s/%s", info->device->name, info->name);
	TAILQ_INIT(&engine->line);
	TAILQ_INIT(&engine->numbered);
	if (engines->count <= info->index)
		engines->count = info->index + 1U;
	name_engine(engines, engine);
}

void engines_see_new_kind(struct account *account, const struct event *event)
{
	struct engines *engines = &account->engines;
	const struct engine *engine = &engines->all[event->engine];
	bool echo = event->flags & EVENT_DUPLICATE;

	engines->kinds_seen[event->engine][echo] |= EVENT_BIT(event->kind);
	if (!event_names_engine(event->kind))
		return;
	engines->has_echoes |= echo;
	engines->has_scheduler_runs |= !echo && event->kind == EVENT_RUN;
	if (!engine->info)
		add_engine(engines, &account->catalog->engines[event->engine]);

	struct device *device = engine->device;

	device->kinds |= EVENT_BIT(event->kind);
	/* A job that is placed here was pushed and run on a stand-in, which may be on no device. */
	if (event->kind == EVENT_PLACE)
		device->kinds |= EVENT_BIT(EVENT_ADD) | EVENT_BIT(EVENT_RUN);
	account->doubts.late_evidence +=
		device->accounted && device->accuracy != device_accuracy(device);
	device->accuracy = device_accuracy(device);
}

bool engine_is_called(const struct engine *engine, const char *name)
{
	return !strcasecmp(name, engine->info->name) || !strcasecmp(name, engine->full_name);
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

void engines_use(struct account *account, struct engine *engine)
{
	const struct selection *selection = account->selection;

	if (engine->used)
		return;
	name_engine(&account->engines, engine);
	engine->used = true;
	engine->first_name = engine->name;
	engine->ignored = is_ignored(selection, engine);
	engine->selected =
		!engine->ignored && (!selection->engine || matches(selection->engine, engine));
	for (size_t i = 0; i < selection->expected_engines.count; i++)
		engine->listed |= engine->selected &&
				  engine_is_called(engine, selection->expected_engines.items[i]);
}

bool engines_have(const struct engines *engines, enum event_kind kind)
{
	for (size_t i = 0; i < MAX_ENGINES; i++)
		if (device_has(&engines->devices[i], kind))
			return true;
	return false;
}

static int compare_names(const void *a, const void *b)
{
	return strverscmp((*(const struct engine *const *)a)->name,
			  (*(const struct engine *const *)b)->name);
}

size_t engines_listed(const struct engines *engines, const struct engine *sorted[MAX_ENGINES])
{
	size_t count = 0;

	for (size_t i = 0; i < engines->count; i++)
		if (engines->all[i].listed)
			sorted[count++] = &engines->all[i];
	qsort(sorted, count, sizeof(const struct engine *), compare_names);
	return count;
}

bool engines_check_selection(struct account *account)
{
	const struct selection *selection = account->selection;
	struct strbuf names = { 0 };
	bool any_kept = false;

	for (size_t i = 0; i < account->engines.count; i++) {
		const struct engine *engine = &account->engines.all[i];

		if (engine->selected)
			return true;
		if (engine->used)
			strbuf_list(&names, ", ", "%s", engine->name);
		any_kept |= engine->used && !engine->ignored;
	}
	if (!any_kept)
		return error_no_answer(account->error, "no_match",
				       "--ignore-ring leaves no engine\nhint: the trace has %s",
				       names.text);
	for (size_t i = 0; i < selection->expected_engines.count; i++)
		if (pattern_match(selection->engine, span_of(selection->expected_engines.items[i])))
			return true;
	return error_no_answer(account->error, "no_match",
			       "--engine '%s' matches no engine\nhint: the trace has %s",
			       pattern_text(selection->engine), names.text);
}

void engines_release(struct engines *engines)
{
	for (size_t i = 0; i < engines->count; i++)
		free(engines->all[i].full_name);
}
