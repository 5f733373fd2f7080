/*
 * What the engines really did, one JSON object a line. Each has a "type": request, execute,
 * ctxsave, wait, cancelled, frequency, mark or late_frame. Without a file, these functions do
 * nothing.
 */
#ifndef BENCH_GENERATOR_TRUTH_H
#define BENCH_GENERATOR_TRUTH_H

#include "bench/generator/model.h"

FILE *truth_open(const char *path);
void truth_close(FILE *truth);

/* Each of these describes something that ends or happens now. */
void truth_request(const struct simulation *simulation, const struct request *request, bool merged);
void truth_cancelled(const struct simulation *simulation, const struct request *job);
void truth_span(const struct simulation *simulation, const char *type,
		const struct request *request, int64_t start_ns);
void truth_frequency(const struct simulation *simulation);
void truth_mark(const struct simulation *simulation, const char *text);

/* Of the frame that begins now. `culprit` may be empty. */
void truth_late_frame(const struct simulation *simulation, const char *cause, const char *culprit);

#endif
