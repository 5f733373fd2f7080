#include "account/report/findings.h"

#include <stdlib.h>

/* Handing a request over takes some tens of microseconds on a healthy system. */
#define STARVED_FROM_PCT 5
#define STARVED_FROM_NS_EACH (100 * NS_PER_US)
#define BEHIND_FROM_NS_EACH (2 * NS_PER_MS)
#define MOST_FINDINGS 3
#define ENOUGH_REQUESTS 5
#define WARM_UP_FROM_PCT 10
#define IDLE_FROM_PCT 10
#define PART_OF_IDLE_FROM_PCT 20

static const char *name_of(const struct thread *thread)
{
	return thread_comm(thread) ? thread->comm : "an unnamed client";
}

static void find_starved_engine(struct run *run)
{
	const struct engine_figures *worst = NULL;
	double worst_pct = STARVED_FROM_PCT;

	FOR_EACH(const struct engine_figures, engine, run->engines) {
		double pct = figure_value(engine->idle_runnable_pct);

		if (pct >= worst_pct &&
		    pct / 100 * figure_value(run->window.duration_ns) >
			    figure_value(engine->requests) * STARVED_FROM_NS_EACH) {
			worst = engine;
			worst_pct = pct;
		}
	}
	if (worst)
		run_add_finding(
			run, "idle_while_ready",
			"%s sat idle for %s%.1f%% of the time while work was ready. See --report=gaps.",
			worst->name, certainty_signs[worst->idle_runnable_pct.certainty],
			worst_pct);
}

static bool is_mostly_behind(const struct client *client, const struct client_totals *sums)
{
	return client->engine->listed && client->engine->device->shows_submits &&
	       sums->executed >= ENOUGH_REQUESTS && sums->behind_ns > sums->latency_ns / 2 &&
	       sums->behind_ns / (int64_t)sums->executed >= BEHIND_FROM_NS_EACH;
}

static void find_client_behind(struct run *run, const struct stats *stats)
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
		    !threads_are_one_client(clients[i]->thread, worst->thread) &&
		    (!busiest || sums[i].busy_ns > sums[busiest->index].busy_ns))
			busiest = clients[i];
	if (busiest)
		run_add_finding(
			run, "behind_others",
			"%s spent %s%.0f%% of its latency on %s behind other clients, of which %s is the busiest. See --report=causes,slowest.",
			name_of(worst->thread),
			certainty_signs[certainty_of(&stage_doubts[STAGE_RUNNABLE],
						     stats_doubts(stats, worst->engine))],
			100.0 * (double)sums[worst->index].behind_ns /
				(double)sums[worst->index].latency_ns,
			worst->engine->name, name_of(busiest->thread));
}

static void find_warm_up(struct run *run, const struct stats *stats)
{
	const struct context_times *worst = NULL;
	double worst_pct = WARM_UP_FROM_PCT;
	size_t worst_count = 0;

	for (size_t i = 0; i < stats->warmups.contexts.count; i++) {
		const struct context_times *times = stats->warmups.contexts.items[i];
		struct warmup warmup = warmup_if_marked(times);
		double excess_ns = (double)warmup.excess_ns,
		       rest_ns = (double)totals_of(&stats->totals, times->engine)
					 ->stages[STAGE_EXECUTE]
					 .total -
				 excess_ns;

		if (rest_ns > 0 && 100 * excess_ns / rest_ns >= worst_pct) {
			worst = times;
			worst_count = warmup.requests;
			worst_pct = 100 * excess_ns / rest_ns;
		}
	}
	if (worst)
		run_add_finding(
			run, "warm_up",
			"A warm-up of %zu slow request%s by %s raises the mean execute time of %s by %s%.0f%%. See --report=warmup; --from leaves it out.",
			worst_count, plural(worst_count), name_of(worst->thread),
			worst->engine->name,
			certainty_signs[certainty_of(&stage_doubts[STAGE_EXECUTE],
						     stats_doubts(stats, worst->engine))],
			worst_pct);
}

static void find_idle_gpu(struct run *run, const struct overview *overview)
{
	struct named_time during = overview->idle_during;
	double idle_pct = figure_value(run->gpu.idle_pct),
	       part_pct = figure_value(figure_share(
		       (double)during.ns,
		       (double)(window_duration(&overview->window) - overview->gpu.busy_ns)));
	struct strbuf where = { 0 };

	if (!(idle_pct >= IDLE_FROM_PCT))
		return;
	if (part_pct > 50)
		strbuf_addf(&where, ", mostly in %.200s (%.0f%% of that)", during.name, part_pct);
	else if (part_pct >= PART_OF_IDLE_FROM_PCT)
		strbuf_addf(&where, ", with %.0f%% of that in %.200s", part_pct, during.name);
	run_add_finding(run, "idle_gpu", "%s left %s idle %.0f%% of the time%s. See --report=gaps.",
			overview->selection->engine || overview->selection->ignored_rings.count
				? "The chosen streams"
				: "The profiled work",
			overview->several_gpus ? "all GPUs at once" : "the GPU", idle_pct,
			where.text);
}

static bool has_room(const struct run *run)
{
	return run->findings.count < MOST_FINDINGS;
}

void findings_add(struct run *run, const struct stats *stats)
{
	/* Lost events look just like an idle engine or a slow request. */
	if (run_is_damaged(run))
		return;
	if (stats->overview->is_profile)
		find_idle_gpu(run, stats->overview);
	findings_of_causes(run);
	/* The rest need the times at which work was ready, or requests that are alike. */
	if (stats->overview->is_profile)
		return;
	if (has_room(run))
		find_starved_engine(run);
	if (has_room(run) && !run_section(run, &causes_report.field))
		find_client_behind(run, stats);
	if (has_room(run))
		find_warm_up(run, stats);
}
