/* What the causes come to: what made most frames late, and what limits each main client. */
#ifndef ACCOUNT_REPORT_LIMITS_H
#define ACCOUNT_REPORT_LIMITS_H

#include "account/stats/values.h"

/* Both work from the figures' "frames", and from the report of causes, where there are those. */
void limits_find(json_t *findings, json_t *figures);

/* Says what to record, where much of the time has no cause or only a rough one. */
void limits_warn(json_t *figures, bool has_wakings);

#endif
