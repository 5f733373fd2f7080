#include "account/cause/tally.h"

#define MEAN_OVER 16

const char *const cause_names[CAUSE_COUNT] = {
	"gpu", "gpu_contention", "dependency",	"cpu_contention", "driver",
	"cpu", "sleep",		 "outside_gpu", "unknown"
};

void tally_clear(struct tally *tally)
{
	memset(tally, 0, offsetof(struct tally, portions));
}

static bool are_alike(enum cause cause, const struct culprit *a, const struct culprit *b)
{
	if (cause == CAUSE_CPU_CONTENTION)
		return a->task == b->task;
	if (a->task || b->task)
		return tasks_are_one_client(a->task, b->task);
	return a->timeline == b->timeline && (a->timeline || a->ctx == b->ctx);
}

/* The number of portions, if it has none. */
static size_t place_of(const struct tally *tally, enum cause cause, const struct culprit *culprit)
{
	size_t i = 0;

	while (i < tally->portion_count && (tally->portions[i].cause != cause ||
					    !are_alike(cause, &tally->portions[i].latest, culprit)))
		i++;
	return i;
}

/* A full tally gives up its smallest portion. */
static struct portion *add_portion(struct tally *tally, enum cause cause)
{
	struct portion *portion = tally->portions;

	if (tally->portion_count < MAX_PORTIONS)
		portion += tally->portion_count++;
	else
		for (size_t i = 1; i < MAX_PORTIONS; i++)
			portion =
				tally->portions[i].ns < portion->ns ? &tally->portions[i] : portion;
	*portion = (struct portion){ .cause = cause };
	return portion;
}

void tally_add(struct tally *tally, enum cause cause, const struct culprit *culprit, int64_t ns)
{
	if (ns <= 0)
		return;
	tally->ns[cause] += ns;
	if (!culprit)
		return;

	size_t place = place_of(tally, cause, culprit);
	struct portion *portion =
		place < tally->portion_count ? &tally->portions[place] : add_portion(tally, cause);

	if (portion->latest.ctx != culprit->ctx || portion->latest.seqno != culprit->seqno)
		portion->latest_ns = 0;
	portion->latest = *culprit;
	portion->latest_ns += ns;
	portion->ns += ns;
	if (portion->latest_ns > portion->longest_ns) {
		portion->longest = *culprit;
		portion->longest_ns = portion->latest_ns;
	}
}

/*
 * What makes a frame late exceeds half of all that is usual in it. So with half of each usual
 * portion taken off, an intruder outranks a steady neighbour, and a steady hog outranks noise.
 */
struct blame tally_blame(const struct tally *tally, enum cause cause, const struct tally *usual)
{
	int64_t unaccounted_ns = tally->ns[cause], most_ns = INT64_MIN;
	struct blame blame = { 0 };

	for (const struct portion *portion = tally->portions;
	     portion < tally->portions + tally->portion_count; portion++) {
		if (portion->cause != cause)
			continue;

		size_t place = usual ? place_of(usual, cause, &portion->latest) : 0;
		int64_t ns =
			portion->ns -
			(usual && place < usual->portion_count ? usual->portions[place].ns / 2 : 0);

		unaccounted_ns -= portion->ns;
		if (ns > most_ns)
			blame = (struct blame){ portion->longest, portion->ns,
						portion->longest_ns };
		most_ns = max_ns(most_ns, ns);
	}
	return blame.ns > unaccounted_ns ? blame : (struct blame){ 0 };
}

void tally_follow(struct tally *usual, const struct tally *tally)
{
	memset(usual->ns, 0, sizeof(usual->ns));
	for (size_t i = 0; i < usual->portion_count; i++) {
		usual->portions[i].ns -= usual->portions[i].ns / MEAN_OVER;
		usual->portions[i].latest_ns = 0;
	}
	for (const struct portion *portion = tally->portions;
	     portion < tally->portions + tally->portion_count; portion++)
		tally_add(usual, portion->cause, &portion->latest, portion->ns / MEAN_OVER);
}

const char *culprit_name(const struct overview *overview, enum cause cause,
			 const struct culprit *culprit)
{
	if (!culprit->task)
		return culprit->timeline;
	return cause == CAUSE_CPU_CONTENTION ? culprit->task->comm
					     : overview_client_name(overview, culprit->task);
}

json_t *value_of_blame(const struct overview *overview, enum cause cause, const struct blame *blame)
{
	const struct culprit *culprit = &blame->culprit;
	bool on_cpu = cause == CAUSE_CPU_CONTENTION;

	return json_pack("{so so so so so so so so}", "comm",
			 value_of_text(culprit_name(overview, cause, culprit)), "tid",
			 value_of_tid(culprit->task), "engine",
			 value_of_text(culprit->engine ? culprit->engine->name : NULL), "ctx",
			 value_if(!on_cpu, value_of_ctx(culprit->ctx)), "seqno",
			 value_if(!on_cpu, value_of_count(culprit->seqno)), "cpu",
			 value_if(on_cpu, value_of_count(culprit->ctx)), "ns",
			 value_of_ns(blame->ns), "request_ns",
			 value_if(!on_cpu, value_of_ns(blame->request_ns)));
}

json_t *value_of_causes(const int64_t ns[CAUSE_COUNT])
{
	json_t *causes = json_object();

	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		if (ns[cause])
			values_set(causes, cause_names[cause], value_of_ns(ns[cause]));
	return causes;
}
