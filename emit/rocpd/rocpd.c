/* --rocpd: a row for each request, slice, wait and frequency, written as the trace streams by. */
#include <inttypes.h>
#include <stdlib.h>

#include "emit/format.h"
#include "emit/rocpd/registry.h"
#include "emit/rocpd/schema.h"
#include "emit/timeline/clip.h"

struct rocpd {
	struct database *database;
	struct registry registry;
	int64_t dispatches;
};

/* Readers follow a request by its `stack_id`. */
static int64_t add_event(struct rocpd *rocpd, const char *category,
			 const struct request_id *request)
{
	return DATABASE_RUN(rocpd->database,
			    "INSERT INTO rocpd_event_@ (category_id, stack_id, parent_stack_id,"
			    " correlation_id) VALUES (?, ?, 0, 0)",
			    NUMBER(registry_string(&rocpd->registry, category)),
			    NUMBER(request && !request->forgotten ? (int64_t)request->number : 0));
}

static void add_sample(struct rocpd *rocpd, int64_t track, int64_t time_ns, int64_t event)
{
	DATABASE_RUN(rocpd->database,
		     "INSERT INTO rocpd_sample_@ (track_id, timestamp, event_id) VALUES (?, ?, ?)",
		     NUMBER(track), NUMBER(time_ns), NUMBER(event));
}

/* Returns the region's event. */
static int64_t add_region(struct rocpd *rocpd, const char *name, const struct request_id *request,
			  const struct task *task, struct stretch stretch)
{
	struct thread_rows owner = registry_thread(&rocpd->registry, task);
	int64_t event = add_event(rocpd, name, request);

	DATABASE_RUN(rocpd->database,
		     "INSERT INTO rocpd_region_@ (nid, pid, tid, start, \"end\", name_id, event_id)"
		     " VALUES (1, ?, ?, ?, ?, ?, ?)",
		     NUMBER(owner.process), NUMBER(owner.thread), NUMBER(stretch.start_ns),
		     NUMBER(stretch.end_ns), NUMBER(registry_string(&rocpd->registry, name)),
		     NUMBER(event));
	return event;
}

static void add_arguments(struct rocpd *rocpd, int64_t event, const struct request *request)
{
	struct label ctx;
	const struct {
		const char *name;
		struct cell value;
	} arguments[] = {
		{ "ctx", STRING(ctx.text) },
		{ "seqno", NUMBER(request->id->seqno) },
		{ "add_ns", NUMBER(request->id->add_ns) },
		{ "submit_ns", NUMBER(request->submit_ns) },
		{ "start_ns", NUMBER(request->start_ns) },
		{ "done_ns", NUMBER(request->done_ns) },
	};
	int64_t position = 0;

	/* SQLite's integers are signed. */
	snprintf(ctx.text, sizeof(ctx.text), "%" PRIu64, request->id->ctx);
	for (size_t i = 0; i < COUNT_OF(arguments); i++)
		if (arguments[i].value.number != UNKNOWN)
			DATABASE_RUN(
				rocpd->database,
				"INSERT INTO rocpd_arg_@ (event_id, position, type, name, value)"
				" VALUES (?, ?, 'uint64_t', ?, ?)",
				NUMBER(event), NUMBER(position++), STRING(arguments[i].name),
				arguments[i].value);
}

/* A thread's regions must nest, but its requests overlap; so a request's region has no length. */
static void see_request(void *self, const struct request *request)
{
	struct output *output = self;
	int64_t time_ns =
		request->id->add_ns != UNKNOWN ? request->id->add_ns : request->id->first_ns;

	if (clip_keeps_request(&output->overview->window, request))
		add_arguments(output->state,
			      add_region(output->state, "submit", request->id, request->id->task,
					 (struct stretch){ time_ns, time_ns }),
			      request);
}

