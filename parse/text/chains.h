/*
 * The call chains of perf script, whose frames follow their event's line:
 *
 *   <TAB>ffffffff8acf5dbc __schedule+0x5bc ([kernel.kallsyms])
 *   <TAB>           ee137 read+0x7 (/usr/lib/x86_64-linux-gnu/libc.so.6)
 */
#ifndef PARSE_TEXT_CHAINS_H
#define PARSE_TEXT_CHAINS_H

#include "parse/event.h"
#include "parse/stack/stacks.h"

/* Zero it to start, and set `stacks`. */
struct text_chain {
	struct stacks *stacks;
	struct event last; /* of the batches so far, and then the one that the chain belongs to */
	bool is_open, is_wanted;
	uint64_t inlined_address; /* of the last frame if that is inlined; or else 0 */
	struct chain chain;
};

/* False if the line is no frame. `time_ns` is that of the last line that had a time. */
bool text_chain_read(struct text_chain *text, struct span line, int64_t time_ns,
		     struct batch *batch);

/* Adds at most one event. */
void text_chain_close(struct text_chain *text, struct batch *batch);

/* Before the batch is handed on, as the chain of its last event may yet come. */
void text_chain_see_batch(struct text_chain *text, const struct batch *batch);

/* A sample without a chain has its one frame on its own line. NULL if `payload` is none. */
struct stack *text_chain_of_payload(struct text_chain *text, struct span payload);

#endif
