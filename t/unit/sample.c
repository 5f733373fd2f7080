#include "account/compare/sample.h"

#include <math.h>

#include "t/unit/tap.h"

#define MOST 64

/* Samples of m and n values without ties, in which the first loses `u` of the pairs. */
static double p_of_u(size_t m, size_t n, size_t u)
{
	double high[MOST], low[MOST];

	for (size_t i = 0; i < n; i++)
		low[i] = (double)i;
	for (size_t i = 0; i < m; i++) {
		size_t lost = u < n ? u : n;

		high[i] = (double)(n - lost) - 0.9 + (double)i / 100;
		u -= lost;
	}
	return sample_p_of_ranking_higher(&(struct sample){ high, m, m },
					  &(struct sample){ low, n, n });
}

static bool is_near(double p, double tabled)
{
	return fabs(p - tabled) < 0.00051;
}

static int32_t doubled_wins(const double *values, size_t count, uint32_t chosen)
{
	int32_t wins = 0;

	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < count; j++)
			if ((chosen >> i & 1) && !(chosen >> j & 1))
				wins += (values[i] > values[j]) + (values[i] >= values[j]);
	return wins;
}

static bool ties_agree_with_every_permutation(void)
{
	for (size_t evaluation = 0; evaluation < 200; evaluation++) {
		size_t m = 4 + tap_random() % 3, n = 4 + tap_random() % 3;
		double values[12], all = 0, as_high = 0;

		for (size_t i = 0; i < m + n; i++)
			values[i] = (double)(tap_random() % 4);
		for (uint32_t chosen = 0; chosen < 1U << (m + n); chosen++) {
			if ((size_t)__builtin_popcount(chosen) != m)
				continue;
			all++;
			as_high += doubled_wins(values, m + n, chosen) >=
				   doubled_wins(values, m + n, (1U << m) - 1);
		}
		if (fabs(as_high / all -
			 sample_p_of_ranking_higher(&(struct sample){ values, m, m },
						    &(struct sample){ values + m, n, n })) > 1e-12)
			return false;
	}
	return true;
}

int main(void)
{
	/* The exact distribution of U, to three places, as statistical tables give it. */
	static const double four_by_four[] = {
		.014, .029, .057, .100, .171, .243, .343, .443, .557
	};
	static const double five_by_five[] = { .004, .008, .016, .028, .048, .075, .111,
					       .155, .210, .274, .345, .421, .500 };
	double values[] = { 4, 1, 10, 2 };
	struct sample sample = { values, 4, 4 };

	for (size_t u = 0; u < sizeof(four_by_four) / sizeof(double); u++)
		CHECK(is_near(p_of_u(4, 4, u), four_by_four[u]));
	for (size_t u = 0; u < sizeof(five_by_five) / sizeof(double); u++)
		CHECK(is_near(p_of_u(5, 5, u), five_by_five[u]));
	CHECK(is_near(p_of_u(4, 5, 2), .032) && is_near(p_of_u(5, 4, 3), .056));
	CHECK(p_of_u(8, 8, 15) < .05 && p_of_u(8, 8, 16) > .05);
	CHECK(p_of_u(20, 20, 138) < .05 && p_of_u(20, 20, 139) > .05);
	CHECK(ties_agree_with_every_permutation());
	/* Beyond the exact test: U = 1486 of 60 by 60 is 1.645 deviations from the mean. */
	CHECK(is_near(p_of_u(60, 60, 1486), .05));
	CHECK(sample_median(&sample) == 3);
	CHECK(sample_spread_pct(&sample) == 150);
	return tap_done();
}
