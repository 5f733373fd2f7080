#include <inttypes.h>

#include "account/report/report.h"

/* Handing a request over takes some tens of microseconds on a healthy system. */
#define STARVED_FROM_PCT 5
#define STARVED_FROM_NS_EACH (100 * NS_PER_US)
#define BEHIND_FROM_NS_EACH (2 * NS_PER_MS)
#define MOST_FINDINGS 3
#define ENOUGH_REQUESTS 5
#define WARM_UP_FROM_PCT 10

static void add(json_t *findings, const char *code, json_t *message)
{
	if (json_array_size(findings) < MOST_FINDINGS)
		values_add_row(findings, "{ssso}", "code", code, "message", message);
	else
		json_decref(message);
}

static const char *name_of(const struct task *task)
{
	return task_comm(task) ? task->comm : "an unnamed client";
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
			    "%s sat idle for %s%.1f%% of the time while work was ready. See --report=gaps.",
			    worst,
			    certainty_signs[certainty_in(values_get(figures, "engines", worst),
							 "idle_runnable_pct")],
			    worst_pct));
}

static bool is_mostly_behind(const struct client *client, const struct client_totals *sums)
{
	return client->engine->listed && device_shows_submits(client->engine->device) &&
	       sums->executed >= ENOUGH_REQUESTS && sums->behind_ns > sums->latency_ns / 2 &&
	       sums->behind_ns / (int64_t)sums->executed >= BEHIND_FROM_NS_EACH;
}

static void find_client_behind(json_t *findings, const struct stats *stats)
{
	const struct client *const *clients = stats->overview->clients.items, *worst = NULL,
				   *busiest = NULL;
	const struct client_totals *sums = stats->clients.items;

	for (size_t i = 0; i < stats->overview->clients.count; i++)
		if (is_mostly_behind(clients[i], &sums[i]) &&
		    (!worst || sums[i].behind_ns > sums[worst->index].behind_ns))
			worst = clients[i];
	for (size_t i = 0; worst && i < stats->overview->clients.count; i++)
		if (clients[i] != worst && clients[i]->engine == worst->engine &&
		    (!busiest || sums[i].busy_ns > sums[busiest->index].busy_ns))
			busiest = clients[i];
	if (busiest)
		add(findings, "behind_others",
		    value_of_format(
			    "%s spent %s%.0f%% of its latency on %s behind other clients, of which %s is the busiest. See --report=causes,slowest.",
			    name_of(worst->task),
			    certainty_signs[certainty_of(stats_doubts(stats, worst->engine),
							 "runnable")],
			    100.0 * (double)sums[worst->index].behind_ns /
				    (double)sums[worst->index].latency_ns,
			    worst->engine->name, name_of(busiest->task)));
}

static void find_warm_up(json_t *findings, const struct stats *stats)
{
	const struct series *worst = NULL;
	double worst_pct = WARM_UP_FROM_PCT;
	size_t worst_count = 0;

	for (size_t i = 0; i < stats->warmups.series.count; i++) {
		const struct series *series = stats->warmups.series.items[i];
		struct warmup warmup = warmup_if_marked(series);
		double excess_ns = (double)warmup.excess_ns,
		       rest_ns = (double)totals_of(&stats->totals, series->engine)
					 ->stages[STAGE_EXECUTE]
					 .total -
				 excess_ns;

		if (rest_ns > 0 && 100 * excess_ns / rest_ns >= worst_pct) {
			worst = series;
			worst_count = warmup.requests;
			worst_pct = 100 * excess_ns / rest_ns;
		}
	}
	if (worst)
		add(findings, "warm_up",
		    value_of_format(
			    "A warm-up of %zu slow request%s by %s raises the mean execute time of %s by %s%.0f%%. See --report=warmup; --from leaves it out.",
			    worst_count, worst_count == 1 ? "" : "s", name_of(worst->task),
			    worst->engine->name,
			    certainty_signs[certainty_of(stats_doubts(stats, worst->engine),
							 "execute")],
			    worst_pct));
}

void findings_add(json_t *figures, const struct stats *stats)
{
	json_t *findings = values_set(figures, "findings", json_array());

	/* Lost events look just like an idle engine or a slow request. */
	if (overview_is_damaged(stats->overview))
		return;
	cause_findings_add(findings, figures);
	find_starved_engine(findings, figures);
	if (!values_get(figures, "reports", "causes"))
		find_client_behind(findings, stats);
	find_warm_up(findings, stats);
}
