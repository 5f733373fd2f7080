/*
 * How reports and outputs follow a trace as it streams by. Every callback is optional, and what it
 * is given is lent for the call only; engines, contexts, clients and tasks last as long as the
 * account. All but `event` and `note` are for selected engines only.
 */
#ifndef ACCOUNT_OBSERVER_H
#define ACCOUNT_OBSERVER_H

#include "account/model.h"

struct observer {
	/* Each event in time order, before it is accounted for. `request` may be NULL. */
	void (*event)(void *self, const struct event *event, const struct request *request);
	/* Frequencies, vblanks, marks and losses. A suspected loss has a `value` of 1. */
	void (*note)(void *self, const struct event *event);
	/* In order of their ends, unclipped, and of every client. */
	void (*slice)(void *self, const struct slice *slice);
	/* Of selected clients, after its last slice; also one that never finished. */
	void (*request)(void *self, const struct request *request);
	void (*wait)(void *self, const struct wait *wait);
	/* In time order and within the window, at whose start every engine is idle and empty. */
	void (*change)(void *self, const struct change *change);
	/* Every change and every request done before this time has been given. */
	void (*settled)(void *self, int64_t time_ns);
};

struct observers {
	ARRAY(struct subscription {
		const struct observer *observer;
		void *self;
	})
	all;
	bool want_events, want_changes;
};

#define OBSERVERS_TELL(observers, callback, ...)                                       \
	do {                                                                           \
		for (size_t told = 0; told < (observers)->all.count; told++) {         \
			const struct subscription *to = &(observers)->all.items[told]; \
			if (to->observer->callback)                                    \
				to->observer->callback(to->self, __VA_ARGS__);         \
		}                                                                      \
	} while (0)

#endif
