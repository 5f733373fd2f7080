#include "parse/text/chains.h"

static bool take_address(struct span *line, uint64_t *address)
{
	*line = span_trim(*line);
	return span_to_number(span_take(line, ' '), 16, address);
}

static struct span without_offset(struct span symbol)
{
	const char *plus = memrchr(symbol.at, '+', symbol.length);

	return plus && span_starts_with(span_between(plus, span_end(symbol)), "+0x")
		       ? span_between(symbol.at, plus)
		       : symbol;
}

/* `rest` is SYMBOL (PATH), of which perf script -F may have left out either. */
static void add_frame(struct text_chain *text, uint64_t address, struct span rest)
{
	struct chain *chain = &text->chain;
	struct span brackets = span_last_brackets(rest), path = span_of("");
	struct location frame = { 0 };

	if (brackets.length && (brackets.at == rest.at || brackets.at[-1] == ' ')) {
		path = without_offset((struct span){ brackets.at + 1, brackets.length - 2 });
		rest = span_trim(span_between(rest.at, brackets.at));
	}
	/* An inlined function gives way to the one that it lies in, as in perf.data. */
	if (address && address == text->inlined_address) {
		chain->kernel_count -= chain->kernel_count == chain->count;
		chain->count--;
	}
	if (!span_equals(rest, "[unknown]"))
		frame.function = stacks_function(text->stacks, without_offset(rest));
	if (chain->count == chain->kernel_count &&
	    (is_kernel_address(address) || span_equals(path, KERNEL_PATH)))
		frame.image = &kernel_image;
	else if (path.length ? !span_equals(path, "[unknown]") : frame.function != NULL)
		frame.image = stacks_image(text->stacks,
					   span_equals(path, "inlined") ? span_of("") : path,
					   (struct image){ 0 });
	text->inlined_address =
		span_equals(path, "inlined") && chain->count < MAX_STACK_FRAMES ? address : 0;
	chain_add(chain, frame);
}

static struct stack *take_stack(struct text_chain *text)
{
	chain_keep_true_frames(&text->chain);

	struct stack *stack = stacks_get(text->stacks, &text->chain);

	text->chain.count = text->chain.kernel_count = 0;
	text->inlined_address = 0;
	return stack;
}

void text_chain_see_batch(struct text_chain *text, const struct batch *batch)
{
	if (batch->count && !text->is_open)
		text->last = batch->events[batch->count - 1];
}

bool text_chain_read(struct text_chain *text, struct span line, int64_t time_ns,
		     struct batch *batch)
{
	const struct event *last = &text->last;
	uint64_t address;

	/* An editor may have made spaces of the tab, and an event's line may start with those. */
	if (!line.length || !is_blank(line.at[0]) ||
	    (line.at[0] != '\t' && span_contains(line, ": ")))
		return false;
	/* With -F +srcline, a line of source follows each frame. */
	if (!take_address(&line, &address))
		return text->is_open;
	if (!text->is_open) {
		text_chain_see_batch(text, batch);
		text->is_open = true;
		text->is_wanted =
			last->time_ns == time_ns &&
			(last->kind == EVENT_SAMPLE ? !last->stack.stack : event_is_sleep(last));
	}
	if (text->is_wanted)
		add_frame(text, address, line);
	return true;
}

void text_chain_close(struct text_chain *text, struct batch *batch)
{
	if (text->is_open && text->is_wanted)
		batch->events[batch->count++] = event_of_stack(&text->last, take_stack(text));
	text->is_open = false;
}

struct stack *text_chain_of_payload(struct text_chain *text, struct span payload)
{
	uint64_t address;

	if (!take_address(&payload, &address))
		return NULL;
	add_frame(text, address, payload);
	return take_stack(text);
}
