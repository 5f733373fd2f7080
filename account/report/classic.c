/*
 * The figures of --classic. With ports, and unless requests are to be split, they are worked out
 * as IGT's trace.pl did, faults included, so that stored results stay comparable: a batch runs
 * from its `in`, whichever port it is in.
 */
#include <stdlib.h>

#include "account/report/report.h"
#include "account/report/rows.h"

/* trace.pl gives this length to a batch of which it sees no end. */
#define INCOMPLETE_NS (999 * NS_PER_US)

/* A batch is summed when so many have followed it, or more if it is still in its port. */
#define SETTLED_AFTER 2048
#define ABANDONED_AFTER 65536

struct batch_times {
	const struct engine *engine;
	uint32_t global;
	int32_t port_entries;
	bool was_put_back; /* it left its port unfinished */
	bool is_final;
	int64_t add_ns, submit_ns, in_ns, out_ns, notify_ns;
	int64_t port_since_ns, port_ns;
};

/* The union of spans that come in the order of their starts. */
struct cover {
	int64_t start_ns, end_ns, total_ns;
	int64_t firm_end_ns; /* the end never falls back before this */
};

struct ring {
	uint64_t batches;
	double duration_ns, span_ns, busy_ns, runnable_ns, queued_ns, wait_ns;
	struct cover cover;
};

struct slot {
	uint64_t number, position; /* of the request in it, and 1 + the position of its batch */
	int64_t submit_ns;
	int64_t wait_ns; /* up to when its waits are counted */
};

struct classic {
	struct report_base base;
	ARRAY(struct batch_times) batches; /* in order of their first `in` */
	uint64_t summed;
	ARRAY(struct slot) slots;
	struct ring rings[MAX_ENGINES];
	struct cover gpu;
	int64_t first_ns, last_ns;
};

static int64_t cover_total(const struct cover *cover)
{
	return cover->total_ns + max_ns(cover->end_ns - cover->start_ns, 0);
}

/* trace.pl lets a span that ends early cut short the one that it lies in, unless that is `firm`. */
static void cover_add(struct cover *cover, int64_t start_ns, int64_t end_ns, bool firm)
{
	if (start_ns > cover->end_ns)
		*cover = (struct cover){ start_ns, end_ns, cover_total(cover), 0 };
	cover->end_ns = max_ns(cover->firm_end_ns, end_ns);
	if (firm)
		cover->firm_end_ns = cover->end_ns;
}

static void sum(struct classic *classic, const struct batch_times *batch)
{
	struct ring *ring = &classic->rings[batch->engine->index];
	bool has_out = batch->out_ns != UNKNOWN, notified = batch->notify_ns != UNKNOWN;
	int64_t end_ns = has_out    ? batch->out_ns
			 : notified ? batch->notify_ns
				    : batch->in_ns + INCOMPLETE_NS;
	if (batch->was_put_back && notified)
		end_ns = max_ns(end_ns, batch->notify_ns);

	int64_t submit_ns = batch->submit_ns == UNKNOWN ? batch->in_ns : batch->submit_ns;
	int64_t add_ns = batch->add_ns == UNKNOWN ? submit_ns : batch->add_ns;

	if (!window_holds(&classic->base.overview->window, batch->in_ns))
		return;
	ring->batches++;
	ring->duration_ns += (double)((notified ? batch->notify_ns : end_ns) - batch->in_ns);
	ring->span_ns += (double)(end_ns - batch->in_ns);
	ring->busy_ns += (double)(has_out ? batch->port_ns : notified ? 0 : INCOMPLETE_NS);
	ring->runnable_ns += (double)(batch->in_ns - submit_ns);
	ring->queued_ns += (double)(submit_ns - add_ns);
	/* trace.pl reads only kernels with global seqnos and without preemption. */
	cover_add(&ring->cover, batch->in_ns, end_ns, batch->was_put_back || !batch->global);
	cover_add(&classic->gpu, batch->in_ns, end_ns, true);
	classic->first_ns = classic->last_ns ? min_ns(classic->first_ns, add_ns) : add_ns;
	classic->last_ns = max_ns(classic->last_ns, end_ns);
}

