/* Works out what each event means for its request, and notes that in the structs of ahead.h. */
#ifndef ACCOUNT_TRACK_LOOKAHEAD_NOTES_H
#define ACCOUNT_TRACK_LOOKAHEAD_NOTES_H

#include "account/track/lookahead/parking.h"
#include "account/track/lookahead/ring.h"
#include "account/track/pmu/frequency.h"
#include "account/track/scheduler/dependencies.h"
#include "account/track/scheduler/fences.h"
#include "account/track/scheduler/ids.h"

struct notes {
	struct lookup lookup;
	uint64_t last_dispatch;
	uint64_t last_gap; /* the last dispatch before an event of a job whose push is not there */
	uint64_t doubled;
	int64_t hardware_end_ns; /* of the latest job that the hardware timed */
	bool keeps_retires;	 /* even those that tell nothing new */
	bool are_complete;	 /* no event is still to come */
	struct parking parking;
	struct dependencies dependencies;
	struct kinds kinds;
	struct fences fences;
	struct ids ids;
	struct cycle_count cycles;
};

void notes_init(struct notes *notes, const struct catalog *catalog, struct error *error);

/* Notes the ring's entries up to `end`. */
void notes_take(struct notes *notes, struct ring *ring, uint64_t end);

/* Frees a request that no event in the ring names. */
void notes_forget(struct notes *notes, const struct request_ahead *request);

void notes_release(struct notes *notes);

#endif
