/* How the engines spent some stretch of time: the whole window, or one interval. */
#ifndef ACCOUNT_USAGE_H
#define ACCOUNT_USAGE_H

#include <stdbool.h>
#include <stdint.h>

enum activity {
	ACTIVITY_IDLE_EMPTY,
	ACTIVITY_IDLE_BLOCKED,
	ACTIVITY_IDLE_RUNNABLE,
	ACTIVITY_BUSY,
};

#define IDLE_CAUSES ACTIVITY_BUSY

/* The activities are those of all clients. The rest counts only the selected ones. */
struct engine_usage {
	int64_t activity_ns[ACTIVITY_BUSY + 1], selected_busy_ns;
	double runnable_ns, queued_ns, wait_ns; /* summed over requests, so they can pass 2^63 */
};

/* The GPU is busy while any engine is. */
struct gpu_usage {
	int64_t busy_ns, selected_busy_ns;
	int64_t known_mhz_ns; /* selected busy time at a known frequency */
	double mhz_ns;	      /* that time, weighted by the frequency */
};

/* Adds up a GPU's usage. Advance it before the numbers of busy engines change. */
struct gpu_meter {
	struct gpu_usage usage;
	int64_t since_ns;
	uint32_t busy_engines, selected_busy_engines;
	uint32_t clocked_engines; /* those of the latter that the frequency is about */
	/* Changes wait here until the meter passes them, as the window may end first. */
	struct {
		uint32_t mhz;
		int64_t since_ns, known_ns;
		double mhz_ns;
	} frequency;
};

/* Each change is 1, 0, or -1 as an unsigned number. */
static inline void gpu_meter_count(struct gpu_meter *meter, uint32_t busier,
				   uint32_t selected_busier, uint32_t clocked_busier)
{
	meter->busy_engines += busier;
	meter->selected_busy_engines += selected_busier;
	meter->clocked_engines += clocked_busier;
}

/* Not before the meter's own time, which does not move. */
static inline void gpu_meter_set_frequency(struct gpu_meter *meter, int64_t time_ns, uint32_t mhz)
{
	int64_t elapsed_ns = meter->frequency.mhz ? time_ns - meter->frequency.since_ns : 0;

	meter->frequency.known_ns += elapsed_ns;
	meter->frequency.mhz_ns += (double)elapsed_ns * meter->frequency.mhz;
	meter->frequency.since_ns = time_ns;
	meter->frequency.mhz = mhz;
}

/* `time_ns` is the meter's own time, or else not before the last change of frequency. */
static inline void gpu_meter_advance(struct gpu_meter *meter, int64_t time_ns)
{
	int64_t elapsed_ns = time_ns - meter->since_ns;

	meter->since_ns = time_ns;
	meter->usage.busy_ns += meter->busy_engines ? elapsed_ns : 0;
	meter->usage.selected_busy_ns += meter->selected_busy_engines ? elapsed_ns : 0;
	if (!(meter->frequency.mhz || meter->frequency.known_ns) || !elapsed_ns)
		return;
	gpu_meter_set_frequency(meter, time_ns, meter->frequency.mhz);
	if (meter->clocked_engines) {
		meter->usage.known_mhz_ns += meter->frequency.known_ns;
		meter->usage.mhz_ns += meter->frequency.mhz_ns;
	}
	meter->frequency.known_ns = 0;
	meter->frequency.mhz_ns = 0;
}

#endif
