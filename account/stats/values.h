/*
 * Figures are handed on as named values, in jansson's containers. A key's suffix is its unit, and
 * what is unknown is null. Each maker gives a new reference.
 */
#ifndef ACCOUNT_STATS_VALUES_H
#define ACCOUNT_STATS_VALUES_H

#include <jansson.h>

#include "account/records.h"

json_t *value_of_ns(int64_t ns);
json_t *value_of_count(uint64_t count);
json_t *value_of_real(double value);
json_t *value_of_share(double part, double whole);
json_t *value_of_text(const char *text);
json_t *value_of_format(const char *format, ...) PRINTF_LIKE(1, 2);
json_t *value_of_tid(const struct task *task);
json_t *value_of_pid(const struct task *task);

/* A context's number. JSON integers are signed, so one of 2^63 or more loses its low bits. */
json_t *value_of_ctx(uint64_t ctx);

/* The value, or null instead unless `known`. */
json_t *value_if(bool known, json_t *value);

/* These take the value's reference, and return the value. */
json_t *values_set(json_t *object, const char *key, json_t *value);
json_t *values_append(json_t *array, json_t *value);

/* Appends an object, made as by json_pack(), and returns it. */
json_t *values_add_row(json_t *rows, const char *format, ...);

/* Borrowing readers, which accept NULL and any type. What is not a number is NaN. */
json_t *values_get(const json_t *object, const char *key, const char *inner_key);
double values_number(const json_t *object, const char *key);
const char *values_text(const json_t *object, const char *key, const char *fallback);

/* Puts the rows in descending order of a key; equal rows keep their order. */
void values_rank(json_t *rows, const char *key);

/* Ranks the rows, and keeps the first `top`. */
void values_keep_top(json_t *rows, const char *key, uint64_t top);

/* A new object, with vcs2 before vcs10. Takes the old one's reference. */
json_t *values_sorted_by_key(json_t *object);

void values_add_warning(json_t *figures, const char *code, const char *format, ...)
	PRINTF_LIKE(3, 4);

#endif
