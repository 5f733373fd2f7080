#include "emit/text/abridge.h"

#include "account/report/rows.h"

/* Fewer samples have no shape, and their high percentiles only repeat the maximum. */
#define SHAPE_FROM_SAMPLES 10

#define NOTABLE_FROM_PCT 10

struct statistics abridge_statistics(struct statistics statistics)
{
	if (figure_value(statistics.count) < SHAPE_FROM_SAMPLES)
		statistics.p95_ns = statistics.p99_ns = figure_unknown();
	return statistics;
}

static bool has_shape(const struct histogram_figures *histogram)
{
	double samples = 0;

	FOR_EACH(const struct bucket_figures, bucket, histogram->buckets)
		samples += figure_value(bucket->count);
	return samples >= SHAPE_FROM_SAMPLES;
}

/* Gaps are ranked by their length, so that the equal ones are neighbours. */
static bool repeats_an_engine(const struct gap_figures *gaps, size_t count, size_t index)
{
	const struct gap_figures *gap = &gaps[index], *other = gap;

	if (!gap->engine || strcmp(gap->engine, "gpu") != 0)
		return false;
	while (other > gaps && other[-1].duration_ns.integer == gap->duration_ns.integer)
		other--;
	for (; other < gaps + count && other->duration_ns.integer == gap->duration_ns.integer;
	     other++)
		if (other != gap && other->start_ns.integer == gap->start_ns.integer)
			return true;
	return false;
}

struct list abridge_rows(const struct report *report, const struct list *rows)
{
	const struct layout *layout = report->field.layout;
	struct list kept = { .items = memory_zeroed((rows->count + 1) * layout->size) };

	for (size_t i = 0; i < rows->count; i++) {
		const void *row = list_row(rows, layout, i);

		if ((report == &gaps_report && repeats_an_engine(rows->items, rows->count, i)) ||
		    (report == &histogram_report && !has_shape(row)))
			continue;

		void *copy = memcpy(list_row(&kept, layout, kept.count++), row, layout->size);

		if (report == &stages_report) {
			struct stage_figures *stage = copy;

			stage->statistics = abridge_statistics(stage->statistics);
		}
	}
	if (report->by_engine)
		list_sort(&kept, layout, layout->fields->offset);
	return kept;
}

bool abridge_needs_explaining(const struct request_figures *request)
{
	double others_ns = 0;

	for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
		if (cause != CAUSE_GPU)
			others_ns += fmax(figure_value(request->causes.of[cause]), 0);
	return 100 * others_ns >= NOTABLE_FROM_PCT * figure_value(request->stages[STAGE_LATENCY]);
}
