/*
 * Turns events into the records of records.h. What does that is private to account/track/; start
 * with account/track/request/state.c, which holds the state machine of a request.
 */
#ifndef ACCOUNT_ACCOUNT_H
#define ACCOUNT_ACCOUNT_H

#include "account/records.h"
#include "parse/trace.h"

struct account;

/* Borrows all four. `frames` is NULL if none are wanted. A limit that is passed sets `error`. */
struct account *account_new(struct records *records, const struct catalog *catalog,
			    const struct frame_options *frames, struct error *error);

/* Takes over the marks' text, and may change the events. */
void account_feed(struct account *account, struct batch *batch);

/*
 * For live output: accounts for all but the last moments, which pass too while the input is silent.
 * Returns whether that has left no request event to wait for.
 */
bool account_catch_up(struct account *account, int64_t silent_ns);

/*
 * For a live run, between batches: forgets the threads that have long exited, unless an output
 * still needs them. Returns whether it has marked tasks, which must then go too.
 */
bool account_forget_threads(struct account *account, struct task *newest);

/* Accounts for everything. False if there were no requests and no frames, or with `error` set. */
bool account_finish(struct account *account);

/* The same for a compute profile, which gives no events. It reorders and borrows the profile. */
bool account_import(struct account *account, struct compute_profile *profile);

/* Once the reader has stopped. The overview then borrows from the trace. */
void account_describe_input(struct overview *overview, const struct trace *trace);

/* Accepts NULL. */
void account_free(struct account *account);

#endif
