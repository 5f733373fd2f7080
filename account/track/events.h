/* The second pass: what each kind of event does to its request, its engine and the window. */
#ifndef ACCOUNT_TRACK_EVENTS_H
#define ACCOUNT_TRACK_EVENTS_H

#include "account/track/request/requests.h"

/* The entries lie side by side in the look-ahead's ring. */
void events_take(struct tracker *tracker, const struct ring_entry *entry, size_t count);

#endif
