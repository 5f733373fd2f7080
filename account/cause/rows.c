#include "account/cause/rows.h"

#include <inttypes.h>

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

static void set_code(struct culprit_figures *row, const struct critical_path *path)
{
	const struct code *code = &path->code;

	row->function = figure_text(code->function);
	row->library = figure_text(code->library);
	row->source_line = figure_text(path->source_line);
	row->callee = figure_text(code->callee);
	if (!code->ns)
		return;
	row->code_pct = figure_share((double)code->ns, (double)code->whole_ns);
	row->code_pct.certainty = code->is_estimate ? CERTAINTY_ESTIMATE : CERTAINTY_EXACT;
}

static struct culprit_figures *culprit_of(enum cause cause, const struct blame *blame)
{
	const struct culprit *culprit = &blame->culprit;
	bool is_request = cause_culprits[cause] == A_REQUEST;

	return MEMORY_NEW(struct culprit_figures, .comm = figure_text(culprit_name(cause, culprit)),
			  .tid = figure_integer(thread_tid(culprit->thread)),
			  .engine = figure_text(culprit->engine ? culprit->engine->name : NULL),
			  .ctx = figure_if(is_request, figure_ctx(culprit->ctx)),
			  .seqno = figure_if(is_request, figure_count(culprit->seqno)),
			  .cpu = figure_if(cause == CAUSE_CPU_CONTENTION || cause == CAUSE_DRIVER,
					   figure_count(culprit->cpu)),
			  .ns = figure_integer(blame->ns),
			  .request_ns = figure_if(is_request, figure_integer(blame->request_ns)),
			  .code_pct = figure_unknown());
}

static struct link_figures link_of(const struct path_link *link)
{
	const struct culprit *culprit = &link->culprit, *request = path_link_request(link);
	struct link_figures row = { .start_ns = figure_integer(link->start_ns),
				    .duration_ns = figure_integer(link->ns),
				    .cause = link->cause,
				    .comm = figure_text(culprit_name(link->cause, culprit)),
				    .function = figure_text(link->function),
				    .library = figure_text(link->library),
				    .tid = figure_integer(thread_tid(culprit->thread)),
				    .ctx = request ? figure_ctx(request->ctx) : figure_unknown(),
				    .seqno = request ? figure_count(request->seqno)
						     : figure_unknown() };

	for (size_t i = 0; i < link->waiter_count; i++)
		ARRAY_PUSH(row.waiters) = figure_text(
			thread_comm(link->waiters[i]) ? link->waiters[i]->comm : "thread");
	return row;
}

/* An activity that has no name of ours is a function's, which is one word. */
static void add_kernel_activity(struct strbuf *text, enum cause cause, const struct code *code)
{
	const char *activity = code->kernel_activity;
	bool is_named = strchr(activity, ' ');

	if (code->function && !strcmp(activity, code->function))
		return;
	if (cause == CAUSE_SLEEP || cause == CAUSE_KERNEL_WAIT)
		strbuf_addf(text, "it waited %s %s", is_named ? "for" : "in the kernel's",
			    activity);
	else
		strbuf_addf(text, "%s%.0f%% of that was %s%s", code->is_estimate ? "~" : "",
			    100 * (double)code->kernel_ns / (double)code->whole_ns,
			    is_named ? "in the kernel, for " : "in the kernel's ", activity);
}

static void add_delayed(struct strbuf *text, const struct critical_path *path)
{
	const struct path_link *longest = NULL;

	for (const struct path_link *link = path->links; link < path->links + path->count; link++)
		if (link->delayed.engine && (!longest || link->ns > longest->ns))
			longest = link;
	if (longest)
		strbuf_list(text, "; ", "%" PRIu64 "/%" PRIu32 " was held back from an idle %s",
			    longest->delayed.ctx, longest->delayed.seqno,
			    longest->delayed.engine->name);
}

static bool is_recorder(const struct frame *frame)
{
	const char *comm = frame->blame.ns ? thread_comm(frame->blame.culprit.thread) : NULL;

	return comm && (!strcmp(comm, "trace2stats") || !strcmp(comm, "perf") ||
			!strcmp(comm, "trace-cmd"));
}

static char *detail_of(const struct frame *frame)
{
	static const struct critical_path none;
	const struct critical_path *path = frame->path ? frame->path : &none;
	enum cause cause = frame->cause;
	struct strbuf text = { 0 };

	if (path->code.kernel_activity && cause != CAUSE_STOPPED)
		add_kernel_activity(&text, cause, &path->code);
	if (cause == CAUSE_DRIVER)
		add_delayed(&text, path);
	if (path->mhz)
		strbuf_list(&text, "; ", "the GPU ran at %" PRIu32 " MHz, and usually at %" PRIu32,
			    path->mhz, path->usual_mhz);
	if (path->moves)
		strbuf_list(&text, "; ",
			    "the driver made %" PRIu64 " buffer move%s for it, of %.0f MiB",
			    path->moves, plural(path->moves),
			    (double)path->moved_bytes / (1 << 20));
	if (path->idle_cpu_ns)
		strbuf_list(
			&text, "; ",
			"CPU %" PRIu32
			" was idle for %s of the wait, as when a cgroup's quota or a real-time limit is used up",
			path->idle_cpu, units_duration((double)path->idle_cpu_ns).text);
	if (is_recorder(frame))
		strbuf_list(&text, "; ", "so the tracing itself made this frame late");
	return figure_text(text.length ? text.text : NULL);
}

struct frame_figures figures_of_frame(const struct frame *frame)
{
	struct frame_figures row = {
		.start_ns = figure_integer(frame->when.start_ns),
		.duration_ns = figure_integer(stretch_length(frame->when)),
		.cause = frame->cause,
		.culprit = frame->blame.ns ? culprit_of(frame->cause, &frame->blame) : NULL,
		.causes = figures_by_cause(frame->ns, frame->is_estimate),
		.detail = detail_of(frame),
		.path.is_present = frame->path,
	};

	if (row.culprit && frame->path)
		set_code(row.culprit, frame->path);
	for (size_t i = 0; frame->path && i < frame->path->count; i++)
		ARRAY_PUSH(row.path) = link_of(&frame->path->links[i]);
	row.duration_ns.certainty = (frame->crosses_loss ? CERTAINTY_AT_MOST : 0) |
				    (frame->is_open ? CERTAINTY_AT_LEAST : 0);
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
