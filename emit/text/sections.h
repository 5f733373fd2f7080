/* The table's titled sections: the reports, and what --request shows. */
#ifndef EMIT_TEXT_SECTIONS_H
#define EMIT_TEXT_SECTIONS_H

#include "account/report/summary.h"
#include "emit/text/grid.h"

/* Prints what is worth reading of a report's rows, by their layout. */
void sections_print_report(const struct chosen_report *chosen, const struct list *whole,
			   FILE *stream, struct style style);

void sections_print_request(const struct request_figures *detail, FILE *stream, struct style style);

#endif
