/*
 * The state machine of a request.
 *
 *   new --> queued --> runnable --> dispatched <--> running --> saving --> done
 *            ^  |         |           ^    |           |
 *            |  v         |           |    v           |
 *           stalled <-----'         unconfirmed <------'
 *
 * A trace may lack any event, so a request may skip states, and it may end in any of them.
 */
#include "account/track/request/state.h"

/* clang-format off */
#define ANY_END \
	[ON_COMPLETE]         = STATE_DONE, \
	[ON_COMPLETE_IN_PORT] = STATE_SAVING, \
	[ON_END_LOST]         = STATE_END_LOST, \
	[ON_END_OF_TRACE]     = STATE_UNFINISHED, \
	[ON_CANCEL]           = STATE_CANCELLED

/* Nothing leads to STATE_NEW, so an empty cell means that the transition does not apply. */
static const uint8_t next_state[STATE_COUNT][TRANSITION_COUNT] = {
	[STATE_NEW] = {
		[ON_ADD]          = STATE_QUEUED,
		[ON_SUBMIT]       = STATE_RUNNABLE,
		[ON_DISPATCH]     = STATE_DISPATCHED,
		ANY_END },
	[STATE_QUEUED] = {
		[ON_RUN_NOT_SEEN] = STATE_STALLED,
		[ON_SUBMIT]       = STATE_RUNNABLE,
		[ON_DISPATCH]     = STATE_DISPATCHED,
		ANY_END },
	[STATE_STALLED] = {
		[ON_RUN_SEEN]     = STATE_QUEUED,
		[ON_DISPATCH]     = STATE_DISPATCHED,
		ANY_END },
	[STATE_RUNNABLE] = {
		[ON_RUN_NOT_SEEN] = STATE_STALLED,
		[ON_DISPATCH]     = STATE_DISPATCHED,
		ANY_END },
	[STATE_DISPATCHED] = {
		[ON_GAIN_ENGINE]  = STATE_RUNNING,
		[ON_END_NOT_SEEN] = STATE_UNCONFIRMED,
		ANY_END },
	[STATE_RUNNING] = {
		[ON_LOSE_ENGINE]  = STATE_DISPATCHED,
		[ON_END_NOT_SEEN] = STATE_UNCONFIRMED,
		ANY_END },
	[STATE_UNCONFIRMED] = {
		[ON_CONFIRM]      = STATE_DISPATCHED,
		[ON_END_LOST]     = STATE_END_LOST,
		[ON_END_OF_TRACE] = STATE_UNFINISHED },
	[STATE_SAVING] = {
		[ON_SAVED]        = STATE_DONE },
};
/* clang-format on */

/* The queue of its engine in which a request counts. */
static const uint8_t queue_of[STATE_COUNT] = {
	[STATE_QUEUED] = QUEUE_BLOCKED,
	[STATE_RUNNABLE] = QUEUE_RUNNABLE,
	[STATE_DISPATCHED] = QUEUE_RUNNABLE,
};

static inline void leave_queue(struct tracked_request *request, int64_t clock_ns)
{
	struct queue_total *queue = &request->queues[queue_of[request->state]];

	queue->requests--;
	queue->ns += (double)(clock_ns - request->queued_clock_ns);
	request->engine->changed = true;
}

static inline void join_queue(struct tracked_request *request, int64_t clock_ns)
{
	request->queues[queue_of[request->state]].requests++;
	request->queued_clock_ns = clock_ns;
	request->engine->changed = true;
}

bool state_change(struct tracked_request *request, enum transition transition, int64_t clock_ns)
{
	uint8_t next = next_state[request->state][transition];
	bool changes_queue = queue_of[next] != queue_of[request->state];

	if (!next)
		return false;
	if (changes_queue && queue_of[request->state])
		leave_queue(request, clock_ns);
	request->state = next;
	if (changes_queue && queue_of[next])
		join_queue(request, clock_ns);
	return true;
}

void state_set_engine(struct tracked_request *request, struct tracked_engine *engine,
		      int64_t clock_ns)
{
	enum owner owner = request->end_lost	  ? OWNER_NONE
			   : request->id.selected ? OWNER_SELECTED
						  : OWNER_OTHER;

	if (queue_of[request->state])
		leave_queue(request, clock_ns);
	request->engine = engine;
	request->queues = engine->queues[owner];
	if (queue_of[request->state])
		join_queue(request, clock_ns);
}

void state_waive_wait(struct tracked_request *request, int64_t clock_ns)
{
	request->queued_clock_ns = clock_ns;
}

void state_charge_wait(struct tracked_request *request, enum queue queue, int64_t ns)
{
	request->queues[queue].ns += (double)ns;
}
