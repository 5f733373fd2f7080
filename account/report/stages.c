/* The stages and histogram reports: two views of each stage's distribution. */
#include "account/report/report.h"
#include "account/report/rows.h"

/* clang-format off */
#define ROW struct stage_figures
static const struct layout stage_layout = LAYOUT(
	FIELD(engine, TYPE_TEXT),
	FIELD(stage, TYPE_ENUM, .names = stage_names),
	STATISTICS(statistics.));
#undef ROW
#define ROW struct bucket_figures
static const struct layout bucket_layout = LAYOUT(
	FIELD(low_ns, UNIT_NS),
	FIELD(high_ns, UNIT_NS),
	FIELD(count, UNIT_NUMBER, IS_TOTAL));
#undef ROW
#define ROW struct histogram_figures
static const struct layout histogram_layout = LAYOUT(
	FIELD(engine, TYPE_TEXT, IS_NAME),
	FIELD(stage, TYPE_ENUM, IS_NAME, .names = stage_names),
	FIELD(buckets, TYPE_LIST, .layout = &bucket_layout),
	CERTAINTIES);
/* clang-format on */

typedef void add_row_fn(struct list *rows, const struct engine *engine, enum stage stage,
			const struct distribution *times, enum certainty certainty);

/* Adds a row for each engine's stages that have any request. */
static bool add_rows(const struct report_base *base, struct list *rows, add_row_fn *add_row)
{
	const struct engine *engines[MAX_ENGINES];
	size_t count = overview_list_engines(base->overview, engines);

	for (size_t i = 0; i < count; i++) {
		const struct distribution *stages =
			totals_of(&base->stats->totals, engines[i])->stages;

		for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
			if (stages[stage].count)
				add_row(rows, engines[i], stage, &stages[stage],
					certainty_of(&stage_doubts[stage],
						     stats_doubts(base->stats, engines[i])));
	}
	return true;
}

static void add_stage(struct list *rows, const struct engine *engine, enum stage stage,
		      const struct distribution *times, enum certainty certainty)
{
	struct stage_figures *row = LIST_ADD(rows, struct stage_figures, figure_text(engine->name),
					     stage, figures_of_stage(times, true));

	group_set_certainty(&statistics_layout, &row->statistics, certainty);
}

static bool stages_result(void *self, struct list *rows)
{
	return add_rows(self, rows, add_stage);
}

const struct report stages_report = {
	REPORT_FIELD("stages", stage_layout, IS_TABLE_ONLY),
	.is_whole = true,
	.title = "Stages of a request's life",
	.result = stages_result,
};

/* Each bucket is twice as wide as the last. It holds its low end but not its high end. */
static void add_histogram(struct list *rows, const struct engine *engine, enum stage stage,
			  const struct distribution *times, enum certainty certainty)
{
	ROW *row = LIST_ADD(rows, ROW, figure_text(engine->name), stage,
			    .buckets.certainty = certainty);
	uint64_t counts[OCTAVES], passed = 0;

	distribution_count_octaves(times, counts);
	for (uint32_t octave = 0; passed < times->count; octave++) {
		uint64_t high_ns = UINT64_C(1) << octave;

		/* Zeros would otherwise be followed by many empty buckets of a few nanoseconds. */
		if (counts[octave] || passed > counts[0])
			ARRAY_PUSH(row->buckets) =
				(struct bucket_figures){ figure_count(high_ns / 2),
							 figure_count(high_ns),
							 figure_count(counts[octave]) };
		passed += counts[octave];
	}
}

static bool histogram_result(void *self, struct list *rows)
{
	return add_rows(self, rows, add_histogram);
}

const struct report histogram_report = {
	REPORT_FIELD("histogram", histogram_layout, 0),
	.is_whole = true,
	.title = "Histogram of each stage",
	.result = histogram_result,
};
