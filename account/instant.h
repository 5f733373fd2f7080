/* Counts the jobs that are reported done as soon as they run, which hides an engine's load. */
#ifndef ACCOUNT_INSTANT_H
#define ACCOUNT_INSTANT_H

#include "account/model.h"

void instant_see_end(const struct request *request, const struct event *signal);

#endif
