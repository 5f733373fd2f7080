#include "account/losses.h"

#define MAX_LOSSES CAPACITY(16384)

/* Keeps memory flat, at the price of what lies between the old losses that it joins. */
static void join_older_pairs(struct losses *losses)
{
	struct stretch *items = losses->items;

	for (size_t i = 0; i < MAX_LOSSES / 4; i++)
		items[i] = (struct stretch){ items[2 * i].start_ns, items[2 * i + 1].end_ns };
	memmove(items + MAX_LOSSES / 4, items + MAX_LOSSES / 2, MAX_LOSSES / 2 * sizeof(*items));
	losses->count -= MAX_LOSSES / 4;
}

static size_t first_ending_from(const struct losses *losses, int64_t time_ns)
{
	size_t low = 0, high = losses->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (losses->items[middle].end_ns < time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void losses_add(struct losses *losses, struct stretch loss)
{
	if (losses->count == MAX_LOSSES)
		join_older_pairs(losses);
	ARRAY_RESERVE(*losses, losses->count + 1);

	size_t start = first_ending_from(losses, loss.start_ns), end = start;

	for (; end < losses->count && losses->items[end].start_ns <= loss.end_ns; end++)
		loss = (struct stretch){ min_ns(loss.start_ns, losses->items[end].start_ns),
					 max_ns(loss.end_ns, losses->items[end].end_ns) };
	memmove(losses->items + start + 1, losses->items + end,
		(losses->count - end) * sizeof(loss));
	losses->items[start] = loss;
	losses->count = losses->count - end + start + 1;
}

bool losses_overlap(const struct losses *losses, struct stretch stretch)
{
	size_t first = first_ending_from(losses, stretch.start_ns);

	return first < losses->count && losses->items[first].start_ns < stretch.end_ns;
}
