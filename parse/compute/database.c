/* An SQLite file as an input, which goes to the importer that knows its tables. */
#include "parse/compute/nsys.h"
#include "parse/compute/rocpd.h"
#include "parse/format.h"

static void *open_database(struct source *source, struct trace *trace)
{
	struct sql *sql = memory_zeroed(sizeof(*sql));

	sql_open(sql, source, trace);
	return sql;
}

static void fill(void *self, struct batch *batch)
{
	struct sql *sql = self;

	batch->last = true;
	if (!nsys_import(sql) && !rocpd_import(sql))
		error_no_answer(&sql->trace->error, "unsupported",
				"%s is an SQLite database, but no profile\n"
				"hint: give the file of nsys export --type sqlite, or of rocprofv3",
				sql->trace->name);
	sql->trace->malformed_lines += compute_drop_untimed(sql->profile);
}

static void close_database(void *self)
{
	sql_close(self);
	free(self);
}

const struct format database_format = { open_database, fill, close_database };
