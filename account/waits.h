/* Threads that wait for requests. */
#ifndef ACCOUNT_WAITS_H
#define ACCOUNT_WAITS_H

#include "account/model.h"

struct account;

/* The caller updates the engine's occupancy afterwards. */
void waits_begin(struct account *account, struct request *request, const struct task *task);
void waits_end(struct account *account, struct request *request, const struct task *task);

/* A wait outlives its request only if its end is in sight, so that a lost one does not run on. */
void waits_prune(struct account *account, struct request *request);

/* Ends the waits for a request that the trace leaves unfinished. */
void waits_cut_off(struct account *account, struct request *request);

uint32_t waits_count_selected(const struct request *request);
void waits_release(struct open_wait *list);

#endif
