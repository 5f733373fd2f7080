/* What a timeline draws while the trace streams by, given the window, --skip-box and the caps. */
#ifndef EMIT_TIMELINE_BOXES_H
#define EMIT_TIMELINE_BOXES_H

#include "emit/format.h"

static inline bool clip_touches(const struct window *window, int64_t start_ns, int64_t end_ns)
{
	return window->start_ns != UNKNOWN && end_ns >= window->start_ns &&
	       start_ns <= window->to_ns;
}

/* Cuts the stretch to the window. False if it lies outside, or if its start is UNKNOWN. */
static inline bool clip_stretch(const struct window *window, struct stretch *stretch)
{
	if (stretch->start_ns == UNKNOWN || stretch->end_ns < stretch->start_ns ||
	    !clip_touches(window, stretch->start_ns, stretch->end_ns))
		return false;
	stretch->start_ns = max_ns(stretch->start_ns, window->start_ns);
	stretch->end_ns = min_ns(stretch->end_ns, window->to_ns);
	return true;
}

/* For a request's last record. */
static inline bool clip_keeps_request(const struct window *window, const struct request *request)
{
	return request->in_window ||
	       (request->done_ns != UNKNOWN &&
		clip_touches(window, request->id->first_ns,
			     request->done_ns + max_ns(request->stage_ns[STAGE_CTXSAVE], 0)));
}

/* It lasts as long as its request. All but the first two fields are the timeline's to fill. */
struct id_entry {
	uint64_t number;
	int64_t index;
	int64_t first_start_ns, last_end_ns, execute_ns, ctxsave_ns;
};

/* The requests that a timeline has taken in, numbered from 0. Zero it to start. */
struct id_table {
	uint64_t cap; /* 0 for none */
	int64_t count;
	bool capped; /* a request was turned away */
	ARRAY(struct id_entry) by_slot;
};

/* These give NULL for a request that is not, or cannot be, in the table. */
struct id_entry *id_table_find(struct id_table *ids, const struct request_id *request);
struct id_entry *id_table_admit(struct id_table *ids, const struct request_id *request);

struct request_box {
	enum box kind;
	struct stretch stretch;
	const struct request_id *request;
	const struct engine *engine;
	const struct thread *thread; /* who waited, or else who added the request */
	bool begins_execution;	     /* the first execute box of its request */
};

/* Turns requests into boxes. An output whose state starts with this may use the callbacks. */
struct boxes {
	struct output *output;
	void (*draw)(struct output *output, const struct request_box *box);
	struct id_table ids;
	uint64_t count;
	bool drawn_on[MAX_ENGINES];
};

void boxes_start(struct boxes *boxes, struct output *output,
		 void (*draw)(struct output *output, const struct request_box *box));

void boxes_see_slice(void *output, const struct slice *slice);
void boxes_see_request(void *output, const struct request *request);
void boxes_see_wait(void *output, const struct wait *wait);

/* Counts a box that belongs to no request. False if it is past the cap. */
bool boxes_take_room(struct boxes *boxes);

/* Whether the output must name this engine. */
bool boxes_show_engine(const struct boxes *boxes, const struct engine *engine);

/* Writes the object members that say how far to trust the timeline. */
void boxes_write_caveats(const struct boxes *boxes, const struct summary *summary);

/* The `release` of such an output. */
void boxes_release(struct output *output);

#endif
