#include "account/compare/movers.h"

#include <stdlib.h>

/* What has moved most so far. Its texts are borrowed. */
struct search {
	const char *engine, *stage, *comm;
	double base_ns, now_ns;
};

static void consider(struct search *most, struct search other)
{
	if (fabs(other.now_ns - other.base_ns) > fabs(most->now_ns - most->base_ns))
		*most = other;
}

static struct mover *mover_of(const struct search *most)
{
	if (!most->engine && !most->comm)
		return NULL;
	return MEMORY_NEW(struct mover, figure_text(most->engine), figure_text(most->stage),
			  figure_text(most->comm), figure_real(most->base_ns),
			  figure_real(most->now_ns));
}

static struct mover *stage_that_moved(const struct run_sets *sets, const char *glob)
{
	struct names names = runs_names(sets, &(struct metric){ SUBJECT_ENGINE, .name = glob });
	struct search most = { 0 };

	FOR_EACH(char *, name, names) {
		for (size_t stage = 0; stage < STAGE_LATENCY; stage++) {
			struct metric mean = ENGINE_METRIC(*name, stages[stage].mean_ns);

			consider(&most, (struct search){ *name, stage_names[stage], NULL,
							 runs_median(&sets->baseline, &mean),
							 runs_median(&sets->current, &mean) });
		}
	}

	struct mover *mover = mover_of(&most);

	names_release(&names);
	return mover;
}

static struct mover *client_that_moved(const struct run_sets *sets, const char *glob)
{
	struct row_sums sums = row_sums_of_clients(sets, SUBJECT_CLIENT, true);
	ORDERED_MAP(struct search) by_comm = { 0 };
	struct search most = { 0 };

	for (size_t i = 0; i < sums.all.count; i++) {
		struct row_sum *sum = sums.all.items[i];
		struct search *client =
			ORDERED_MAP_OBTAIN(by_comm, span_hash(span_of(sum->comm)), 0);

		if (!*sum->comm || !glob_matches(glob, sum->detail))
			continue;
		client->comm = sum->comm;
		client->base_ns += sample_median(&sum->base_ns);
		client->now_ns += sample_median(&sum->now_ns);
	}
	FOR_EACH(struct search *, client, by_comm)
		consider(&most, **client);
	ORDERED_MAP_RELEASE(by_comm);
	row_sums_release(&sums);
	return mover_of(&most);
}

/* An engine may be slow through another, on whose results it waits. */
static struct change *change_behind(const struct changes *changes, const char *glob)
{
	const struct change *found = changes->changes.items;

	FOR_EACH(const struct change, change, changes->changes) {
		if (change->is_cause.integer &&
		    (!change->engine || glob_matches(glob, change->engine))) {
			found = change;
			break;
		}
	}

	struct change *copy = memory_copy(found, sizeof(*found));

	copy->metric = figure_text(found->metric);
	copy->short_metric = figure_text(found->short_metric);
	copy->what = figure_text(found->what);
	copy->engine = figure_text(found->engine);
	return copy;
}

void movers_add(struct gate_result *result, const struct changes *changes,
		const struct run_sets *sets, const struct metric *metric)
{
	/* The result names its kernel, which no other explains. */
	if (!sets->baseline.count || metric->subject == SUBJECT_KERNEL)
		return;

	char *glob = metric_engine_glob(metric);

	result->change = changes && changes->changes.count ? change_behind(changes, glob) : NULL;
	result->stage_moved = stage_that_moved(sets, glob);
	result->client_moved = client_that_moved(sets, glob);
	free(glob);
}
