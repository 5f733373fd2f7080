/* Gives each engine to the request whose turn it is, and cuts the engine's time into slices. */
#ifndef ACCOUNT_TRACK_ENGINE_OCCUPANCY_H
#define ACCOUNT_TRACK_ENGINE_OCCUPANCY_H

#include "account/track/engine/settle.h"

struct occupancy {
	struct meter meter;
	struct records *records;
	struct settle settle;
};

/* Call when the engine's occupant may have changed. It publishes too. */
void occupancy_update(struct occupancy *occupancy, struct tracked_engine *engine);

/* Makes a change of the engine's queues or waits count from now. */
void occupancy_publish(struct occupancy *occupancy, struct tracked_engine *engine);

/* Ends the request's slice, if it holds its engine. The caller then changes its state. */
void occupancy_vacate(struct occupancy *occupancy, struct tracked_request *request);

/*
 * Before `last` completes with the earlier requests of its context: shares the open slice evenly
 * among them, but gives none of them time before its own dispatch.
 */
void occupancy_share_run(struct occupancy *occupancy, const struct tracked_request *last);

/* For an unconfirmed job: it is charged the time that was held for it, or nothing. */
void occupancy_confirm(struct occupancy *occupancy, struct tracked_request *request);
void occupancy_dismiss(struct occupancy *occupancy, struct tracked_request *request);

/* How long other clients than the request's have held its engine so far. */
int64_t occupancy_held_by_others(const struct occupancy *occupancy,
				 const struct tracked_request *request);

#endif
