/* All that a trace.dat says about its events: see trace-cmd.dat.v6(5) and trace-cmd.dat.v7(5). */
#ifndef PARSE_DAT_HEADER_H
#define PARSE_DAT_HEADER_H

#include "parse/binary/formats.h"
#include "parse/dat/file.h"
#include "parse/dat/pages.h"
#include "parse/dat/threads.h"

/*
 * trace-cmd does not keep the kernel's saved_tgids. gpuvis has it in an option of this number, and
 * --trace appends it as a section of this number, which ends with its own offset and this mark.
 */
#define DAT_SAVED_TGIDS 32
#define DAT_TGIDS_MARK "tgids\0\0"

/* Zero it to start. */
struct dat_header {
	struct formats formats;
	struct tasks tasks;
	struct dat_clock clock;
	size_t long_bytes;		  /* the kernel's */
	ARRAY(struct dat_extent) extents; /* each instance's CPUs in turn */
};

/* False with the trace's error set. */
bool dat_header_read(struct dat_header *header, struct dat_file *file);
void dat_header_release(struct dat_header *header);

#endif
