#include "account/stats/phases.h"

#include <inttypes.h>

#include "account/report/report.h"
#include "account/stats/counter_tracks.h"
#include "base/heap.h"
#include "base/ordered_map.h"
#include "base/sorted.h"

#define MAX_NAMES 4096
#define KEPT_STRETCHES CAPACITY(32768)

struct named {
	char *name;
	struct distribution durations;
	int64_t gpu_ns;
	uint64_t unended;
	int64_t first_unended_ns;
};

/* A phase that has ended, while the engines' states of that time have not settled. */
struct ended {
	struct named *named;
	struct stretch when;
	int64_t busy_at_begin_ns;
};

struct busy_stretch {
	struct stretch when;
	int64_t before_ns; /* the length of all earlier ones */
};

struct phase_report {
	struct report_base base;
	struct phases phases;
	ORDERED_MAP(struct named) names;
	struct heap ended; /* by their ends */
	struct counter_tracks tracks;
	ARRAY(struct busy_stretch) busy;
	int64_t busy_ns;
};

/* How long the GPU had been busy by a time that has settled. */
static int64_t busy_by(const struct phase_report *report, int64_t time_ns)
{
	const struct busy_stretch *stretches = report->busy.items;
	size_t next = COUNT_BEFORE(report->busy, when.end_ns, time_ns);

	if (next < report->busy.count)
		return stretches[next].before_ns +
		       max_ns(time_ns - stretches[next].when.start_ns, 0);
	return report->busy_ns +
	       (report->tracks.is_busy ? max_ns(time_ns - report->tracks.busy_since_ns, 0) : 0);
}

static void see_settled(void *self, int64_t time_ns)
{
	struct phase_report *report = self;

	while (report->ended.count && heap_first_key(&report->ended) <= time_ns) {
		struct ended *ended = heap_take(&report->ended);
		int64_t before_ns = ended->busy_at_begin_ns == UNKNOWN
					    ? busy_by(report, ended->when.start_ns)
					    : ended->busy_at_begin_ns;

		ended->named->gpu_ns = saturated_sum(
			ended->named->gpu_ns, busy_by(report, ended->when.end_ns) - before_ns);
		free(ended);
	}
}

/* Long phases note the busy time at their begin, before that is forgotten. */
static void forget_older_half(struct phase_report *report, int64_t now_ns)
{
	struct phase *open;

	see_settled(report, now_ns);
	for (size_t i = 0; (open = phases_open(&report->phases, i)); i++)
		if (open->at_begin == UNKNOWN && open->when.start_ns <= now_ns)
			open->at_begin = busy_by(report, open->when.start_ns);
	for (size_t i = 0; i < report->ended.count; i++) {
		struct ended *ended = report->ended.items[i].value;

		if (ended->busy_at_begin_ns == UNKNOWN && ended->when.start_ns <= now_ns)
			ended->busy_at_begin_ns = busy_by(report, ended->when.start_ns);
	}
	ARRAY_DROP(report->busy, KEPT_STRETCHES);
}

static void add_busy(void *self, struct stretch when)
{
	struct phase_report *report = self;

	ARRAY_PUSH(report->busy) = (struct busy_stretch){ when, report->busy_ns };
	report->busy_ns += when.end_ns - when.start_ns;
	if (report->busy.count == (size_t)2 * KEPT_STRETCHES)
		forget_older_half(report, when.end_ns);
}

static void see_state(void *self, const struct engine_state *state)
{
	struct phase_report *report = self;

	report->tracks.busy = add_busy;
	report->tracks.self = report;
	counter_tracks_see_state(&report->tracks, state);
}

static struct named *named_so(struct phase_report *report, const char *name)
{
	if (report->names.count >= MAX_NAMES &&
	    !map_get(&report->names.by_key, span_hash(span_of(name)), 0))
		name = "(other)";

	struct named *named = ORDERED_MAP_OBTAIN(report->names, span_hash(span_of(name)), 0);

	if (!named->name)
		named->name = memory_copy_string(name);
	return named;
}

static void add_unended(struct phase_report *report, const struct phase *phase)
{
	if (!window_holds(&report->base.overview->window, phase->when.start_ns))
		return;

	struct named *named = named_so(report, phase->name);

	if (!named->unended++)
		named->first_unended_ns = phase->when.start_ns;
}

static void see_mark(void *self, const struct mark *mark)
{
	struct phase_report *report = self;
	const struct window *window = &report->base.overview->window;
	struct phase phase;
	enum phase_step step =
		mark->kind == MARK_TEXT ? phases_see_mark(&report->phases, mark, &phase) : NO_PHASE;

	if (step == PHASE_WAS_DROPPED)
		add_unended(report, &phase);
	if (step != PHASE_HAS_ENDED || !window_holds(window, phase.when.start_ns) ||
	    !window_holds(window, phase.when.end_ns))
		return;

	struct ended *ended = memory_alloc(sizeof(*ended));

	*ended = (struct ended){ named_so(report, phase.name), phase.when, phase.at_begin };
	distribution_add(&ended->named->durations, phase.when.end_ns - phase.when.start_ns);
	heap_add(&report->ended, phase.when.end_ns, ended);
}

