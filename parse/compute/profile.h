/*
 * What a profiler of CUDA or ROCm recorded, as whole intervals. Such files are not in time order,
 * so the importers fill one of these, and account/ reads it when the input has ended.
 */
#ifndef PARSE_COMPUTE_PROFILE_H
#define PARSE_COMPUTE_PROFILE_H

#include "base/error.h"
#include "base/map.h"
#include "base/units.h"

/* Each is -1 if it is unknown. */
struct host_thread {
	int32_t pid, tid;
};

struct stream_key {
	int64_t device, number;
};

struct gpu_stream {
	const char *device, *name;
	const char *accuracy; /* NULL unless the file states it */
};

/* A kernel, a copy or a fill. Here and below, names, threads and streams are indexes. */
struct operation {
	int64_t start_ns, end_ns;
	int64_t correlation; /* that of its launch, or UNKNOWN */
	int64_t launch_ns;   /* account/ sets this, and `waits` */
	uint32_t name, thread, waits;
	uint16_t stream;
	bool is_unfinished;
};

/* A call of the runtime or the driver, which may have launched work. */
struct api_call {
	int64_t correlation, start_ns;
	int32_t pid;
	uint32_t thread;
};

/* A call in which a thread waited for the GPU. */
struct sync_call {
	int64_t start_ns, end_ns, correlation;
	uint32_t thread;
	uint32_t context, operation; /* account/ sets these */
};

/* An annotation or an operator, on its thread. */
struct host_span {
	int64_t start_ns, end_ns;
	uint32_t name, thread;
	uint32_t outer; /* account/ sets this */
};

/* Zero it to start, and set `error`. */
struct compute_profile {
	struct error *error;
	ARRAY(char *) names; /* in UTF-8 */
	ARRAY(struct host_thread) threads;
	ARRAY(struct gpu_stream) streams;
	ARRAY(struct operation) operations;
	ARRAY(struct api_call) calls;
	ARRAY(struct sync_call) syncs;
	ARRAY(struct host_span) spans;
	int64_t first_ns, last_ns; /* of all of those, but for starts at 0 */
	uint64_t unreadable_work;  /* records that were left out, and may have been GPU work */
	const char *unseen_work;   /* a sentence on work that the profiler has dropped, or NULL */

	struct map name_indexes, thread_indexes, stream_indexes, thread_names, synced_streams;
};

static inline bool compute_is_interval(int64_t start_ns, int64_t end_ns)
{
	return start_ns >= 0 && end_ns >= start_ns && end_ns < LATEST_NS;
}

/* These give an index, and add what is new. An id is negative if it is unknown. */
uint32_t compute_name(struct compute_profile *profile, struct span name);
uint32_t compute_thread(struct compute_profile *profile, int64_t pid, int64_t tid);

/* Unless `names` is given, a new stream is called after its key. Past the limit, sets the error. */
uint16_t compute_stream(struct compute_profile *profile, struct stream_key key,
			const struct gpu_stream *names);

/* A negative `tid` stands for the process. */
void compute_name_thread(struct compute_profile *profile, int64_t pid, int64_t tid,
			 struct span name);

/* The thread's own name, or else its process's. NULL if the profile has neither. */
const char *compute_thread_name(const struct compute_profile *profile, struct host_thread thread);

/* The operation must be an interval. Calls and spans that are none are left out. */
void compute_add_operation(struct compute_profile *profile, struct operation operation);
void compute_add_call(struct compute_profile *profile, struct sync_call call, bool waits);
void compute_add_span(struct compute_profile *profile, struct host_span span);

/* Whether a function of CUDA, HIP or Level Zero blocks until the GPU has done some work. */
bool compute_call_waits(struct span function);

/* Notes the one stream for which the call of this correlation waited. */
void compute_add_synced_stream(struct compute_profile *profile, int64_t pid, int64_t correlation,
			       struct stream_key key);

/* That stream's index, or -1 if it is unknown or has no work. */
int32_t compute_synced_stream(const struct compute_profile *profile, const struct sync_call *sync);

/* Leaves out the work that the profiler had no time for. Returns how much that was. */
uint64_t compute_drop_untimed(struct compute_profile *profile);

void compute_shift(struct compute_profile *profile, int64_t by_ns);

/* Accepts NULL. */
void compute_free(struct compute_profile *profile);

#endif
