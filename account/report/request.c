/* --request: one request's events and stages, what it ran behind, and who waited for it. */
#include <stdlib.h>

#include "account/cause/explain.h"
#include "account/report/report.h"

/* A name comes again on a second GPU, or when a context's number is reused. */
#define MAX_DETAILS 16
#define MAX_ROWS 1000

struct detail {
	uint64_t number;
	const struct engine *engine; /* on which it waits now */
	int64_t first_ns;
	uint32_t doubts;
	struct stretch ready; /* in which others may hold it up */
	struct explanation explanation;
	json_t *figures, *events, *slices, *waits;
	json_t *behind;
	struct map behind_by_number;
};

struct details {
	struct report_base base;
	struct detail all[MAX_DETAILS];
	size_t count;
};

static struct detail *detail_of(struct details *details, const struct request_id *id)
{
	const struct request_name *name = &details->base.options->request;

	if (id->seqno != name->seqno || id->ctx != name->ctx)
		return NULL;
	for (size_t i = details->count; i--;)
		if (details->all[i].number == id->number || id->forgotten)
			return &details->all[i];
	if (details->count == MAX_DETAILS || !id->selected)
		return NULL;
	details->all[details->count] = (struct detail){
		.first_ns = id->first_ns,
		.number = id->number,
		.ready = { UNKNOWN, INT64_MAX },
		.behind = json_array(),
		.events = json_array(),
		.slices = json_array(),
		.waits = json_array(),
	};
	return &details->all[details->count++];
}

static void add_row(json_t *rows, json_t *row)
{
	if (json_array_size(rows) < MAX_ROWS)
		values_append(rows, row);
	else
		json_decref(row);
}

static const char *remark_on(const struct overview *overview, const struct event *event)
{
	if (event->kind == EVENT_IN)
		return event->flags & EVENT_SECOND_PORT ? "port 1" : "port 0";
	if (event->kind == EVENT_SUBMIT && (event->flags & EVENT_JOB))
		return "nothing held it back any more";
	if (event->kind == EVENT_OUT)
		return event->flags & EVENT_UNFINISHED ? "not completed" : "completed";
	if (event->kind == EVENT_RUN || event->kind == EVENT_SIGNAL)
		return NULL;
	return task_comm(overview_disclose(overview, event->task));
}

/* Slices of others come before the request's record, so its steps must tell when it was ready. */
static void follow(struct detail *detail, const struct step *step)
{
	enum event_kind kind = step->event->kind;

	detail->engine = step->engine;
	if (device_shows_submits(step->engine->device) && detail->ready.start_ns == UNKNOWN &&
	    (kind == EVENT_SUBMIT || kind == EVENT_RUN))
		detail->ready.start_ns = step->event->time_ns;
	/* What runs beside a job does not hold it up. */
	if (kind == EVENT_RUN && (step->engine->doubts & DOUBT_BIT(DOUBT_SIDE_BY_SIDE)))
		detail->ready.end_ns = step->event->time_ns;
}

static void see_move(void *self, const struct move *move)
{
	struct detail *detail = detail_of(self, move->request);

	if (detail)
		detail->engine = move->engine;
}

static void see_step(void *self, const struct step *step)
{
	static const char *const names[] = {
		[EVENT_ADD] = "add",
		[EVENT_SUBMIT] = "submit",
		[EVENT_EXECUTE] = "execute",
		[EVENT_UNSUBMIT] = "unsubmit",
		[EVENT_IN] = "in",
		[EVENT_OUT] = "out",
		[EVENT_RETIRE] = "retire",
		[EVENT_WAIT_BEGIN] = "wait_begin",
		[EVENT_WAIT_END] = "wait_end",
		[EVENT_RUN] = "run",
		[EVENT_SIGNAL] = "signal",
		[EVENT_FENCE_WAIT_BEGIN] = "fence_wait_start",
		[EVENT_FENCE_WAIT_END] = "fence_wait_end",
	};
	const struct event *event = step->event;
	struct details *details = self;
	struct detail *detail = step->request ? detail_of(details, step->request) : NULL;

	if (!detail)
		return;
	if (!detail->figures)
		follow(detail, step);
	add_row(detail->events,
		json_pack("{so so ss so}", "time_ns", value_of_ns(event->time_ns), "offset_ns",
			  value_of_ns(event->time_ns - detail->first_ns), "event",
			  names[event->kind], "detail",
			  value_of_text(remark_on(details->base.overview, event))));
}

