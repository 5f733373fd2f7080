#include "cli/upgrade.h"

#include <stdlib.h>

#include "account/stats/clients.h"
#include "account/stats/input.h"
#include "parse/driver/decode.h"

/* The numbers of events of some kinds. Where two layers report each job, one of them counts. */
struct recorded {
	double request_adds, job_adds, job_runs;
	bool dispatches, placements, prompt_ends;
};

static struct recorded what_was_recorded(const struct run *run)
{
	struct recorded recorded = { 0 };

	FOR_EACH(const struct event_figures, event, run->input.event_counts) {
		const struct event_type *type = decode_find(span_of(event->name));
		double count = fmax(figure_value(event->count), 0);

		if (!type)
			continue;
		if (type->kind == EVENT_ADD && (type->flags & EVENT_JOB))
			recorded.job_adds = fmax(recorded.job_adds, count);
		else if (type->kind == EVENT_ADD)
			recorded.request_adds += count;
		else if (type->kind == EVENT_RUN)
			recorded.job_runs = fmax(recorded.job_runs, count);
		recorded.dispatches |= type->kind == EVENT_IN || type->kind == EVENT_EXECUTE;
		recorded.placements |= type->kind == EVENT_PLACE;
		recorded.prompt_ends |= type->kind == EVENT_SIGNAL || type->kind == EVENT_NOTIFY;
	}
	return recorded;
}

/* Beside a GPU without jobs, whose engines start with its card, the others have jobs. */
static bool has_jobs(const char *engine, struct recorded recorded)
{
	return (recorded.job_adds || recorded.job_runs) &&
	       (!(recorded.request_adds || recorded.dispatches) ||
		!span_starts_with(span_of(engine), "card"));
}

static bool is_common(const struct engine_figures *engine, struct figure count)
{
	return figure_value(count) > figure_value(engine->requests) / 100;
}

/* Those that the run shows, and those that it can neither show nor rule out. */
struct doubts {
	uint32_t shown, possible;
};

static struct doubts doubts_of(const struct engine_figures *engine, struct recorded recorded)
{
	const uint32_t shared = DOUBT_BIT(DOUBT_SHARED_END), late = DOUBT_BIT(DOUBT_LATE_END),
		       firmware = DOUBT_BIT(DOUBT_FIRMWARE),
		       out_of_order = DOUBT_BIT(DOUBT_OUT_OF_ORDER);
	struct doubts doubts = { 0 };

	if (engine->accuracy == ACCURACY_UPPER_BOUND) {
		doubts.shown = DOUBT_BIT(has_jobs(engine->name, recorded) ? DOUBT_NO_RUNS
									  : DOUBT_NO_DISPATCHES);
		doubts.shown |= figure_value(engine->prompt_end_pct) < 99 ? late : 0;
		doubts.possible = has_jobs(engine->name, recorded) ? 0 : shared;
	} else if (engine->accuracy == ACCURACY_MEASURED) {
		if (is_common(engine, engine->merged))
			*(recorded.prompt_ends ? &doubts.possible : &doubts.shown) = shared;
		doubts.possible |= is_common(engine, engine->partial) ? late : 0;
	} else if (has_jobs(engine->name, recorded)) {
		doubts.shown = DOUBT_BIT(DOUBT_NO_DEPENDENCIES);
		doubts.shown |= recorded.placements ? firmware : 0;
		doubts.possible = firmware | out_of_order;
	} else {
		doubts.shown = firmware | (recorded.prompt_ends ? 0 : late);
		doubts.possible = out_of_order | shared | late;
	}
	return doubts;
}

/* Such a run gave all the time of coalesced requests to the first, so only its sums compare. */
static void forget_spread(struct statistics *stage)
{
	*stage = (struct statistics){ .count = stage->count,
				      .total_ns = stage->total_ns,
				      .mean_ns = stage->mean_ns };
}

