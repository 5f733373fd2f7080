/* Applies --engine, --ignore-ring, --comm and --pid to the engines and clients of any input. */
#ifndef ACCOUNT_FILTERS_H
#define ACCOUNT_FILTERS_H

#include "account/overview.h"

bool filters_want_engine(const struct selection *selection, const struct engine *engine);

/* Decides, at its first use, whether an engine is reported. It has its name by then. */
void filters_use_engine(const struct selection *selection, struct engine *engine);

/*
 * False, with the names that exist in the error, if the selection leaves no engine, or no client
 * and no frames.
 */
bool filters_check(const struct overview *overview, bool has_frames, struct error *error);

#endif
