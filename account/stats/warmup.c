#include "account/stats/warmup.h"

#include <stdlib.h>

#include "account/stats/distribution.h"

#define ENOUGH_REQUESTS 5
#define MARKED_FACTOR 1.5

/* A warm-up that matters comes early in a context, and early in the trace. */
#define FIRST_REQUESTS 64
#define FIRST_CONTEXTS 1024

void warmups_add(struct warmups *warmups, const struct request *request)
{
	uint64_t ctx = request->id->ctx, engine = request->engine->index;
	int64_t execute_ns = request->stage_ns[STAGE_EXECUTE];
	struct context_times *times = map_get(&warmups->contexts.by_key, ctx, engine);

	if (!times) {
		if (warmups->contexts.count >= FIRST_CONTEXTS && !warmups->keeps_all)
			return;
		times = ORDERED_MAP_OBTAIN(warmups->contexts, ctx, engine);
		*times = (struct context_times){ .engine = request->engine,
						 .ctx = ctx,
						 .is_early = warmups->contexts.count <=
							     FIRST_CONTEXTS };
	}
	if (!times->thread)
		times->thread = request->id->thread;
	times->total_ns = saturated_sum(times->total_ns, execute_ns);
	if (times->count >= FIRST_REQUESTS)
		times->longest_later_ns = max_ns(times->longest_later_ns, execute_ns);
	if (times->count++ < FIRST_REQUESTS || warmups->keeps_all)
		ARRAY_PUSH(times->executes) = execute_ns;
}

/* Over 1.2 times the other, in integers. */
static bool is_longer(int64_t ns, int64_t other_ns)
{
	return ns - other_ns > other_ns / 5;
}

/*
 * A context that mixes short and long jobs may just begin with a long one. Then jobs as long come
 * again in its later half: in turn with short ones, or often and far longer than the steady time.
 */
static bool recurs(const int64_t *later, size_t count, int64_t steady_ns, int64_t longest_first_ns)
{
	size_t turns = 0, far_longer = 0;
	bool was_long = false;

	for (size_t i = 0; i < count; i++) {
		bool is_long =
			is_longer(later[i], steady_ns) && !is_longer(longest_first_ns, later[i]);

		turns += i && is_long != was_long;
		far_longer += is_long && steady_ns && later[i] / 3 > steady_ns;
		was_long = is_long;
	}
	return (turns >= 5 && turns * 10 >= (count - 1) * 9) ||
	       (far_longer >= 2 && far_longer * 5 >= count);
}

struct warmup warmup_of(const struct context_times *times)
{
	const int64_t *executes = times->executes.items;
	size_t count = times->executes.count, half = count - count / 2;
	int64_t longest_ns = 0;

	if (count < ENOUGH_REQUESTS)
		return (struct warmup){ 0 };

	struct warmup warmup = { .steady_ns = durations_median(executes + count / 2, half) };

	for (size_t i = 0; i < count && is_longer(executes[i], warmup.steady_ns); i++) {
		warmup.requests++;
		warmup.excess_ns = saturated_sum(warmup.excess_ns, executes[i] - warmup.steady_ns);
		longest_ns = max_ns(longest_ns, executes[i]);
	}
	if (recurs(executes + count / 2, half, warmup.steady_ns, longest_ns))
		return (struct warmup){ 0 };
	return warmup;
}

struct warmup warmup_if_marked(const struct context_times *times)
{
	const int64_t *executes = times->executes.items;
	int64_t longest_after_ns = times->longest_later_ns;
	size_t count = times->count < FIRST_REQUESTS ? times->count : FIRST_REQUESTS;

	for (; count && times->is_early && times->count >= ENOUGH_REQUESTS; count--) {
		int64_t shortest_ns = INT64_MAX, first_ns = 0;

		for (size_t i = 0; i < count; i++) {
			shortest_ns = min_ns(shortest_ns, executes[i]);
			first_ns = saturated_sum(first_ns, executes[i]);
		}
		if (count <= times->count / 2 &&
		    (double)shortest_ns > MARKED_FACTOR * (double)longest_after_ns) {
			int64_t steady_ns =
				(times->total_ns - first_ns) / (int64_t)(times->count - count);

			return (struct warmup){ count, steady_ns,
						first_ns - (int64_t)count * steady_ns };
		}
		longest_after_ns = max_ns(longest_after_ns, executes[count - 1]);
	}
	return (struct warmup){ 0 };
}

void warmups_release(struct warmups *warmups)
{
	for (size_t i = 0; i < warmups->contexts.count; i++)
		free(warmups->contexts.items[i]->executes.items);
	ORDERED_MAP_RELEASE(warmups->contexts);
}
