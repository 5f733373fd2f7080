/* Finds the options that nothing in a run would use. */
#ifndef CLI_EFFECTS_H
#define CLI_EFFECTS_H

#include "cli/options.h"

void effects_warn(const struct options *options);

#endif
