/* Brings a run that an earlier release stored up to the figures of this one. */
#ifndef CLI_UPGRADE_H
#define CLI_UPGRADE_H

#include <jansson.h>

/* It goes by the run's own contents alone, so the result is the same against every trace. */
void upgrade_run(json_t *run);

#endif
