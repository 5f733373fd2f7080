/* Options that are each fine, but do not go together. */
#ifndef PARSE_USAGE_CONFLICTS_H
#define PARSE_USAGE_CONFLICTS_H

#include "parse/usage/options.h"

bool conflicts_check(const struct options *options, struct error *error);

#endif
