#include "account/records.h"

#include <stdlib.h>

const char *const stage_names[] = { "queued",  "runnable", "execute", "ctxsave",
				    "latency", "wait",	   NULL };
const char *const completion_names[] = { NULL, "signal", "notify", "profile", "out", "retire" };
const char *const idle_names[] = { "idle_empty", "idle_blocked", "idle_runnable", NULL };
const char *const step_names[] = {
	"add",	  "submit",	      "execute",	"unsubmit", "in",
	"out",	  "retire",	      "wait_begin",	"wait_end", "run",
	"signal", "fence_wait_start", "fence_wait_end", "notify",   "end",
	NULL
};

struct records *records_new(const struct selection *selection)
{
	struct records *records = memory_zeroed(sizeof(*records));

	records->overview.selection = selection;
	records->overview.threads = &records->threads;
	records->live_frames.end_ns = INT64_MAX;
	window_init(&records->overview.window, selection);
	return records;
}

void records_observe(struct records *records, const struct observer *observer, void *self)
{
	union {
		struct observer observer;
		any_callback *callbacks[CALLBACKS];
	} given = { *observer };

	for (size_t i = 0; i < CALLBACKS; i++)
		if (given.callbacks[i])
			ARRAY_PUSH(records->by_callback[i]) =
				(struct subscription){ *observer, self };
	records->wants_states |= observer->engine_state || observer->activity ||
				 observer->counter || observer->settled;
}

void records_give_state(struct records *records, struct engine_state *state)
{
	bool *is_busy = &records->is_selected_busy[state->engine->index];

	if (engine_is_in_gpu(state->engine))
		records->busy_engines += (uint32_t)state->selected_busy - *is_busy;
	state->was_selected_busy = *is_busy;
	state->busy_engines = records->busy_engines;
	*is_busy = state->selected_busy;
	RECORDS_GIVE(records, engine_state, state);
	RECORDS_GIVE(records, activity, state);
}

void records_give_mark(struct records *records, const struct mark *mark)
{
	if (mark->kind >= MARK_LOST_EVENTS)
		losses_add(&records->overview.losses,
			   (struct stretch){ mark->since_ns, mark->time_ns });
	RECORDS_GIVE(records, mark, mark);
}

void records_free(struct records *records)
{
	if (!records)
		return;

	struct overview *overview = &records->overview;

	for (size_t i = 0; i < CALLBACKS; i++)
		free(records->by_callback[i].items);
	for (size_t i = 0; i < overview->engine_count; i++)
		free(overview->engines[i].full_name);
	free(overview->clients.items);
	free(overview->counted.items);
	free(overview->losses.items);
	free(overview->input.events.items);
	free(overview->input.examples.items);
	threads_release(&records->threads);
	free(records);
}
