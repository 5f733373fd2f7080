/* Fills the page's tables of requests. These are callbacks of its output. */
#ifndef EMIT_TIMELINE_REQUEST_TABLES_H
#define EMIT_TIMELINE_REQUEST_TABLES_H

#include "account/records.h"

void request_tables_see_slice(void *output, const struct slice *slice);
void request_tables_see_request(void *output, const struct request *request);
void request_tables_see_wait(void *output, const struct wait *wait);

#endif
