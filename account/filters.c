#include "account/filters.h"

#include <inttypes.h>

static bool is_ignored(const struct selection *selection, const struct engine *engine)
{
	FOR_EACH(char *const, name, selection->ignored_rings)
		if (engine_is_called(engine, *name) || !strcmp(*name, engine->ring) ||
		    !strcmp(*name, engine->class_instance))
			return true;
	return false;
}

static bool matches(struct pattern *pattern, const struct engine *engine)
{
	/* A pattern that names a device must work before the second GPU has turned up. */
	const char *name = strchr(pattern_text(pattern), '/') ? engine->full_name : engine->name;

	return pattern_match(pattern, span_of(engine->short_name)) ||
	       pattern_match(pattern, span_of(name));
}

bool filters_want_engine(const struct selection *selection, const struct engine *engine)
{
	return !is_ignored(selection, engine) &&
	       (!selection->engine || matches(selection->engine, engine));
}

void filters_use_engine(const struct selection *selection, struct engine *engine)
{
	engine->used = true;
	engine->first_name = engine->name;
	engine->ignored = is_ignored(selection, engine);
	engine->selected = filters_want_engine(selection, engine);
	for (size_t i = 0; i < selection->expected_engines.count; i++)
		engine->listed |= engine->selected &&
				  engine_is_called(engine, selection->expected_engines.items[i]);
}

static bool check_engines(const struct overview *overview, struct error *error)
{
	const struct selection *selection = overview->selection;
	struct strbuf names = { 0 };
	bool any_kept = false;

	for (size_t i = 0; i < overview->engine_count; i++) {
		const struct engine *engine = &overview->engines[i];

		if (engine->selected)
			return true;
		if (engine->used)
			strbuf_list(&names, ", ", "%s", engine->name);
		any_kept |= engine->used && !engine->ignored;
	}
	if (!any_kept)
		return error_no_answer(error, "no_match",
				       "--ignore-ring leaves no engine\nhint: the trace has %s",
				       names.text);
	for (size_t i = 0; i < selection->expected_engines.count; i++)
		if (pattern_match(selection->engine, span_of(selection->expected_engines.items[i])))
			return true;
	return error_no_answer(error, "no_match",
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
		const struct thread *thread = overview->clients.items[i]->thread;
		const char *comm = thread_comm(thread);
		int32_t id = comm && selection->pid ? thread_client_id(thread) : 0;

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

bool filters_check(const struct overview *overview, bool has_frames, struct error *error)
{
	return check_engines(overview, error) && (has_frames || check_clients(overview, error));
}
