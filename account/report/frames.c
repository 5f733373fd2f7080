#include "account/frame/judge.h"
#include "account/report/report.h"

static json_t *result(void *self)
{
	const struct report_base *base = self;

	return base->frames->streams.count ? judge_figures(base->frames, base->options->top) : NULL;
}

static void add_hint(const struct report_base *base, struct strbuf *text)
{
	if (base->options->frames.text)
		strbuf_addf(
			text,
			", as %s does not come twice in one thread or display, within the window",
			base->options->frames.text);
	strbuf_addf(
		text,
		". With --trace, it sets probes on the present calls and records page flips; for a program that writes to trace_marker, give --frames mark:REGEX");
}

const struct report frames_report = {
	.name = "frames",
	.title = "Frames",
	.table_only = true,
	.is_rare = true,
	.wants = WANTS_CAUSES | WANTS_FRAMES,
	.state_size = sizeof(struct report_base),
	.result = result,
	.add_hint = add_hint,
};
