#include "emit/text/causes.h"

#include "emit/text/abridge.h"

#define SHOWN_FROM_PCT 1
#define ALL_OF_IT_FROM_PCT 95

void view_stream(struct strbuf *text, const struct stream_figures *stream)
{
	strbuf_addf(text, "%s: %s frames (%s), %.1f fps, 1%% low %.1f; %s late; target %s",
		    stream->name, figure_label(stream->count, UNIT_NUMBER).text,
		    text_or(stream->source, ""), figure_value(stream->fps),
		    figure_value(stream->low_1pct_fps),
		    figure_label(stream->late, UNIT_NUMBER).text,
		    figure_label(stream->target_ns, UNIT_NS).text);
}

static void add_times(struct grid *grid, const char *title, const struct statistics *times)
{
	struct statistics kept = abridge_statistics(*times);
	const struct figure shown[] = { kept.mean_ns, kept.p50_ns, kept.p95_ns, kept.p99_ns,
					kept.max_ns };

	if (!figure_is_known(kept.mean_ns))
		return;
	grid_text(grid, title);
	for (size_t i = 0; i < COUNT_OF(shown); i++)
		grid_figure(grid, shown[i], UNIT_NS);
}

void view_frame_times(struct grid *grid, const struct stream_figures *stream)
{
	static const char *const titles[] = { "<each frame", "mean", "p50", "p95", "p99", "max" };

	grid_columns(grid, titles, COUNT_OF(titles));
	add_times(grid, "took", &stream->time);
	add_times(grid, "on the GPU", &stream->gpu);
}

void view_late_frames(struct grid *grid, const struct stream_figures *stream)
{
	static const char *const titles[] = { "<late frame", "took", "<cause", "<path" };

	grid_columns(grid, titles, COUNT_OF(titles));
	FOR_EACH(const struct frame_figures, frame, stream->late_frames) {
		struct strbuf culprit = { 0 };

		view_culprit(&culprit, frame);
		grid_figure(grid, frame->start_ns, UNIT_TIMESTAMP);
		grid_figure(grid, frame->duration_ns, UNIT_NS);
		grid_format(grid, "%s%s", certainty_signs[frame->causes.certainty],
			    cause_names[frame->cause]);
		grid_text(grid, culprit.text);
	}
}

void view_causes(struct strbuf *text, const struct by_cause *causes)
{
	double ns[CAUSE_COUNT], total_ns = 0;

	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		total_ns += ns[cause] = fmax(figure_value(causes->of[cause]), 0);
	for (size_t listed = 0; listed < CAUSE_COUNT; listed++) {
		size_t largest = 0;

		for (size_t cause = 1; cause < CAUSE_COUNT; cause++)
			largest = ns[cause] > ns[largest] ? cause : largest;
		if (100 * ns[largest] / total_ns >= SHOWN_FROM_PCT)
			strbuf_list(text, ", ", "%s %s%.0f%%", cause_names[largest],
				    certainty_signs[causes->certainty],
				    100 * ns[largest] / total_ns);
		ns[largest] = 0;
	}
}

/* `owner` and `engine` may be NULL. Without an engine, it is a fence. */
static void add_request(struct strbuf *text, const char *owner, struct figure ctx,
			struct figure seqno, const char *engine)
{
	if (owner)
		strbuf_addf(text, "%s's ", owner);
	strbuf_addf(text, "%s%s", engine ? "" : "fence ", figure_request_label(ctx, seqno).text);
	if (engine)
		strbuf_addf(text, " on %s", engine);
}

