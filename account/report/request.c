/* --request: one request's events and stages, what it ran behind, and who waited for it. */
#include <stdlib.h>

#include "account/clients.h"
#include "account/report/report.h"

/* A name comes again on a second GPU, or when a context's number is reused. */
#define MAX_STORIES 16
#define MAX_ROWS 1000

struct story {
	uint64_t number;
	const struct request *request; /* NULL once it is concluded; its place may then be reused */
	const struct engine *engine;
	int64_t first_ns, ready_ns, done_ns;
	json_t *figures, *events, *slices, *behind, *waits;
	struct map behind_by_number;
};

struct stories {
	struct report_base base;
	struct story all[MAX_STORIES];
	size_t count;
};

static bool is_selected(const struct stories *stories, const struct request *request)
{
	engines_use(stories->base.account, request->engine);
	return request->engine->selected && clients_select(stories->base.account, request->task);
}

static struct story *story_of(struct stories *stories, const struct request *request)
{
	const struct request_name *name = &stories->base.options->request;

	if (request->seqno != name->seqno || request->context->number != name->ctx)
		return NULL;
	for (size_t i = stories->count; i--;)
		if (stories->all[i].number == request->number || !request->number)
			return &stories->all[i];
	if (stories->count == MAX_STORIES || !is_selected(stories, request))
		return NULL;
	stories->all[stories->count] = (struct story){
		.number = request->number,
		.request = request,
		.first_ns = request->first_ns,
		.done_ns = INT64_MAX,
		.events = json_array(),
		.slices = json_array(),
		.behind = json_array(),
		.waits = json_array(),
	};
	return &stories->all[stories->count++];
}

static json_t *add_row(json_t *rows, json_t *row)
{
	if (json_array_size(rows) < MAX_ROWS)
		return values_append(rows, row);
	json_decref(row);
	return NULL;
}

static const char *detail_of(const struct event *event)
{
	if (event->kind == EVENT_IN)
		return event->flags & EVENT_SECOND_PORT ? "port 1" : "port 0";
	if (event->kind == EVENT_OUT)
		return event->flags & EVENT_UNFINISHED ? "not completed" : "completed";
	return event->kind == EVENT_RUN || event->kind == EVENT_SIGNAL ? NULL
								       : task_comm(event->task);
}

static void see_event(void *self, const struct event *event, const struct request *request)
{
	static const char *const names[] = {
		[EVENT_ADD] = "add",
		[EVENT_SUBMIT] = "submit",
		[EVENT_EXECUTE] = "execute",
		[EVENT_IN] = "in",
		[EVENT_OUT] = "out",
		[EVENT_RETIRE] = "retire",
		[EVENT_WAIT_BEGIN] = "wait_begin",
		[EVENT_WAIT_END] = "wait_end",
		[EVENT_RUN] = "run",
		[EVENT_SIGNAL] = "signal",
	};
	struct story *story = request ? story_of(self, request) : NULL;

	if (story)
		add_row(story->events,
			json_pack("{so so ss so}", "time_ns", value_of_ns(event->time_ns),
				  "offset_ns", value_of_ns(event->time_ns - story->first_ns),
				  "event", names[event->kind], "detail",
				  value_of_text(detail_of(event))));
}

static int64_t ready_since(const struct request *request)
{
	return device_shows_submits(request->engine->device) ? request->submit_ns : request->add_ns;
}

static void add_behind(struct story *story, const struct slice *slice)
{
	const struct request *other = slice->request;
	int64_t ready_ns = story->request ? ready_since(story->request) : story->ready_ns;
	int64_t done_ns = story->request && story->request->result.done_ns != UNKNOWN
				  ? story->request->result.done_ns
				  : story->done_ns;
	int64_t overlap_ns = min_ns(slice->end_ns, done_ns) - max_ns(slice->start_ns, ready_ns);
	json_t *row = map_get(&story->behind_by_number, other->number, 0);

	if (ready_ns == UNKNOWN || overlap_ns <= 0 ||
	    slice->engine != (story->request ? story->request->engine : story->engine))
		return;
	if (!row)
		row = add_row(story->behind,
			      json_pack("{so so so si}", "ctx",
					value_of_ctx(other->context->number), "seqno",
					value_of_count(other->seqno), "comm",
					value_of_text(task_comm(other->task)), "ns", 0));
	if (!row)
		return;
	map_put(&story->behind_by_number, other->number, 0, row);
	values_set(row, "ns",
		   value_of_ns(json_integer_value(json_object_get(row, "ns")) + overlap_ns));
}

