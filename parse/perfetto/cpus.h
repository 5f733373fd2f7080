/* Follows each CPU from bundle to bundle, to find where a round ends and where events are lost. */
#ifndef PARSE_PERFETTO_CPUS_H
#define PARSE_PERFETTO_CPUS_H

#include "parse/perfetto/bundle.h"

struct bundled_cpu {
	struct running running;
	int64_t last_ns;
	uint64_t pass;	/* in which it last had a bundle; 0 before its first */
	uint64_t drops; /* how many there had been by then */
};

/* Perfetto reads all CPUs in a pass, and writes bundles for those that have events. */
struct cpus {
	struct trace *trace;
	struct rounds *rounds;
	ARRAY(struct bundled_cpu) all;
	uint32_t last_cpu;
	size_t turn_start; /* the length of the round when that CPU got its turn */
	uint64_t pass, drops;
	int64_t whole_until_ns; /* the newest event before this pass */
	bool awaits_tree;	/* so the first round should go on, if memory allows */
	bool has_start;		/* the writer's first packet is there */
	bool tells_ends;	/* bundles say where the one before them ended */
};

void cpus_init(struct cpus *cpus, struct trace *trace, struct rounds *rounds);

/* Whether the round is long enough to end with its pass. */
bool cpus_fill_round(const struct cpus *cpus);

/* Call these in turn for each bundle. The first may end the round, which must then be taken. */
void cpus_await(struct cpus *cpus, const struct bundle *bundle);
void cpus_read(struct cpus *cpus, struct bundle *bundle);

/* Packets are missing before the one that is to be read. */
void cpus_see_drop(struct cpus *cpus);

void cpus_add_loss(struct cpus *cpus, uint64_t events, int64_t time_ns);

#endif
