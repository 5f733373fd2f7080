#include "cli/live/live.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#include "account/stats/intervals.h"
#include "base/system.h"
#include "cli/live/catches.h"
#include "emit/live.h"

#define BETWEEN_LOSS_NOTES_NS NS_PER_S
#define STATUS_NS NS_PER_S
#define STALE_STATUS_NS (3 * NS_PER_S)

struct live {
	struct analysis *analysis;
	struct progress *progress;
	FILE *lines;
	bool writes_json;
	struct intervals *intervals; /* for the status line; NULL without a terminal */
	int64_t status_ns;	     /* when that last changed, by our own clock */
	struct catches *catches;     /* NULL unless they are wanted */
	bool is_recording;
	int64_t newest_ns, time_of_day_ns; /* of one and the same moment */
	uint64_t lost_events;
	int64_t loss_told_ns;
};

/* The time of day for what happens now, and otherwise the trace's own. */
static struct strbuf time_of(const struct live *live, int64_t time_ns, const char *format)
{
	time_t seconds = (live->time_of_day_ns + time_ns - live->newest_ns) / NS_PER_S;
	struct strbuf text = { 0 };
	struct tm parts;

	if (live->is_recording && localtime_r(&seconds, &parts))
		text.length = strftime(text.text, sizeof(text.text), format, &parts);
	else
		strbuf_addf(&text, "%s", units_timestamp(time_ns).text);
	return text;
}

static void see_frame(void *self, const struct frame *frame)
{
	struct live *live = self;

	if (!frame->is_late)
		return;
	progress_clear(live->progress);
	if (live->writes_json)
		live_put_frame_json(live->lines, frame);
	else
		live_put_frame(live->lines, frame, time_of(live, frame->when.start_ns, "%T").text);
	if (live->catches)
		catches_see_frame(live->catches, frame,
				  time_of(live, frame->when.start_ns, "%H%M%S").text);
}

static void see_progress(void *self, int64_t time_ns)
{
	struct live *live = self;

	if (live->catches)
		catches_see_progress(live->catches, time_ns);
}

static void see_status(const struct run *interval, void *self)
{
	struct live *live = self;

	progress_set_status(
		live->progress,
		live_status(interval, time_of(live, interval->window.end_ns.integer, "%T").text));
	live->status_ns = system_clock_ns();
}

static void see_kept(void *self, const char *path)
{
	struct live *live = self;

	progress_clear(live->progress);
	if (live->writes_json)
		diagnostics_note("kept %s", path);
	else
		live_put_catch(live->lines, path, time_of(live, live->newest_ns, "%T").text);
}

struct live *live_new(const struct options *options, struct analysis *analysis,
		      const struct outputs *outputs, struct progress *progress)
{
	static const struct observer observer = { .live_frame = see_frame,
						  .progress = see_progress };
	const struct output *output = outputs_on_stdout(outputs);
	bool writes_json = output && output->format == &json_output;
	struct live *live = MEMORY_NEW(struct live, analysis, progress,
				       writes_json || (output && output->format == &table_output)
					       ? output->stream
					       : stderr,
				       writes_json, .is_recording = options->command);

	if (options->catch_folder &&
	    !(live->catches = catches_new(options, analysis, see_kept, live))) {
		free(live);
		return NULL;
	}
	records_observe(analysis->records, &observer, live);
	if (isatty(STDERR_FILENO))
		live->intervals = intervals_new(analysis->records, STATUS_NS, 1, see_status, live);
	return live;
}

void live_see_batch(struct live *live, const struct batch *batch)
{
	uint64_t lost_events = live->analysis->trace->lost_events;
	struct timespec now;

	if (batch->coverage.last_ns > live->newest_ns && !clock_gettime(CLOCK_REALTIME, &now)) {
		live->newest_ns = batch->coverage.last_ns;
		live->time_of_day_ns = now.tv_sec * NS_PER_S + now.tv_nsec;
	}
	if (lost_events > live->lost_events &&
	    (batch->last || system_clock_ns() - live->loss_told_ns > BETWEEN_LOSS_NOTES_NS)) {
		progress_clear(live->progress);
		diagnostics_note("events were lost, %" PRIu64
				 " so far; no frame across them is told",
				 lost_events);
		live->lost_events = lost_events;
		live->loss_told_ns = system_clock_ns();
	}
	if (live->status_ns && system_clock_ns() - live->status_ns > STALE_STATUS_NS) {
		progress_set_status(live->progress,
				    memory_copy_string("no frames, and no GPU work"));
		live->status_ns = 0;
	}
	if (live->catches)
		catches_go_on(live->catches, live->newest_ns,
			      time_of(live, live->newest_ns, "%H%M%S").text);
}

void live_finish(struct live *live)
{
	if (live->catches)
		catches_finish(live->catches);
	progress_set_status(live->progress, NULL);
}

void live_free(struct live *live)
{
	if (!live)
		return;
	intervals_free(live->intervals);
	catches_free(live->catches);
	free(live);
}
