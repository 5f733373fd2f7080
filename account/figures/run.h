/* All that is known of a run. metrics.c has the table that describes it. */
#ifndef ACCOUNT_FIGURES_RUN_H
#define ACCOUNT_FIGURES_RUN_H

#include "account/figures/figure.h"
#include "account/figures/warnings.h"

#define JSON_FORMAT "trace2stats"
#define JSON_VERSION 1

struct statistics {
	enum certainty certainty;
	struct figure count, total_ns, mean_ns, stddev_ns, p50_ns, p95_ns, p99_ns, max_ns;
};

struct counted_figures {
	enum certainty certainty;
	struct figure busy_ns, busy_pct, idle_pct;
};

/* A cause that has nothing is absent. */
struct by_cause {
	enum certainty certainty;
	struct figure of[CAUSE_COUNT];
};

struct window_figures {
	struct figure start_ns, end_ns, duration_ns, unrecorded_ns;
};

struct gpu_figures {
	struct figure busy_ns, busy_pct, idle_pct, mean_busy_mhz;
};

struct engine_figures {
	char *name;
	enum accuracy accuracy;
	struct figure in_gpu;
	struct figure requests, requests_per_s, unfinished, partial, cancelled, merged, preemptions;
	struct figure in_flight_ns;
	struct figure prompt_end_pct, busy_ns, busy_pct, idle_pct;
	struct figure idle_runnable_pct, idle_blocked_pct, idle_empty_pct;
	struct figure runnable_pct, queued_pct, wait_pct;
	struct statistics stages[STAGE_COUNT];
	uint32_t doubts, possible_doubts;
	struct counted_figures counted;
};

struct class_figures {
	char *name;
	struct figure engines, busy_pct;
	struct counted_figures counted;
};

struct event_figures {
	char *name;
	struct figure count;
};

struct input_figures {
	struct figure events;
	LIST(struct event_figures) event_counts;
	struct figure malformed_lines, lost_events, suspected_loss, out_of_order, damaged;
};

struct machine {
	char *kernel;
	LIST(char *) devices;
};

/* A thread's or a process's use of one engine. */
struct client_figures {
	char *comm, *engine;
	struct figure tid, pid, requests, busy_ns, busy_pct;
	const char *process_name; /* lent by the trace, until the processes are summed */
};

/* All the requests of one name. */
struct kernel_figures {
	char *name;
	struct figure count, total_ns, pct, mean_ns, stddev_ns, tail_pct;
};

/* A finding or a warning. */
struct message {
	char *code, *message;
};

struct culprit_figures {
	char *comm, *engine;
	struct figure tid, ctx, seqno, cpu, ns, request_ns;
	char *function, *library, *source_line, *callee;
	struct figure code_pct; /* the share of `ns` in the function, or else in the library */
};

struct link_figures {
	struct figure start_ns, duration_ns;
	enum cause cause;
	char *comm, *function, *library;
	struct figure tid, ctx, seqno;
	LIST(char *) waiters;
};

/* What the late frames of one cause, and of one culprit or function, took beyond their target. */
struct loss_figures {
	enum cause cause;
	char *comm, *function, *library;
	struct figure late, lost_ns, pct;
};

struct frame_figures {
	struct figure start_ns, duration_ns;
	enum cause cause;
	struct culprit_figures *culprit;
	struct by_cause causes;
	char *detail;
	LIST(struct link_figures) path;
};

struct stream_figures {
	char *name, *source, *comm, *process;
	struct figure refresh_ns, lost_ns;
	struct figure tid, pid, count, fps, low_1pct_fps, target_ns, late, late_pct;
	struct statistics time, gpu;
	struct by_cause causes, late_causes;
	LIST(struct frame_figures) late_frames;
	LIST(struct loss_figures) culprits, functions;
	bool may_be_stuck; /* only for the findings */
};

struct blocker_figures {
	enum certainty certainty;
	char *engine, *comm;
	struct figure ctx, seqno;
	struct blocker_figures *blocked_by;
};

/* The work of another request, or of the threads of one name, that held a request up. */
struct behind_figures {
	char *comm;
	struct figure ctx, seqno, ns;
};

struct step_figures {
	struct figure time_ns, offset_ns;
	enum step_kind event;
	char *detail;
};

/* A slice on an engine, or a thread's wait. */
struct stretch_figures {
	char *engine, *comm;
	struct figure tid, start_ns, duration_ns;
};

