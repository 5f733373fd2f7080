/* The state of the simulated machine. */
#ifndef BENCH_GENERATOR_MODEL_H
#define BENCH_GENERATOR_MODEL_H

#include <stdio.h>
#include <sys/queue.h>

#include "bench/generator/agenda.h"
#include "bench/generator/format.h"
#include "bench/generator/kernel.h"
#include "bench/generator/options.h"

enum engine_id {
	RENDER,
	COPY,
	DECODE,
	ENCODE,
	ENHANCE,
	ENGINE_COUNT
};
enum priority {
	PRIORITY_NORMAL,
	PRIORITY_DISPLAY,
	PRIORITY_COUNT
};

struct request {
	uint64_t id;
	uint32_t slot; /* reused, as the address of its fence is */
	uint32_t seqno, global;
	uint64_t job_id;
	struct context *context;
	struct engine *engine; /* NULL until a virtual engine's request is placed */
	struct request *next;  /* in its context, or among the spare ones */
	struct request *next_on_ring;
	/* A job holds on to its blocker's fence, and so to its address, until it has been run. */
	struct request *dependent, *blocker;
	int64_t add_ns, submit_ns, remaining_ns;
	int64_t unblocked_ns, run_ns; /* of a job; the second is 0 until it has been run */
	bool blocked, submitted, awaited, met_blocker, retired;
};

struct context {
	struct client *client;
	struct engine *engine;
	uint32_t index, ctx, seqno;
	uint64_t added;
	enum priority priority;
	struct request *oldest, *newest, *unsubmitted; /* of the unfinished ones */
	int64_t last_retire_ns, last_ready_ns;
	bool is_virtual;
	bool scheduled; /* in an engine's queue or port */
	bool has_run;
	TAILQ_ENTRY(context) link;
};

/* A run: the unfinished requests of a context, up to `last`. */
struct port {
	struct context *context;
	struct request *last;
	uint32_t length;
};

struct engine {
	const char *name, *class_name;
	uint32_t class, instance, xe_class, ring_number;
	uint32_t global;
	uint64_t jobs;
	struct request *running;
	int64_t paused_until_ns; /* the driver gives it nothing before this */
	int64_t since_ns;	 /* the start of the running slice, or of the context save */

	/* Execlists. */
	TAILQ_HEAD(, context) queues[PRIORITY_COUNT];
	struct port ports[2];
	bool saving;
	int64_t timeslice_end_ns;

	/* A ring: ready requests in order, of which the hardware has `load`, up to `withheld`. */
	struct request *first, *last, *withheld;
	uint32_t load;
};

struct client {
	const struct profile *profile;
	struct task task;
	char timeline[32];
	struct context *contexts; /* `copies` for each stage of its frame */
	uint32_t copies;
	uint32_t stage, added_in_stage, in_flight;
	uint64_t frames;
	int64_t frame_start_ns, wait_start_ns;
	struct request *latest; /* NULL once it is done */
	bool doomed, killed;
};

typedef void request_fn(struct simulation *simulation, struct request *request);

struct simulation {
	const struct options *options;
	const struct kernel *kernel;
	request_fn *submit, *see_done; /* of the engines, and of the clients */
	struct agenda agenda;
	struct tracer *tracer;
	FILE *truth;
	uint64_t random;
	int64_t start_ns, now_ns;
	struct engine engines[ENGINE_COUNT];
	struct client *clients;
	struct game *game; /* in their place; or NULL */
	struct request *spare_requests;
	uint32_t slots;
	uint64_t requests;
	uint32_t mhz;
	uint64_t vblanks;
};

extern const struct task idle_task, worker_task;

/* Rounds up to the resolution of the trace's clock, so that the trace can tell the exact truth. */
int64_t model_round(const struct simulation *simulation, int64_t ns);
int64_t model_random_ns(struct simulation *simulation, int64_t low_ns, int64_t high_ns);
void model_after(struct simulation *simulation, int64_t delay_ns, action_fn *action, void *subject);

/* Whether the clients have added all that they should. */
bool model_is_over(const struct simulation *simulation);

#endif
