#include "emit/timeline/request_tables.h"

#include <inttypes.h>

#include "account/cause/explain.h"
#include "emit/timeline/tables.h"

static int64_t origin_of(const struct tables *tables)
{
	return tables_window(tables)->start_ns;
}

static struct id_entry *admit(struct tables *tables, const struct request_id *request)
{
	int64_t known = tables->ids.count;
	struct id_entry *entry = id_table_admit(&tables->ids, request);

	if (tables->ids.count == known)
		return entry;

	const struct overview *overview = tables->output->overview;
	int64_t place = listings_place(&tables->contexts, &overview->devices[request->device],
				       request->ctx);
	struct listing *context = &tables->contexts.all.items[place];

	tables_put(tables, REQUEST_TASK, tables_task(tables, request->thread));
	tables_put(tables, REQUEST_CONTEXT, place);
	tables_put(tables, REQUEST_SEQNO, (int64_t)request->seqno - context->last_seqno);
	context->last_seqno = request->seqno;
	if (overview->is_profile)
		tables_put(tables, REQUEST_KERNEL,
			   listings_place(&tables->kernels, request->name, 0));
	return entry;
}

static void credit(struct id_entry *entry, const struct slice *slice)
{
	if (slice->ctxsave) {
		entry->ctxsave_ns += slice->end_ns - slice->start_ns;
		return;
	}
	if (!entry->execute_ns)
		entry->first_start_ns = slice->start_ns;
	entry->execute_ns += slice->end_ns - slice->start_ns;
	entry->last_end_ns = slice->end_ns;
}

/* The slice of a client that --comm left out has no owner. */
void request_tables_see_slice(void *output, const struct slice *slice)
{
	struct tables *tables = tables_of(output);
	const struct request_id *request = slice->request;
	uint16_t engine = slice->engine->index;
	int64_t *last_end_ns = &tables->last.slice_end_ns[engine];
	struct id_entry *entry = NULL;

	if (!clip_touches(tables_window(tables), slice->start_ns, slice->end_ns))
		return;
	if (request->selected)
		entry = admit(tables, request);
	if (entry) {
		credit(entry, slice);
		tables_put(tables, SLICE_KIND, slice->ctxsave ? HELD_TO_SAVE : HELD_TO_EXECUTE);
		tables_put_step(tables, SLICE_OWNER, &tables->last.slice_request, entry->index);
	} else if (!tables->ids.capped) {
		tables_put(tables, SLICE_KIND, HELD_BY_OTHER);
		tables_put(tables, SLICE_OWNER, 0);
	} else {
		return;
	}
	tables_put(tables, SLICE_ENGINE, engine);
	tables_put_step(tables, SLICE_START, last_end_ns, slice->start_ns - origin_of(tables));
	tables_put_step(tables, SLICE_LENGTH, last_end_ns, slice->end_ns - origin_of(tables));
}

static int64_t flags_of(const struct request *request)
{
	bool unsignalled =
		request->outcome == OUTCOME_DONE && !completion_is_prompt(request->completion);

	return (request->merged ? FLAG_MERGED : 0) | (unsignalled ? FLAG_UNSIGNALLED : 0) |
	       (request->partial ? FLAG_PARTIAL : 0) |
	       (request->outcome == OUTCOME_UNFINISHED ? FLAG_UNFINISHED : 0) |
	       (request->outcome == OUTCOME_CANCELLED ? FLAG_CANCELLED : 0) |
	       (request_doubts(request) & ~DOUBT_BIT(DOUBT_SAMPLED_FREQUENCY) ? 0
									      : FLAG_DOUBTLESS) |
	       (request->second_port ? FLAG_SECOND_PORT : 0) |
	       (request->stage_ns[STAGE_EXECUTE] != UNKNOWN ? FLAG_TIMED : 0);
}

/* Times are measured from the request's execution or, if it has none, from the one before. */
static void put_result(struct tables *tables, const struct request *request,
		       const struct id_entry *entry)
{
	int64_t submit_ns = request->engine->device->shows_submits ? request->submit_ns : UNKNOWN;

	if (entry->execute_ns)
		tables->last.anchor_ns = entry->first_start_ns - origin_of(tables);

	int64_t anchor_ns = tables->last.anchor_ns + origin_of(tables);

	tables_put_step(tables, RESULT_REQUEST, &tables->last.result_request, entry->index);
	tables_put(tables, RESULT_ENGINE, request->engine->index);
	tables_put(tables, RESULT_FLAGS, flags_of(request));
	tables_put_near(tables, RESULT_SUBMIT, submit_ns, anchor_ns);
	tables_put_near(tables, RESULT_ADD, request->id->add_ns,
			submit_ns == UNKNOWN ? anchor_ns : submit_ns);
	tables_put_near(tables, RESULT_DONE, request->done_ns,
			entry->execute_ns ? entry->last_end_ns : anchor_ns);
}

/* From its first event to its last, so that a request that never executed has a box too. */
static void put_sighting(struct tables *tables, const struct request *request,
			 const struct id_entry *entry)
{
	int64_t start_ns = request->id->first_ns - origin_of(tables);

	tables_put_step(tables, SIGHTING_REQUEST, &tables->last.sighting_request, entry->index);
	tables_put_step(tables, SIGHTING_START, &tables->last.sighting_end_ns, start_ns);
	tables_put_step(tables, SIGHTING_LENGTH, &tables->last.sighting_end_ns,
			max_ns(max_ns(request->last_event_ns, request->done_ns) - origin_of(tables),
			       start_ns));
}

