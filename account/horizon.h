/*
 * The ring through which every event passes. It is put in time order as it enters, identified
 * REORDER_EVENTS later, and accounted for EVIDENCE_EVENTS after that.
 */
#ifndef ACCOUNT_HORIZON_H
#define ACCOUNT_HORIZON_H

#include "account/model.h"

#define REORDER_EVENTS 4096
#define EVIDENCE_EVENTS 16384

struct account;

struct ring_entry {
	struct event event;
	struct request *request; /* set when it is identified */
};

struct horizon {
	struct ring_entry *ring;
	uint64_t entered, identified, accounted;
	int64_t identified_ns, newest_ns;
	uint64_t reordered, too_late;
	int64_t furthest_back_ns;
};

void horizon_init(struct horizon *horizon);
void horizon_feed(struct account *account, const struct batch *batch);

/* Bounds the horizon in time too. Returns the time up to which events are accounted for. */
int64_t horizon_catch_up(struct account *account);
void horizon_drain(struct account *account);
void horizon_release(struct horizon *horizon);

#endif
