#include "account/cause/profile.h"

#include "account/cause/kernel.h"
#include "base/sorted.h"

/* Fewer samples than the first name nothing, and fewer than the second give an estimate. */
#define LEAST_SAMPLES 3
#define SURE_SAMPLES 10
#define GAP_FROM_PERIODS 24

/* A library, a function or an activity of the kernel is named from this share of the time. */
#define NAMED_FROM_PCT 40

void profile_add(struct profile *profile, enum cause cause, const struct thread *thread, int64_t ns)
{
	ARRAY_PUSH(*profile) = (struct stack_time){ .cause = cause, .thread = thread, .ns = ns };
}

/* A virtual CPU misses a few samples now and then, but a longer gap may have been spent anywhere.
 */
static int64_t gap_in(const struct thread_history *history, int64_t ns)
{
	return history->sample_period_ns > 0 && ns / GAP_FROM_PERIODS > history->sample_period_ns
		       ? ns
		       : 0;
}

void profile_add_stacks(struct profile *profile, const struct thread_history *history,
			enum cause cause, const struct thread *thread, struct stretch when)
{
	const struct thread_log *log = thread_history_log(history, (uint32_t)thread->tid);
	size_t states = log ? COUNT_BEFORE(log->states, start_ns, when.start_ns + 1) : 0;
	const struct thread_state *state = states ? &log->states.items[states - 1] : NULL;

	profile_add(profile, cause, thread, stretch_length(when));
	if (!state || state->thread != thread)
		return;
	if (state->activity != THREAD_RUNNING) {
		size_t sleeps = COUNT_BEFORE(log->sleeps, time_ns, state->start_ns + 1);

		if (sleeps && log->sleeps.items[sleeps - 1].time_ns == state->start_ns)
			profile->items[profile->count - 1].stack =
				log->sleeps.items[sleeps - 1].stack;
		return;
	}

	size_t whole = profile->count - 1;
	int64_t last_ns = when.start_ns;

	for (size_t i = COUNT_BEFORE(log->samples, time_ns, when.start_ns);
	     i < log->samples.count && log->samples.items[i].time_ns < when.end_ns; i++) {
		const struct past_stack *sample = &log->samples.items[i];

		ARRAY_PUSH(*profile) =
			(struct stack_time){ cause, thread, sample->stack, .samples = 1 };
		profile->items[whole].unsampled_ns += gap_in(history, sample->time_ns - last_ns);
		last_ns = sample->time_ns;
	}
	profile->items[whole].unsampled_ns += gap_in(history, when.end_ns - last_ns);
}

/* The time without a stack comes first among that of its cause and thread. */
static int compare_parts(const void *a, const void *b)
{
	const struct stack_time *left = a, *right = b;

	if (left->cause != right->cause)
		return left->cause < right->cause ? -1 : 1;
	if (thread_number(left->thread) != thread_number(right->thread))
		return thread_number(left->thread) < thread_number(right->thread) ? -1 : 1;
	if (!left->stack || !right->stack)
		return (left->stack != NULL) - (right->stack != NULL);
	return (left->stack->hash > right->stack->hash) - (left->stack->hash < right->stack->hash);
}

/* A thread's time on a CPU is shared equally among its samples, which follow it. */
static void share_out(struct stack_time *whole, const struct stack_time *end)
{
	int64_t samples = 0, shared_ns = whole->ns - whole->unsampled_ns;

	for (const struct stack_time *part = whole + 1;
	     part < end && part->cause == whole->cause && part->thread == whole->thread; part++)
		samples += part->samples;
	whole->ns -= samples ? shared_ns : 0;
	for (struct stack_time *part = whole + 1; samples; samples -= part++->samples) {
		int64_t ns =
			part->samples == samples ? shared_ns : shared_ns / samples * part->samples;

		part->ns += ns;
		shared_ns -= ns;
	}
}

struct profile profile_finish(struct profile *gathered)
{
	struct profile merged = { 0 };

	ARRAY_SORT(*gathered, compare_parts);
	FOR_EACH(const struct stack_time, part, *gathered) {
		struct stack_time *last = merged.count ? &merged.items[merged.count - 1] : NULL;

		if (last && !compare_parts(last, part)) {
			last->ns += part->ns;
			last->unsampled_ns += part->unsampled_ns;
			last->samples += part->samples;
			continue;
		}
		ARRAY_PUSH(merged) = *part;
		if (part->stack)
			stack_hold(part->stack);
	}
	FOR_EACH(struct stack_time, part, merged)
		if (!part->stack)
			share_out(part, merged.items + merged.count);
	gathered->count = 0;
	return merged;
}

void profile_look_up(const struct profile *profile, const struct symbol_source *symbols)
{
	FOR_EACH(const struct stack_time, part, *profile)
		for (size_t i = 0; symbols->function_at && part->stack && i < part->stack->count;
		     i++)
			if (!part->stack->frames[i].function)
				part->stack->frames[i].function = symbols->function_at(
					symbols->self, &part->stack->frames[i]);
}

