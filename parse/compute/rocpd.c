#include "parse/compute/rocpd.h"

#include "base/pattern.h"

#define SCHEMA_VERSION "3"

/* clang-format off */
/* The tables of one process end in its uuid, and a merged file has a set for each. */
#define SUFFIXES_OF(table) \
	"SELECT substr(name, length('" table "') + 1) FROM sqlite_master" \
	" WHERE type = 'table' AND name GLOB '" table "*' AND name NOT GLOB '*[^A-Za-z0-9_]*'"

#define STRING(id) "(SELECT s.string FROM rocpd_string@ s WHERE s.id = " id ")"
#define CATEGORY STRING("e.category_id")
#define WITH_EVENT " LEFT JOIN rocpd_event@ e ON e.id = t.event_id"
#define MEMBER(row, key) \
	"CASE WHEN json_valid(" row ".extdata) THEN json_extract(" row ".extdata, '$." key "') END"

/* A pid or a tid in a row is the id of another row. --rocpd numbers the unknown one 0. */
#define THREAD_OF(row) \
	"(SELECT nullif(p.pid, 0) FROM rocpd_info_process@ p WHERE p.id = " row ".pid), " \
	"(SELECT nullif(h.tid, 0) FROM rocpd_info_thread@ h WHERE h.id = " row ".tid)"

/* A launch and its work share a stack_id. The correlation_id is the application's own. */
#define INTERVAL "SELECT t.start, t.end, nullif(e.stack_id, 0), " THREAD_OF("t")

#define GPU_NUMBER(id) \
	"(SELECT a.type_index FROM rocpd_info_agent@ a WHERE a.type = 'GPU' AND a.id = " id ")"

#define DISPATCH_COLUMNS \
	INTERVAL ", (SELECT coalesce(nullif(k.display_name, ''), k.kernel_name)" \
	" FROM rocpd_info_kernel_symbol@ k WHERE k.id = t.kernel_id), " \
	GPU_NUMBER("t.agent_id") ", t.stream_id"
#define OF_DISPATCHES " FROM rocpd_kernel_dispatch@ t" WITH_EVENT

/* A copy is on the GPU that it goes to, or else on the one that it comes from. */
#define COPIES \
	INTERVAL ", " STRING("t.name_id") "," \
	" coalesce(" GPU_NUMBER("t.dst_agent_id") ", " GPU_NUMBER("t.src_agent_id") ")," \
	" t.stream_id FROM rocpd_memory_copy@ t" WITH_EVENT

#define REGIONS \
	INTERVAL ", " STRING("t.name_id") ", " CATEGORY ", " MEMBER("e", "message") \
	" FROM rocpd_region@ t" WITH_EVENT

/* A call that took no time is a sample. */
#define INSTANT_CALLS \
	"SELECT t.timestamp, t.timestamp, nullif(e.stack_id, 0), " THREAD_OF("k") ", '', " \
	CATEGORY ", NULL FROM rocpd_sample@ t JOIN rocpd_track@ k ON k.id = t.track_id" WITH_EVENT \
	" WHERE " CATEGORY " GLOB '*_API*'"

/* --rocpd makes an engine a queue, whose track has its accuracy, and gives a request's times. */
#define EVENTS_WITH(argument) "(SELECT event_id FROM rocpd_arg@ WHERE name = '" argument "')"
#define OF_REQUEST_WITH(test) "e.stack_id IN (SELECT e.stack_id FROM rocpd_event@ e WHERE " test ")"
#define OUR_DISPATCHES \
	DISPATCH_COLUMNS ", (SELECT a.name FROM rocpd_info_agent@ a WHERE a.id = t.agent_id)," \
	" q.name, " MEMBER("k", "accuracy") ", " \
	OF_REQUEST_WITH("e.id IN " EVENTS_WITH("done_ns")) ", " \
	OF_REQUEST_WITH(CATEGORY " = 'GPU_WAIT'") OF_DISPATCHES \
	" LEFT JOIN rocpd_info_queue@ q ON q.id = t.queue_id" \
	" LEFT JOIN rocpd_sample@ m ON m.event_id = t.event_id" \
	" LEFT JOIN rocpd_track@ k ON k.id = m.track_id"
#define OUR_REGIONS REGIONS " WHERE " CATEGORY " <> 'submit' OR e.id IN " EVENTS_WITH("add_ns")
/* clang-format on */

enum column {
	START,
	END,
	CORRELATION,
	PID,
	TID,
	NAME,

	/* Of work. */
	DEVICE,
	STREAM,
	DEVICE_NAME,
	ENGINE_NAME,
	ACCURACY,
	IS_DONE,
	IS_AWAITED,

	/* Of a region. */
	REGION_CATEGORY = DEVICE,
	MESSAGE,
};

static uint32_t thread_of(struct sql *sql, sqlite3_stmt *row)
{
	return compute_thread(sql->profile, sql_id(row, PID), sql_id(row, TID));
}

static struct operation operation_of(struct sql *sql, sqlite3_stmt *row, uint16_t stream)
{
	return (struct operation){
		sql_time(row, START),
		sql_time(row, END),
		sql_id(row, CORRELATION),
		.name = compute_name(sql->profile, sql_text(row, NAME)),
		.thread = thread_of(sql, row),
		.stream = stream,
	};
}

static void see_work(struct sql *sql, sqlite3_stmt *row, void *kind)
{
	struct stream_key key = { sql_id(row, DEVICE), max_ns(sql_id(row, STREAM), 0) };

	/* Such a copy is from the host to the host. */
	if (key.device == UNKNOWN && !strcmp(kind, "memory_copy"))
		return;
	key.device = max_ns(key.device, 0);
	sql_add_operation(sql, kind,
			  operation_of(sql, row, compute_stream(sql->profile, key, NULL)));
}

