#include "parse/compute/sql.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A real profile takes about one step of SQLite's machine for each byte, and has far fewer rows. */
#define STEPS_FOR_EACH_BYTE 50
#define LEAST_ROW_BYTES 8
#define STEPS_BETWEEN_CHECKS 100000

#define MAX_VALUE_BYTES (1 << 20)

/* Two bytes of the header say whether changes go to a rollback journal or a write-ahead log. */
#define HEADER_BYTES 100
#define JOURNAL_OFFSET 18
#define ROLLBACK_JOURNAL 1

static bool fail(struct sql *sql, int result)
{
	if (result == SQLITE_NOMEM)
		memory_exhausted();
	if (result == SQLITE_INTERRUPT)
		return error_no_answer(
			&sql->trace->error, "limit",
			"reading %s passes the limit on what a database of its size may cost\n"
			"hint: its tables are not as a profiler writes them; export the profile again",
			sql->trace->name);
	return error_no_answer(
		&sql->trace->error, "unsupported",
		"cannot read the database %s: %s\n"
		"hint: it is cut short, damaged or of another version; export the profile again",
		sql->trace->name,
		sql->connection ? sqlite3_errmsg(sql->connection) : sqlite3_errstr(result));
}

/* Also gives the pages that have been read back, but for the first, so that memory stays flat. */
static int has_cost_too_much(void *self)
{
	struct sql *sql = self;
	size_t page = (size_t)getpagesize();

	if (sql->size > page)
		madvise(sql->mapping + page, sql->size - page, MADV_DONTNEED);
	sql->steps += STEPS_BETWEEN_CHECKS;
	return sql->steps / STEPS_FOR_EACH_BYTE > sql->size;
}

static bool has_unmerged_log(const char *path)
{
	char *target = realpath(path, NULL), *log = memory_printf("%s-wal", target ? target : path);
	struct stat status;
	bool has_log = !stat(log, &status) && status.st_size;

	free(log);
	free(target);
	return has_log;
}

/* Through a private mapping, SQLite takes no locks and makes no files, and needs no file name. */
static bool map_file(struct sql *sql, struct source *source)
{
	if (!source_make_seekable(source))
		return false;
	sql->size = (size_t)source_size(source);
	if (sql->size < HEADER_BYTES)
		return fail(sql, SQLITE_CORRUPT);

	char *mapping = mmap(NULL, sql->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE,
			     source->fd, source->file_start);

	if (mapping == MAP_FAILED && errno == ENOMEM)
		memory_exhausted();
	if (mapping == MAP_FAILED)
		/* cppcheck-suppress memleak ; MAP_FAILED is no mapping. */
		return error_trouble(&sql->trace->error,
				     "cannot map %s: %s\nhint: cat FILE | trace2stats",
				     sql->trace->name, strerror(errno));
	sql->mapping = mapping;
	if (mapping[JOURNAL_OFFSET] != ROLLBACK_JOURNAL && has_unmerged_log(sql->trace->name))
		return error_no_answer(
			&sql->trace->error, "unsupported",
			"part of %s is still in its write-ahead log\n"
			"hint: let its writer end, or run: sqlite3 FILE 'PRAGMA wal_checkpoint'",
			sql->trace->name);
	memset(mapping + JOURNAL_OFFSET, ROLLBACK_JOURNAL, 2);
	return true;
}

bool sql_open(struct sql *sql, struct source *source, struct trace *trace)
{
	sql->trace = trace;
	sql->profile = trace_profile(trace);
	if (!map_file(sql, source))
		return false;

	int result = sqlite3_open_v2(":memory:", &sql->connection,
				     SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);

	if (!result)
		result = sqlite3_deserialize(sql->connection, "main", (uint8_t *)sql->mapping,
					     (int64_t)sql->size, (int64_t)sql->size,
					     SQLITE_DESERIALIZE_READONLY);
	if (result)
		return fail(sql, result);
	sqlite3_db_config(sql->connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
	sqlite3_db_config(sql->connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
	sqlite3_db_config(sql->connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
	sqlite3_drop_modules(sql->connection, NULL);
	sqlite3_limit(sql->connection, SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
	sqlite3_progress_handler(sql->connection, STEPS_BETWEEN_CHECKS, has_cost_too_much, sql);
	result = sqlite3_exec(sql->connection,
			      "PRAGMA cell_size_check = ON; SELECT count(*) FROM sqlite_master",
			      NULL, NULL, NULL);
	return !result || fail(sql, result);
}

bool sql_has(const struct sql *sql, const char *table, const char *column)
{
	return !sqlite3_table_column_metadata(sql->connection, "main", table, column, NULL, NULL,
					      NULL, NULL, NULL);
}

void sql_each(struct sql *sql, const char *query, const char *suffix,
	      void (*see)(struct sql *sql, sqlite3_stmt *row, void *self), void *self)
{
	sqlite3_stmt *statement = NULL;
	char *text = NULL;

	for (struct span rest = span_of(query); rest.length;) {
		struct span part = span_take(&rest, '@');

		memory_append(&text, "%.*s%s", (int)part.length, part.at,
			      *span_end(part) ? suffix : "");
	}

	int result = sqlite3_prepare_v2(sql->connection, text, -1, &statement, NULL);

	while (statement && !sql->trace->error.status &&
	       (result = sqlite3_step(statement)) == SQLITE_ROW) {
		if (++sql->rows > sql->size / LEAST_ROW_BYTES)
			fail(sql, SQLITE_INTERRUPT);
		else
			see(sql, statement, self);
	}
	if (result != SQLITE_DONE && !sql->trace->error.status)
		fail(sql, result);
	sqlite3_finalize(statement);
	free(text);
}

static bool is_number(sqlite3_stmt *row, int column)
{
	int type = sqlite3_column_type(row, column);

	return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

int64_t sql_id(sqlite3_stmt *row, int column)
{
	return is_number(row, column) ? max_ns(sqlite3_column_int64(row, column), UNKNOWN)
				      : UNKNOWN;
}

int64_t sql_time(sqlite3_stmt *row, int column)
{
	return is_number(row, column) ? max_ns(sqlite3_column_int64(row, column), 0) : UNKNOWN;
}

struct span sql_text(sqlite3_stmt *row, int column)
{
	const char *text = (const char *)sqlite3_column_text(row, column);

	return span_of(text ? text : "");
}

void sql_count(struct sql *sql, const char *kind)
{
	trace_event_count(sql->trace, span_of(kind))->count++;
}

void sql_add_operation(struct sql *sql, const char *kind, struct operation operation)
{
	sql_count(sql, kind);
	if (compute_is_interval(operation.start_ns, operation.end_ns)) {
		compute_add_operation(sql->profile, operation);
		return;
	}
	sql->trace->malformed_lines++;
	sql->profile->unreadable_work++;
}

void sql_see_name(struct sql *sql, sqlite3_stmt *row, void *unused)
{
	(void)unused;
	compute_name_thread(sql->profile, sql_id(row, 0), sql_id(row, 1), sql_text(row, 2));
}

void sql_close(struct sql *sql)
{
	sqlite3_close(sql->connection);
	if (sql->mapping)
		munmap(sql->mapping, sql->size);
}
