#include "account/stats/stack_totals.h"

#include "base/sorted.h"

/* A function without a symbol goes by its library, and several in a row are one. */
static void add_functions(struct names *names, const struct stack *stack)
{
	for (size_t i = stack->count; i--;) {
		const struct location *frame = &stack->frames[i];
		const char *library = frame->image->name;

		if (frame->function)
			ARRAY_PUSH(*names) = memory_copy_string(frame->function);
		else if (i + 1 == stack->count || frame[1].function ||
			 frame[1].image != frame->image)
			ARRAY_PUSH(*names) =
				memory_printf(*library == '[' ? "%s" : "[%s]", library);
	}
}

static void add(struct stack_totals *totals, const struct stream *stream,
		const struct stack_time *part)
{
	struct names names = { 0 };
	uint64_t hash = 0;

	if (!part->ns)
		return;
	ARRAY_PUSH(names) = memory_copy_string(stream->name);
	ARRAY_PUSH(names) = memory_copy_string(cause_names[part->cause]);
	ARRAY_PUSH(names) =
		memory_copy_string(thread_comm(part->thread) ? part->thread->comm : "[unknown]");
	if (part->stack)
		add_functions(&names, part->stack);
	FOR_EACH(char *const, name, names)
		hash = hash * 31 + span_hash(span_of(*name));

	struct stack_total *total = ORDERED_MAP_OBTAIN(totals->all, hash, names.count);

	names_release(&total->names);
	*total = (struct stack_total){ names, total->ns + part->ns };
}

void stack_totals_add(struct stack_totals *totals, const struct frame *frame)
{
	if (frame->is_late && frame->path) {
		FOR_EACH(const struct stack_time, part, frame->path->profile)
			add(totals, frame->stream, part);
	} else if (frame->is_late) {
		for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
			add(totals, frame->stream,
			    &(struct stack_time){ cause, .ns = frame->ns[cause] });
	}
}

static int compare_totals(const void *a, const void *b)
{
	const struct names *left = &(*(struct stack_total *const *)a)->names,
			   *right = &(*(struct stack_total *const *)b)->names;
	int order = 0;

	for (size_t i = 0; !order && i < left->count && i < right->count; i++)
		order = strcmp(left->items[i], right->items[i]);
	return order ? order : (left->count > right->count) - (left->count < right->count);
}

void stack_totals_finish(struct stack_totals *totals)
{
	ARRAY_SORT(totals->all, compare_totals);
}

void stack_totals_release(struct stack_totals *totals)
{
	FOR_EACH(struct stack_total *, total, totals->all)
		names_release(&(*total)->names);
	ORDERED_MAP_RELEASE(totals->all);
}
