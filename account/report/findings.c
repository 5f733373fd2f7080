#include "account/report/findings.h"

#include <inttypes.h>

/* Handing a request over takes some tens of microseconds on a healthy system. */
#define STARVED_FROM_PCT 5
#define STARVED_FROM_NS_EACH (100 * NS_PER_US)
#define BEHIND_FROM_NS_EACH (2 * NS_PER_MS)
#define ENOUGH_REQUESTS 5
#define WARM_UP_FACTOR 1.5
#define WARM_UP_FROM_PCT 10

static void add(json_t *findings, const char *code, json_t *message)
{
	values_append(findings, json_pack("{ssso}", "code", code, "message", message));
}

static const char *name_of(const struct client *client)
{
	return task_comm(client->task) ? client->task->comm : "an unnamed client";
}

static void find_starved_engine(json_t *findings, json_t *figures)
{
	double duration_ns = values_number(json_object_get(figures, "window"), "duration_ns"),
	       worst_pct = STARVED_FROM_PCT;
	const char *name, *worst = NULL;
	json_t *engine;

	json_object_foreach(json_object_get(figures, "engines"), name, engine) {
		double pct = values_number(engine, "idle_runnable_pct");

		if (pct >= worst_pct &&
		    pct / 100 * duration_ns >
			    values_number(engine, "requests") * STARVED_FROM_NS_EACH) {
			worst = name;
			worst_pct = pct;
		}
	}
	if (worst)
		add(findings, "idle_while_ready",
		    value_of_format(
			    "%s sat idle for %.1f%% of the time while work was ready. See --report=gaps.",
			    worst, worst_pct));
}

static bool is_judged(const struct client *client)
{
	return client->selected && client->engine->listed && client->executes >= ENOUGH_REQUESTS;
}

static void find_client_behind(json_t *findings, const struct account *account)
{
	const struct client *worst = NULL, *busiest = NULL;

	for (size_t i = 0; i < account->clients.count; i++) {
		const struct client *client = account->clients.items[i];

		if (is_judged(client) && device_shows_submits(client->engine->device) &&
		    client->behind_ns > client->latency_ns / 2 &&
		    client->behind_ns / (int64_t)client->executes >= BEHIND_FROM_NS_EACH &&
		    (!worst || client->behind_ns > worst->behind_ns))
			worst = client;
	}
	for (size_t i = 0; worst && i < account->clients.count; i++) {
		const struct client *client = account->clients.items[i];

		if (client != worst && client->engine == worst->engine &&
		    (!busiest || client->busy_ns > busiest->busy_ns))
			busiest = client;
	}
	if (busiest)
		add(findings, "behind_others",
		    value_of_format(
			    "%s spent %.0f%% of its latency on %s behind other clients, of which %s is the busiest. See --report=slowest.",
			    name_of(worst),
			    100.0 * (double)worst->behind_ns / (double)worst->latency_ns,
			    worst->engine->name, name_of(busiest)));
}

/* How many first requests all took clearly longer than any after them, and by how much in all. */
static size_t count_warm_up(const struct client *client, double *excess_ns)
{
	const int64_t *executes = client->first_executes.items;
	int64_t longest_after_ns = client->later_longest_ns;

	for (size_t count = client->first_executes.count; count; count--) {
		int64_t shortest_ns = INT64_MAX;
		double total_ns = 0;

		for (size_t i = 0; i < count; i++) {
			shortest_ns = min_ns(shortest_ns, executes[i]);
			total_ns += (double)executes[i];
		}
		if (count <= client->executes / 2 &&
		    (double)shortest_ns > WARM_UP_FACTOR * (double)longest_after_ns) {
			*excess_ns = total_ns - (double)count *
							((double)client->execute_ns - total_ns) /
							(double)(client->executes - count);
			return count;
		}
		longest_after_ns = max_ns(longest_after_ns, executes[count - 1]);
	}
	return 0;
}

static void find_warm_up(json_t *findings, const struct account *account)
{
	const struct client *worst = NULL;
	double worst_pct = WARM_UP_FROM_PCT;
	size_t worst_count = 0;

	for (size_t i = 0; i < account->clients.count; i++) {
		const struct client *client = account->clients.items[i];
		double excess_ns = 0;
		size_t count = is_judged(client) ? count_warm_up(client, &excess_ns) : 0;

		if (!count)
			continue;

		double rest_ns = (double)account->totals.engines[client->engine->info->index]
					 ->stages[STAGE_EXECUTE]
					 .total -
				 excess_ns;

		if (rest_ns > 0 && 100 * excess_ns / rest_ns >= worst_pct) {
			worst = client;
			worst_count = count;
			worst_pct = 100 * excess_ns / rest_ns;
		}
	}
	if (worst)
		add(findings, "warm_up",
		    value_of_format(
			    "A warm-up of %zu slow request%s by %s raises the mean execute time of %s by %.0f%%. See --report=warmup; --from leaves it out.",
			    worst_count, worst_count == 1 ? "" : "s", name_of(worst),
			    worst->engine->name, worst_pct));
}

void findings_add(json_t *figures, const struct account *account)
{
	json_t *findings = values_set(figures, "findings", json_array());

	/* Lost events look just like an idle engine or a slow request. */
	if (loss_is_damaging(account))
		return;
	find_starved_engine(findings, figures);
	find_client_behind(findings, account);
	find_warm_up(findings, account);
}
