/* Where the tracker's results go: into the overview, and to the observers. */
#ifndef ACCOUNT_TRACK_SINK_H
#define ACCOUNT_TRACK_SINK_H

#include "account/records.h"

struct subscription {
	struct observer observer;
	void *self;
};

struct sink {
	ARRAY(struct subscription) observers;
	bool wants_steps, wants_states;
	struct overview overview;
};

#define SINK_TELL(sink, callback, record)                                       \
	do {                                                                    \
		const struct subscription *to = (sink)->observers.items;        \
		for (size_t left = (sink)->observers.count; left; left--, to++) \
			if (to->observer.callback)                              \
				to->observer.callback(to->self, record);        \
	} while (0)

#endif
