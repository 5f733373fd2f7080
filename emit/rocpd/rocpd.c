/* --rocpd: a row for each request, slice, wait and frequency, written as the trace streams by. */
#include <inttypes.h>
#include <stdlib.h>

#include "emit/format.h"
#include "emit/rocpd/schema.h"
#include "emit/timeline/clip.h"

/* Beyond any tid of Linux. */
#define FIRST_TRACK_TID 5000000

enum category {
	SUBMIT,
	EXECUTE,
	WAIT,
	FREQUENCY,
	CATEGORIES
};

/* ROCm's summary counts a region only if its category has a prefix. */
static const char *const category_names[] = { "submit", "execute", "GPU_WAIT", "freq" };

struct thread_rows {
	int64_t process, id;
	const struct thread *thread;
	struct stretch seen;
};

struct device_rows {
	int64_t agent, code_object;
};

struct symbol_rows {
	int64_t id, name;
};

struct context_rows {
	int64_t stream;
	struct symbol_rows symbol; /* of its requests that have no name */
};

/*
 * The rows that events point at are each made when first needed. The node, and the process that
 * stands for the unknown and owns the devices, are both row 1.
 */
struct rocpd {
	struct database *database;
	struct map strings;
	struct map processes, threads, queues, contexts, kernels;
	struct device_rows devices[MAX_ENGINES];
	int64_t dispatches, agents, engine_tracks[MAX_ENGINES];
	int64_t frequency_track, frequency_pmc;
	int64_t categories[CATEGORIES], wait_name, added_tracks;
};

static const char *name_of(const struct thread *thread)
{
	return thread && thread->comm && *thread->comm ? thread->comm : "unknown";
}

static int64_t obtain_string(struct rocpd *rocpd, const char *text)
{
	struct span span = span_of(text);
	int64_t *id = map_obtain(&rocpd->strings, span_hash(span), span.length, sizeof(*id));

	if (!*id)
		*id = DATABASE_RUN(rocpd->database,
				   "INSERT INTO rocpd_string_@ (string) VALUES (?)", STRING(text));
	return *id;
}

static int64_t obtain_process(struct rocpd *rocpd, int32_t pid, const char *name)
{
	int64_t *id = map_obtain(&rocpd->processes, (uint64_t)pid, 0, sizeof(*id));

	if (!*id)
		*id = DATABASE_RUN(
			rocpd->database,
			"INSERT INTO rocpd_info_process_@ (nid, pid, command) VALUES (1, ?, ?)",
			NUMBER(pid), STRING(name));
	return *id;
}

/* A NULL thread is the unknown thread. */
static struct thread_rows *obtain_thread(struct rocpd *rocpd, const struct thread *thread)
{
	int32_t tid = thread && thread->tid >= 0 ? thread->tid : 0;
	int32_t pid = tid && thread_pid(thread) >= 0 ? thread_pid(thread) : tid;
	struct thread_rows *rows =
		map_obtain(&rocpd->threads, (uint64_t)pid, (uint64_t)tid, sizeof(*rows));

	if (rows->id)
		return rows;
	rows->thread = thread;
	rows->seen = (struct stretch){ INT64_MAX, UNKNOWN };
	rows->process = obtain_process(rocpd, pid, name_of(thread));
	rows->id = DATABASE_RUN(
		rocpd->database,
		"INSERT INTO rocpd_info_thread_@ (nid, pid, tid, name) VALUES (1, ?, ?, ?)",
		NUMBER(rows->process), NUMBER(tid), STRING(name_of(thread)));
	DATABASE_RUN(rocpd->database,
		     "INSERT INTO rocpd_track_@ (nid, pid, tid, name_id) VALUES (1, ?, ?, ?)",
		     NUMBER(rows->process), NUMBER(rows->id),
		     NUMBER(obtain_string(rocpd, name_of(thread))));
	return rows;
}

/* The thread of a row that lasts for `stretch`. */
static const struct thread_rows *obtain_owner(struct rocpd *rocpd, const struct thread *thread,
					      struct stretch stretch)
{
	struct thread_rows *rows = obtain_thread(rocpd, thread);

