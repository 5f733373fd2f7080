/* What a unit test needs to speak the Test Anything Protocol, and to be random repeatably. */
#ifndef T_UNIT_TAP_H
#define T_UNIT_TAP_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static uint32_t tap_count, tap_failures;

#define CHECK(condition) tap_check(condition, #condition)

static inline void tap_check(bool passed, const char *text)
{
	tap_failures += !passed;
	printf("%sok %" PRIu32 " - %s\n", passed ? "" : "not ", ++tap_count, text);
}

static inline int tap_done(void)
{
	printf("1..%" PRIu32 "\n", tap_count);
	return tap_failures > 0;
}

static inline uint64_t tap_random(void)
{
	static uint64_t state = 1;

	state = state * 6364136223846793005U + 1442695040888963407U;
	return state >> 24;
}

#endif