static void add_doubts(struct engine_figures *engine, struct recorded recorded, bool is_whole)
{
	struct doubts doubts = doubts_of(engine, recorded);

	if (!is_whole && certainty_of(&client_doubts, doubts.shown | doubts.possible))
		doubts.possible |= DOUBT_BIT(DOUBT_SOME_CLIENTS);
	if ((doubts.shown & DOUBT_BIT(DOUBT_SHARED_END)) && figure_value(engine->merged) > 0) {
		forget_spread(&engine->stages[STAGE_EXECUTE]);
		forget_spread(&engine->stages[STAGE_RUNNABLE]);
	}
	/* Such a run counted a job that never ran as queued. */
	if (has_jobs(engine->name, recorded) && recorded.job_runs &&
	    recorded.job_adds > recorded.job_runs &&
	    figure_value(engine->unfinished) + figure_value(engine->partial) > 0)
		engine->idle_empty_pct = (struct figure){ 0 };
	engine->doubts = doubts.shown | doubts.possible;
	engine->possible_doubts = doubts.possible & ~doubts.shown;
	row_apply_doubts(&engine_layout, engine, engine->doubts);
}

static void add_certainty(struct run *run, struct recorded recorded)
{
	FOR_EACH(struct engine_figures, engine, run->engines) {
		add_doubts(engine, recorded, run_is_whole(run));
		FOR_EACH(struct class_figures, class, run->classes)
			if (span_starts_with(span_of(engine->name), class->name))
				class->busy_pct.certainty |= engine->busy_pct.certainty;
	}
	row_apply_doubts(&gpu_layout, &run->gpu, run_gpu_doubts(run));
	clients_apply_doubts(run);
	FOR_EACH(struct section, section, run->reports)
		section->rows.certainty = run_doubts(run) ? CERTAINTY_ESTIMATE : CERTAINTY_EXACT;
}

static bool is_outside_gpu(const char *engine)
{
	const char *slash = strrchr(engine, '/');
	struct error error = { 0 };
	struct catalog *catalog = memory_zeroed(sizeof(*catalog));
	struct fields fields = { .present = FIELD_BIT(FIELD_RING) };
	struct event event = { 0 };

	catalog->error = &error;
	fields.text[FIELD_RING] = span_of(slash ? slash + 1 : engine);
	scheduler_set_ring(&fields, catalog, &event);

	bool is_outside = catalog->engines[event.engine].traits.outside_gpu;

	catalog_release(catalog);
	free(catalog);
	return is_outside;
}

/* Streams of one name were once told apart as NAME/TID. They are in order of their frames. */
static void rename_streams(struct run *run)
{
	FOR_EACH(struct stream_figures, stream, run->frames) {
		size_t earlier = 0;

		if (!stream->comm || stream->culprits.is_present ||
		    !strcmp(stream->name, stream->comm))
			continue;
		for (const struct stream_figures *other = run->frames.items; other < stream;
		     other++)
			earlier += other->comm && !strcmp(other->comm, stream->comm);
		free(stream->name);
		stream->name = earlier ? figure_textf("%s#%zu", stream->comm, earlier + 1)
				       : figure_text(stream->comm);
	}
}

void upgrade_run(struct run *run, bool has_certainty)
{
	struct recorded recorded = what_was_recorded(run);

	if (run->selected_pct.form == FIGURE_ABSENT)
		input_set_selected(run, recorded.request_adds + recorded.job_adds);
	FOR_EACH(struct engine_figures, engine, run->engines) {
		/* The GPU's figures then hold work that is not the GPU's. */
		if (engine_figures_in_gpu(engine) && is_outside_gpu(engine->name)) {
			engine->in_gpu = figure_integer(false);
			run->gpu = (struct gpu_figures){ figure_unknown(), figure_unknown(),
							 figure_unknown(), figure_unknown() };
		}
	}
	rename_streams(run);
	if (!has_certainty)
		add_certainty(run, recorded);
	if (!run->processes.is_present)
		clients_add_processes(run);
	/* A row stores one certainty, for both its busy figures. */
	FOR_EACH(struct client_figures, row, run->clients)
		row->busy_pct.certainty = row->busy_ns.certainty;
	FOR_EACH(struct client_figures, row, run->processes)
		row->busy_pct.certainty = row->busy_ns.certainty;
}