	rows->seen.start_ns = min_ns(rows->seen.start_ns, stretch.start_ns);
	rows->seen.end_ns = max_ns(rows->seen.end_ns, stretch.end_ns);
	return rows;
}

/* ROCm's views drop the samples of a track without a thread, and a shared one would mix tracks. */
static int64_t add_track(struct rocpd *rocpd)
{
	int64_t thread = DATABASE_RUN(
		rocpd->database, "INSERT INTO rocpd_info_thread_@ (nid, pid, tid) VALUES (1, 1, ?)",
		NUMBER(FIRST_TRACK_TID + rocpd->added_tracks++));

	return DATABASE_RUN(rocpd->database,
			    "INSERT INTO rocpd_track_@ (nid, pid, tid) VALUES (1, 1, ?)",
			    NUMBER(thread));
}

static void name_track(struct rocpd *rocpd, int64_t track, const char *name)
{
	DATABASE_RUN(rocpd->database, "UPDATE rocpd_track_@ SET name_id = ? WHERE id = ?",
		     NUMBER(obtain_string(rocpd, name)), NUMBER(track));
	DATABASE_RUN(
		rocpd->database,
		"UPDATE rocpd_info_thread_@ SET name = ? WHERE id = (SELECT tid FROM rocpd_track_@ WHERE id = ?)",
		STRING(name), NUMBER(track));
}

static struct device_rows obtain_device(struct rocpd *rocpd, const struct engine *engine)
{
	const struct device *device = engine->device;
	struct device_rows *rows = &rocpd->devices[device->index];

	if (rows->agent)
		return *rows;
	rows->agent = DATABASE_RUN(
		rocpd->database,
		"INSERT INTO rocpd_info_agent_@ (nid, pid, type, absolute_index, logical_index,"
		" type_index, uuid, name, model_name, vendor_name, product_name, user_name)"
		" VALUES (1, 1, 'GPU', ?1, ?1, ?1, ?1, ?2, '', '', ?2, ?2)",
		NUMBER(rocpd->agents++), STRING(device->name));
	rows->code_object = DATABASE_RUN(
		rocpd->database,
		"INSERT INTO rocpd_info_code_object_@ (nid, pid, agent_id, uri, storage_type)"
		" VALUES (1, 1, ?, '', 'MEMORY')",
		NUMBER(rows->agent));
	return *rows;
}

static int64_t obtain_track(struct rocpd *rocpd, const struct engine *engine)
{
	int64_t *id = &rocpd->engine_tracks[engine->index];

	if (!*id)
		*id = add_track(rocpd);
	return *id;
}

static int64_t obtain_queue(struct rocpd *rocpd, const struct engine *engine, int64_t process)
{
	int64_t *id = map_obtain(&rocpd->queues, engine->index, (uint64_t)process, sizeof(*id));

	if (!*id)
		*id = DATABASE_RUN(
			rocpd->database,
			"INSERT INTO rocpd_info_queue_@ (nid, pid, name) VALUES (1, ?, ?)",
			NUMBER(process), STRING(engine->first_name));
	return *id;
}

static struct symbol_rows add_symbol(struct rocpd *rocpd, const char *name,
				     const struct engine *engine, int64_t process)
{
	int64_t id = DATABASE_RUN(
		rocpd->database,
		"INSERT INTO rocpd_info_kernel_symbol_@ (nid, pid, code_object_id, kernel_name,"
		" display_name) VALUES (1, ?1, ?2, ?3, ?3)",
		NUMBER(process), NUMBER(obtain_device(rocpd, engine).code_object), STRING(name));

	return (struct symbol_rows){ id, obtain_string(rocpd, name) };
}

static struct symbol_rows obtain_kernel(struct rocpd *rocpd, const struct request_id *request,
					const struct engine *engine, int64_t process)
{
	struct symbol_rows *rows =
		map_obtain(&rocpd->kernels, (uintptr_t)request->name,
			   (uint64_t)process << 16 | request->device, sizeof(*rows));

	if (!rows->id)
		*rows = add_symbol(rocpd, request->name, engine, process);
	return *rows;
}

