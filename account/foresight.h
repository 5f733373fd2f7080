/* Notes what an event means for its request long before it is accounted for, and answers from that.
 */
#ifndef ACCOUNT_FORESIGHT_H
#define ACCOUNT_FORESIGHT_H

#include "account/model.h"

struct account;

void foresee_event(struct account *account, const struct event *event, struct request *request);
void foresee_notify(struct engine *engine, uint32_t global);

/* Where the request is going to run. */
void foresee_engine(struct request *request, struct engine *engine);

/* Whether evidence of its end lies within the horizon. */
static inline bool foresees_end(const struct request *request)
{
	const struct context *context = request->context;
	uint32_t notified = request->engine->ahead.notified;

	if (request->ahead.ended || request->job)
		return request->ahead.ended;
	return (context->ahead.has_end &&
		seqno_reached(context->ahead.ended_seqno, request->seqno)) ||
	       (request->ahead.global && notified &&
		seqno_reached(notified, request->ahead.global));
}

/* Whether something that was handed to its engine later is known to end. */
static inline bool foresees_overtaking(const struct request *request)
{
	return request->handed && request->engine->ahead.ended_turn > request->ahead.turn;
}

/* A context's jobs end in order, so a job whose successor ends first has lost its own end. */
static inline bool foresees_lost_end(const struct request *request)
{
	return request->job && !request->ahead.ended &&
	       request->context->ahead.ended_number > request->number;
}

#endif
