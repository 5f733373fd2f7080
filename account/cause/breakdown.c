#include "account/cause/breakdown.h"

#define MEAN_OVER 16

void breakdown_clear(struct breakdown *breakdown)
{
	memory_clear(breakdown, offsetof(struct breakdown, shares));
}

static bool are_alike(enum cause cause, const struct culprit *a, const struct culprit *b)
{
	if (cause_culprits[cause] == A_THREAD)
		return a->thread == b->thread;
	if (a->thread || b->thread)
		return threads_are_one_client(a->thread, b->thread);
	return a->timeline == b->timeline && (a->timeline || a->ctx == b->ctx);
}

/* The number of shares, if it has none. */
static size_t place_of(const struct breakdown *breakdown, enum cause cause,
		       const struct culprit *culprit)
{
	size_t i = 0;

	while (i < breakdown->share_count &&
	       (breakdown->shares[i].cause != cause ||
		!are_alike(cause, &breakdown->shares[i].latest, culprit)))
		i++;
	return i;
}

/* A full breakdown gives up its smallest share. */
static struct share *add_share(struct breakdown *breakdown, enum cause cause)
{
	struct share *share = breakdown->shares;

	if (breakdown->share_count < MAX_SHARES)
		share += breakdown->share_count++;
	else
		for (size_t i = 1; i < MAX_SHARES; i++)
			share = breakdown->shares[i].ns < share->ns ? &breakdown->shares[i] : share;
	memory_clear(share, sizeof(*share));
	share->cause = cause;
	return share;
}

void breakdown_add(struct breakdown *breakdown, enum cause cause, const struct culprit *culprit,
		   int64_t ns)
{
	if (ns <= 0)
		return;
	breakdown->ns[cause] += ns;
	if (!culprit)
		return;

	size_t place = place_of(breakdown, cause, culprit);
	struct share *share = place < breakdown->share_count ? &breakdown->shares[place]
							     : add_share(breakdown, cause);

	if (share->latest.ctx != culprit->ctx || share->latest.seqno != culprit->seqno ||
	    share->latest.cpu != culprit->cpu)
		share->latest_ns = 0;
	share->latest = *culprit;
	share->latest_ns += ns;
	share->ns += ns;
	if (share->latest_ns > share->longest_ns) {
		share->longest = *culprit;
		share->longest_ns = share->latest_ns;
	}
}

/*
 * Half of what each client usually takes in a frame is deducted. A newcomer then ranks above a
 * client that takes about the same time in every frame, and that one still ranks above noise.
 */
struct blame breakdown_blame(const struct breakdown *breakdown, enum cause cause,
			     const struct breakdown *usual)
{
	int64_t unaccounted_ns = breakdown->ns[cause], most_ns = INT64_MIN;
	struct blame blame = { 0 };

	for (const struct share *share = breakdown->shares;
	     share < breakdown->shares + breakdown->share_count; share++) {
		if (share->cause != cause)
			continue;

		size_t place = usual ? place_of(usual, cause, &share->latest) : 0;
		int64_t ns =
			share->ns -
			(usual && place < usual->share_count ? usual->shares[place].ns / 2 : 0);

		unaccounted_ns -= share->ns;
		if (ns > most_ns)
			blame = (struct blame){ share->longest, share->ns, share->longest_ns };
		most_ns = max_ns(most_ns, ns);
	}
	return blame.ns > unaccounted_ns ? blame : (struct blame){ 0 };
}

void breakdown_follow(struct breakdown *usual, const struct breakdown *breakdown)
{
	memset(usual->ns, 0, sizeof(usual->ns));
	for (size_t i = 0; i < usual->share_count; i++) {
		usual->shares[i].ns -= usual->shares[i].ns / MEAN_OVER;
		usual->shares[i].latest_ns = 0;
	}
	for (const struct share *share = breakdown->shares;
	     share < breakdown->shares + breakdown->share_count; share++)
		breakdown_add(usual, share->cause, &share->latest, share->ns / MEAN_OVER);
}
