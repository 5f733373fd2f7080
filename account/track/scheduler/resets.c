#include "account/track/scheduler/resets.h"

#include "parse/driver/decode.h"

/* `named` is NULL if the event names no engine. */
static bool may_be_on(const struct engine_info *engine, const struct engine_info *named)
{
	return !named || ((engine->device == named->device || !engine->device->named ||
			   !named->device->named) &&
			  (!strcmp(engine->class_name, named->class_name) ||
			   !strcmp(named->class_name, ANY_CLASS)));
}

static bool may_be_meant(const struct tracked_request *request, const struct event *event,
			 const struct engine_info *named)
{
	const struct job_ahead *job = job_of(request->ahead);

	return request->dispatched && request->ahead->job && job->queue == event->reset.queue &&
	       !job->previous_sibling && decode_is_about(event->reset.type, job->ring) &&
	       engine_is_in_gpu(request->engine->engine) &&
	       may_be_on(request->engine->info, named) && !ahead_shows_end_lost(request->ahead);
}

/* The event names at most a queue. Of the jobs that fit, the one that has run longest is stuck. */
static const struct tracked_request *find_job(const struct notes *notes, const struct event *event)
{
	const struct tracked_request *oldest = NULL, *request;
	const struct engine_info *named =
		event->flags & EVENT_ON_RING ? &notes->kinds.catalog->engines[event->engine] : NULL;
	const struct context_ahead *context;

	for (size_t position = 0; (context = map_next(&notes->lookup.contexts, &position));) {
		if (!context->tracked)
			continue;
		TAILQ_FOREACH(request, &context->tracked->requests, context_link)
			if (may_be_meant(request, event, named) &&
			    (!oldest ||
			     request->ahead->dispatch.order < oldest->ahead->dispatch.order))
				oldest = request;
	}
	return oldest;
}

void resets_see_event(struct overview *overview, const struct notes *notes,
		      const struct event *event)
{
	if (event->reset.is_routine || !window_holds(&overview->window, event->time_ns) ||
	    overview->reset_count++ >= COUNT_OF(overview->resets))
		return;

	const struct tracked_request *job = find_job(notes, event);

	overview->resets[overview->reset_count - 1] = (struct reset){
		.event_name = event->reset.type->name,
		.time_ns = event->time_ns,
		.engine = job ? job->engine->engine : NULL,
		.request = job ? job->id : (struct request_id){ 0 },
	};
}
