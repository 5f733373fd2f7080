/* --request: one request's events and stages, what it ran behind, and who waited for it. */
#include <stdlib.h>

#include "account/cause/rows.h"
#include "account/report/report.h"

/* A name comes again on a second GPU, or when a context's number is reused. */
#define MAX_DETAILS 16
#define MAX_ROWS 1000

struct detail {
	uint64_t number;
	int64_t first_ns;
	uint32_t doubts;
	bool has_record;
	struct explanation explanation;
	struct request_figures figures;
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
	details->all[details->count] = (struct detail){ id->number, id->first_ns, .doubts = 0 };
	return &details->all[details->count++];
}

static const char *remark_on(const struct step *step)
{
	if (step->kind == STEP_IN)
		return step->is_in_second_port ? "port 1" : "port 0";
	if (step->is_inferred)
		return "nothing held it back any more";
	if (step->kind == STEP_OUT)
		return step->is_unfinished ? "not completed" : "completed";
	return step->kind == STEP_RUN || step->kind == STEP_SIGNAL ? NULL
								   : thread_comm(step->thread);
}

static void see_step(void *self, const struct step *step)
{
	struct detail *detail = step->request ? detail_of(self, step->request) : NULL;

	if (detail && detail->figures.events.count < MAX_ROWS)
		ARRAY_PUSH(detail->figures.events) =
			(struct step_figures){ figure_integer(step->time_ns),
					       figure_integer(step->time_ns - detail->first_ns),
					       step->kind, figure_text(remark_on(step)) };
}

static void see_slice(void *self, const struct slice *slice)
{
	struct detail *detail = slice->ctxsave ? NULL : detail_of(self, slice->request);

	if (detail && detail->figures.slices.count < MAX_ROWS)
		ARRAY_PUSH(detail->figures.slices) = (struct stretch_figures){
			.engine = figure_text(slice->engine->name),
			.start_ns = figure_integer(slice->start_ns),
			.duration_ns = figure_integer(slice->end_ns - slice->start_ns)
		};
}

static void see_wait(void *self, const struct wait *wait)
{
	struct detail *detail = detail_of(self, wait->request);

	if (detail && detail->figures.waits.count < MAX_ROWS)
		ARRAY_PUSH(detail->figures.waits) = (struct stretch_figures){
			.comm = figure_text(thread_comm(wait->thread)),
			.tid = figure_integer(thread_tid(wait->thread)),
			.start_ns = figure_integer(wait->start_ns),
			.duration_ns = figure_if(wait->finished,
						 figure_integer(wait->end_ns - wait->start_ns))
		};
}

/* A request that was preempted comes once for each of its slices. */
static void add_behind(void *self, const struct culprit *occupant, int64_t start_ns, int64_t ns)
{
	struct request_figures *figures = self;

	(void)start_ns;
	FOR_EACH(struct behind_figures, row, figures->behind) {
		if (row->seqno.integer == occupant->seqno &&
		    figure_value(row->ctx) == (double)occupant->ctx) {
			row->ns.integer += ns;
			return;
		}
	}
	if (figures->behind.count < MAX_ROWS)
		ARRAY_PUSH(figures->behind) = (struct behind_figures){
			figure_text(thread_comm(occupant->thread)), figure_ctx(occupant->ctx),
			figure_count(occupant->seqno), figure_integer(ns)
		};
}

static void see_request(void *self, const struct request *request)
{
	const struct history *history = ((struct details *)self)->base.history;
	struct detail *detail = detail_of(self, request->id);

	if (!detail || detail->has_record)
		return;

	struct request_figures *row = &detail->figures;

	row->engine = figure_text(request->engine->name);
	row->accuracy = request->engine->device->accuracy;
	row->ctx = figure_ctx(request->id->ctx);
	row->seqno = figure_count(request->id->seqno);
	row->name = figure_text(request->id->name);
	row->comm = figure_text(thread_comm(request->id->thread));
	row->tid = figure_integer(thread_tid(request->id->thread));
	row->done_ns = figure_integer(request->done_ns);
	row->evidence = figure_text(completion_names[request->completion]);
	row->partial = figure_integer(request->partial);
	row->cancelled = figure_integer(request->outcome == OUTCOME_CANCELLED);
	row->merged = figure_integer(request->merged);
	row->preemptions = figure_integer(request->preemptions);
	for (size_t stage = 0; stage < STAGE_WAIT; stage++)
		row->stages[stage] = figure_integer(request->stage_ns[stage]);
	history_visit_ahead_of(history, request, true, add_behind, row);
	explanation_of(&detail->explanation, history, request);
	detail->doubts = request_doubts(request);
	detail->has_record = true;
}

static bool result(void *self, struct list *rows)
{
	struct details *details = self;

	for (struct detail *detail = details->all; detail < details->all + details->count;
	     detail++) {
		struct request_figures *row = &detail->figures;

		if (!detail->has_record)
			continue;
		row_apply_doubts(&request_layout, row, detail->doubts);
		FOR_EACH(struct stretch_figures, slice, row->slices)
			row_apply_doubts(&slice_layout, slice, detail->doubts);
		FOR_EACH(struct behind_figures, behind, row->behind)
			row_apply_doubts(&behind_layout, behind, detail->doubts);
		list_rank(&row->behind.rows, &behind_layout, offsetof(struct behind_figures, ns),
			  UINT64_MAX);
		figures_set_explanation(row, &detail->explanation);
		list_add(rows, row, sizeof(*row));
		*row = (struct request_figures){ 0 };
	}
	return rows->count;
}

static void release(void *self)
{
	struct details *details = self;

	for (size_t i = 0; i < details->count; i++)
		row_release(&request_layout, &details->all[i].figures);
}

const struct report request_report = {
	REPORT_FIELD("request", request_layout, 0),
	.wants = WANTS_CAUSES,
	.state_size = sizeof(struct details),
	.observer = { .step = see_step,
		      .slice = see_slice,
		      .request = see_request,
		      .wait = see_wait },
	.result = result,
	.release = release,
};