struct phase_figures {
	char *name;
	struct figure count, total_ns, mean_ns, max_ns, gpu_ns, gpu_pct, unended;
};

/* clang-format off */
#define ROW struct phase_figures
static const struct layout layout = LAYOUT(
	FIELD(name, TYPE_TEXT, IS_NAME),
	FIELD(count, UNIT_NUMBER, IS_TOTAL | SURVIVES_ACCURACY),
	FIELD(total_ns, UNIT_NS, IS_TOTAL | SURVIVES_ACCURACY),
	FIELD(mean_ns, UNIT_NS, SURVIVES_ACCURACY),
	FIELD(max_ns, UNIT_NS, IS_INCIDENT | SURVIVES_ACCURACY),
	FIELD(gpu_ns, UNIT_NS, IS_TOTAL, &busy_doubts),
	FIELD(gpu_pct, UNIT_PCT, 0, &busy_doubts, .what = "gpu share"),
	FIELD(unended, UNIT_NUMBER, IS_TOTAL | IS_INCIDENT | SURVIVES_ACCURACY),
	CERTAINTIES);
/* clang-format on */

static void add_row(struct list *rows, struct named *named, uint32_t doubts, bool shows_gpu)
{
	struct distribution *durations = &named->durations;

	distribution_finish(durations);

	bool any = durations->count > 0;
	ROW *row = LIST_ADD(rows, ROW, .name = figure_text(named->name),
			    .count = figure_count(durations->count),
			    .total_ns = figure_if(any, figure_integer(durations->total)),
			    .mean_ns = figure_integer(
				    any ? durations->total / (int64_t)durations->count : UNKNOWN),
			    .max_ns = figure_if(any, figure_integer(durations->largest)),
			    .gpu_ns = figure_if(any && shows_gpu, figure_integer(named->gpu_ns)),
			    .gpu_pct = figure_if(shows_gpu, figure_share((double)named->gpu_ns,
									 (double)durations->total)),
			    .unended = figure_count(named->unended));

	if (any && named->unended)
		row->total_ns.certainty = row->max_ns.certainty = CERTAINTY_AT_LEAST;
	row_apply_doubts(&layout, row, doubts);
}

static bool result(void *self, struct list *rows)
{
	struct phase_report *report = self;
	const struct phase *open;

	for (size_t i = 0; (open = phases_open(&report->phases, i)); i++)
		add_unended(report, open);
	if (!report->names.count)
		return false;

	uint32_t doubts = stats_doubts(report->base.stats, NULL) & ~DOUBT_BIT(DOUBT_PRIORITIES);

	counter_tracks_finish(&report->tracks, report->base.overview->window.end_ns);
	see_settled(report, INT64_MAX);
	for (size_t i = 0; i < report->names.count; i++)
		add_row(rows, report->names.items[i], doubts, report->base.overview->requests);
	list_rank(rows, &layout, offsetof(ROW, total_ns), report->base.options->top);
	return true;
}

static void add_warnings(const void *self, struct run *run)
{
	const struct phase_report *report = self;
	int64_t end_ns = report->base.overview->window.recorded.end_ns;
	struct strbuf list = { 0 };

	for (size_t i = 0; i < report->names.count; i++) {
		const struct named *named = report->names.items[i];

		if (named->unended)
			strbuf_list(
				&list, ", ", "%" PRIu64 " of '%s' (open for up to %s)",
				named->unended, named->name,
				units_duration((double)(end_ns - named->first_unended_ns)).text);
	}
	if (list.length)
		run_warn(run, WARNING_UNENDED_PHASES,
			 "some phases have no end mark, so their time is in no figure: %s",
			 list.text);
}

static void add_hint(const struct report_base *base, struct strbuf *text)
{
	(void)base;
	strbuf_addf(
		text,
		"; it takes trace_marker lines such as 'B|PID|NAME' and 'E|PID', or 'NAME (begin_ctx=1)' and 'NAME (end_ctx=1)', which --trace records");
}

static void release(void *self)
{
	struct phase_report *report = self;

	while (report->ended.count)
		free(heap_take(&report->ended));
	for (size_t i = 0; i < report->names.count; i++) {
		free(report->names.items[i]->name);
		distribution_release(&report->names.items[i]->durations);
	}
	free(report->ended.items);
	free(report->busy.items);
	ORDERED_MAP_RELEASE(report->names);
	phases_release(&report->phases);
}

const struct report phases_report = {
	REPORT_FIELD("phases", layout, 0),
	.title = "Marked phases, and how long the GPU was busy in them",
	.is_rare = true,
	.wants = WANTS_MARKS,
	.state_size = sizeof(struct phase_report),
	.observer = { .mark = see_mark, .activity = see_state, .settled = see_settled },
	.result = result,
	.add_hint = add_hint,
	.add_warnings = add_warnings,
	.release = release,
};
