#include "account/cause/walk.h"

#include "base/ranking.h"

static const struct thread *last_waiter(const struct path_link *link)
{
	return link->waiter_count ? link->waiters[link->waiter_count - 1] : NULL;
}

static bool are_alike(const struct path_link *a, const struct path_link *b)
{
	return a->cause == b->cause && a->culprit.thread == b->culprit.thread &&
	       a->culprit.ctx == b->culprit.ctx && a->culprit.seqno == b->culprit.seqno &&
	       last_waiter(a) == last_waiter(b);
}

static void set_waiters(struct path_link *link, const struct walk *walk)
{
	for (size_t i = 0; i < walk->depth; i++)
		if (i == 0 || walk->depth - i < MAX_WAITERS)
			link->waiters[link->waiter_count++] = walk->waiters[i];
}

/* A full set of links gives up its shortest. */
static void add_link(struct links *links, const struct path_link *added)
{
	struct path_link *shortest = links->items;

	for (struct path_link *link = links->items; link < links->items + links->count; link++) {
		if (are_alike(link, added) &&
		    link->start_ns - (added->start_ns + added->ns) <= links->near_ns) {
			link->start_ns = min_ns(link->start_ns, added->start_ns);
			link->ns += added->ns;
			return;
		}
		if (link->ns < shortest->ns)
			shortest = link;
	}
	if (links->count < MAX_WALK_LINKS)
		links->items[links->count++] = *added;
	else
		*shortest = *added;
}

void walk_add(struct walk *walk, enum cause cause, const struct culprit *culprit, int64_t start_ns,
	      int64_t ns)
{
	if (ns <= 0)
		return;
	breakdown_add(walk->breakdown, cause, culprit, ns);
	if (!walk->links)
		return;

	struct path_link link = { .start_ns = start_ns, .ns = ns, .cause = cause };

	if (culprit)
		link.culprit = *culprit;
	set_waiters(&link, walk);
	add_link(walk->links, &link);
}

static int compare_lengths(const void *a, const void *b, void *unused)
{
	int64_t left = ((const struct path_link *)a)->ns, right = ((const struct path_link *)b)->ns;

	(void)unused;
	return (left < right) - (left > right);
}

static int compare_starts(const void *a, const void *b, void *unused)
{
	int64_t left = ((const struct path_link *)a)->start_ns,
		right = ((const struct path_link *)b)->start_ns;

	(void)unused;
	return (left > right) - (left < right);
}

void links_finish(struct links *links, int64_t shortest_ns, struct critical_path *path)
{
	sort_stably(links->items, links->count, sizeof(*links->items), compare_lengths, NULL);
	for (path->count = 0; path->count < links->count && path->count < MAX_PATH_LINKS &&
			      links->items[path->count].ns >= shortest_ns;
	     path->count++)
		path->links[path->count] = links->items[path->count];
	sort_stably(path->links, path->count, sizeof(*path->links), compare_starts, NULL);
}
