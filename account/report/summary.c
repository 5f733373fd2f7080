#include "account/report/summary.h"

#include <stdlib.h>

#include "account/stats/clients.h"
#include "account/stats/input.h"

static void rank_clients(struct top_clients *top, const struct run *run, uint64_t most)
{
	top->by_process = run->processes.count;
	top->rows = top->by_process ? run->processes.items : run->clients.items;
	top->count = top->by_process ? run->processes.count : run->clients.count;
	top->shown = top->count < most ? top->count : (size_t)most;
	top->rest = clients_sum_rest(top->rows, top->count, top->shown);
}

static bool has_code(const struct run *run, const char *code)
{
	FOR_EACH(const struct message, warning, run->warnings)
		if (warning->code && !strcmp(warning->code, code))
			return true;
	return false;
}

/* What a run said of its trace still holds. Each kind comes from the first run that has it. */
static struct list warnings_of_runs(const struct runs *runs)
{
	struct list warnings = { .is_present = true };

	FOR_EACH(const struct run, run, *runs) {
		FOR_EACH(const struct message, warning, run->warnings) {
			const struct run *first = runs->items;

			if (!warning->code ||
			    warning_kind_of(warning->code)->class == OF_COMPARISON)
				continue;
			while (!has_code(first, warning->code))
				first++;
			if (first == run)
				messages_add(&warnings, warning->code, "%s",
					     warning->message ? warning->message : "");
		}
	}
	return warnings;
}

void summary_of_runs(struct summary *summary, bool are_stored)
{
	summary->run = &summary->runs.items[summary->runs.count - 1];
	if (are_stored) {
		struct list warnings = warnings_of_runs(&summary->runs);

		list_release(&summary->run->warnings.rows, &message_layout);
		summary->run->warnings.rows = warnings;
	}
	rank_clients(&summary->top, summary->run, summary->options->top);
}

void summary_of_failure(struct summary *summary, const struct overview *overview,
			const struct error *error)
{
	summary_release(summary);
	*summary = (struct summary){ .options = summary->options, .failed = true };
	summary->run = ARRAY_AT(summary->runs, 0U);
	if (overview)
		input_set(summary->run, overview, false);
	messages_add(&summary->run->warnings.rows, error->code, "%.*s",
		     error->has_private_hint ? (int)strcspn(error->message, "\n") : -1,
		     error->message);
}

void summary_release(struct summary *summary)
{
	runs_release(&summary->runs);
	row_release(&changes_layout, &summary->verdict.changes);
	row_release(&gates_layout, &summary->verdict);
	row_release(&run_layout, &summary->answers);
	list_release(&summary->classic, classic_report.field.layout);
}
