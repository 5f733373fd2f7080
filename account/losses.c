#include "account/losses.h"

#include "base/sorted.h"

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

void losses_add(struct losses *losses, struct stretch loss)
{
	if (losses->count == MAX_LOSSES)
		join_older_pairs(losses);
	ARRAY_RESERVE(*losses, losses->count + 1);

	size_t start = COUNT_BEFORE(*losses, end_ns, loss.start_ns), end = start;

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
	size_t first = COUNT_BEFORE(*losses, end_ns, stretch.start_ns);

	return first < losses->count && losses->items[first].start_ns < stretch.end_ns;
}
