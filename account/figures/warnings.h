/* Every kind of warning, and what it means for a run. */
#ifndef ACCOUNT_FIGURES_WARNINGS_H
#define ACCOUNT_FIGURES_WARNINGS_H

#include <stddef.h>

enum warning_class {
	OF_TRACE,
	OF_DAMAGE,     /* the trace is damaged if enough of this lies in the window */
	OF_FLAW,       /* no gate passes, and the run replaces no good file */
	OF_ENDING,     /* the same, and every output tells of it as an error */
	OF_COMPARISON, /* it does not hold when the stored run is judged again */
};

/* Each has its code, its class and, if it keeps gates from passing, what it says of the trace. */
/* clang-format off */
#define WARNINGS(X) \
	X(COMMAND_FAILED, "command_failed", OF_ENDING, "is of a command or a recorder that failed") \
	X(INTERRUPTED, "interrupted", OF_ENDING, "was interrupted before its command ended") \
	X(GPU_RESET, "gpu_reset", OF_FLAW, "has a timeout or a reset of the GPU") \
	X(HUNG_REQUEST, "hung_request", OF_FLAW, "has a request that may have hung") \
	X(UNSEEN_WORK, "unseen_work", OF_FLAW, "lacks GPU work that no event shows") \
	X(CUT_SHORT, "cut_short", OF_DAMAGE, NULL) \
	X(LOST_EVENTS, "lost_events", OF_DAMAGE, NULL) \
	X(MALFORMED_LINES, "malformed_lines", OF_DAMAGE, NULL) \
	X(SUSPECTED_LOSS, "suspected_loss", OF_DAMAGE, NULL) \
	X(NO_ENDS, "no_ends", OF_DAMAGE, NULL) \
	X(DOUBLED_EVENTS, "doubled_events", OF_DAMAGE, NULL) \
	X(LONE_EVENT, "lone_event", OF_DAMAGE, NULL) \
	X(OUT_OF_ORDER, "out_of_order", OF_DAMAGE, NULL) \
	X(TIME_JUMPS, "time_jumps", OF_DAMAGE, NULL) \
	X(LATE_EVIDENCE, "late_evidence", OF_TRACE, NULL) \
	X(PRESUMED_BUSY, "presumed_busy", OF_TRACE, NULL) \
	X(NEVER_RAN, "never_ran", OF_TRACE, NULL) \
	X(INSTANT_JOBS, "instant_jobs", OF_TRACE, NULL) \
	X(LOOSE_BOUND, "loose_bound", OF_TRACE, NULL) \
	X(UNPLACED_JOBS, "unplaced_jobs", OF_TRACE, NULL) \
	X(LATE_CPUS, "late_cpus", OF_TRACE, NULL) \
	X(WIDE_WINDOW, "wide_window", OF_TRACE, NULL) \
	X(NO_GPU_EVENTS, "no_gpu_events", OF_TRACE, NULL) \
	X(NO_ENGINES, "no_engines", OF_TRACE, NULL) \
	X(COUNTERS_DISAGREE, "counters_disagree", OF_TRACE, NULL) \
	X(REPORT_UNAVAILABLE, "report_unavailable", OF_TRACE, NULL) \
	X(UNENDED_PHASES, "unended_phases", OF_TRACE, NULL) \
	X(NO_CPU_EVENTS, "no_cpu_events", OF_TRACE, NULL) \
	X(NO_WAKINGS, "no_wakings", OF_TRACE, NULL) \
	X(UNKNOWN_CAUSES, "unknown_causes", OF_TRACE, NULL) \
	X(NO_PIDS, "no_pids", OF_TRACE, NULL) \
	X(NO_SYMBOLS, "no_symbols", OF_TRACE, NULL) \
	X(MANY_STREAMS, "many_streams", OF_TRACE, NULL) \
	X(DIFFERENT_KERNEL, "different_kernel", OF_COMPARISON, NULL) \
	X(DIFFERENT_DEVICE, "different_device", OF_COMPARISON, NULL) \
	X(DIFFERENT_FILTERS, "different_filters", OF_COMPARISON, NULL) \
	X(DIFFERENT_TIME_RANGE, "different_time_range", OF_COMPARISON, NULL) \
	X(DIFFERENT_WORK, "different_work", OF_COMPARISON, NULL) \
	X(DIFFERENT_FREQUENCY, "different_frequency", OF_COMPARISON, NULL) \
	X(DIFFERENT_ACCURACY, "different_accuracy", OF_COMPARISON, NULL) \
	X(DAMAGED_BASELINE, "damaged_baseline", OF_COMPARISON, NULL) \
	X(DAMAGED_CURRENT, "damaged_current", OF_COMPARISON, NULL) \
	X(WITHIN_NOISE, "within_noise", OF_COMPARISON, NULL)

#define WARNING_ID(id, ...) WARNING_##id,
enum warning { WARNINGS(WARNING_ID) WARNING_COUNT };
/* clang-format on */

struct warning_kind {
	const char *code;
	enum warning_class class;
	const char *flaw;
};

/* The last stands for a code that is not listed, such as an error's or a later release's. */
extern const struct warning_kind warning_kinds[WARNING_COUNT + 1];

const struct warning_kind *warning_kind_of(const char *code);

#endif