static void see_slice(void *self, const struct slice *slice)
{
	struct stories *stories = self;

	for (size_t i = 0; !slice->ctxsave && i < stories->count; i++) {
		struct story *story = &stories->all[i];

		if (story->request && story->request->number != story->number)
			story->request = NULL;
		if (story->number != slice->request->number)
			add_behind(story, slice);
		else
			add_row(story->slices,
				json_pack("{ss so so}", "engine", slice->engine->name, "start_ns",
					  value_of_ns(slice->start_ns), "duration_ns",
					  value_of_ns(slice->end_ns - slice->start_ns)));
	}
}

static void see_wait(void *self, const struct wait *wait)
{
	struct story *story = story_of(self, wait->request);

	if (story)
		add_row(story->waits,
			json_pack("{so so so so}", "comm", value_of_text(task_comm(wait->task)),
				  "tid", value_of_tid(wait->task), "start_ns",
				  value_of_ns(wait->start_ns), "duration_ns",
				  value_of_ns(wait->finished ? wait->end_ns - wait->start_ns
							     : UNKNOWN)));
}

static void see_request(void *self, const struct request *request)
{
	struct story *story = story_of(self, request);
	const struct result *result = &request->result;

	if (!story)
		return;
	story->request = NULL;
	story->engine = request->engine;
	story->ready_ns = ready_since(request);
	story->done_ns = result->done_ns == UNKNOWN ? request->last_ns : result->done_ns;
	story->figures = json_pack(
		"{ss ss so so so so so so sb sb so}", "engine", request->engine->name, "accuracy",
		accuracy_names[request->engine->device->accuracy], "ctx",
		value_of_ctx(request->context->number), "seqno", value_of_count(request->seqno),
		"comm", value_of_text(task_comm(request->task)), "tid", value_of_tid(request->task),
		"done_ns", value_of_ns(result->done_ns), "evidence",
		value_of_text(evidence_names[result->evidence]), "partial", result->partial,
		"merged", result->merged, "preemptions",
		value_if(request_preemptions(request) != UNKNOWN,
			 value_of_count(result->preemptions)));
	for (size_t stage = 0; stage < STAGE_WAIT; stage++) {
		char *key = memory_printf("%s_ns", stage_names[stage]);

		values_set(story->figures, key, value_of_ns(result->stage_ns[stage]));
		free(key);
	}
}

static json_t *result(void *self)
{
	const struct stories *stories = self;
	json_t *told = NULL;

	for (const struct story *story = stories->all; story < stories->all + stories->count;
	     story++) {
		if (!story->figures)
			continue;
		values_rank(story->behind, "ns");
		json_object_update_new(story->figures,
				       json_pack("{sOsOsOsO}", "events", story->events, "slices",
						 story->slices, "behind", story->behind, "waits",
						 story->waits));
		told = told ? told : json_array();
		json_array_append(told, story->figures);
	}
	return told;
}

static void release(void *self)
{
	struct stories *stories = self;

	for (struct story *story = stories->all; story < stories->all + stories->count; story++) {
		json_t *owned[] = { story->figures, story->events, story->slices, story->behind,
				    story->waits };

		for (size_t i = 0; i < COUNT_OF(owned); i++)
			json_decref(owned[i]);
		map_release(&story->behind_by_number, NULL);
	}
}

const struct report request_report = {
	.name = "request",
	.state_size = sizeof(struct stories),
	.observer = { .event = see_event,
		      .slice = see_slice,
		      .request = see_request,
		      .wait = see_wait },
	.result = result,
	.release = release,
};
