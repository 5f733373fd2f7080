/*
 * The devices, engines, counters and tasks that a trace names. An entry never moves or changes once
 * it is made, so events may point at it from another thread. Only a live run forgets tasks.
 */
#ifndef PARSE_CATALOG_H
#define PARSE_CATALOG_H

#include "base/error.h"
#include "base/hardware.h"
#include "base/map.h"
#include "base/pool.h"
#include "base/span.h"

#define MAX_COUNTERS 256
#define MAX_TASKS 100000

/* The name of a task in the kernel, with its NUL. */
#define COMM_BYTES 16

#define ANY_CLASS "engine"

/* What a driver tells account/ about its events. Each text is NULL where it does not apply. */
struct driver {
	const char *name;	    /* also names a device that the events leave unnamed */
	const char *loose_hint;	    /* what to record when most ends come late */
	const char *unplaced_hint;  /* what to record when jobs are not placed on an engine */
	const char *frequency_hint; /* what to record for the frequency */
	const char *completed_at_dispatch_reason; /* why jobs may be reported done at once */
	bool skips_ids;				  /* for work that is no request */
	bool has_firmware_scheduler;		  /* wherever its trace shows no ports */
};

struct device_info {
	uint16_t index;
	bool named;
	char *name;
	const struct driver *driver;
};

enum engine_kind {
	ENGINE_REAL,
	ENGINE_VIRTUAL,	 /* stands for any of several */
	ENGINE_UNPLACED, /* stands in until another event names the engine */
};

/* What a ring's name hides. */
struct ring_traits {
	bool side_by_side;	 /* several jobs run at once under this name */
	bool outside_gpu;	 /* its work runs on the CPU, or on an accelerator */
	const char *priority_of; /* rings that agree in this are priorities of one engine */
	/* Takes a stand-in's jobs that are never placed, in a trace that has placements. */
	const struct engine_info *never_placed;
};

struct engine_info {
	uint16_t index;
	enum engine_kind kind;
	struct ring_traits traits;
	char *name;
	char *class_name;     /* "vcs" for vcs1 */
	char *ring;	      /* as the trace spells it */
	char *class_instance; /* "2:1", or empty */
	const struct device_info *device;
	const struct driver *driver; /* the device's may be only the scheduler */
};

enum counter_unit {
	/* Of an engine. */
	COUNTER_BUSY_NS,
	COUNTER_BUSY_TICKS,
	COUNTER_ALL_TICKS,
	/* Of a GPU. */
	COUNTER_MEGACYCLES,
	COUNTER_AWAKE_NS,
	COUNTER_MHZ, /* each reading adds the frequency of that moment */
};

/* An event of a GPU's PMU. */
struct counter_info {
	uint16_t index;
	uint16_t pmu_index; /* that of its PMU's first counter */
	enum counter_unit unit;
	const struct driver *driver;
	char *pmu;
	char *device; /* as the driver's tracepoints name it; NULL if that is unknown */
	char *engine; /* NULL for a counter of the GPU */
};

struct task {
	int32_t tid, pid;	     /* -1 if unknown */
	char *comm;		     /* UTF-8; NULL if unknown */
	struct task *older;	     /* the one that was made before it */
	const struct thread *thread; /* which account/ alone reads and writes */
	bool is_forgotten;	     /* which it sets */
};

struct catalog {
	struct error *error;
	uint32_t version; /* never 0; it changes with each new key of an engine */
	size_t device_count, engine_count, counter_count;
	struct device_info devices[MAX_ENGINES];
	struct engine_info engines[MAX_ENGINES];
	struct counter_info counters[MAX_COUNTERS];
	bool lists_counters;  /* also those that stay at 0 */
	bool has_user_queues; /* read it only once the reader has stopped */
	struct map engines_by_key, tasks, timelines, comms;
	struct task *newest_task;
	struct pool task_pool;
	uint32_t task_version; /* a task that was found under another may have gone */
};

struct engine_spec {
	const struct driver *driver;
	struct span device; /* empty if unnamed */
	struct span name;
	enum engine_kind kind;
	struct ring_traits traits;
	const char *class_name, *ring, *class_instance; /* optional */
};

/* A key is whatever two numbers a driver derives from an event's fields, to skip the naming. */
static inline const struct engine_info *catalog_find_engine(const struct catalog *catalog,
							    uint64_t a, uint64_t b)
{
	return map_get(&catalog->engines_by_key, a, b);
}

/* Past a limit these set the catalog's error, and return the first engine or no task. */
const struct engine_info *catalog_add_engine(struct catalog *catalog, uint64_t a, uint64_t b,
					     const struct engine_spec *spec);
const struct task *catalog_task(struct catalog *catalog, int32_t tid, int32_t pid,
				struct span comm);

/* Only between batches, and if no other thread reads. */
void catalog_forget_tasks(struct catalog *catalog);

/* A lasting copy of a fence's timeline. NULL once there are too many. */
const char *catalog_timeline(struct catalog *catalog, struct span name);

/* The same for the name of a task, whose bytes stay as they are. Equal names have one address. */
const char *catalog_comm(struct catalog *catalog, struct span comm);

/* Takes over the texts. NULL past the limit. */
const struct counter_info *catalog_add_counter(struct catalog *catalog,
					       struct counter_info counter);

void catalog_release(struct catalog *catalog);

#endif
