/* How sure a figure is, given the doubts that a trace leaves. */
#ifndef ACCOUNT_FIGURES_CERTAINTY_H
#define ACCOUNT_FIGURES_CERTAINTY_H

#include "account/records.h"
#include "base/strbuf.h"

/* These combine with |, as bounds on both sides leave only an estimate. */
enum certainty {
	CERTAINTY_EXACT,
	CERTAINTY_AT_MOST,
	CERTAINTY_AT_LEAST,
	CERTAINTY_ESTIMATE,
};

extern const char *const certainty_names[], *const certainty_signs[], *const doubt_names[];

/* The doubts that make a figure an upper bound, a lower bound or an estimate. */
struct sensitivity {
	uint32_t at_most, at_least, estimate;
};

extern const struct sensitivity busy_doubts, idle_doubts, gpu_idle_doubts, idle_empty_doubts,
	idle_blocked_doubts, idle_runnable_doubts, queued_depth_doubts, runnable_depth_doubts,
	frequency_doubts, client_doubts, stage_doubts[STAGE_COUNT];

/* `sensitivity` may be NULL. */
enum certainty certainty_of(const struct sensitivity *sensitivity, uint32_t doubts);

/* Adds why each of the doubts arises, and what to record. */
void doubts_explain(struct strbuf *text, uint32_t doubts);

/* Those of the doubts that make a figure of this sensitivity less than exact. It may be NULL. */
uint32_t doubts_that_touch(const struct sensitivity *sensitivity, uint32_t doubts);

#endif