static void sum_settled(struct classic *classic)
{
	size_t count = 0;

	for (; classic->batches.count - count > SETTLED_AFTER; count++) {
		const struct batch_times *batch = &classic->batches.items[count];
		bool in_port = batch->port_entries > 0 && batch->notify_ns == UNKNOWN;

		if (in_port && !batch->is_final && classic->batches.count - count < ABANDONED_AFTER)
			break;
		sum(classic, batch);
	}
	ARRAY_DROP(classic->batches, count);
	classic->summed += count;
}

static void see_notify(struct classic *classic, const struct step *step)
{
	const size_t furthest_back = 256;

	for (size_t i = classic->batches.count; i && classic->batches.count - i < furthest_back;
	     i--) {
		struct batch_times *batch = &classic->batches.items[i - 1];

		if (batch->engine == step->event_engine && batch->global == step->global_seqno) {
			batch->notify_ns = step->time_ns;
			return;
		}
	}
}

/* All waits for one request count as one, from the first's start to the last's end. */
static void see_wait(struct classic *classic, const struct step *step, struct slot *slot)
{
	if (step->kind == STEP_WAIT_END && slot->wait_ns != UNKNOWN)
		classic->rings[step->event_engine->index].wait_ns += (double)window_overlap(
			&classic->base.overview->window, slot->wait_ns, step->time_ns);
	if ((step->kind == STEP_WAIT_END) != (slot->wait_ns == UNKNOWN))
		slot->wait_ns = step->time_ns;
}

static void open_batch(struct classic *classic, const struct step *step, struct slot *slot)
{
	if (classic->batches.count % SETTLED_AFTER == 0)
		sum_settled(classic);
	ARRAY_PUSH(classic->batches) = (struct batch_times){
		.engine = step->event_engine,
		.add_ns = step->request->add_ns,
		.submit_ns = slot->submit_ns,
		.in_ns = step->time_ns,
		.out_ns = UNKNOWN,
		.notify_ns = UNKNOWN,
	};
	slot->position = classic->summed + classic->batches.count;
}

static struct batch_times *unsummed_batch(struct classic *classic, const struct slot *slot)
{
	return slot->position > classic->summed
		       ? &classic->batches.items[slot->position - classic->summed - 1]
		       : NULL;
}

static void time_batch(struct batch_times *batch, const struct step *step)
{
	if (step->kind == STEP_IN) {
		batch->global = step->global_seqno;
		if (batch->port_entries++ <= 0)
			batch->port_since_ns = step->time_ns;
	} else if (step->kind == STEP_OUT && batch->port_entries > 0) {
		batch->port_entries--;
		batch->was_put_back |= step->is_unfinished;
		batch->port_ns += step->time_ns - batch->port_since_ns;
		batch->out_ns = batch->port_since_ns = step->time_ns;
	} else if (step->kind == STEP_SIGNAL && batch->notify_ns == UNKNOWN) {
		batch->notify_ns = step->time_ns;
	}
}

static void see_step(void *self, const struct step *step)
{
	struct classic *classic = self;

	if (!step->request)
		see_notify(classic, step);
	if (!step->request || !step->request->selected)
		return;

	struct slot *slot = ARRAY_AT(classic->slots, step->request->slot);

	if (slot->number != step->request->number)
		*slot = (struct slot){ step->request->number, 0, UNKNOWN, UNKNOWN };
	if (step->kind == STEP_SUBMIT && slot->submit_ns == UNKNOWN)
		slot->submit_ns = step->time_ns;
	else if (step->kind == STEP_WAIT_BEGIN || step->kind == STEP_WAIT_END)
		see_wait(classic, step, slot);
	else if (step->kind == STEP_IN && !slot->position && step->event_engine->selected)
		open_batch(classic, step, slot);
	if (unsummed_batch(classic, slot))
		time_batch(unsummed_batch(classic, slot), step);
}

static void see_request(void *self, const struct request *request)
{
	struct classic *classic = self;
	struct batch_times *batch =
		unsummed_batch(classic, &classic->slots.items[request->id->slot]);

	if (batch)
		batch->is_final = true;
}

/* clang-format off */
#define ROW struct ring_figures
static const struct layout layout = LAYOUT(
	FIELD(ring, TYPE_TEXT));
/* clang-format on */

static struct ring_figures row_as_trace_pl(const struct ring *ring, double elapsed_ns)
{
	double batches = (double)ring->batches;

