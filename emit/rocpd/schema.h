/* Version 3 of ROCm's rocpd schema. */
#ifndef EMIT_ROCPD_SCHEMA_H
#define EMIT_ROCPD_SCHEMA_H

#include "emit/rocpd/database.h"

/* Makes every table, its view, and the rows of metadata. */
void schema_create(struct database *database);

#endif
