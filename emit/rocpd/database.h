/*
 * A new SQLite file in version 3 of ROCm's rocpd schema, filled in one transaction. In SQL, each @
 * stands for the file's GUID. The first failure sets the error, after which calls do nothing.
 */
#ifndef EMIT_ROCPD_DATABASE_H
#define EMIT_ROCPD_DATABASE_H

#include <stdint.h>

#include "base/error.h"

struct database;

/* A parameter of a statement. It is text if it has any, else its number; negative means NULL. */
struct cell {
	int64_t number;
	const char *text;
};

/* Never NULL. Borrows `error`. */
struct database *database_open(const char *path, struct error *error);

void database_script(struct database *database, const char *sql);

/*
 * Runs one statement, with a cell for each parameter. `sql` must be a literal, as it is compiled
 * only once for each address. Returns the id of the last row inserted.
 */
int64_t database_run(struct database *database, const char *sql, const struct cell *cells);

#define DATABASE_RUN(database, sql, ...) \
	database_run(database, sql, (const struct cell[]){ __VA_ARGS__ })
#define NUMBER(value) ((struct cell){ .number = (value) })
#define STRING(value) ((struct cell){ .text = (value) })

bool database_commit(struct database *database);

/* Accepts NULL. */
void database_close(struct database *database);

#endif
