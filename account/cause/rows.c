#include "account/cause/rows.h"

struct by_cause figures_by_cause(const int64_t amounts[CAUSE_COUNT], bool is_estimate)
{
	struct by_cause figures = { 0 };

	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		if (amounts[cause])
			figures.of[cause] = figure_integer(amounts[cause]);
	if (is_estimate)
		group_set_certainty(&by_cause_layout, &figures, CERTAINTY_ESTIMATE);
	return figures;
}

static struct culprit_figures *culprit_of(enum cause cause, const struct blame *blame)
{
	const struct culprit *culprit = &blame->culprit;
	bool on_cpu = cause == CAUSE_CPU_CONTENTION;

	return MEMORY_NEW(struct culprit_figures, .comm = figure_text(culprit_name(cause, culprit)),
			  .tid = figure_integer(thread_tid(culprit->thread)),
			  .engine = figure_text(culprit->engine ? culprit->engine->name : NULL),
			  .ctx = figure_if(!on_cpu, figure_ctx(culprit->ctx)),
			  .seqno = figure_if(!on_cpu, figure_count(culprit->seqno)),
			  .cpu = figure_if(on_cpu, figure_count(culprit->cpu)),
			  .ns = figure_integer(blame->ns),
			  .request_ns = figure_if(!on_cpu, figure_integer(blame->request_ns)));
}

struct frame_figures figures_of_frame(const struct frame *frame)
{
	struct frame_figures row = {
		.start_ns = figure_integer(frame->when.start_ns),
		.duration_ns = figure_integer(stretch_length(frame->when)),
		.cause = frame->cause,
		.culprit = frame->blame.ns ? culprit_of(frame->cause, &frame->blame) : NULL,
		.causes = figures_by_cause(frame->ns, frame->is_estimate),
	};

	if (frame->crosses_loss)
		row.duration_ns.certainty = CERTAINTY_AT_MOST;
	return row;
}

void figures_set_explanation(struct request_figures *row, const struct explanation *explanation)
{
	struct blocker_figures **next = &row->blocked_by;

	row->causes = figures_by_cause(explanation->ns, explanation->is_estimate);
	for (size_t i = 0; i < explanation->link_count; i++, next = &(*next)->blocked_by) {
		const struct culprit *culprit = &explanation->links[i].culprit;

		*next = MEMORY_NEW(
			struct blocker_figures,
			explanation->links[i].is_inferred ? CERTAINTY_ESTIMATE : CERTAINTY_EXACT,
			.engine = figure_text(culprit->engine ? culprit->engine->name : NULL),
			.comm = figure_text(culprit_name(CAUSE_DEPENDENCY, culprit)),
			.ctx = figure_ctx(culprit->ctx), .seqno = figure_count(culprit->seqno));
	}
}
