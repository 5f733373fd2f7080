/* The kernel's records in a perf.data: samples, names of tasks, and losses. */
#ifndef PARSE_PERF_SAMPLES_H
#define PARSE_PERF_SAMPLES_H

#include "parse/binary/formats.h"
#include "parse/binary/rounds.h"
#include "parse/perf/chains.h"
#include "parse/trace.h"

#define RECENT_IDS 1024

struct samples {
	struct trace *trace;
	struct rounds rounds;
	int64_t last_ns_by_cpu[MAX_CPUS + 1]; /* only for frames */
	uint32_t backward_cpu;
	int64_t other_cpus_ns; /* the latest start of the CPUs before that one */
	struct formats formats;
	struct perf_chains chains;
	bool has_stacks; /* that are wanted */
	ARRAY(struct attribute *) attributes;
	size_t listed; /* how many attributes the trace has been told of */
	struct map attributes_by_id;
	struct map last_values; /* of the counters, by id */
	int64_t time_ns;	/* of the last record that had one */
	bool lacks_formats, lacks_fields;
	uint64_t lost_in_totals;
	struct recent_id {
		uint64_t id;
		struct attribute *attribute;
	} recent_ids[RECENT_IDS];
};

/* `samples` must be zeroed. */
void samples_init(struct samples *samples, struct trace *trace);

/* `attr` is a perf_event_attr of any size, and `ids` its events' ids. False if they are damaged. */
bool samples_add_attribute(struct samples *samples, struct span attr, struct span ids);

/* Takes perf's EVENT_DESC, which alone names the events of PMUs. False if it is damaged. */
bool samples_read_names(struct samples *samples, struct span description);

/* Takes a record at which samples_read_many() has stopped. False if it is damaged. */
bool samples_read(struct samples *samples, struct record record);

/* Takes whole samples from the start of `records`, up to any other record. Returns their bytes. */
size_t samples_read_many(struct samples *samples, struct span records);

/* After the last record. */
void samples_finish(struct samples *samples);
void samples_release(struct samples *samples);

#endif
