/* Options that are each fine, but do not go together. */
#ifndef CLI_CONFLICTS_H
#define CLI_CONFLICTS_H

#include "cli/options.h"

bool conflicts_check(const struct options *options, struct error *error);

#endif
