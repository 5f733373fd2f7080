/* Time, which is integer nanoseconds throughout, and how people write it. */
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include "base/span.h"

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

/* Times and durations are never negative, which leaves this for "the trace does not say". */
#define UNKNOWN INT64_C(-1)

/* Any time plus any duration must fit 63 bits. */
#define LATEST_NS (INT64_MAX / 2)

static inline int64_t min_ns(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static inline int64_t max_ns(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

static inline int64_t saturated_sum(int64_t a, int64_t b)
{
	int64_t sum;

	return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

/* Reads "12" or "12.5" as that many units, exactly. */
bool units_read_decimal(struct span text, int64_t unit_ns, int64_t *ns);

/* The nanoseconds in ns, us, µs, ms or s, in any letter case; 0 for anything else. */
int64_t units_of_time(struct span unit);

/* Short text that is returned by value, so that it can be used within a call to printf. */
struct label {
	char text[40];
};

/* Three digits and a unit that suits them: "4.21 ms". */
struct label units_duration(double ns);

/* Seconds, as a trace prints them and --from takes them. */
struct label units_timestamp(int64_t ns);

#endif
