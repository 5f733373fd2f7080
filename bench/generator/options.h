/* The generator's command line. */
#ifndef BENCH_GENERATOR_OPTIONS_H
#define BENCH_GENERATOR_OPTIONS_H

#include "bench/generator/support.h"

#define MOST_THREADS 1000

struct options {
	const struct kernel *kernel;
	const struct format *format;
	const char *truth_path;
	uint64_t seed;
	/* Clients stop at whichever of these two comes first. */
	int64_t duration_ns;
	uint64_t requests;
	uint32_t contexts;
	uint32_t in_flight;
	uint32_t switches; /* 0 unless the game is played */
	uint32_t threads;
	uint32_t warmup;
	uint32_t spread_pct;
	double scale;
	int64_t timeslice_ns;
	int64_t long_job_ns;
	int64_t kill_ns;
	bool virtual_engines;
	bool wrap;
	bool nanoseconds;
};

/* Exits after --help, and on wrong usage. */
struct options options_parse(int argc, char **argv);

#endif