static void add_dispatch(struct rocpd *rocpd, const struct slice *slice, struct stretch stretch)
{
	struct registry *registry = &rocpd->registry;
	struct thread_rows owner = registry_thread(registry, slice->request->task);
	struct context_rows context = registry_context(registry, slice);
	int64_t agent = registry_device(registry, slice->engine).agent;
	int64_t queue = registry_queue(registry, slice->engine, owner.process);
	int64_t event = add_event(rocpd, "execute", slice->request);

	DATABASE_RUN(
		rocpd->database,
		"INSERT INTO rocpd_kernel_dispatch_@ (id, dispatch_id, nid, pid, tid, agent_id,"
		" kernel_id, queue_id, stream_id, start, \"end\", region_name_id, event_id,"
		" workgroup_size_x, workgroup_size_y, workgroup_size_z,"
		" grid_size_x, grid_size_y, grid_size_z)"
		" VALUES (?1, ?1, 1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1, 1, 1, 1, 1, 1)",
		NUMBER(++rocpd->dispatches), NUMBER(owner.process), NUMBER(owner.thread),
		NUMBER(agent), NUMBER(context.symbol), NUMBER(queue), NUMBER(context.stream),
		NUMBER(stretch.start_ns), NUMBER(stretch.end_ns), NUMBER(context.name),
		NUMBER(event));
	add_sample(rocpd, registry_track(registry, slice->engine), stretch.start_ns, event);
}

static void see_slice(void *self, const struct slice *slice)
{
	struct output *output = self;
	struct stretch stretch = { slice->start_ns, slice->end_ns };

	if (!slice->ctxsave && slice->request->selected &&
	    clip_stretch(&output->overview->window, &stretch) && stretch.end_ns > stretch.start_ns)
		add_dispatch(output->state, slice, stretch);
}

static void see_wait(void *self, const struct wait *wait)
{
	struct output *output = self;
	struct stretch stretch = { wait->start_ns, wait->end_ns };

	if (clip_stretch(&output->overview->window, &stretch))
		add_region(output->state, "wait", wait->request, wait->task, stretch);
}

static void see_mark(void *self, const struct mark *mark)
{
	struct output *output = self;
	struct rocpd *rocpd = output->state;
	struct frequency_rows rows;
	int64_t event;

	if (mark->kind != MARK_FREQUENCY || !window_holds(&output->overview->window, mark->time_ns))
		return;
	rows = registry_frequency(&rocpd->registry);
	event = add_event(rocpd, "freq", NULL);
	add_sample(rocpd, rows.track, mark->time_ns, event);
	DATABASE_RUN(rocpd->database,
		     "INSERT INTO rocpd_pmc_event_@ (event_id, pmc_id, value) VALUES (?, ?, ?)",
		     NUMBER(event), NUMBER(rows.pmc), NUMBER(mark->mhz));
}

/* The file is a temporary one, so it may be begun before it is known that there is an answer. */
static bool prepare(struct output *output)
{
	struct rocpd *rocpd;

	if (!output->temporary_path)
		return error_trouble(output->error,
				     "a rocpd database cannot go to a pipe or a device\n"
				     "hint: name a regular file, as in --rocpd=trace.db");
	output->state = rocpd = memory_zeroed(sizeof(*rocpd));
	rocpd->database = database_open(output->temporary_path, output->error);
	schema_create(rocpd->database);
	registry_start(&rocpd->registry, rocpd->database);
	return output->error->status == STATUS_DONE;
}

static bool finish(struct output *output, const struct summary *summary)
{
	struct rocpd *rocpd = output->state;

	(void)summary;
	registry_finish(&rocpd->registry, output->overview);
	return database_commit(rocpd->database);
}

static void release(struct output *output)
{
	struct rocpd *rocpd = output->state;

	if (!rocpd)
		return;
	registry_release(&rocpd->registry);
	database_close(rocpd->database);
	free(rocpd);
}

const struct output_format rocpd_output = {
	.flag = { .name = "rocpd",
		  .extension = ".db",
		  .help = "an SQLite database in ROCm's rocpd schema",
		  .needs_file = true,
		  .needs_trace = true },
	.prepare = prepare,
	.observer = { .mark = see_mark,
		      .slice = see_slice,
		      .request = see_request,
		      .wait = see_wait },
	.write = finish,
	.release = release,
};
