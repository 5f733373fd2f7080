#include "emit/rocpd/database.h"

#include <aio.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/map.h"
#include "base/span.h"

#define GUID_DIGITS 32
#define BATCH_ROWS 120
#define SYNC_ROWS 50000

/* The rows that wait to go into one table. */
struct batch {
	const char *into, *row;
	sqlite3_stmt *statement; /* for BATCH_ROWS of them */
	ARRAY(struct cell) cells;
	int64_t last_id;
};

struct database {
	sqlite3 *connection;
	struct error *error;
	bool failed;
	char guid[GUID_DIGITS + 1];
	struct map statements;
	ARRAY(struct batch) batches;
	int64_t rows;
	struct aiocb sync;
};

static bool check(struct database *database, int result)
{
	if (result == SQLITE_NOMEM)
		memory_exhausted();
	if (result != SQLITE_OK && result != SQLITE_DONE && !database->failed) {
		database->failed = true;
		error_trouble(database->error, "cannot write the rocpd database: %s",
			      sqlite3_errmsg(database->connection));
	}
	return !database->failed;
}

/* The caller frees the result. */
static char *with_guid(const struct database *database, const char *sql)
{
	size_t places = 0;
	char *text, *end;

	for (const char *at = sql; *at; at++)
		places += *at == '@';
	text = end = memory_alloc(strlen(sql) + places * GUID_DIGITS + 1);
	for (; *sql; sql++) {
		if (*sql == '@')
			end = mempcpy(end, database->guid, GUID_DIGITS);
		else
			*end++ = *sql;
	}
	*end = '\0';
	return text;
}

struct database *database_open(const char *path, struct error *error)
{
	struct database *database = memory_zeroed(sizeof(*database));
	/* SQLite may take a name that starts with "file:" for a URI. */
	char *plain_path = memory_printf("%s%s", *path == '/' ? "" : "./", path);
	uint64_t random[2];

