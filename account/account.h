/*
 * Turns events into the records of records.h. What does that is private to account/track/; start
 * with account/track/state.c, which holds the state machine of a request.
 */
#ifndef ACCOUNT_ACCOUNT_H
#define ACCOUNT_ACCOUNT_H

#include "account/records.h"

struct account;

/* Borrows all three. A limit that is passed sets `error`. */
struct account *account_new(const struct selection *selection, const struct catalog *catalog,
			    struct error *error);

/* Before the first batch. Observers are called in the order in which they were added. */
void account_observe(struct account *account, const struct observer *observer, void *self);

/* It lasts as long as the account. */
const struct overview *account_overview(const struct account *account);

/* Takes over the marks' text, and may change the events. */
void account_feed(struct account *account, struct batch *batch);

/*
 * For live output: accounts for all but the last moments, which pass too while the input is silent.
 * Returns whether that has left no request event to wait for.
 */
bool account_catch_up(struct account *account, int64_t silent_ns);

/* Accounts for everything. False if there were no requests, or with `error` set. */
bool account_finish(struct account *account);

/* Accepts NULL. */
void account_free(struct account *account);

#endif
