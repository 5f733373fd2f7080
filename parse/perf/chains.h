/*
 * The call chains of a perf.data, and the mappings that tell which file an address is in. Both come
 * out of order, so they are first read as events, and matched once those are sorted.
 */
#ifndef PARSE_PERF_CHAINS_H
#define PARSE_PERF_CHAINS_H

#include "parse/event.h"
#include "parse/perf/records.h"
#include "parse/stack/stacks.h"

/* Zero it to start, and set `stacks`. */
struct perf_chains {
	struct stacks *stacks;
	struct map spaces; /* the mappings of each process, by pid */
};

/* `words` are a sample's call chain, or its one address. The frames of a program get no image. */
struct stack *perf_chains_read(struct perf_chains *chains, struct span words);

/* Takes a sideband record. False if it changes no process's mappings. */
bool perf_chains_read_mapping(struct perf_chains *chains, struct record record,
			      struct event *event);

/* Takes one record of perf's list of build ids. */
void perf_chains_read_build_id(struct perf_chains *chains, struct record record);

/* Takes the mappings out of the batch, from event `first` on, and gives the stacks their images. */
void perf_chains_place(struct perf_chains *chains, struct batch *batch, size_t first);

void perf_chains_release(struct perf_chains *chains);

#endif
