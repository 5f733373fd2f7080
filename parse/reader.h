/* Turns an input of any format into batches of events. */
#ifndef PARSE_READER_H
#define PARSE_READER_H

#include "parse/event.h"
#include "parse/trace.h"

struct reader;

/* Opens FILE, or standard input for "-". -1, with `error` set, if it is nothing to read from. */
int reader_open_input(const char *path, struct error *error);

/* Borrows both. Any failure is the trace's error, and ends the batches. */
struct reader *reader_new(int fd, struct trace *trace);

/* The batch is lent until the next call. Do not call again after the last. */
struct batch *reader_next(struct reader *reader);

/* The size of the input, or 0 if it is not known. */
uint64_t reader_total_bytes(const struct reader *reader);

/* After this the trace is the caller's alone. Accepts NULL. */
void reader_free(struct reader *reader);

#endif
