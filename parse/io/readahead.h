/* Fills batches on a second thread, ahead of their use. */
#ifndef PARSE_IO_READAHEAD_H
#define PARSE_IO_READAHEAD_H

#include "base/error.h"
#include "parse/event.h"

struct readahead;

/*
 * NULL if there is no second processor or thread to be had. If the thread runs out of memory, it
 * sets `error` and ends with an empty last batch.
 */
struct readahead *readahead_start(void (*fill)(void *data, struct batch *batch), void *data,
				  struct error *error);

/* The batch is lent until the next call. */
struct batch *readahead_next(struct readahead *ahead);

/* Accepts NULL. */
void readahead_stop(struct readahead *ahead);

#endif
