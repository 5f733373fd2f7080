/* Imports what nsys export --type sqlite writes of a report of Nsight Systems. */
#ifndef PARSE_COMPUTE_NSYS_H
#define PARSE_COMPUTE_NSYS_H

#include "parse/compute/sql.h"

/* That of the report itself, whose format NVIDIA does not publish. */
#define NSYS_REPORT_MAGIC "NVIDIA Tegra Pro"

/* False if the database is of another kind. */
bool nsys_import(struct sql *sql);

#endif