/* A context first seen without an add gets a second set of rows once its owner is known. */
static struct context_rows obtain_context(struct rocpd *rocpd, const struct request_id *request,
					  const struct engine *engine, int64_t process)
{
	struct context_rows *rows =
		map_obtain(&rocpd->contexts, request->ctx,
			   (uint64_t)process << 16 | request->device, sizeof(*rows));
	char *name;

	if (rows->stream)
		return *rows;
	name = memory_printf("%s ctx %" PRIu64, name_of(request->thread), request->ctx);
	rows->stream =
		DATABASE_RUN(rocpd->database,
			     "INSERT INTO rocpd_info_stream_@ (nid, pid, name) VALUES (1, ?, ?)",
			     NUMBER(process), STRING(name));
	if (!request->name)
		rows->symbol = add_symbol(rocpd, name, engine, process);
	free(name);
	return *rows;
}

static void add_frequency_rows(struct rocpd *rocpd)
{
	rocpd->frequency_track = add_track(rocpd);
	name_track(rocpd, rocpd->frequency_track, "freq");
	rocpd->frequency_pmc = DATABASE_RUN(
		rocpd->database,
		"INSERT INTO rocpd_info_pmc_@ (nid, pid, target_arch, name, symbol, description,"
		" units, value_type, is_constant, is_derived)"
		" VALUES (1, 1, 'GPU', ?1, ?1, 'GPU frequency', 'MHz', 'ABS', 0, 0)",
		STRING("freq"));
}

/* Fills in what only the end of the trace settles: the engine's name and accuracy. */
static void finish_engine(struct rocpd *rocpd, const struct engine *engine)
{
	int64_t track = obtain_track(rocpd, engine);

	obtain_device(rocpd, engine);
	name_track(rocpd, track, engine->name);
	DATABASE_RUN(rocpd->database,
		     "UPDATE rocpd_track_@ SET extdata = '{\"accuracy\": \"' || ? || '\"}'"
		     " WHERE id = ?",
		     STRING(accuracy_names[engine->device->accuracy]), NUMBER(track));
	DATABASE_RUN(rocpd->database, "UPDATE rocpd_info_queue_@ SET name = ? WHERE name = ?",
		     STRING(engine->name), STRING(engine->first_name));
}

/* Readers follow a request by its `stack_id`. */
static int64_t add_event(struct rocpd *rocpd, enum category category,
			 const struct request_id *request)
{
	return DATABASE_APPEND(
		rocpd->database,
		"rocpd_event_@ (category_id, stack_id, parent_stack_id, correlation_id)",
		"(?, ?, 0, 0)", NUMBER(rocpd->categories[category]),
		NUMBER(request && !request->forgotten ? (int64_t)request->number : 0));
}

static void add_sample(struct rocpd *rocpd, int64_t track, int64_t time_ns, int64_t event)
{
	DATABASE_APPEND(rocpd->database, "rocpd_sample_@ (track_id, timestamp, event_id)",
			"(?, ?, ?)", NUMBER(track), NUMBER(time_ns), NUMBER(event));
}

/* Returns the region's event. */
static int64_t add_region(struct rocpd *rocpd, enum category category,
			  const struct request_id *request, const struct thread *thread,
			  struct stretch stretch)
{
	const struct thread_rows *owner = obtain_owner(rocpd, thread, stretch);
	int64_t event = add_event(rocpd, category, request);

	DATABASE_APPEND(rocpd->database,
			"rocpd_region_@ (nid, pid, tid, start, \"end\", name_id, event_id)",
			"(1, ?, ?, ?, ?, ?, ?)", NUMBER(owner->process), NUMBER(owner->id),
			NUMBER(stretch.start_ns), NUMBER(stretch.end_ns),
			NUMBER(category == WAIT ? rocpd->wait_name : rocpd->categories[SUBMIT]),
			NUMBER(event));
	return event;
}

