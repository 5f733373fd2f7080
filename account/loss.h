/* Events that the trace lacks: those it owns up to, and those that its requests give away. */
#ifndef ACCOUNT_LOSS_H
#define ACCOUNT_LOSS_H

#include "account/model.h"

struct account;

struct loss {
	uint64_t suspected, suspected_in_window, requests_in_window;
	bool lost_in_window, malformed_in_window, lost_at_unknown_time;
	/* Within the window; 0 if there is none. */
	int64_t last_lost_ns, last_malformed_ns, last_suspected_ns;
};

/* For EVENT_LOST and EVENT_MALFORMED. */
void loss_see_note(struct account *account, const struct event *event);

/* Counts a request once, however many of its events are missing. */
void loss_suspect(struct account *account, struct request *request, int64_t time_ns);

/* Look for missing events at a request's first event, at its `in`, and when it is done. */
void loss_check_beginning(struct account *account, struct request *request);
void loss_check_return_to_port(struct account *account, const struct request *request);
void loss_check_done(struct account *account, struct request *request);

bool loss_is_widely_suspected(const struct loss *loss);
bool loss_is_damaging(const struct account *account);

#endif
