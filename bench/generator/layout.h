/* The binary layout of tracepoint records, and the "tracing data" that describes it to a reader. */
#ifndef BENCH_GENERATOR_LAYOUT_H
#define BENCH_GENERATOR_LAYOUT_H

#include "bench/generator/buffer.h"
#include "bench/generator/format.h"
#include "bench/generator/options.h"

#define PAGE_BYTES 4096

/* The number that the kernel has for this type of event. */
uint32_t layout_id(const struct probe *probe);

/* Both want an empty buffer. The tracing data stops before the saved command lines. */
void layout_add_record(struct buffer *out, const struct record *record);
void layout_add_tracing_data(struct buffer *out, const char *version,
			     const struct probe *const *types, uint32_t count);

/* Moves a tracefs file into the output, behind its length. */
void layout_add_file(struct buffer *out, struct buffer *file);

#endif
