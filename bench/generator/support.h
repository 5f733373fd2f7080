/* Small tools for the whole generator. */
#ifndef BENCH_GENERATOR_SUPPORT_H
#define BENCH_GENERATOR_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(*(array)))
#define US INT64_C(1000)
#define MS INT64_C(1000000)
#define SECOND INT64_C(1000000000)

/* Prints the message and exits with status 2. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* As calloc and reallocarray, but they die instead of failing. */
void *allocate(size_t count, size_t size);
void *reallocate(void *items, size_t count, size_t size);

/* A number from `low` to `high`, both included. A seed gives the same series on every machine. */
int64_t random_between(uint64_t *state, int64_t low, int64_t high);
bool random_chance(uint64_t *state, uint32_t percent);

#endif
