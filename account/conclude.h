/* The end of a request: its stages are worked out, added to the totals and given to the observers.
 */
#ifndef ACCOUNT_CONCLUDE_H
#define ACCOUNT_CONCLUDE_H

#include "account/model.h"

struct account;

/* If its context is yet to be saved, the request is concluded by conclude_save(). */
void conclude_done(struct account *account, struct request *request, int64_t done_ns,
		   enum evidence evidence);
void conclude_save(struct account *account, struct engine *engine);

void conclude_without_end(struct account *account, struct request *request, enum outcome outcome);
void conclude_at_end_of_trace(struct account *account, struct request *request);

#endif
