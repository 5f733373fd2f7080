#include "account/clients.h"

#include <stdlib.h>

#include "account/account.h"
#include "base/strbuf.h"

#define MAX_CLIENTS 100000
#define FIRST_EXECUTES 64

bool clients_select(const struct account *account, const struct task *task)
{
	struct pattern *pattern = account->selection->comm;

	return !pattern || (task_comm(task) && pattern_match(pattern, span_of(task->comm)));
}

struct client *clients_obtain(struct account *account, const struct task *task,
			      struct engine *engine)
{
	struct client *client =
		map_get(&account->clients_by_key, (uintptr_t)task, engine->info->index);

	if (client)
		return client;
	if (account->clients.count == MAX_CLIENTS)
		error_no_answer(account->error, "limit",
				"the trace passes the limit of %d pairs of thread and engine\n"
				"hint: record for a shorter time, or split the trace",
				MAX_CLIENTS);
	engines_use(account, engine);
	client = map_obtain(&account->clients_by_key, (uintptr_t)task, engine->info->index,
			    sizeof(*client));
	*client = (struct client){ .task = task,
				   .engine = engine,
				   .selected = clients_select(account, task) };
	return ARRAY_PUSH(account->clients) = client;
}

void client_add_request(struct client *client, const struct result *result, int64_t behind_ns)
{
	int64_t execute_ns = result->stage_ns[STAGE_EXECUTE];

	client->requests++;
	if (execute_ns == UNKNOWN)
		return;
	if (result->stage_ns[STAGE_LATENCY] != UNKNOWN) {
		client->latency_ns =
			saturated_sum(client->latency_ns, result->stage_ns[STAGE_LATENCY]);
		client->behind_ns = saturated_sum(client->behind_ns, behind_ns);
	}
	client->execute_ns = saturated_sum(client->execute_ns, execute_ns);
	if (client->executes++ < FIRST_EXECUTES)
		ARRAY_PUSH(client->first_executes) = execute_ns;
	else
		client->later_longest_ns = max_ns(client->later_longest_ns, execute_ns);
}

bool clients_check_selection(struct account *account)
{
	struct strbuf names = { 0 };
	struct map listed = { 0 };
	bool found = !account->selection->comm;

	for (size_t i = 0; !found && i < account->clients.count; i++) {
		struct client *client = account->clients.items[i];
		const char *comm = task_comm(client->task);

		found = client->selected;
		if (comm && !map_put(&listed, span_hash(span_of(comm)), 0, client))
			strbuf_list(&names, ", ", "%s", comm);
	}
	map_release(&listed, NULL);
	return found || error_no_answer(account->error, "no_match",
					"--comm '%s' matches no client\nhint: the trace has %s",
					pattern_text(account->selection->comm),
					names.length ? names.text : "no process names");
}

void clients_release(struct account *account)
{
	for (size_t i = 0; i < account->clients.count; i++)
		free(account->clients.items[i]->first_executes.items);
	free(account->clients.items);
	map_release(&account->clients_by_key, free);
}
