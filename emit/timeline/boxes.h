/* What a timeline draws while the trace streams by, given the window, --skip-box and the caps. */
#ifndef EMIT_TIMELINE_BOXES_H
#define EMIT_TIMELINE_BOXES_H

#include "emit/format.h"
#include "emit/timeline/clip.h"
#include "emit/timeline/id_table.h"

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
