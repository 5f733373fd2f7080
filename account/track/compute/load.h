/* Follows what each stream of a profile has to do. Gives the engines' states, and sums their time.
 */
#ifndef ACCOUNT_TRACK_COMPUTE_LOAD_H
#define ACCOUNT_TRACK_COMPUTE_LOAD_H

#include "account/records.h"

struct stream_load {
	struct engine_state state; /* with the request that holds the engine, while one does */
	int64_t held_until_ns;	   /* by that request */
	uint32_t running, selected_running, queued;
	int64_t counted_ns;
	bool has_changed;
};

/* Zero it to start, and set the first two. */
struct load {
	struct records *records;
	struct stretch window;
	int64_t now_ns;
	struct gpu_meter gpu;
	int64_t gpu_idle_since_ns;
	size_t changed_count;
	uint16_t changed[MAX_ENGINES];
	struct stream_load streams[MAX_ENGINES];
};

/* Moves on to a time, which must not lie back. The changes below take place at that time. */
void load_advance(struct load *load, int64_t time_ns);

/* `more` is 1 or -1. */
void load_count_queued(struct load *load, const struct client *client, int32_t more);
void load_count_waiting(struct load *load, const struct engine *engine, int32_t more);

/* For work that takes some time. Returns the GPU's gap that it ends, which may have no length. */
struct stretch load_start(struct load *load, const struct client *client,
			  const struct request_id *request, int64_t end_ns);
void load_stop(struct load *load, const struct client *client);

/* Sets the usage of the engines and of the GPU. */
void load_finish(struct load *load);

#endif