/*
 * The frame that stands for a stack is the program's innermost, or else the kernel's. Every sleep
 * ends in the C library, so there it is the next that the stack shows. That library may have no
 * frame pointers, which hides its direct caller.
 */
static const struct location *main_frame(const struct stack_time *part)
{
	const struct stack *stack = part->stack;
	const struct location *user = stack->frames + stack->kernel_count,
			      *end = stack->frames + stack->count;

	for (const struct location *frame = user; !part->samples && frame < end; frame++)
		if (!frame->image->is_c_library)
			return frame;
	return user < end ? user : kernel_main_frame(stack);
}

/* Time by name. */
struct tally {
	ARRAY(struct tallied {
		const char *name;
		int64_t ns;
	})
	names;
};

static void tally_add(struct tally *tally, const char *name, int64_t ns)
{
	if (!name || !*name)
		return;
	FOR_EACH(struct tallied, each, tally->names) {
		if (each->name == name || !strcmp(each->name, name)) {
			each->ns += ns;
			return;
		}
	}
	ARRAY_PUSH(tally->names) = (struct tallied){ name, ns };
}

/* Empties the tally. The name is NULL unless it has enough of the whole. */
static struct tallied tally_take_largest(struct tally *tally, int64_t whole_ns)
{
	struct tallied largest = { 0 };

	FOR_EACH(const struct tallied, each, tally->names)
		if (each->ns >= whole_ns / 100 * NAMED_FROM_PCT &&
		    (!largest.name || each->ns > largest.ns ||
		     (each->ns == largest.ns && strcmp(each->name, largest.name) < 0)))
			largest = *each;
	free(tally->names.items);
	*tally = (struct tally){ 0 };
	return largest;
}

static bool is_in_library(const struct location *frame, const char *library)
{
	return frame && (!library || !strcmp(frame->image->name, library));
}

/* Finds the frame with most time in the function, whose address leads to a line of source. */
static void find_hottest(const struct profile *parts, struct code *code)
{
	int64_t most_ns = 0;

	FOR_EACH(const struct stack_time, part, *parts) {
		const struct location *frame = main_frame(part);

		if (is_in_library(frame, code->library) && frame->function &&
		    !strcmp(frame->function, code->function) &&
		    (!code->hottest || part->ns > most_ns ||
		     (part->ns == most_ns && frame->address < code->hottest->address))) {
			const struct location *user =
				part->stack->frames + part->stack->kernel_count;

			code->hottest = frame;
			code->callee = frame <= user	    ? NULL
				       : frame[-1].function ? frame[-1].function
							    : frame[-1].image->name;
			most_ns = part->ns;
		}
	}
}

/* The library comes first, so that a function with a symbol does not outshine many without. */
static struct code code_of(const struct profile *parts, int64_t whole_ns)
{
	struct tally tally = { 0 };

	FOR_EACH(const struct stack_time, part, *parts)
		tally_add(&tally, main_frame(part) ? main_frame(part)->image->name : NULL,
			  part->ns);

	struct tallied library = tally_take_largest(&tally, whole_ns);

	FOR_EACH(const struct stack_time, part, *parts)
		if (is_in_library(main_frame(part), library.name))
			tally_add(&tally, main_frame(part)->function, part->ns);

	struct tallied function = tally_take_largest(&tally, whole_ns);

	FOR_EACH(const struct stack_time, part, *parts)
		tally_add(&tally, kernel_activity(part->stack), part->ns);

	struct tallied activity = tally_take_largest(&tally, whole_ns);
	struct code code = { function.name,
			     library.name,
			     .kernel_activity = activity.name,
			     .ns = function.name ? function.ns : library.ns,
			     .kernel_ns = activity.ns,
			     .whole_ns = whole_ns };

	if (code.function)
		find_hottest(parts, &code);
	return code;
}

struct code profile_find_code(const struct profile *profile, enum cause cause,
			      const struct thread *thread)
{
	struct profile parts = { 0 };
	int64_t whole_ns = 0;
	uint64_t samples = 0;

	/* Those with a stack stand together. */
	FOR_EACH(struct stack_time, part, *profile) {
		if (part->cause != cause || part->thread != thread)
			continue;
		whole_ns += part->ns;
		samples += part->samples;
		if (part->stack && !parts.count++)
			parts.items = part;
	}
	if (!parts.count || (samples && samples < LEAST_SAMPLES))
		return (struct code){ 0 };

	struct code code = code_of(&parts, whole_ns);

	code.is_estimate = samples && samples < SURE_SAMPLES;
	return code;
}

void profile_release(struct profile *profile)
{
	FOR_EACH(struct stack_time, part, *profile)
		stack_release(part->stack);
	free(profile->items);
}
