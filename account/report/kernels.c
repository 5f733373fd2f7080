/* The first rows of the run's kernels. */
#include "account/report/report.h"

static bool result(void *self, struct list *rows)
{
	const struct report_base *base = self;

	for (size_t i = 0; i < base->run->kernels.count && i < base->options->top; i++) {
		struct kernel_figures row = base->run->kernels.items[i];

		row.name = figure_text(row.name);
		list_add(rows, &row, sizeof(row));
	}
	return base->overview->is_profile;
}

static void add_hint(const struct report_base *base, struct strbuf *text)
{
	(void)base;
	strbuf_addf(
		text,
		", as its requests have no names; a profile from PyTorch, Nsight Systems or rocprofv3 has them");
}

const struct report kernels_report = {
	REPORT_FIELD("kernels", kernel_layout, 0),
	.title = "Kernels by execute time (tail: runs over twice the median)",
	.is_rare = true,
	.result = result,
	.add_hint = add_hint,
};
