/* The scanner for the usual line: no regex, no allocation, and nothing looked for twice. */
#ifndef PARSE_TEXT_SCAN_H
#define PARSE_TEXT_SCAN_H

#include "parse/io/source.h"
#include "parse/text/layout.h"
#include "parse/text/times.h"

/* Only a CPU that starts within the look-ahead can move the window, and looking costs time. */
#define CPU_WATCH_LINES 32768

#define NO_SECONDS UINT64_MAX

struct scan {
	struct source *source;
	struct trace *trace;
	struct layouts layouts;
	struct times times;
	uint64_t seconds_text;	/* the last seconds and the space before them, if they fit */
	uint32_t seconds_shift; /* drops what else is in their word, such as the CPU's number */
	size_t seconds_digits;
	int64_t seconds_ns;
};

/*
 * Reads lines until the batch is full, or up to one that is not whole, fits no layout, is the first
 * of its CPU or has a time far from the last.
 */
typedef void scan_fn(struct scan *scan, struct batch *batch);

scan_fn scan_portable;

/* NULL if this processor lacks the instructions. */
scan_fn *scan_with_vectors(void);

#endif