/* A request is given by how many were added since. What may not be on the page has a name too. */
static void put_link(struct tables *tables, const struct request *request, const struct link *link)
{
	const struct overview *overview = tables->output->overview;
	const struct culprit *culprit = &link->culprit;
	const char *owner = culprit_name(CAUSE_DEPENDENCY, culprit);
	char *name = NULL;

	if (!link->number || !culprit->engine->selected ||
	    selection_limits_clients(overview->selection))
		name = memory_printf("%s%s%s %" PRIu64 "/%" PRIu32, owner ? owner : "",
				     owner ? "'s " : "",
				     link->number ? culprit->engine->name : "fence", culprit->ctx,
				     culprit->seqno);
	tables_put(tables, LINK_DISTANCE,
		   link->number ? (int64_t)(request->id->number - link->number) : 0);
	tables_put(tables, LINK_INFERRED, link->is_inferred);
	column_put_text(&tables->columns[LINK_NAME], name ? name : "");
	free(name);
}

/* The largest is left unknown, as it is what the others leave of the latency. */
static void put_causes(struct tables *tables, const struct explanation *why, int64_t execute_ns)
{
	static const enum column_id ids[] = { DETAIL_GPU, DETAIL_CONTENTION, DETAIL_DEPENDENCY,
					      DETAIL_DRIVER, DETAIL_UNKNOWN };
	const int64_t ns[] = { why->ns[CAUSE_GPU] - execute_ns, why->ns[CAUSE_GPU_CONTENTION],
			       why->ns[CAUSE_DEPENDENCY], why->ns[CAUSE_DRIVER],
			       why->ns[CAUSE_UNKNOWN] };
	size_t largest = 0;

	for (size_t i = 1; i < COUNT_OF(ns); i++)
		largest = ns[i] > ns[largest] ? i : largest;
	for (size_t i = 0; i < COUNT_OF(ns); i++)
		if (i == largest)
			tables_put_near(tables, ids[i], UNKNOWN, 0);
		else
			tables_put(tables, ids[i], ns[i]);
}

static void put_detail(struct tables *tables, const struct request *request,
		       const struct id_entry *entry)
{
	const int64_t *stage_ns = request->stage_ns;
	struct explanation why;

	explanation_of(&why, tables->output->history, request);
	tables_put_step(tables, DETAIL_NUMBER, &tables->last.number, (int64_t)request->id->number);
	tables_put(tables, DETAIL_CERTAINTY,
		   listings_place(&tables->certainties, NULL,
				  request_doubts(request) |
					  (why.is_estimate ? CAUSES_ARE_ESTIMATE : 0)));
	tables_put(tables, DETAIL_PREEMPTIONS, max_ns(request->preemptions, 0));
	tables_put_near(tables, DETAIL_EXECUTE, stage_ns[STAGE_EXECUTE], entry->execute_ns);
	tables_put_near(tables, DETAIL_CTXSAVE, stage_ns[STAGE_CTXSAVE], entry->ctxsave_ns);
	put_causes(tables, &why, entry->execute_ns);
	tables_put(tables, DETAIL_COMPETITOR,
		   why.competitor ? tables_task(tables, why.competitor) : -1);
	tables_put(tables, DETAIL_LINKS, (int64_t)why.link_count);
	for (size_t i = 0; i < why.link_count; i++)
		put_link(tables, request, &why.links[i]);
}

void request_tables_see_request(void *output, const struct request *request)
{
	struct tables *tables = tables_of(output);
	const struct id_entry *entry = id_table_find(&tables->ids, request->id);

	if (!entry && origin_of(tables) != UNKNOWN &&
	    clip_keeps_request(tables_window(tables), request))
		entry = admit(tables, request->id);
	if (!entry)
		return;
	put_result(tables, request, entry);
	put_detail(tables, request, entry);
	if (!entry->execute_ns)
		put_sighting(tables, request, entry);
}

void request_tables_see_wait(void *output, const struct wait *wait)
{
	struct tables *tables = tables_of(output);
	const struct request_id *request = wait->request;
	const struct id_entry *entry = id_table_find(&tables->ids, request);

	if (!clip_touches(tables_window(tables), wait->start_ns, wait->end_ns))
		return;
	if (!entry && wait->request_in_flight && request->selected)
		entry = admit(tables, request);
	if (!entry && tables->ids.capped)
		return;
	if (entry)
		tables_put_step(tables, WAIT_REQUEST, &tables->last.wait_request, entry->index);
	else
		tables_put_near(tables, WAIT_REQUEST, UNKNOWN, 0);
	tables_put(tables, WAIT_ENGINE, wait->engine->index);
	tables_put(tables, WAIT_TASK, tables_task(tables, wait->thread));
	tables_put_step(tables, WAIT_END, &tables->last.wait_end_ns,
			wait->end_ns - origin_of(tables));
	tables_put(tables, WAIT_LENGTH, wait->end_ns - wait->start_ns);
}