static void add_behind(struct detail *detail, const struct slice *slice)
{
	const struct request_id *id = slice->request;
	int64_t ns = min_ns(slice->end_ns, detail->ready.end_ns) -
		     max_ns(slice->start_ns, detail->ready.start_ns);
	json_t *row = map_get(&detail->behind_by_number, id->number, 0);

	if (ns <= 0 || detail->ready.start_ns == UNKNOWN ||
	    (!row && json_array_size(detail->behind) == MAX_ROWS))
		return;
	if (!row) {
		row = values_add_row(detail->behind, "{so so so}", "ctx", value_of_ctx(id->ctx),
				     "seqno", value_of_count(id->seqno), "comm",
				     value_of_text(task_comm(id->task)));
		map_put(&detail->behind_by_number, id->number, 0, row);
	}
	values_set(row, "ns", value_of_ns(json_integer_value(json_object_get(row, "ns")) + ns));
}

static void see_slice(void *self, const struct slice *slice)
{
	struct details *details = self;

	for (size_t i = 0; !slice->ctxsave && i < details->count; i++) {
		struct detail *detail = &details->all[i];

		if (detail->number == slice->request->number)
			add_row(detail->slices,
				json_pack("{ss so so}", "engine", slice->engine->name, "start_ns",
					  value_of_ns(slice->start_ns), "duration_ns",
					  value_of_ns(slice->end_ns - slice->start_ns)));
		else if (slice->engine == detail->engine)
			add_behind(detail, slice);
	}
}

static void see_wait(void *self, const struct wait *wait)
{
	struct detail *detail = detail_of(self, wait->request);

	if (detail)
		add_row(detail->waits,
			json_pack("{so so so so}", "comm", value_of_text(task_comm(wait->task)),
				  "tid", value_of_tid(wait->task), "start_ns",
				  value_of_ns(wait->start_ns), "duration_ns",
				  value_of_ns(wait->finished ? wait->end_ns - wait->start_ns
							     : UNKNOWN)));
}

static void see_request(void *self, const struct request *request)
{
	struct detail *detail = detail_of(self, request->id);

	if (!detail)
		return;
	detail->engine = request->engine;
	detail->ready.end_ns =
		min_ns(detail->ready.end_ns,
		       request->done_ns == UNKNOWN ? request->last_event_ns : request->done_ns);
	detail->figures = json_pack(
		"{ss ss so so so so so so sb sb sb so}", "engine", request->engine->name,
		"accuracy", accuracy_names[request->engine->device->accuracy], "ctx",
		value_of_ctx(request->id->ctx), "seqno", value_of_count(request->id->seqno), "comm",
		value_of_text(task_comm(request->id->task)), "tid", value_of_tid(request->id->task),
		"done_ns", value_of_ns(request->done_ns), "evidence",
		value_of_text(completion_names[request->completion]), "partial", request->partial,
		"cancelled", request->outcome == OUTCOME_CANCELLED, "merged", request->merged,
		"preemptions", value_of_ns(request->preemptions));
	for (size_t stage = 0; stage < STAGE_WAIT; stage++) {
		char *key = memory_printf("%s_ns", stage_names[stage]);

		values_set(detail->figures, key, value_of_ns(request->stage_ns[stage]));
		free(key);
	}
	explanation_of(&detail->explanation, ((struct details *)self)->base.history, request);
	detail->doubts = request_doubts(request);
	certainty_mark_stages(detail->figures, detail->doubts);
}

static json_t *result(void *self)
{
	const struct details *details = self;
	json_t *list = NULL;

	for (const struct detail *detail = details->all; detail < details->all + details->count;
	     detail++) {
		if (!detail->figures)
			continue;
		for (size_t i = 0; i < json_array_size(detail->slices); i++)
			certainty_mark(json_array_get(detail->slices, i), detail->doubts, "execute",
				       "duration_ns");
		for (size_t i = 0; i < json_array_size(detail->behind); i++)
			certainty_mark(json_array_get(detail->behind, i), detail->doubts,
				       "runnable", "ns");
		values_rank(detail->behind, "ns");
		explanation_add_to(detail->figures, &detail->explanation, details->base.overview);
		json_object_update_new(detail->figures,
				       json_pack("{sOsOsOsO}", "events", detail->events, "slices",
						 detail->slices, "behind", detail->behind, "waits",
						 detail->waits));
		list = list ? list : json_array();
		json_array_append(list, detail->figures);
	}
	return list;
}

static void release(void *self)
{
	struct details *details = self;

	for (struct detail *detail = details->all; detail < details->all + details->count;
	     detail++) {
		json_t *owned[] = { detail->figures, detail->events, detail->slices, detail->waits,
				    detail->behind };

		for (size_t i = 0; i < COUNT_OF(owned); i++)
			json_decref(owned[i]);
		map_release(&detail->behind_by_number, NULL);
	}
}

const struct report request_report = {
	.name = "request",
	.wants = WANTS_CAUSES,
	.state_size = sizeof(struct details),
	.observer = { .step = see_step,
		      .move = see_move,
		      .slice = see_slice,
		      .request = see_request,
		      .wait = see_wait },
	.result = result,
	.release = release,
};
