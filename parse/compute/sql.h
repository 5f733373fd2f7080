/* Queries an SQLite file that nobody vouches for: read-only, without views, at a bounded cost. */
#ifndef PARSE_COMPUTE_SQL_H
#define PARSE_COMPUTE_SQL_H

#include <sqlite3.h>

#include "parse/io/source.h"
#include "parse/trace.h"

#define SQL_MAGIC "SQLite format 3"

/* Zero it to start. */
struct sql {
	struct trace *trace;
	struct compute_profile *profile;
	sqlite3 *connection;
	char *mapping;
	size_t size;
	uint64_t steps, rows; /* that all queries have taken */
};

/* Any failure, here or later, is the trace's error. Close it in any case. */
bool sql_open(struct sql *sql, struct source *source, struct trace *trace);

/* With a NULL column, whether the table is there. */
bool sql_has(const struct sql *sql, const char *table, const char *column);

/* Calls `see` for each row. Each @ in the query stands for `suffix`. */
void sql_each(struct sql *sql, const char *query, const char *suffix,
	      void (*see)(struct sql *sql, sqlite3_stmt *row, void *self), void *self);

/* These give UNKNOWN, or an empty text, for a NULL. A time before 0 is taken as 0. */
int64_t sql_id(sqlite3_stmt *row, int column);
int64_t sql_time(sqlite3_stmt *row, int column);
struct span sql_text(sqlite3_stmt *row, int column);

/* Counts a row as an event of this kind. */
void sql_count(struct sql *sql, const char *kind);

/* Counts a row of work too, and adds it unless its times cannot be. */
void sql_add_operation(struct sql *sql, const char *kind, struct operation operation);

/* For sql_each(), with rows of a pid, a tid or NULL, and a name. */
void sql_see_name(struct sql *sql, sqlite3_stmt *row, void *unused);

void sql_close(struct sql *sql);

#endif
