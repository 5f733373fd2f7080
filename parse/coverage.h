/* The time in which a recording ran, going by its events of every kind, known or not. */
#ifndef PARSE_COVERAGE_H
#define PARSE_COVERAGE_H

#include "base/hardware.h"
#include "base/units.h"

struct coverage {
	int64_t first_ns, last_ns; /* UNKNOWN before the first event */
	int64_t last_cpu_ns;	   /* the latest of the CPUs' first events, or UNKNOWN */
	bool overrun;		   /* the trace says that a CPU's buffer lost its start */
};

/* Zero it to start. */
struct cpu_set {
	bool has[MAX_CPUS];
};

static inline void coverage_see_event(struct coverage *coverage, int64_t time_ns)
{
	/* As an unsigned number, UNKNOWN is later than any time. */
	if ((uint64_t)time_ns < (uint64_t)coverage->first_ns)
		coverage->first_ns = time_ns;
	coverage->last_ns = max_ns(coverage->last_ns, time_ns);
}

/* Returns whether this is the CPU's first event. A number from MAX_CPUS on means none. */
static inline bool coverage_see_cpu(struct coverage *coverage, struct cpu_set *seen, uint32_t cpu,
				    int64_t time_ns)
{
	if (cpu >= MAX_CPUS || seen->has[cpu])
		return false;
	coverage->last_cpu_ns = max_ns(coverage->last_cpu_ns, time_ns);
	return seen->has[cpu] = true;
}

#endif
