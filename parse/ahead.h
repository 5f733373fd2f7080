/* Fills batches on a second thread, ahead of their use. */
#ifndef PARSE_AHEAD_H
#define PARSE_AHEAD_H

#include "parse/base/error.h"
#include "parse/event.h"

struct ahead;

/*
 * NULL if there is no second processor or thread to be had. If the thread runs out of memory, it
 * sets `error` and ends with an empty last batch.
 */
struct ahead *ahead_start(void (*fill)(void *data, struct batch *batch), void *data,
			  struct error *error);

/* The batch is lent until the next call. */
struct batch *ahead_next(struct ahead *ahead);

/* Accepts NULL. */
void ahead_stop(struct ahead *ahead);

#endif
