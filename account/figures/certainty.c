#include "account/figures/certainty.h"

const char *const certainty_names[] = { "exact", "at-most", "at-least", "estimate", NULL };
const char *const certainty_signs[] = { "", "\u2264", "\u2265", "~" };

const char *const doubt_names[DOUBT_COUNT + 1] = {
	[DOUBT_NO_DISPATCHES] = "no_dispatches",
	[DOUBT_NO_RUNS] = "no_runs",
	[DOUBT_NO_DEPENDENCIES] = "no_dependencies",
	[DOUBT_FIRMWARE] = "firmware",
	[DOUBT_SIDE_BY_SIDE] = "side_by_side",
	[DOUBT_PRIORITIES] = "priorities",
	[DOUBT_SOME_CLIENTS] = "some_clients",
	[DOUBT_SAMPLED_FREQUENCY] = "sampled_frequency",
	[DOUBT_NO_READY_TIMES] = "no_ready_times",
	[DOUBT_OTHER_PROCESSES] = "other_processes",
	[DOUBT_LATE_END] = "late_ends",
	[DOUBT_SHARED_END] = "shared_ends",
	[DOUBT_OUT_OF_ORDER] = "out_of_order",
	[DOUBT_UNSEEN_SIGNALS] = "unseen_signals",
	[DOUBT_NO_LAUNCH] = "no_launch",
	[DOUBT_UNSEEN_START] = "unseen_starts",
};

static const char *const explanations[DOUBT_COUNT] = {
	[DOUBT_NO_DISPATCHES] =
		"The trace shows no dispatches, so a request counts as busy from its add. "
		"Record with --trace, which sets probes if the kernel has BTF, or on a kernel that is "
		"built with the driver's LOW_LEVEL_TRACEPOINTS.",
	[DOUBT_NO_RUNS] =
		"The trace shows no runs, so a job counts as busy from its push. "
		"Record the events that trace2stats --events lists, on Linux 5.8 or later; virtio-gpu has none.",
	[DOUBT_NO_DEPENDENCIES] =
		"A scheduler job counts as queued until it is run, though it may have "
		"been ready before. Record gpu_scheduler:drm_sched_job_wait_dep too (from "
		"Linux 6.17, drm_sched_job_add_dep). If it never fires, only perf.data and "
		"perf script --header show that it was on.",
	[DOUBT_FIRMWARE] = "Firmware may share the engine out, and no event would show how. "
			   "The engine's own busy time does not depend on that.",
	[DOUBT_SIDE_BY_SIDE] =
		"Jobs of one name run side by side, so each executes from its run to its "
		"end, and the clients may add up to more than the engine.",
	[DOUBT_PRIORITIES] =
		"Some rings are priorities of one engine, so each counts as busy while "
		"another preempts it. The GPU's busy time does not depend on that.",
	[DOUBT_SOME_CLIENTS] =
		"With --comm or --pid, busy time is the sum of the clients' estimates.",
	[DOUBT_SAMPLED_FREQUENCY] = "The frequency is sampled, so short changes are missed.",
	[DOUBT_NO_READY_TIMES] =
		"A profile does not say when work was ready, so it counts as queued until it starts.",
	[DOUBT_OTHER_PROCESSES] =
		"Busy time is that of the profiled work, and other processes may have used the GPU too.",
	[DOUBT_LATE_END] = "Some requests were seen to end only at their retire.",
	[DOUBT_SHARED_END] =
		"Some requests have no end of their own, and share that of a later one.",
	[DOUBT_OUT_OF_ORDER] =
		"Some requests ended before older ones, so they did not run in turn. "
		"The engine's own busy time does not depend on that.",
	[DOUBT_UNSEEN_SIGNALS] =
		"The trace does not show when the dependencies of some jobs were met. "
		"Record the events that trace2stats --events lists, which include dma_fence_signaled.",
	[DOUBT_NO_LAUNCH] =
		"Some work has no launch in the profile. It counts in full, but has no latency.",
	[DOUBT_UNSEEN_START] =
		"The hardware gives only the length of some jobs, which may have started later than they seem to.",
};

#define BIT(name) DOUBT_BIT(DOUBT_##name)