static void add_arguments(struct rocpd *rocpd, int64_t event, const struct request *request)
{
	const struct {
		const char *name;
		struct cell value;
	} arguments[] = {
		{ "ctx", UNSIGNED(request->id->ctx) },
		{ "seqno", NUMBER(request->id->seqno) },
		{ "add_ns", NUMBER(request->id->add_ns) },
		{ "submit_ns", NUMBER(request->submit_ns) },
		{ "start_ns", NUMBER(request->start_ns) },
		{ "done_ns", NUMBER(request->done_ns) },
	};
	int64_t position = 0;

	for (size_t i = 0; i < COUNT_OF(arguments); i++)
		if (arguments[i].value.is_unsigned || arguments[i].value.number != UNKNOWN)
			DATABASE_APPEND(rocpd->database,
					"rocpd_arg_@ (event_id, position, type, name, value)",
					"(?, ?, 'uint64_t', ?, ?)", NUMBER(event),
					NUMBER(position++), STRING(arguments[i].name),
					arguments[i].value);
}

static void add_dispatch(struct rocpd *rocpd, const struct request_id *request,
			 const struct engine *engine, struct stretch stretch)
{
	const struct thread_rows *owner = obtain_owner(rocpd, request->thread, stretch);
	struct context_rows context = obtain_context(rocpd, request, engine, owner->process);
	struct symbol_rows symbol = request->name
					    ? obtain_kernel(rocpd, request, engine, owner->process)
					    : context.symbol;
	int64_t agent = obtain_device(rocpd, engine).agent;
	int64_t queue = obtain_queue(rocpd, engine, owner->process);
	int64_t event = add_event(rocpd, EXECUTE, request);

	DATABASE_APPEND(rocpd->database,
			"rocpd_kernel_dispatch_@ (dispatch_id, nid, pid, tid, agent_id,"
			" kernel_id, queue_id, stream_id, start, \"end\", region_name_id, event_id,"
			" workgroup_size_x, workgroup_size_y, workgroup_size_z,"
			" grid_size_x, grid_size_y, grid_size_z)",
			"(?, 1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1, 1, 1, 1, 1, 1)",
			NUMBER(++rocpd->dispatches), NUMBER(owner->process), NUMBER(owner->id),
			NUMBER(agent), NUMBER(symbol.id), NUMBER(queue), NUMBER(context.stream),
			NUMBER(stretch.start_ns), NUMBER(stretch.end_ns), NUMBER(symbol.name),
			NUMBER(event));
	add_sample(rocpd, obtain_track(rocpd, engine), stretch.start_ns, event);
}

static void see_slice(void *self, const struct slice *slice)
{
	struct output *output = self;
	struct stretch stretch = { slice->start_ns, slice->end_ns };

	if (!slice->ctxsave && slice->request->selected && !slice->engine->device->is_profiled &&
	    clip_stretch(&output->overview->window, &stretch) && stretch.end_ns > stretch.start_ns)
		add_dispatch(output->state, slice->request, slice->engine, stretch);
}

/* Work that took no time has no slice, and a profile's slices leave out where kernels overlap. */
static void add_whole_dispatch(struct output *output, const struct request *request)
{
	bool is_profiled = request->engine->device->is_profiled;
	struct stretch stretch = { is_profiled ? request->start_ns : request->done_ns,
				   is_profiled ? request->final_ns : request->done_ns };

	if ((is_profiled || !request->stage_ns[STAGE_EXECUTE]) &&
	    clip_stretch(&output->overview->window, &stretch))
		add_dispatch(output->state, request->id, request->engine, stretch);
}

/* A thread's regions must nest, but its requests overlap; so a request's region has no length. */
static void see_request(void *self, const struct request *request)
{
	struct output *output = self;
	int64_t time_ns =
		request->id->add_ns != UNKNOWN ? request->id->add_ns : request->id->first_ns;

	if (clip_keeps_request(&output->overview->window, request))
		add_arguments(output->state,
			      add_region(output->state, SUBMIT, request->id, request->id->thread,
					 (struct stretch){ time_ns, time_ns }),
			      request);
	add_whole_dispatch(output, request);
}

static void see_wait(void *self, const struct wait *wait)
{
	struct output *output = self;
	struct stretch stretch = { wait->start_ns, wait->end_ns };

	if (clip_stretch(&output->overview->window, &stretch))
		add_region(output->state, WAIT, wait->request, wait->thread, stretch);
}

