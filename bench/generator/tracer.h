/* Turns the model's steps into the records of the kernel's tracepoints. */
#ifndef BENCH_GENERATOR_TRACER_H
#define BENCH_GENERATOR_TRACER_H

#include "bench/generator/model.h"

struct tracer *tracer_new(const struct options *options, const struct tracepoint *of_game);
bool tracer_shows(const struct tracer *tracer, enum step step);

/* Completes the output and frees the tracer. */
void tracer_finish(struct tracer *tracer);

/* `detail` is the value of the fields that are FROM_DETAIL. */
void trace_request(struct simulation *simulation, enum step step, const struct task *task,
		   const struct request *request, uint64_t detail);
void trace_machine(struct simulation *simulation, enum step step, const struct task *task,
		   uint64_t detail);
void trace_cpu(struct simulation *simulation, enum step step, const struct task *task,
	       const struct task *other, enum task_state state);

/* An interrupt wakes a task, while another one runs. */
void trace_timer(struct simulation *simulation, const struct task *running,
		 const struct task *woken);
void trace_mark(struct simulation *simulation, const struct task *task, const char *text);

#endif
