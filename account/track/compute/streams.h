/* The engines, contexts, threads and clients of a profile. A stream is an engine. */
#ifndef ACCOUNT_TRACK_COMPUTE_STREAMS_H
#define ACCOUNT_TRACK_COMPUTE_STREAMS_H

#include "account/records.h"
#include "parse/compute/profile.h"

/* One process's use of one stream. Its ctx is its index plus one. */
struct stream_context {
	struct engine *engine;
	int32_t pid;
	uint32_t last_seqno;
	int64_t busy_until_ns;
};

struct stream_client {
	struct client client;
	uint32_t context;
};

/* Zero it to start. */
struct gpu_streams {
	ARRAY(const struct thread *) threads; /* by the profile's index; NULL for the unknown one */
	ARRAY(struct stream_context) contexts;
	struct map clients, context_indexes;
	struct names class_names;
};

/* Once the launches are joined. False, with the error set, if the profile passes a limit. */
bool streams_add_all(struct gpu_streams *streams, const struct compute_profile *profile,
		     struct records *records, struct error *error);

static inline struct stream_client *streams_client(const struct gpu_streams *streams,
						   const struct operation *operation)
{
	return map_get(&streams->clients, operation->thread, operation->stream);
}

void streams_release(struct gpu_streams *streams);

#endif
