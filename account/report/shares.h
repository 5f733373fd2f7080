/* What the clients and contexts reports have in common: execute time by owner and engine. */
#ifndef ACCOUNT_REPORT_SHARES_H
#define ACCOUNT_REPORT_SHARES_H

#include "account/report/report.h"

struct shares {
	struct report_base base;
	struct map by_owner;
	ARRAY(struct share *) all;
};

/* The owner is the request's context, or else its client. */
void shares_add(struct shares *shares, const struct request *request, bool by_context);
json_t *shares_result(void *self);
void shares_release(void *self);

#endif
