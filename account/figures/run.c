#include "account/figures/run.h"

#include <stdlib.h>

#define WHOLE_FROM_PCT 99

const struct section *run_section(const struct run *run, const struct field *report)
{
	FOR_EACH(const struct section, section, run->reports)
		if (section->field == report)
			return section;
	return NULL;
}

struct engine_figures *run_engine(const struct run *run, const char *name)
{
	return name ? list_find(&run->engines.rows, &engine_layout, name) : NULL;
}

uint32_t run_doubts(const struct run *run)
{
	uint32_t doubts = 0;

	FOR_EACH(const struct engine_figures, engine, run->engines)
		doubts |= engine->doubts;
	return doubts;
}

/* Priorities are rings of one engine, so the union of the engines does not depend on them. */
uint32_t run_gpu_doubts(const struct run *run)
{
	uint32_t doubts = 0;

	FOR_EACH(const struct engine_figures, engine, run->engines)
		if (engine_figures_in_gpu(engine))
			doubts |= engine->doubts;
	return doubts & ~DOUBT_BIT(DOUBT_PRIORITIES);
}

void messages_add(struct list *messages, const char *code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = memory_vprintf(format, arguments);
	va_end(arguments);
	LIST_ADD(messages, struct message, figure_text(code), figure_text(text));
	free(text);
}

const char *run_bad_ending(const struct run *run)
{
	FOR_EACH(const struct message, warning, run->warnings)
		if (warning_kind_of(warning->code)->class == OF_ENDING)
			return warning->message ? warning->message : "";
	return NULL;
}

bool run_is_damaged(const struct run *run)
{
	return figure_value(run->input.damaged) > 0;
}

const char *run_flaw(const struct run *run)
{
	const struct warning_kind *first = &warning_kinds[WARNING_COUNT];

	FOR_EACH(const struct message, warning, run->warnings) {
		const struct warning_kind *kind = warning_kind_of(warning->code);

		first = kind->flaw && kind < first ? kind : first;
	}
	return !first->flaw && run_is_damaged(run) ? "is damaged" : first->flaw;
}

bool run_is_good(const struct run *run)
{
	return run->engines.is_present && !run_flaw(run);
}

bool run_is_whole(const struct run *run)
{
	return figure_value(run->selected_pct) >= WHOLE_FROM_PCT;
}

void runs_release(struct runs *runs)
{
	FOR_EACH(struct run, run, *runs)
		row_release(&run_layout, run);
	free(runs->items);
	*runs = (struct runs){ 0 };
}