/* An engine seems busy for longer than it was. */
#define LONG_BUSY (BIT(NO_DISPATCHES) | BIT(NO_RUNS) | BIT(LATE_END))

/* The trace does not show whose turn it was. */
#define UNSEEN_TURNS (BIT(SIDE_BY_SIDE) | BIT(FIRMWARE) | BIT(OUT_OF_ORDER))

#define UNSEEN_ENDS (BIT(LATE_END) | BIT(SHARED_END))
#define LONG_QUEUED (BIT(NO_DEPENDENCIES) | BIT(NO_READY_TIMES))
#define SHORT_RUNNABLE (BIT(NO_DEPENDENCIES) | BIT(PRIORITIES) | BIT(UNSEEN_START))

const struct sensitivity
	busy_doubts = { .at_most = LONG_BUSY | BIT(PRIORITIES), .estimate = BIT(SOME_CLIENTS) },
	idle_doubts = { .at_least = LONG_BUSY | BIT(PRIORITIES) },
	gpu_idle_doubts = { .at_most = BIT(OTHER_PROCESSES),
			    .at_least = LONG_BUSY | BIT(PRIORITIES) },
	idle_empty_doubts = { .at_most = BIT(NO_LAUNCH) | BIT(UNSEEN_START),
			      .at_least = LONG_BUSY },
	idle_blocked_doubts = { LONG_QUEUED, BIT(LATE_END) | BIT(NO_LAUNCH), BIT(UNSEEN_SIGNALS) },
	queued_depth_doubts = { LONG_QUEUED, BIT(NO_LAUNCH), BIT(UNSEEN_SIGNALS) },
	idle_runnable_doubts = { 0, SHORT_RUNNABLE | BIT(LATE_END), BIT(UNSEEN_SIGNALS) },
	runnable_depth_doubts = { 0, SHORT_RUNNABLE,
				  UNSEEN_ENDS | BIT(UNSEEN_SIGNALS) | BIT(SOME_CLIENTS) },
	frequency_doubts = { .estimate = BIT(NO_DISPATCHES) | BIT(LATE_END) | BIT(SOME_CLIENTS) |
					 BIT(SAMPLED_FREQUENCY) },
	client_doubts = { .at_most = BIT(PRIORITIES), .estimate = LONG_BUSY | UNSEEN_TURNS };

const struct sensitivity stage_doubts[STAGE_COUNT] = {
	[STAGE_QUEUED] = { .at_most = LONG_QUEUED, .estimate = BIT(UNSEEN_SIGNALS) },
	[STAGE_RUNNABLE] = { 0, SHORT_RUNNABLE, UNSEEN_ENDS | UNSEEN_TURNS | BIT(UNSEEN_SIGNALS) },
	[STAGE_EXECUTE] = { BIT(PRIORITIES), 0, LONG_BUSY | BIT(SHARED_END) | UNSEEN_TURNS },
	[STAGE_LATENCY] = { .at_most = UNSEEN_ENDS, .at_least = BIT(UNSEEN_START) },
};

enum certainty certainty_of(const struct sensitivity *sensitivity, uint32_t doubts)
{
	if (!sensitivity)
		return CERTAINTY_EXACT;
	if (doubts & sensitivity->estimate)
		return CERTAINTY_ESTIMATE;
	return (doubts & sensitivity->at_most ? CERTAINTY_AT_MOST : CERTAINTY_EXACT) |
	       (doubts & sensitivity->at_least ? CERTAINTY_AT_LEAST : CERTAINTY_EXACT);
}

uint32_t doubts_that_touch(const struct sensitivity *sensitivity, uint32_t doubts)
{
	if (!sensitivity)
		return 0;
	return doubts & (sensitivity->at_most | sensitivity->at_least | sensitivity->estimate);
}

void doubts_explain(struct strbuf *text, uint32_t doubts)
{
	for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++) {
		if (doubts & DOUBT_BIT(doubt))
			strbuf_list(text, " ", "%s", explanations[doubt]);
		if (doubt == DOUBT_SHARED_END && (doubts & (BIT(LATE_END) | BIT(SHARED_END))))
			strbuf_addf(
				text,
				" Record dma_fence:dma_fence_signaled, which fires while a thread waits.");
	}
}
