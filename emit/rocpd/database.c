#include "emit/rocpd/database.h"

#include <inttypes.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/span.h"

#define GUID_DIGITS 32

struct database {
	sqlite3 *connection;
	struct error *error;
	bool failed;
	char guid[GUID_DIGITS + 1];
	struct map statements;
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
	sqlite3_randomness(sizeof(random), random);
	snprintf(database->guid, sizeof(database->guid), "%016" PRIx64 "%016" PRIx64, random[0],
		 random[1]);
	check(database, sqlite3_open_v2(plain_path, &database->connection,
					SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
	free(plain_path);
	/* An unfinished file is thrown away whole, so there is nothing for a journal to save. */
	database_script(database, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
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

static sqlite3_stmt *compile(struct database *database, const char *sql)
{
	sqlite3_stmt *statement = map_get(&database->statements, (uintptr_t)sql, 0);
	char *text;

	if (statement)
		return statement;
	text = with_guid(database, sql);
	if (check(database, sqlite3_prepare_v2(database->connection, text, -1, &statement, NULL)))
		map_put(&database->statements, (uintptr_t)sql, 0, statement);
	free(text);
	return statement;
}

static int bind_cell(sqlite3_stmt *statement, int position, struct cell cell)
{
	if (cell.text)
		return sqlite3_bind_text(statement, position, cell.text, -1, SQLITE_STATIC);
	return cell.number < 0 ? sqlite3_bind_null(statement, position)
			       : sqlite3_bind_int64(statement, position, cell.number);
}

int64_t database_run(struct database *database, const char *sql, const struct cell *cells)
{
	sqlite3_stmt *statement = database->failed ? NULL : compile(database, sql);

	if (!statement)
		return 0;
	for (int i = 0; i < sqlite3_bind_parameter_count(statement); i++)
		check(database, bind_cell(statement, i + 1, cells[i]));
	check(database, sqlite3_step(statement));
	sqlite3_reset(statement);
	return sqlite3_last_insert_rowid(database->connection);
}

bool database_commit(struct database *database)
{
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
	sqlite3_close(database->connection);
	free(database);
}
