/*
 * A new SQLite file, filled in one transaction. In SQL, each @ stands for the file's GUID. The
 * first failure sets the error, after which calls do nothing.
 */
#ifndef EMIT_ROCPD_DATABASE_H
#define EMIT_ROCPD_DATABASE_H

#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

struct database;

/* A parameter of a statement: its text if it has any, else its number. Negative means NULL. */
struct cell {
	int64_t number;
	const char *text;
	bool is_unsigned;
};

/* Never NULL. Borrows `error`. */
struct database *database_open(const char *path, struct error *error);

void database_script(struct database *database, const char *sql);

/*
 * Runs one statement, with a cell for each parameter. `sql` must be a literal, as it is compiled
 * only once for each address. Returns the id of the last row inserted.
 */
int64_t database_run(struct database *database, const char *sql, const struct cell *cells);

/*
 * Inserts a row in a batch with others, which is several times as fast, and returns the id that it
 * will have. All of a table's rows must come from one call site, and their texts must last until
 * the commit. `into` is as "table (a, b, c)", and `row` as "(?, ?, 0)".
 */
int64_t database_append(struct database *database, const char *into, const char *row,
			const struct cell *cells, size_t count);

#define DATABASE_APPEND(database, into, row, ...)                                  \
	database_append(database, into, row, (const struct cell[]){ __VA_ARGS__ }, \
			COUNT_OF(((const struct cell[]){ __VA_ARGS__ })))
#define DATABASE_RUN(database, sql, ...) \
	database_run(database, sql, (const struct cell[]){ __VA_ARGS__ })
#define NUMBER(value) ((struct cell){ .number = (value) })
#define UNSIGNED(value) ((struct cell){ .number = (int64_t)(value), .is_unsigned = true })
#define STRING(value) ((struct cell){ .text = (value) })

bool database_commit(struct database *database);

/* Accepts NULL. */
void database_close(struct database *database);

#endif