/* One request in detail, or as a row of the slowest. */
struct request_figures {
	char *engine, *name, *comm, *evidence;
	enum accuracy accuracy;
	struct figure ctx, seqno, tid, done_ns, partial, cancelled, merged, preemptions;
	struct figure stages[STAGE_WAIT];
	struct by_cause causes;
	struct blocker_figures *blocked_by;
	LIST(struct step_figures) events;
	LIST(struct stretch_figures) slices;
	LIST(struct behind_figures) behind;
	LIST(struct stretch_figures) waits;
};

/* A client's latency through one cause and culprit. */
struct cause_figures {
	char *comm, *culprit;
	enum cause cause;
	struct figure pid, tid, total_ns, pct;
	int64_t latency_ns; /* all of the client's, in its first row only; not in the JSON */
};

struct run {
	struct window_figures window;
	struct gpu_figures gpu;
	LIST(struct engine_figures) engines;
	LIST(struct class_figures) classes;
	struct input_figures input;
	struct machine machine;
	char *filters, *time_range; /* NULL if the run does not say */
	struct figure selected_pct, top;
	LIST(struct client_figures) clients;
	LIST(struct client_figures) processes;
	LIST(struct kernel_figures) kernels;
	LIST(struct message) findings;
	LIST(struct message) warnings;
	LIST(struct section) reports;
	LIST(struct stream_figures) frames;
	LIST(struct request_figures) request;
	char *label;
};

struct runs {
	struct run *items;
	size_t count, capacity;
};

extern const struct layout run_layout, window_layout, gpu_layout, engine_layout, class_layout,
	input_layout, event_layout, statistics_layout, counted_layout, by_cause_layout,
	client_layout, kernel_layout, message_layout, stream_layout, frame_layout, link_layout,
	loss_layout, function_layout, culprit_layout, blocker_layout, request_layout, step_layout,
	slice_layout, behind_layout, wait_layout;

/* The fields of the statistics, for a row that has them at its top level as `member`. */
/* clang-format off */
#define STATISTIC(member, key, ...) KEYED_FIELD(#key, member key, __VA_ARGS__)
#define STATISTICS(member) \
	STATISTIC(member, count, UNIT_NUMBER, IS_TOTAL | IS_ALWAYS_EXACT), \
	STATISTIC(member, total_ns, UNIT_NS, IS_TOTAL), \
	STATISTIC(member, mean_ns, UNIT_NS, COMPARES_MEAN, .what = "the mean"), \
	STATISTIC(member, stddev_ns, UNIT_NS, IS_SPREAD), \
	STATISTIC(member, p50_ns, UNIT_NS), \
	STATISTIC(member, p95_ns, UNIT_NS), \
	STATISTIC(member, p99_ns, UNIT_NS, COMPARES_P99, .what = "the p99"), \
	STATISTIC(member, max_ns, UNIT_NS, IS_INCIDENT)

/* The field of one stage of a struct request_figures. */
#define REQUEST_STAGE(key, stage) KEYED_FIELD(key, stages[stage], UNIT_NS, 0, &stage_doubts[stage])
/* clang-format on */

/* These give NULL if the run has no such thing. */
const struct section *run_section(const struct run *run, const struct field *report);
struct engine_figures *run_engine(const struct run *run, const char *name);

static inline bool engine_figures_in_gpu(const struct engine_figures *engine)
{
	return figure_value(engine->in_gpu) != 0;
}

/* Those of all the engines, or of the GPU's only. */
uint32_t run_doubts(const struct run *run);
uint32_t run_gpu_doubts(const struct run *run);

/* To the findings or the warnings. */
void messages_add(struct list *messages, const char *code, const char *format, ...)
	PRINTF_LIKE(3, 4);

#define run_add_finding(run, ...) messages_add(&(run)->findings.rows, __VA_ARGS__)
#define run_warn(run, warning, ...) \
	messages_add(&(run)->warnings.rows, warning_kinds[warning].code, __VA_ARGS__)

/* The message of the warning that the traced command did not end well, or NULL. */
const char *run_bad_ending(const struct run *run);

bool run_is_damaged(const struct run *run);

/* What keeps the run from passing a gate, as the rest of a sentence on its trace; or NULL. */
const char *run_flaw(const struct run *run);

/* Whether it has figures, and no flaw. */
bool run_is_good(const struct run *run);

/* Whether the figures count nearly all the requests of their trace. */
bool run_is_whole(const struct run *run);

void runs_release(struct runs *runs);

#endif
