/* --folded: the time of late frames as folded stacks, from which flame graphs are drawn. */
#include <inttypes.h>

#include "account/stats/stack_totals.h"
#include "emit/format.h"
#include "emit/text/safe.h"

static bool prepare(struct output *output)
{
	output->state = memory_zeroed(sizeof(struct stack_totals));
	return true;
}

static void see_frame(void *self, const struct frame *frame)
{
	stack_totals_add(((struct output *)self)->state, frame);
}

/* The format has no way to quote a semicolon. */
static void put_name(FILE *stream, const char *name)
{
	char *safe = safe_copy(name, false);

	for (const char *c = safe; *c; c++)
		fputc(*c == ';' ? ':' : *c, stream);
	free(safe);
}

static bool write_stacks(struct output *output, const struct summary *summary)
{
	struct stack_totals *totals = output->state;

	(void)summary;
	stack_totals_finish(totals);
	FOR_EACH(struct stack_total *const, each, totals->all) {
		const struct stack_total *total = *each;
		int64_t us = (total->ns + NS_PER_US / 2) / NS_PER_US;

		for (size_t i = 0; us && i < total->names.count; i++) {
			put_name(output->stream, total->names.items[i]);
			if (i + 1 < total->names.count)
				fputc(';', output->stream);
			else
				fprintf(output->stream, " %" PRId64 "\n", us);
		}
	}
	return true;
}

static void release(struct output *output)
{
	if (output->state)
		stack_totals_release(output->state);
	free(output->state);
}

const struct output_format folded_output = {
	.flag = { .name = "folded",
		  .extension = ".folded",
		  .help = "the time of late frames as stacks, for a flame graph",
		  .needs_trace = true,
		  .needs_frames = true,
		  .wants = WANTS_PROFILES },
	.prepare = prepare,
	.observer = { .frame = see_frame },
	.write = write_stacks,
	.release = release,
};
