#include "account/cause/walk.h"

#include "account/cause/profile.h"
#include "base/sorted.h"

static const struct thread *last_waiter(const struct path_link *link)
{
	return link->waiter_count ? link->waiters[link->waiter_count - 1] : NULL;
}

static bool are_alike(const struct path_link *a, const struct path_link *b)
{
	return a->cause == b->cause && a->culprit.thread == b->culprit.thread &&
	       a->culprit.ctx == b->culprit.ctx && a->culprit.seqno == b->culprit.seqno &&
	       a->delayed.ctx == b->delayed.ctx && a->delayed.seqno == b->delayed.seqno &&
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

/* Time without a culprit is that of the thread which waits. */
static void add_to_profile(const struct walk *walk, const struct path_link *link)
{
	const struct thread *thread = link->culprit.thread;

	if (thread && cause_culprits[link->cause] == A_THREAD)
		profile_add_stacks(&walk->links->profile, &walk->history->threads, link->cause,
				   thread,
				   (struct stretch){ link->start_ns, link->start_ns + link->ns });
	else
		profile_add(&walk->links->profile, link->cause, thread ? thread : last_waiter(link),
			    link->ns);
}

OUT_OF_LINE void walk_add_link(struct walk *walk, enum cause cause, const struct culprit *culprit,
			       int64_t start_ns, int64_t ns)
{
	struct path_link link = { .start_ns = start_ns, .ns = ns, .cause = cause };

	if (culprit)
		link.culprit = *culprit;
	if (cause == CAUSE_DRIVER)
		link.delayed = walk->request;
	set_waiters(&link, walk);
	add_link(walk->links, &link);
	if (walk->links->wants_profile)
		add_to_profile(walk, &link);
}

void links_finish(struct links *links, int64_t shortest_ns, struct critical_path *path)
{
	SORT_BY(links->items, links->count, ns, DESCENDING);
	for (path->count = 0; path->count < links->count && path->count < MAX_PATH_LINKS &&
			      links->items[path->count].ns >= shortest_ns;
	     path->count++)
		path->links[path->count] = links->items[path->count];
	SORT_BY(path->links, path->count, start_ns, ASCENDING);
	path->profile = profile_finish(&links->profile);
}

void critical_path_release(struct critical_path *path)
{
	profile_release(&path->profile);
	free(path->source_line);
}
