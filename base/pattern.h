/* Regular expressions, on PCRE2. One thread at a time may use a pattern. */
#ifndef BASE_PATTERN_H
#define BASE_PATTERN_H

#include "base/error.h"
#include "base/span.h"

struct pattern;

/* For what the user typed, matched as UTF-8. NULL, with the position in `error`, if it is bad. */
struct pattern *pattern_from_user(const char *text, struct error *error);

/* For our own expressions, matched as bytes. */
struct pattern *pattern_new(const char *text);

bool pattern_match(struct pattern *pattern, struct span subject);
bool pattern_match_from(struct pattern *pattern, struct span subject, size_t offset);

/* A group of the last match, in its subject. `at` is NULL if the group took no part. */
struct span pattern_group(const struct pattern *pattern, uint32_t group);

const char *pattern_text(const struct pattern *pattern);

/* Accepts NULL. */
void pattern_free(struct pattern *pattern);

#endif
