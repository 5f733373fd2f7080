#include "account/track/compute/ends.h"

#include "account/track/compute/launches.h"

struct sweep {
	struct compute_profile *profile;
	const struct gpu_streams *streams;
	const struct operation **by_end;
	size_t ended;
	const struct operation **last_of_context, *last_of_stream[MAX_ENGINES];
};

static int compare_ends(const void *a, const void *b)
{
	const struct operation *left = *(const struct operation *const *)a,
			       *right = *(const struct operation *const *)b;
	int order = compare_integers(left->end_ns, right->end_ns);

	return order ? order : compare_integers(left - right, 0);
}

static int compare_sync_ends(const void *a, const void *b)
{
	return compare_integers(((const struct sync_call *)a)->end_ns,
				((const struct sync_call *)b)->end_ns);
}

static int compare_sync_starts(const void *a, const void *b)
{
	return compare_integers(((const struct sync_call *)a)->start_ns,
				((const struct sync_call *)b)->start_ns);
}

/* The outer of two calls comes first. */
static int compare_syncs_by_thread(const void *a, const void *b)
{
	const struct sync_call *left = a, *right = b;

	if (left->thread != right->thread)
		return compare_integers(left->thread, right->thread);
	return left->start_ns != right->start_ns ? compare_sync_starts(a, b)
						 : compare_sync_ends(b, a);
}

/* A call of the runtime may wait through one of the driver, and the two are one wait. */
static void drop_nested_syncs(struct compute_profile *profile)
{
	struct sync_call *syncs = profile->syncs.items;
	size_t kept = 0;

	ARRAY_SORT(profile->syncs, compare_syncs_by_thread);
	FOR_EACH(const struct sync_call, sync, profile->syncs)
		if (!kept || sync->thread != syncs[kept - 1].thread ||
		    sync->end_ns > syncs[kept - 1].end_ns)
			syncs[kept++] = *sync;
	profile->syncs.count = kept;
}

static void sweep_to(struct sweep *sweep, int64_t time_ns)
{
	for (; sweep->ended < sweep->profile->operations.count &&
	       sweep->by_end[sweep->ended]->end_ns <= time_ns;
	     sweep->ended++) {
		const struct operation *operation = sweep->by_end[sweep->ended],
				       *before = sweep->last_of_stream[operation->stream];
		uint32_t context = streams_client(sweep->streams, operation)->context;

		if (before && before != sweep->last_of_context[context] &&
		    max_ns(before->start_ns, operation->start_ns) < before->end_ns)
			sweep->streams->contexts.items[context].engine->doubts |=
				DOUBT_BIT(DOUBT_SIDE_BY_SIDE);
		sweep->last_of_context[context] = operation;
		sweep->last_of_stream[operation->stream] = operation;
	}
}

/* No profile names the work that a call waited for, so it is the last that the call outlasted. */
static void find_awaited(const struct sweep *sweep, struct sync_call *sync)
{
	const struct compute_profile *profile = sweep->profile;
	int32_t pid = profile->threads.items[sync->thread].pid,
		stream = compute_synced_stream(profile, sync);
	const struct operation *awaited = NULL;

	sync->context = sync->operation = NO_INDEX;
	for (uint32_t i = 0; i < sweep->streams->contexts.count; i++) {
		const struct stream_context *context = &sweep->streams->contexts.items[i];
		const struct operation *last = sweep->last_of_context[i];

		if (stream >= 0 && context->engine->index != stream)
			continue;
		if (sync->context == NO_INDEX && (stream >= 0 || context->pid == pid))
			sync->context = i;
		if (context->pid == pid && last && last->launch_ns <= sync->start_ns &&
		    (!awaited || last->end_ns > awaited->end_ns)) {
			awaited = last;
			sync->context = i;
		}
	}
	if (awaited) {
		sync->operation = (uint32_t)(awaited - profile->operations.items);
		profile->operations.items[sync->operation].waits++;
	}
}

void ends_examine(struct compute_profile *profile, const struct gpu_streams *streams)
{
	const size_t pointer = sizeof(const struct operation *), count = profile->operations.count;
	struct sweep sweep = { profile, streams, memory_alloc(count * pointer),
			       .last_of_context =
				       memory_zeroed(streams->contexts.count * pointer) };

	for (size_t i = 0; i < count; i++)
		sweep.by_end[i] = &profile->operations.items[i];
	qsort(sweep.by_end, count, pointer, compare_ends);
	drop_nested_syncs(profile);
	ARRAY_SORT(profile->syncs, compare_sync_ends);
	FOR_EACH(struct sync_call, sync, profile->syncs) {
		sweep_to(&sweep, sync->end_ns);
		find_awaited(&sweep, sync);
	}
	sweep_to(&sweep, INT64_MAX);
	ARRAY_SORT(profile->syncs, compare_sync_starts);
	free(sweep.by_end);
	free(sweep.last_of_context);
}
