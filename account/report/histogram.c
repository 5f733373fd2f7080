#include "account/report/stages.h"

/* Each bucket is twice as wide as the last. It holds its low end but not its high end. */
static json_t *describe(struct distribution *stage)
{
	uint64_t counts[OCTAVES], passed = 0;
	json_t *buckets = json_array();

	distribution_count_octaves(stage, counts);
	for (uint32_t octave = 0; passed < stage->count; octave++) {
		uint64_t high_ns = UINT64_C(1) << octave;

		/* Zeros would otherwise be followed by many empty buckets of a few nanoseconds. */
		if (counts[octave] || passed > counts[0])
			values_append(buckets,
				      json_pack("{sososo}", "low_ns", value_of_count(high_ns / 2),
						"high_ns", value_of_count(high_ns), "count",
						value_of_count(counts[octave])));
		passed += counts[octave];
	}
	return json_pack("{so}", "buckets", buckets);
}

static json_t *result(void *self)
{
	return stages_rows(((struct report_base *)self)->account, describe);
}

const struct report histogram_report = {
	.name = "histogram",
	.title = "Histogram of each stage",
	.state_size = sizeof(struct report_base),
	.result = result,
};
