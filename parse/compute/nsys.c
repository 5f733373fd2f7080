#include "parse/compute/nsys.h"

/* A global id has the thread in its low 24 bits, and the process in the next 24. */
#define PID_IN(id) "(" id " >> 24) & 16777215"
#define THREAD_IN(id) PID_IN(id) ", " id " & 16777215"

#define STRING(id) "(SELECT s.value FROM StringIds s WHERE s.id = " id ")"

/* clang-format off */
#define WORK(name) \
	"SELECT t.start, t.end, t.correlationId, " PID_IN("t.globalPid") ", t.deviceId, t.streamId, " \
	name " FROM @ t"

/* As PyTorch calls them, by CUPTI's kinds of copy. */
#define COPY_NAME \
	"'Memcpy' || CASE t.copyKind WHEN 1 THEN ' HtoD' WHEN 2 THEN ' DtoH' WHEN 3 THEN ' HtoA'" \
	" WHEN 4 THEN ' AtoH' WHEN 5 THEN ' AtoA' WHEN 6 THEN ' AtoD' WHEN 7 THEN ' DtoA'" \
	" WHEN 8 THEN ' DtoD' WHEN 9 THEN ' HtoH' WHEN 10 THEN ' PtoP'" \
	" WHEN 11 THEN ' HtoD (Unified)' WHEN 12 THEN ' DtoH (Unified)'" \
	" WHEN 13 THEN ' DtoD (Unified)' ELSE '' END"

#define CALLS \
	"SELECT t.start, t.end, t.correlationId, " THREAD_IN("t.globalTid") ", " STRING("t.nameId") \
	" FROM @ t"

/* Types 59 and 60 are NVTX's two kinds of range, and 70 and 71 the same from a text file. */
#define RANGES(name) \
	"SELECT t.start, t.end, " THREAD_IN("t.globalTid") ", " name \
	" FROM @ t WHERE t.eventType IN (59, 60, 70, 71)"

#define STREAM_SYNCS \
	"SELECT " PID_IN("t.globalPid") ", t.correlationId, t.deviceId, t.streamId" \
	" FROM @ t WHERE t.syncType = 3"
/* clang-format on */

static void see_work(struct sql *sql, sqlite3_stmt *row, void *table)
{
	struct compute_profile *profile = sql->profile;
	/* A migration of unified memory belongs to no stream. */
	struct stream_key stream = { max_ns(sql_id(row, 4), 0), max_ns(sql_id(row, 5), 0) };

	sql_add_operation(sql, table,
			  (struct operation){
				  sql_time(row, 0),
				  sql_time(row, 1),
				  sql_id(row, 2) ? sql_id(row, 2) : UNKNOWN,
				  .name = compute_name(profile, sql_text(row, 6)),
				  .thread = compute_thread(profile, sql_id(row, 3), UNKNOWN),
				  .stream = compute_stream(profile, stream, NULL),
			  });
}

static void see_call(struct sql *sql, sqlite3_stmt *row, void *table)
{
	uint32_t thread = compute_thread(sql->profile, sql_id(row, 3), sql_id(row, 4));

	sql_count(sql, table);
	compute_add_call(sql->profile,
			 (struct sync_call){ sql_time(row, 0), sql_time(row, 1), sql_id(row, 2),
					     .thread = thread },
			 compute_call_waits(sql_text(row, 5)));
}

static void see_stream_sync(struct sql *sql, sqlite3_stmt *row, void *table)
{
	sql_count(sql, table);
	compute_add_synced_stream(sql->profile, sql_id(row, 0), sql_id(row, 1),
				  (struct stream_key){ sql_id(row, 2), sql_id(row, 3) });
}

/* PyTorch's emit_nvtx() numbers each operator, as in "aten::mul, seq = 4, op_id = 9". */
static struct span without_numbers(struct span name)
{
	return span_before(span_before(span_before(name, ", seq = "), ", op_id = "), ", sizes = ");
}

static void see_range(struct sql *sql, sqlite3_stmt *row, void *table)
{
	uint32_t name = compute_name(sql->profile, without_numbers(sql_text(row, 4))),
		 thread = compute_thread(sql->profile, sql_id(row, 2), sql_id(row, 3));

	sql_count(sql, table);
	compute_add_span(sql->profile, (struct host_span){ sql_time(row, 0), sql_time(row, 1), name,
							   .thread = thread });
}

/* Any table may be missing. Of a table's queries, the first whose column is there is run. */
static const struct query {
	const char *table, *column, *text;
	void (*see)(struct sql *sql, sqlite3_stmt *row, void *table);
} queries[] = {
	{ "CUPTI_ACTIVITY_KIND_KERNEL", "demangledName", WORK(STRING("t.demangledName")),
	  see_work },
	{ "CUPTI_ACTIVITY_KIND_KERNEL", NULL, WORK(STRING("t.shortName")), see_work },
	{ "CUPTI_ACTIVITY_KIND_MEMCPY", "copyKind", WORK(COPY_NAME), see_work },
	{ "CUPTI_ACTIVITY_KIND_MEMCPY", NULL, WORK("'Memcpy'"), see_work },
	{ "CUPTI_ACTIVITY_KIND_MEMSET", NULL, WORK("'Memset'"), see_work },
	/* By default a graph is one row, and its kernels have none. */
	{ "CUPTI_ACTIVITY_KIND_GRAPH_TRACE", "graphId", WORK("'Graph ' || t.graphId"), see_work },
	{ "CUPTI_ACTIVITY_KIND_GRAPH_TRACE", NULL, WORK("'Graph'"), see_work },
	{ "CUPTI_ACTIVITY_KIND_RUNTIME", NULL, CALLS, see_call },
	{ "CUPTI_ACTIVITY_KIND_DRIVER", NULL, CALLS, see_call },
	{ "CUPTI_ACTIVITY_KIND_SYNCHRONIZATION", "deviceId", STREAM_SYNCS, see_stream_sync },
	{ "NVTX_EVENTS", "textId", RANGES("coalesce(t.text, " STRING("t.textId") ")"), see_range },
	{ "NVTX_EVENTS", NULL, RANGES("t.text"), see_range },
	{ "PROCESSES", "name", "SELECT t.pid, NULL, t.name FROM @ t", sql_see_name },
	{ "ThreadNames", NULL,
	  "SELECT " THREAD_IN("t.globalTid") ", " STRING("t.nameId") " FROM @ t", sql_see_name },
};

bool nsys_import(struct sql *sql)
{
	const char *last_table = "";

	if (!sql_has(sql, "StringIds", NULL))
		return false;
	sql->trace->recording_hint = "record with: nsys profile --trace=cuda,nvtx COMMAND";
	for (const struct query *query = queries; query < queries + COUNT_OF(queries); query++) {
		if (!strcmp(query->table, last_table) || !sql_has(sql, query->table, query->column))
			continue;
		last_table = query->table;
		sql_each(sql, query->text, query->table, query->see, (void *)query->table);
	}
	return true;
}
