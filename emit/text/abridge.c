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

static bool is_of_gpu(const struct gap_figures *gap)
{
	return gap->engine && !strcmp(gap->engine, "gpu");
}

/* They do where one engine has nearly all the work. */
static bool gpu_repeats_engines(const struct gap_figures *gaps, size_t count)
{
	for (const struct gap_figures *gap = gaps; gap < gaps + count; gap++) {
		bool is_repeat = !is_of_gpu(gap);

		/* They are ranked by their length, so that the equal ones are neighbours. */
		for (int32_t step = -1; step <= 1; step += 2)
			for (ptrdiff_t i = gap - gaps + step;
			     !is_repeat && i >= 0 && (size_t)i < count &&
			     gaps[i].duration_ns.integer == gap->duration_ns.integer;
			     i += step)
				is_repeat = gaps[i].start_ns.integer == gap->start_ns.integer;
		if (!is_repeat)
			return false;
	}
	return true;
}

struct list abridge_rows(const struct report *report, const struct list *rows)
{
	const struct layout *layout = report->field.layout;
	bool skips_gpu = report == &gaps_report && gpu_repeats_engines(rows->items, rows->count);
	struct list kept = { .items = memory_zeroed((rows->count + 1) * layout->size) };

	for (size_t i = 0; i < rows->count; i++) {
		const void *row = list_row(rows, layout, i);

		if ((skips_gpu && is_of_gpu(row)) ||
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
