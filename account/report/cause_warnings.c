/* Says what to record, where much of the time has no cause or only a rough one. */
#include "account/report/report.h"

#define WHAT_CAUSES_NEED \
	"That takes dispatch and dependency events, and no loss; --trace records what the kernel has"

static bool is_notable(const json_t *row, const char *cause)
{
	const json_t *causes = json_object_get(row, "causes");

	return values_get(row, "late_causes", cause) ||
	       values_number(causes, cause) >
		       values_number(json_object_get(row, "time"), "total_ns") / 10;
}

/* Mesa names its threads after the program, as in game:cs0. */
static bool blames_own_helper(const json_t *stream)
{
	const char *comm = values_text(stream, "comm", "");
	const json_t *frame;
	size_t index;

	json_array_foreach(json_object_get(stream, "late_frames"), index, frame) {
		struct span rest = span_of(
				    values_text(json_object_get(frame, "culprit"), "comm", "")),
			    program = span_take(&rest, ':');

		if (rest.length && !strncmp(comm, program.at, program.length))
			return true;
	}
	return false;
}

static void warn_of_stream(json_t *figures, const char *name, const json_t *stream,
			   bool has_wakings)
{
	if (is_notable(stream, "outside_gpu") && json_is_integer(json_object_get(stream, "tid")))
		values_add_warning(
			figures, "no_cpu_events",
			"the trace does not show whether %s ran, waited for a CPU or slept. Record sched:sched_switch and sched:sched_waking too, as --trace does",
			name);
	else if (is_notable(stream, "sleep") && !has_wakings)
		values_add_warning(
			figures, "no_wakings",
			"the sleep of %s includes its wait for a CPU after each wake-up. Record sched:sched_waking too, as --trace does",
			name);
	if (is_notable(stream, "unknown"))
		values_add_warning(figures, "unknown_causes",
				   "part of the frames of %s has no known cause. " WHAT_CAUSES_NEED,
				   name);
	if (json_is_null(json_object_get(stream, "pid")) &&
	    json_is_integer(json_object_get(stream, "tid")) &&
	    (is_notable(stream, "unknown") || blames_own_helper(stream)))
		values_add_warning(
			figures, "no_pids",
			"without pids, what other threads submit for %s is not known to be its own. Use --trace, perf script -F +pid or ftrace's record-tgid",
			name);
}

void cause_warnings_add(json_t *figures, bool has_wakings)
{
	size_t streams = 0, index;
	const char *name;
	json_t *row;

	json_object_foreach(json_object_get(figures, "frames"), name, row)
		if (streams++ < MAIN_STREAMS)
			warn_of_stream(figures, name, row, has_wakings);
	json_array_foreach(values_get(figures, "reports", "causes"), index, row) {
		if (!strcmp(values_text(row, "cause", ""), "unknown") &&
		    values_number(row, "pct") > 10) {
			values_add_warning(
				figures, "unknown_causes",
				"part of the latency has no known cause. " WHAT_CAUSES_NEED);
			break;
		}
	}
}
