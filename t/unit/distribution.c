#include "account/stats/distribution.h"

#include <math.h>
#include <stdlib.h>

#include "t/unit/tap.h"

static int compare(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) -
	       (*(const int64_t *)a < *(const int64_t *)b);
}

/* The worst relative error of any percentile, or infinity if an exact figure is wrong. */
static double worst_error(size_t count)
{
	struct distribution distribution = { 0 };
	int64_t *values = memory_alloc(count * sizeof(*values)), total = 0;
	double worst = 0;

	for (size_t i = 0; i < count; i++) {
		total += values[i] = (int64_t)(tap_random() >> tap_random() % 40);
		distribution_add(&distribution, values[i]);
	}

	distribution_finish(&distribution);

	int64_t median = durations_median(values, count);

	qsort(values, count, sizeof(*values), compare);
	for (uint32_t percent = 1; percent <= 100; percent++) {
		size_t rank = (count * percent + 99) / 100;
		double right = (double)values[rank - 1];

		worst = fmax(worst,
			     fabs((double)distribution_percentile(&distribution, percent) - right) /
				     fmax(right, 1));
	}
	if (distribution.total != total || distribution.largest != values[count - 1] ||
	    median != values[(count - 1) / 2])
		worst = INFINITY;
	distribution_release(&distribution);
	free(values);
	return worst;
}

int main(void)
{
	struct distribution distribution = { 0 };

	CHECK(worst_error(1) == 0);
	CHECK(worst_error(2048) == 0);
	CHECK(worst_error(2049) < 0.008);
	CHECK(worst_error(100000) < 0.008);

	for (int64_t i = 0; i < 4; i++)
		distribution_add(&distribution, INT64_MAX / 2 - 10 + i % 2 * 10);
	distribution_finish(&distribution);
	CHECK(distribution.total == INT64_MAX);
	CHECK(distribution_deviation(&distribution) == 5);
	distribution_release(&distribution);
	return tap_done();
}
