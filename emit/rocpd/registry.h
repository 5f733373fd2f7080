/* The rows that events point at. Each is made when it is first asked for. */
#ifndef EMIT_ROCPD_REGISTRY_H
#define EMIT_ROCPD_REGISTRY_H

#include <jansson.h>

#include "account/records.h"
#include "emit/rocpd/database.h"

struct thread_rows {
	int64_t process, thread;
};

struct device_rows {
	int64_t agent, code_object;
};

struct context_rows {
	int64_t stream, symbol, name;
};

struct frequency_rows {
	int64_t track, pmc;
};

struct registry {
	struct database *database;
	json_t *strings;
	struct map processes, threads, queues, contexts;
	struct device_rows devices[MAX_ENGINES];
	int64_t agents, engine_tracks[MAX_ENGINES];
	struct frequency_rows frequency;
};

/* Borrows the database, and adds the node and the unknown thread to it. */
void registry_start(struct registry *registry, struct database *database);

int64_t registry_string(struct registry *registry, const char *text);

/* A NULL task is the unknown thread. */
struct thread_rows registry_thread(struct registry *registry, const struct task *task);

struct device_rows registry_device(struct registry *registry, const struct engine *engine);
int64_t registry_track(struct registry *registry, const struct engine *engine);
int64_t registry_queue(struct registry *registry, const struct engine *engine, int64_t process);
struct context_rows registry_context(struct registry *registry, const struct slice *slice);
struct frequency_rows registry_frequency(struct registry *registry);

/* Fills in what only the end of the trace settles: the engines' names and accuracy. */
void registry_finish(struct registry *registry, const struct overview *overview);

void registry_release(struct registry *registry);

#endif
