/* The records of one CPU, from the pages of ftrace's ring buffer as a trace.dat keeps them. */
#ifndef PARSE_DAT_PAGES_H
#define PARSE_DAT_PAGES_H

#include "parse/dat/file.h"

/* Turns the ring buffer's times into nanoseconds. */
struct dat_clock {
	uint32_t multiplier, shift; /* 0 where they are nanoseconds already */
	uint64_t offset_ns;	    /* wraps, if it is negative */
};

struct dat_extent {
	uint64_t offset, size;
	uint32_t cpu;
	size_t page_bytes;
	bool compressed;
};

/* What all the CPUs of a file share. */
struct dat_pages {
	struct dat_file *file;
	struct dat_clock clock;
	size_t long_bytes;
	struct kbuffer *kbuffer;
	size_t unpacked_bytes; /* that the CPUs hold */
};

/* Zero it to start, and set `extent`. Free `bytes.items` to end. */
struct dat_cpu {
	struct span record;
	int64_t time_ns;
	uint64_t missed; /* events before the record; the caller clears it */

	struct dat_extent extent; /* what is still to be read */
	uint64_t chunks;	  /* the same, once `counted` */
	bool counted;
	struct bytes bytes;
	uint64_t bytes_offset;
	char *page, *next, *end;
	uint64_t clock;
};

void dat_pages_init(struct dat_pages *pages, struct dat_file *file, struct dat_clock clock,
		    size_t long_bytes);

/* Moves on to the CPU's next record. False at its end, or with the trace's error set. */
bool dat_pages_next(struct dat_pages *pages, struct dat_cpu *cpu);

/* Says what is wrong with the CPU's record, in the trace's error. Returns false. */
bool dat_pages_damaged(const struct dat_pages *pages, const struct dat_cpu *cpu, const char *what);

void dat_pages_release(struct dat_pages *pages);

#endif