static void see_mark(void *self, const struct mark *mark)
{
	struct output *output = self;
	struct rocpd *rocpd = output->state;
	int64_t event;

	if (mark->kind != MARK_FREQUENCY || !window_holds(&output->overview->window, mark->time_ns))
		return;
	if (!rocpd->frequency_track)
		add_frequency_rows(rocpd);
	event = add_event(rocpd, FREQUENCY, NULL);
	add_sample(rocpd, rocpd->frequency_track, mark->time_ns, event);
	DATABASE_RUN(rocpd->database,
		     "INSERT INTO rocpd_pmc_event_@ (event_id, pmc_id, value) VALUES (?, ?, ?)",
		     NUMBER(event), NUMBER(rocpd->frequency_pmc), NUMBER(mark->mhz));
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
	database_script(rocpd->database,
			"INSERT INTO rocpd_info_node_@ (hash, machine_id, system_name, hostname,"
			" release, version, hardware_name, domain_name)"
			" VALUES (1, '@', '', '', '', '', '', '')");
	obtain_thread(rocpd, NULL);
	for (size_t i = 0; i < CATEGORIES; i++)
		rocpd->categories[i] = obtain_string(rocpd, category_names[i]);
	rocpd->wait_name = obtain_string(rocpd, "wait");
	return output->error->status == STATUS_DONE;
}

/* A process is called after its main thread, which may have no row, or a late one. */
static void name_processes(struct rocpd *rocpd)
{
	size_t position = 0;

	for (const struct thread_rows *rows; (rows = map_next(&rocpd->threads, &position));) {
		const char *name = thread_client_name(rows->thread);

		if (name && *name && rows->process != 1 &&
		    (name != rows->thread->comm || rows->thread->tid == thread_pid(rows->thread)))
			DATABASE_RUN(rocpd->database,
				     "UPDATE rocpd_info_process_@ SET command = ? WHERE id = ?",
				     STRING(name), NUMBER(rows->process));
	}
}

/*
 * The trace shows no starts or exits, so each thread lasts from its first row to its last. Those
 * that stand for the GPU last for the window.
 */
static void time_processes(struct rocpd *rocpd, const struct window *window)
{
	size_t position = 0;

	DATABASE_RUN(rocpd->database, "UPDATE rocpd_info_thread_@ SET start = ?, \"end\" = ?",
		     NUMBER(window->start_ns), NUMBER(window->end_ns));
	for (const struct thread_rows *rows; (rows = map_next(&rocpd->threads, &position));)
		if (rows->seen.end_ns != UNKNOWN)
			DATABASE_RUN(
				rocpd->database,
				"UPDATE rocpd_info_thread_@ SET start = ?, \"end\" = ? WHERE id = ?",
				NUMBER(rows->seen.start_ns), NUMBER(rows->seen.end_ns),
				NUMBER(rows->id));
	database_script(
		rocpd->database,
		"UPDATE rocpd_info_process_@ SET init = first, start = first, \"end\" = last, fini = last"
		" FROM (SELECT pid AS process, min(start) AS first, max(\"end\") AS last"
		" FROM rocpd_info_thread_@ GROUP BY pid) WHERE id = process");
}

static bool finish(struct output *output, const struct summary *summary)
{
	struct rocpd *rocpd = output->state;

	(void)summary;
	for (size_t i = 0; i < output->overview->engine_count; i++)
		if (output->overview->engines[i].listed || rocpd->engine_tracks[i])
			finish_engine(rocpd, &output->overview->engines[i]);
	name_processes(rocpd);
	time_processes(rocpd, &output->overview->window);
	/* Frequency events name no device. */
	database_script(rocpd->database, "UPDATE rocpd_info_pmc_@ SET agent_id ="
					 " (SELECT min(id) FROM rocpd_info_agent_@)");
	return database_commit(rocpd->database);
}

static void release(struct output *output)
{
	struct rocpd *rocpd = output->state;

	if (!rocpd)
		return;
	map_release(&rocpd->strings, free);
	map_release(&rocpd->processes, free);
	map_release(&rocpd->threads, free);
	map_release(&rocpd->queues, free);
	map_release(&rocpd->contexts, free);
	map_release(&rocpd->kernels, free);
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
