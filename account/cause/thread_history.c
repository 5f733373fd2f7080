#include "account/cause/thread_history.h"

#define ITEMS_BETWEEN_TRIMS CAPACITY(32768)

/*
 * So much is kept, which covers the look-ahead and a long frame, unless all checkpoints are
 * younger.
 */
#define KEPT_CHECKPOINTS 3
#define KEPT_NS (4 * NS_PER_S)

/* The last item before the time stays, as it may still hold then. */
#define TRIM(log, member, until_ns)                                  \
	do {                                                         \
		size_t before = COUNT_BEFORE(log, member, until_ns); \
		if (before > 1)                                      \
			ARRAY_DROP(log, before - 1);                 \
	} while (0)

static void trim_stacks(struct stack_log *log, int64_t cut_ns)
{
	for (size_t i = 0, count = COUNT_BEFORE(*log, time_ns, cut_ns); i + 1 < count; i++)
		stack_release(log->items[i].stack);
	TRIM(*log, time_ns, cut_ns);
}

static void release_stacks(struct stack_log *log)
{
	FOR_EACH(struct past_stack, each, *log)
		stack_release(each->stack);
	free(log->items);
}

static void free_log(void *self)
{
	struct thread_log *log = self;

	free(log->states.items);
	free(log->waits.items);
	release_stacks(&log->samples);
	release_stacks(&log->sleeps);
	free(log);
}

/* The log of a thread that had exited by the cut goes altogether. */
static bool trim_log(void *self, void *data)
{
	struct thread_log *log = self;
	int64_t cut_ns = *(int64_t *)data;
	const struct thread_state *last = &log->states.items[log->states.count - 1];

	if (last->activity == THREAD_EXITED && last->start_ns < cut_ns) {
		free_log(log);
		return false;
	}
	TRIM(log->states, start_ns, cut_ns);
	TRIM(log->waits, end_ns, cut_ns);
	trim_stacks(&log->samples, cut_ns);
	trim_stacks(&log->sleeps, cut_ns);
	return true;
}

COLD static void trim(struct thread_history *history, int64_t now_ns)
{
	int64_t *checkpoints_ns = history->checkpoints_ns, cut_ns = history->next_trim_ns;

	map_filter(&history->by_tid, trim_log, &cut_ns);
	*history->forgotten_ns = cut_ns;
	FOR_EACH(struct cpu_log, turns, history->cpus)
		TRIM(*turns, start_ns, cut_ns);
	TRIM(history->moves, time_ns, cut_ns);
	TRIM(history->frequencies, time_ns, cut_ns);
	memmove(checkpoints_ns + 1, checkpoints_ns,
		(HISTORY_CHECKPOINTS - 1) * sizeof(*checkpoints_ns));
	checkpoints_ns[0] = now_ns;
	history->next_trim_ns = max_ns(checkpoints_ns[KEPT_CHECKPOINTS] - KEPT_NS,
				       checkpoints_ns[HISTORY_CHECKPOINTS - 1]);
}

static void count_item(struct thread_history *history, int64_t now_ns)
{
	if (++history->items % ITEMS_BETWEEN_TRIMS == 0)
		trim(history, now_ns);
}

/* Only a state's end shows whether events were lost within it, and which name the thread took. */
static void correct_last(struct thread_history *history, struct thread_state *last,
			 const struct thread_change *change)
{
	last->activity = change->from.activity;
	if (last->activity != THREAD_RUNNING || last->thread == change->from.thread)
		return;

	struct cpu_log *turns =
		last->cpu < history->cpus.count ? &history->cpus.items[last->cpu] : NULL;

	if (turns && turns->count && turns->items[turns->count - 1].thread == last->thread)
		turns->items[turns->count - 1].thread = change->from.thread;
	last->thread = change->from.thread;
}

static void see_change(void *self, const struct thread_change *change)
{
	struct thread_history *history = self;

	if (change->to.activity == THREAD_RUNNING && change->to.cpu != MAX_CPUS) {
		struct cpu_log *turns = ARRAY_AT(history->cpus, change->to.cpu);

		ARRAY_PUSH(*turns) = (struct cpu_turn){ change->to.start_ns, change->to.thread };
	}
	if (!change->tid ||
	    (change->from.activity == THREAD_RUNNING && change->to.activity == THREAD_RUNNING))
		return;

	struct thread_log *log = map_obtain(&history->by_tid, change->tid, 0, sizeof(*log));

	if (log->states.count)
		correct_last(history, &log->states.items[log->states.count - 1], change);
	ARRAY_PUSH(log->states) = change->to;
	count_item(history, change->to.start_ns);
}

/*
 * The rest of the records lag behind the threads' states, so they do not move the checkpoints back.
 */
static void count_late_item(struct thread_history *history, int64_t time_ns)
{
	count_item(history, max_ns(time_ns, history->checkpoints_ns[0]));
}

static void see_wait(void *self, const struct wait *wait)
{
	struct thread_history *history = self;
	struct thread_log *log = thread_history_of(history, wait->thread);

	if (!log || !wait->finished)
		return;
	ARRAY_PUSH(log->waits) =
		(struct past_wait){ wait->end_ns, wait->start_ns, wait->request->number };
	count_late_item(history, wait->end_ns);
}

/* Small steps towards each gap settle on their median. */
static void learn_period(struct thread_history *history, const struct thread_log *log,
			 int64_t time_ns)
{
	int64_t last_ns =
			log->samples.count ? log->samples.items[log->samples.count - 1].time_ns : 0,
		*period_ns = &history->sample_period_ns;

	if (last_ns <= log->states.items[log->states.count - 1].start_ns)
		return;
	if (!*period_ns)
		*period_ns = time_ns - last_ns;
	else
		*period_ns +=
			time_ns - last_ns > *period_ns ? *period_ns / 32 + 1 : -*period_ns / 32;
}

static void see_stack(void *self, const struct thread_stack *stack)
{
	struct thread_history *history = self;
	struct thread_log *log = map_get(&history->by_tid, stack->tid, 0);

	if (!log)
		return;
	if (!stack->is_of_sleep)
		learn_period(history, log, stack->time_ns);
	ARRAY_PUSH(*(stack->is_of_sleep ? &log->sleeps : &log->samples)) =
		(struct past_stack){ stack->time_ns, stack_hold(stack->stack) };
	count_late_item(history, stack->time_ns);
}

static void see_move(void *self, const struct buffer_move *move)
{
	struct thread_history *history = self;

	ARRAY_PUSH(history->moves) = *move;
	count_item(history, move->time_ns);
}

static void see_mark(void *self, const struct mark *mark)
{
	struct thread_history *history = self;

	if (mark->kind != MARK_FREQUENCY)
		return;
	ARRAY_PUSH(history->frequencies) = (struct counter){ mark->time_ns, mark->mhz };
	count_late_item(history, mark->time_ns);
}

void thread_history_follow(struct thread_history *history, struct records *records)
{
	static const struct observer observer = { .thread_change = see_change,
						  .thread_stack = see_stack,
						  .buffer_move = see_move,
						  .any_wait = see_wait,
						  .mark = see_mark };

	history->threads = &records->threads;
	history->forgotten_ns = &records->forgotten_ns;
	records_observe(records, &observer, history);
}

void thread_history_release(struct thread_history *history)
{
	map_release(&history->by_tid, free_log);
	FOR_EACH(struct cpu_log, turns, history->cpus)
		free(turns->items);
	free(history->cpus.items);
	free(history->moves.items);
	free(history->frequencies.items);
}