static void see_our_dispatch(struct sql *sql, sqlite3_stmt *row, void *kind)
{
	struct span engine = sql_text(row, ENGINE_NAME), device = sql_text(row, DEVICE_NAME);

	if (span_starts_with(engine, device.at) && engine.at[device.length] == '/')
		engine = span_after(engine, device.length + 1);

	struct stream_key key = { sql_id(row, DEVICE), (int64_t)span_hash(engine) };
	struct gpu_stream names = { device.at, engine.at, sql_text(row, ACCURACY).at };
	struct operation operation =
		operation_of(sql, row, compute_stream(sql->profile, key, &names));

	operation.is_unfinished = sql_id(row, IS_DONE) != 1;
	sql_add_operation(sql, kind, operation);
	if (sql_id(row, IS_AWAITED) == 1)
		compute_add_synced_stream(sql->profile, UNKNOWN, operation.correlation, key);
}

static void see_region(struct sql *sql, sqlite3_stmt *row, void *kind)
{
	struct span category = sql_text(row, REGION_CATEGORY), name = sql_text(row, NAME),
		    message = sql_text(row, MESSAGE);
	struct sync_call call = { sql_time(row, START), sql_time(row, END),
				  sql_id(row, CORRELATION), .thread = thread_of(sql, row) };

	sql_count(sql, kind);
	if (!span_starts_with(category, "MARKER"))
		compute_add_call(sql->profile, call,
				 compute_call_waits(name) || span_equals(category, "GPU_WAIT"));
	else if (call.end_ns > call.start_ns)
		compute_add_span(sql->profile,
				 (struct host_span){ call.start_ns, call.end_ns,
						     compute_name(sql->profile,
								  message.length ? message : name),
						     .thread = call.thread });
}

/* rocprofv3 gives the whole command line, of which only the program's name is told. */
static void see_command(struct sql *sql, sqlite3_stmt *row, void *unused)
{
	struct span command = sql_text(row, 2), path = span_take(&command, ' '), program;

	(void)unused;
	do
		program = span_take(&path, '/');
	while (path.length);
	compute_name_thread(sql->profile, sql_id(row, 0), UNKNOWN, program);
}

static void see_any_row(struct sql *sql, sqlite3_stmt *row, void *has_rows)
{
	(void)sql;
	(void)row;
	*(bool *)has_rows = true;
}

static bool has_table(const struct sql *sql, const char *table, const char *suffix)
{
	char *name = memory_printf("%s%s", table, suffix);
	bool is_there = sql_has(sql, name, NULL);

	free(name);
	return is_there;
}

static void import_process(struct sql *sql, sqlite3_stmt *row, void *unused)
{
	const char *suffix = sql_text(row, 0).at;
	bool is_ours = false;

	sql_each(sql, "SELECT 1" OF_DISPATCHES " WHERE " CATEGORY " = 'execute' LIMIT 1", suffix,
		 see_any_row, &is_ours);
	sql_each(sql, is_ours ? OUR_DISPATCHES : DISPATCH_COLUMNS OF_DISPATCHES, suffix,
		 is_ours ? see_our_dispatch : see_work, "kernel_dispatch");
	if (has_table(sql, "rocpd_memory_copy", suffix))
		sql_each(sql, COPIES, suffix, see_work, "memory_copy");
	if (has_table(sql, "rocpd_region", suffix))
		sql_each(sql, is_ours ? OUR_REGIONS : REGIONS, suffix, see_region, "region");
	if (!is_ours && has_table(sql, "rocpd_sample", suffix))
		sql_each(sql, INSTANT_CALLS, suffix, see_region, "sample");
	sql_each(sql, "SELECT t.pid, NULL, t.command FROM rocpd_info_process@ t", suffix,
		 is_ours ? sql_see_name : see_command, unused);
	sql_each(sql,
		 "SELECT p.pid, t.tid, t.name FROM rocpd_info_thread@ t"
		 " JOIN rocpd_info_process@ p ON p.id = t.pid",
		 suffix, sql_see_name, unused);
}

static void check_version(struct sql *sql, sqlite3_stmt *row, void *unused)
{
	struct span version = sql_text(row, 0), rest = version;

	(void)unused;
	if (!span_equals(span_take(&rest, '.'), SCHEMA_VERSION))
		error_no_answer(
			&sql->trace->error, "unsupported",
			"%s is rocpd of version %.20s, and only version " SCHEMA_VERSION
			" is read\nhint: record with the rocprofv3 of ROCm 7, or with PyTorch's profiler",
			sql->trace->name, version.at);
}

static void see_metadata(struct sql *sql, sqlite3_stmt *row, void *is_rocpd)
{
	*(bool *)is_rocpd = true;
	sql_each(sql, "SELECT value FROM rocpd_metadata@ WHERE tag = 'schema_version'",
		 sql_text(row, 0).at, check_version, NULL);
}

bool rocpd_import(struct sql *sql)
{
	bool is_rocpd = false;

	sql_each(sql, SUFFIXES_OF("rocpd_metadata"), "", see_metadata, &is_rocpd);
	if (!is_rocpd)
		return false;
	sql->trace->recording_hint = "record with: rocprofv3 --runtime-trace -- COMMAND";
	sql_each(sql, SUFFIXES_OF("rocpd_kernel_dispatch"), "", import_process, NULL);
	return true;
}

/* The uuids of ROCm have underscores in them. */
bool rocpd_is_ours(struct span start)
{
	struct pattern *table = pattern_new("CREATE TABLE `rocpd_metadata_[0-9a-f]{32}`");
	bool is_ours = span_starts_with(start, SQL_MAGIC) && pattern_match(table, start);

	pattern_free(table);
	return is_ours;
}
