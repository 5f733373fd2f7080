#include "account/stats/phases.h"

#include "parse/marks.h"

/* Past this many open phases, assume that one of them has lost its end mark. */
#define MAX_OPEN 1024

struct open_phase {
	struct phase phase;
	uint64_t key;
	size_t older_of_process; /* how many of its process's were open when it began */
	bool nests;
};

static bool are_one_thread(const struct task *a, const struct task *b)
{
	return a == b || (a && b && a->tid == b->tid);
}

static bool is_ended_by(const struct open_phase *open, const struct phase_mark *end,
			const struct task *task)
{
	const struct task *owner = open->phase.task;

	if (end->kind == PHASE_POP)
		return open->nests && are_one_thread(owner, task);
	/* Another thread may end it, and without pids nothing tells whose that is. */
	return !open->nests && open->key == end->key &&
	       (end->key_is_global || !owner || !task || owner->pid < 0 ||
		owner->pid == task->pid) &&
	       (end->key_is_global || are_one_thread(owner, task) || !end->name.length ||
		span_equals(end->name, open->phase.name));
}

static struct phase begin(const struct phases *phases, const struct phase_mark *form,
			  const struct mark *mark)
{
	struct phase phase = { .name = memory_copy_text(form->name.at, form->name.length),
			       .task = mark->task,
			       .when = { mark->time_ns, mark->time_ns },
			       .at_begin = UNKNOWN };

	for (size_t i = 0; i < phases->open.count; i++)
		phase.depth += are_one_thread(phases->open.items[i].phase.task, mark->task);
	return phase;
}

static void remove_open(struct phases *phases, size_t index)
{
	struct open_phase *open = &phases->open.items[index];

	free(phases->last_name);
	phases->last_name = open->phase.name;
	memmove(open, open + 1, (--phases->open.count - index) * sizeof(*open));
}

/* Without pids, the threads of one name are the nearest thing to a process. */
static bool may_be_one_process(const struct task *a, const struct task *b)
{
	return a == b || tasks_are_one_client(a, b) ||
	       (task_comm(a) && task_comm(b) && a->pid < 0 && !strcmp(a->comm, b->comm));
}

/* The process with most open phases loses its oldest, so it never pushes out another's. */
static struct phase drop_one(struct phases *phases)
{
	const struct open_phase *open = phases->open.items, *deepest = open;
	size_t oldest = 0;

	for (size_t i = 1; i < phases->open.count; i++)
		if (open[i].older_of_process > deepest->older_of_process)
			deepest = &open[i];
	while (!may_be_one_process(open[oldest].phase.task, deepest->phase.task))
		oldest++;

	struct phase dropped = open[oldest].phase;

	remove_open(phases, oldest);
	return dropped;
}

static void add_open(struct phases *phases, const struct phase_mark *form, const struct mark *mark)
{
	struct open_phase open = { begin(phases, form, mark), form->key, 0,
				   form->kind == PHASE_PUSH };

	for (size_t i = 0; i < phases->open.count; i++)
		open.older_of_process +=
			may_be_one_process(phases->open.items[i].phase.task, mark->task);
	ARRAY_PUSH(phases->open) = open;
}

enum phase_step phases_see_mark(struct phases *phases, const struct mark *mark, struct phase *phase)
{
	struct phase_mark form = marks_read_phase(mark->text);

	if (form.kind == PHASE_PUSH || form.kind == PHASE_BEGIN) {
		add_open(phases, &form, mark);
		if (phases->open.count <= MAX_OPEN)
			return PHASE_HAS_BEGUN;
		*phase = drop_one(phases);
		return PHASE_WAS_DROPPED;
	}
	if (form.kind == PHASE_WHOLE) {
		*phase = begin(phases, &form, mark);
		phase->when.start_ns = max_ns(mark->time_ns + min_ns(form.duration_ns, 0), 0);
		phase->when.end_ns = min_ns(mark->time_ns + max_ns(form.duration_ns, 0), LATEST_NS);
		free(phases->last_name);
		phases->last_name = phase->name;
		return PHASE_HAS_ENDED;
	}
	for (size_t i = form.kind ? phases->open.count : 0; i--;) {
		if (is_ended_by(&phases->open.items[i], &form, mark->task)) {
			*phase = phases->open.items[i].phase;
			phase->when.end_ns = mark->time_ns;
			remove_open(phases, i);
			return PHASE_HAS_ENDED;
		}
	}
	return NO_PHASE;
}

struct phase *phases_open(const struct phases *phases, size_t index)
{
	return index < phases->open.count ? &phases->open.items[index].phase : NULL;
}

void phases_release(struct phases *phases)
{
	for (size_t i = 0; i < phases->open.count; i++)
		free(phases->open.items[i].phase.name);
	free(phases->open.items);
	free(phases->last_name);
}
