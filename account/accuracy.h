/* How good the figures are that some kinds of event give. */
#ifndef ACCOUNT_ACCURACY_H
#define ACCOUNT_ACCURACY_H

#include "account/overview.h"
#include "parse/event.h"

/* `kinds` has an EVENT_BIT() for each. */
static inline enum accuracy accuracy_of_kinds(uint64_t kinds)
{
	if ((kinds & EVENT_BIT(EVENT_IN)) && (kinds & EVENT_BIT(EVENT_OUT)))
		return ACCURACY_MEASURED;
	return kinds & DISPATCH_EVENTS ? ACCURACY_INFERRED : ACCURACY_UPPER_BOUND;
}

#endif
