/* Each thread's share of each engine. */
#ifndef ACCOUNT_CLIENTS_H
#define ACCOUNT_CLIENTS_H

#include "account/model.h"

struct account;

struct client *clients_obtain(struct account *account, const struct task *task,
			      struct engine *engine);

/* Whether --comm takes this task. */
bool clients_select(const struct account *account, const struct task *task);

/* `behind_ns` is how long other clients held the engine while the request was ready. */
void client_add_request(struct client *client, const struct result *result, int64_t behind_ns);

/* False, with the names that exist in the error, if --comm leaves no client. */
bool clients_check_selection(struct account *account);

void clients_release(struct account *account);

#endif