/* The threads through which the frame waited for its culprit, by the longest link of its cause. */
static void add_waiters(struct strbuf *text, const struct frame_figures *frame)
{
	const struct link_figures *longest = NULL;

	FOR_EACH(const struct link_figures, link, frame->path)
		if (link->cause == frame->cause &&
		    (!frame->culprit || link->tid.integer == frame->culprit->tid.integer) &&
		    (!longest || link->duration_ns.integer > longest->duration_ns.integer))
			longest = link;

	bool is_culprit_last = cause_culprits[frame->cause] == A_THREAD && frame->culprit &&
			       !figure_is_known(frame->culprit->cpu);

	for (size_t i = 0;
	     longest && longest->waiters.count > 1 && i + is_culprit_last < longest->waiters.count;
	     i++)
		strbuf_addf(text, "%s%s", longest->waiters.items[i],
			    frame->culprit || i + 1 < longest->waiters.count ? " <- " : "");
}

static void add_culprit(struct strbuf *text, const struct frame_figures *frame)
{
	static const char *const verbs[CAUSE_COUNT] = { [CAUSE_CPU] = "ran",
							[CAUSE_SLEEP] = "slept",
							[CAUSE_KERNEL_WAIT] = "slept in the kernel",
							[CAUSE_STOPPED] = "was stopped" };
	const struct culprit_figures *culprit = frame->culprit;
	const char *comm = text_or(culprit->comm, "another"), *owner = NULL;
	struct label time = figure_label(culprit->ns, UNIT_NS);
	bool is_one = figure_value(culprit->request_ns) == figure_value(culprit->ns);

	if (verbs[frame->cause]) {
		strbuf_addf(text, "%s %s for %s", comm, verbs[frame->cause], time.text);
		return;
	}
	if (cause_culprits[frame->cause] == A_THREAD) {
		strbuf_addf(text, "%s %s CPU %s for %s", comm,
			    frame->cause == CAUSE_DRIVER ? "kept the scheduler's worker off"
							 : "held",
			    figure_label(culprit->cpu, UNIT_NUMBER).text, time.text);
		return;
	}
	if (frame->cause == CAUSE_GPU_CONTENTION && is_one) {
		strbuf_addf(text, "%s held %s for %s", comm, text_or(culprit->engine, ""),
			    time.text);
		return;
	}
	if (frame->cause == CAUSE_GPU_CONTENTION) {
		strbuf_addf(text, "%s ran for %s, most in ", comm, time.text);
	} else if (frame->cause != CAUSE_DEPENDENCY) {
		strbuf_addf(text, "%s, most in ", time.text);
	} else if (is_one) {
		strbuf_addf(text, "waited %s for ", time.text);
		owner = culprit->comm;
	} else {
		strbuf_addf(text, "waited %s for %s, most for ", time.text, comm);
	}
	add_request(text, owner, culprit->ctx, culprit->seqno, culprit->engine);
}

static void add_code(struct strbuf *text, const struct culprit_figures *culprit)
{
	if (figure_value(culprit->code_pct) < ALL_OF_IT_FROM_PCT || culprit->code_pct.certainty)
		strbuf_addf(text, ", %s%.0f%%", certainty_signs[culprit->code_pct.certainty],
			    figure_value(culprit->code_pct));
	if (culprit->callee)
		strbuf_addf(text, " in %s, under %s", culprit->callee, culprit->function);
	else
		strbuf_addf(text, " in %s", text_or(culprit->function, culprit->library));
	if (culprit->source_line)
		strbuf_addf(text, " (%s)", culprit->source_line);
}

void view_culprit(struct strbuf *text, const struct frame_figures *frame)
{
	add_waiters(text, frame);
	if (frame->culprit)
		add_culprit(text, frame);
	if (frame->culprit && (frame->culprit->function || frame->culprit->library))
		add_code(text, frame->culprit);
	if (frame->detail)
		strbuf_list(text, "; ", "%s", frame->detail);
}

void view_blockers(struct strbuf *text, const struct blocker_figures *blocker)
{
	for (; blocker; blocker = blocker->blocked_by) {
		strbuf_addf(text, "%s%s", text->length ? ", that by " : "blocked by ",
			    blocker->certainty ? "probably " : "");
		add_request(text, blocker->comm, blocker->ctx, blocker->seqno, blocker->engine);
	}
}
