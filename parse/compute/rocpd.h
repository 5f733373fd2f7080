/* Imports a rocpd database of version 3, as rocprofv3 or our own --rocpd writes it. */
#ifndef PARSE_COMPUTE_ROCPD_H
#define PARSE_COMPUTE_ROCPD_H

#include "parse/compute/sql.h"

/* False if the database is of another kind. */
bool rocpd_import(struct sql *sql);

/* Whether the start of a database shows that --rocpd wrote it. */
bool rocpd_is_ours(struct span start);

#endif
