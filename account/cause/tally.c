#include "account/cause/tally.h"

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

void tally_add(struct tally *tally, enum cause cause, const struct culprit *culprit, int64_t ns)
{
	struct portion *portion = tally->portions, *end = portion + tally->portion_count;

	if (ns <= 0)
		return;
	tally->ns[cause] += ns;
	while (culprit && portion < end &&
	       (portion->cause != cause || !are_alike(cause, &portion->latest, culprit)))
		portion++;
	if (!culprit || portion == tally->portions + MAX_PORTIONS)
		return;
	if (portion == end)
		tally->portions[tally->portion_count++] = (struct portion){ .cause = cause };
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

const struct portion *tally_largest(const struct tally *tally, enum cause cause)
{
	const struct portion *largest = NULL;

	for (const struct portion *portion = tally->portions;
	     portion < tally->portions + tally->portion_count; portion++)
		if (portion->cause == cause && (!largest || portion->ns > largest->ns))
			largest = portion;
	return largest;
}

const char *culprit_name(const struct overview *overview, enum cause cause,
			 const struct culprit *culprit)
{
	if (!culprit->task)
		return culprit->timeline;
	return cause == CAUSE_CPU_CONTENTION ? culprit->task->comm
					     : overview_client_name(overview, culprit->task);
}

json_t *value_of_culprit(const struct overview *overview, enum cause cause,
			 const struct culprit *culprit, int64_t ns)
{
	bool on_cpu = cause == CAUSE_CPU_CONTENTION;

	return json_pack("{so so so so so so so}", "comm",
			 value_of_text(culprit_name(overview, cause, culprit)), "tid",
			 value_of_tid(culprit->task), "engine",
			 value_of_text(culprit->engine ? culprit->engine->name : NULL), "ctx",
			 value_if(!on_cpu, value_of_ctx(culprit->ctx)), "seqno",
			 value_if(!on_cpu, value_of_count(culprit->seqno)), "cpu",
			 value_if(on_cpu, value_of_count(culprit->ctx)), "ns", value_of_ns(ns));
}

json_t *value_of_causes(const int64_t ns[CAUSE_COUNT])
{
	json_t *causes = json_object();

	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		if (ns[cause])
			values_set(causes, cause_names[cause], value_of_ns(ns[cause]));
	return causes;
}