	return (struct ring_figures){
		.batches = figure_count(ring->batches),
		.batch_ns = figure_real(ring->duration_ns / batches),
		.engine_batch_ns = figure_real(ring->span_ns / batches),
		.idle_pct =
			figure_share(elapsed_ns - (double)cover_total(&ring->cover), elapsed_ns),
		.busy_pct = figure_share(ring->busy_ns, elapsed_ns),
		.runnable_pct = figure_share(ring->runnable_ns, elapsed_ns),
		.queued_pct = figure_share(ring->queued_ns, elapsed_ns),
		.wait_pct = figure_share(ring->wait_ns, elapsed_ns),
		.queued_ns = figure_real(ring->queued_ns / batches),
		.runnable_ns = figure_real(ring->runnable_ns / batches),
		.ctxsave_ns = figure_real((ring->span_ns - ring->duration_ns) / batches),
	};
}

static struct ring_figures row_as_ours(const struct engine_figures *engine)
{
	const struct statistics *stages = engine->stages, *execute = &stages[STAGE_EXECUTE];
	double saved_ns =
		figure_value(stages[STAGE_CTXSAVE].total_ns) / figure_value(execute->count);

	return (struct ring_figures){
		.batches = engine->requests,
		.batch_ns = execute->mean_ns,
		.engine_batch_ns = figure_real(figure_value(execute->mean_ns) +
					       (isnan(saved_ns) ? 0 : saved_ns)),
		.idle_pct = engine->idle_pct,
		.busy_pct = engine->busy_pct,
		.runnable_pct = engine->runnable_pct,
		.queued_pct = engine->queued_pct,
		.wait_pct = engine->wait_pct,
		.queued_ns = stages[STAGE_QUEUED].mean_ns,
		.runnable_ns = stages[STAGE_RUNNABLE].mean_ns,
		.ctxsave_ns = figure_real(saved_ns),
	};
}

static int compare_rings(const void *a, const void *b)
{
	const struct engine *left = *(const struct engine *const *)a,
			    *right = *(const struct engine *const *)b;
	int by_device = strverscmp(left->device->name, right->device->name);

	return by_device ? by_device : strverscmp(left->ring, right->ring);
}

static bool result(void *self, struct list *rows)
{
	struct classic *classic = self;
	const struct overview *overview = classic->base.overview;
	const struct run *run = classic->base.run;
	const struct engine *engines[MAX_ENGINES];
	size_t count = overview_list_engines(overview, engines);
	bool all_as_trace_pl = count > 0;

	for (size_t i = 0; i < classic->batches.count; i++)
		sum(classic, &classic->batches.items[i]);

	double elapsed_ns = (double)(classic->last_ns - classic->first_ns),
	       busy_ns = (double)cover_total(&classic->gpu);

	qsort(engines, count, sizeof(const struct engine *), compare_rings);
	for (size_t i = 0; i < count; i++) {
		const struct engine *engine = engines[i];
		const struct ring *ring = &classic->rings[engine->index];
		bool as_trace_pl = ring->batches && !classic->base.options->split_requests &&
				   engine->device->shows_ports;
		struct ring_figures row = as_trace_pl ? row_as_trace_pl(ring, elapsed_ns)
						      : row_as_ours(run_engine(run, engine->name));

		row.ring = overview->several_gpus
				   ? figure_textf("%s/%s", engine->device->name, engine->ring)
				   : figure_text(engine->ring);
		list_add(rows, &row, sizeof(row));
		all_as_trace_pl &= as_trace_pl;
	}
	LIST_ADD(rows, ROW,
		 .busy_pct =
			 all_as_trace_pl ? figure_share(busy_ns, elapsed_ns) : run->gpu.busy_pct,
		 .idle_pct = all_as_trace_pl ? figure_share(elapsed_ns - busy_ns, elapsed_ns)
					     : run->gpu.idle_pct);
	return true;
}

static void release(void *self)
{
	struct classic *classic = self;

	free(classic->batches.items);
	free(classic->slots.items);
}

const struct report classic_report = {
	REPORT_FIELD("classic", layout, IS_TABLE_ONLY),
	.state_size = sizeof(struct classic),
	.observer = { .step = see_step, .request = see_request },
	.result = result,
	.release = release,
};