	database->error = error;
	/* Counting takes a lock for each allocation. */
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	sqlite3_randomness(sizeof(random), random);
	snprintf(database->guid, sizeof(database->guid), "%016" PRIx64 "%016" PRIx64, random[0],
		 random[1]);
	check(database, sqlite3_open_v2(plain_path, &database->connection,
					SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
	free(plain_path);
	database->sync = (struct aiocb){ .aio_fildes = open(path, O_WRONLY | O_CLOEXEC),
					 .aio_sigevent.sigev_notify = SIGEV_NONE };
	/* An unfinished file is thrown away whole, so there is nothing for a journal to save. */
	database_script(
		database,
		"PRAGMA page_size = 32768; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF; BEGIN");
	return database;
}

void database_script(struct database *database, const char *sql)
{
	char *text;

	if (database->failed)
		return;
	text = with_guid(database, sql);
	check(database, sqlite3_exec(database->connection, text, NULL, NULL, NULL));
	free(text);
}

/* NULL after a failure. */
static sqlite3_stmt *compile(struct database *database, const char *sql)
{
	sqlite3_stmt *statement = NULL;
	char *text = with_guid(database, sql);

	if (!database->failed)
		check(database,
		      sqlite3_prepare_v2(database->connection, text, -1, &statement, NULL));
	free(text);
	return statement;
}

static int bind_cell(sqlite3_stmt *statement, int position, const struct cell *cell)
{
	if (cell->text)
		return sqlite3_bind_text(statement, position, cell->text, -1, SQLITE_STATIC);
	if (cell->number >= 0)
		return sqlite3_bind_int64(statement, position, cell->number);
	if (!cell->is_unsigned)
		return sqlite3_bind_null(statement, position);
	/* SQLite's integers are signed. */
	return sqlite3_bind_text(statement, position,
				 memory_printf("%" PRIu64, (uint64_t)cell->number), -1, free);
}

static void step(struct database *database, sqlite3_stmt *statement)
{
	if (!database->failed)
		check(database, sqlite3_step(statement));
	sqlite3_reset(statement);
}

static void execute(struct database *database, sqlite3_stmt *statement, const struct cell *cells)
{
	for (int i = 0; i < sqlite3_bind_parameter_count(statement); i++)
		check(database, bind_cell(statement, i + 1, &cells[i]));
	step(database, statement);
}

int64_t database_run(struct database *database, const char *sql, const struct cell *cells)
{
	sqlite3_stmt *statement = map_get(&database->statements, (uintptr_t)sql, 0);

	if (!statement && (statement = compile(database, sql)))
		map_put(&database->statements, (uintptr_t)sql, 0, statement);
	execute(database, statement, cells);
	return sqlite3_last_insert_rowid(database->connection);
}

/* OR FAIL spares SQLite the copies that it would keep to undo the statement. */
static sqlite3_stmt *compile_batch(struct database *database, const struct batch *batch,
				   int64_t rows)
{
	char *sql = memory_printf("INSERT OR FAIL INTO %s VALUES %s", batch->into, batch->row);
	sqlite3_stmt *statement;

	while (--rows)
		memory_append(&sql, ",%s", batch->row);
	statement = compile(database, sql);
	free(sql);
	return statement;
}

static struct batch *obtain_batch(struct database *database, const char *into, const char *row)
{
	struct batch batch = { .into = into, .row = row };

	FOR_EACH(struct batch, known, database->batches)
		if (known->into == into)
			return known;
	batch.statement = compile_batch(database, &batch, BATCH_ROWS);
	ARRAY_PUSH(database->batches) = batch;
	return &database->batches.items[database->batches.count - 1];
}

/* The caller's fsync() then has little left to wait for. It also tells of any failure. */
static void sync_in_background(struct database *database)
{
	if (aio_error(&database->sync) != EINPROGRESS)
		(void)aio_fsync(O_DSYNC, &database->sync);
}

int64_t database_append(struct database *database, const char *into, const char *row,
			const struct cell *cells, size_t count)
{
	struct batch *batch = obtain_batch(database, into, row);
	size_t first = (size_t)(batch->last_id % BATCH_ROWS) * count;

	ARRAY_RESERVE(batch->cells, BATCH_ROWS * count);
	/* A statement keeps its parameters, and half of them are as in the batch before. */
	for (size_t i = 0; i < count && !database->failed; i++) {
		struct cell *bound = &batch->cells.items[first + i];

		if (batch->last_id >= BATCH_ROWS && bound->number == cells[i].number &&
		    bound->text == cells[i].text && bound->is_unsigned == cells[i].is_unsigned)
			continue;
		*bound = cells[i];
		check(database, bind_cell(batch->statement, (int)(first + i + 1), bound));
	}
	if (++batch->last_id % BATCH_ROWS == 0)
		step(database, batch->statement);
	if (++database->rows % SYNC_ROWS == 0)
		sync_in_background(database);
	return batch->last_id;
}

bool database_commit(struct database *database)
{
	FOR_EACH(struct batch, batch, database->batches) {
		if (batch->last_id % BATCH_ROWS == 0)
			continue;

		sqlite3_stmt *rest = compile_batch(database, batch, batch->last_id % BATCH_ROWS);

		execute(database, rest, batch->cells.items);
		sqlite3_finalize(rest);
	}
	database_script(database, "COMMIT");
	return !database->failed;
}

static void finalize(void *statement)
{
	sqlite3_finalize(statement);
}

void database_close(struct database *database)
{
	if (!database)
		return;
	map_release(&database->statements, finalize);
	FOR_EACH(struct batch, batch, database->batches) {
		sqlite3_finalize(batch->statement);
		free(batch->cells.items);
	}
	free(database->batches.items);
	sqlite3_close(database->connection);
	while (aio_error(&database->sync) == EINPROGRESS)
		(void)aio_suspend(&(const struct aiocb *){ &database->sync }, 1, NULL);
	if (database->sync.aio_fildes >= 0)
		close(database->sync.aio_fildes);
	free(database);
}
