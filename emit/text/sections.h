/* Prints a report's named values, knowing only the units that their keys name. */
#ifndef EMIT_TEXT_SECTIONS_H
#define EMIT_TEXT_SECTIONS_H

#include "account/report/summary.h"
#include "emit/text/grid.h"

void section_print(const struct section *section, FILE *stream, struct style style);

/* The same for the list that --request gives. */
void request_details_print(const json_t *details, FILE *stream, struct style style);

#endif
