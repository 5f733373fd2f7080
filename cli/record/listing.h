/* --events: what --trace would record, and how to do the same by hand. */
#ifndef CLI_RECORD_LISTING_H
#define CLI_RECORD_LISTING_H

#include <stdio.h>

#include "cli/record/recorder.h"

void listing_print(FILE *stream, const struct plan *plan, const struct recorder *recorder);

#endif
