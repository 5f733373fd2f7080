/* The stages and histogram reports: two views of each stage's distribution. */
#include "account/report/report.h"

/* A row for each engine's stages that have any request, with the keys that `describe` gives. */
static json_t *rows_of(const struct report_base *base,
		       json_t *(*describe)(const struct distribution *stage))
{
	const struct engine *engines[MAX_ENGINES];
	size_t count = overview_list_engines(base->overview, engines);
	json_t *rows = json_array();

	for (size_t i = 0; i < count; i++) {
		const struct distribution *stages =
			totals_of(&base->stats->totals, engines[i])->stages;

		for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
			if (!stages[stage].count)
				continue;

			json_t *row = values_add_row(rows, "{ssss}", "engine", engines[i]->name,
						     "stage", stage_names[stage]);

			json_object_update_new(row, describe(&stages[stage]));
			certainty_mark(
				row, stats_doubts(base->stats, engines[i]), stage_names[stage],
				"total_ns mean_ns stddev_ns p50_ns p95_ns p99_ns max_ns buckets");
		}
	}
	return rows;
}

static json_t *describe_stage(const struct distribution *stage)
{
	return figures_of_stage(stage, true);
}

static json_t *stages_result(void *self)
{
	return rows_of(self, describe_stage);
}

const struct report stages_report = {
	.name = "stages",
	.title = "Stages of a request's life",
	.table_only = true,
	.state_size = sizeof(struct report_base),
	.result = stages_result,
};

/* Each bucket is twice as wide as the last. It holds its low end but not its high end. */
static json_t *describe_buckets(const struct distribution *stage)
{
	uint64_t counts[OCTAVES], passed = 0;
	json_t *buckets = json_array();

	distribution_count_octaves(stage, counts);
	for (uint32_t octave = 0; passed < stage->count; octave++) {
		uint64_t high_ns = UINT64_C(1) << octave;

		/* Zeros would otherwise be followed by many empty buckets of a few nanoseconds. */
		if (counts[octave] || passed > counts[0])
			values_add_row(buckets, "{sososo}", "low_ns", value_of_count(high_ns / 2),
				       "high_ns", value_of_count(high_ns), "count",
				       value_of_count(counts[octave]));
		passed += counts[octave];
	}
	return json_pack("{so}", "buckets", buckets);
}

static json_t *histogram_result(void *self)
{
	return rows_of(self, describe_buckets);
}

const struct report histogram_report = {
	.name = "histogram",
	.title = "Histogram of each stage",
	.state_size = sizeof(struct report_base),
	.result = histogram_result,
};
