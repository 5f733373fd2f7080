/* perf's records of names, forks and mappings, without which no later sample can be read. */
#ifndef PARSE_FLIGHT_SIDEBAND_H
#define PARSE_FLIGHT_SIDEBAND_H

#include "base/bytes.h"

/* Leaves the records that still matter to a thread that is alive after the last. */
void sideband_compact(struct bytes *records);

#endif
