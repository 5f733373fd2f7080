#include "account/stats/kernels.h"

#include "account/stats/distribution.h"

struct kernel {
	const char *name;
	uint32_t doubts;
	struct distribution execute;
};

void kernels_add(struct kernels *kernels, const struct request *request)
{
	const char *name = request->id->name;
	struct kernel *kernel = ORDERED_MAP_OBTAIN(kernels->all, (uintptr_t)name, 0);

	kernel->name = name;
	kernel->doubts |= request_doubts(request);
	distribution_add(&kernel->execute, request->stage_ns[STAGE_EXECUTE]);
}

static void add_row(struct run *run, const struct kernel *kernel, double all_ns)
{
	const struct distribution *execute = &kernel->execute;
	uint64_t in_tail =
		distribution_count_above(execute, 2 * distribution_percentile(execute, 50));
	struct kernel_figures *row = LIST_ADD(
		&run->kernels.rows, struct kernel_figures, .name = figure_text(kernel->name),
		.count = figure_count(execute->count), .total_ns = figure_integer(execute->total),
		.pct = figure_share((double)execute->total, all_ns),
		.mean_ns = figure_integer(llround(distribution_mean(execute))),
		.stddev_ns = figure_integer(llround(distribution_deviation(execute))),
		.tail_pct = figure_share((double)in_tail, (double)execute->count));

	row_apply_doubts(&kernel_layout, row, kernel->doubts);
}

void kernels_finish(struct kernels *kernels, struct run *run)
{
	double all_ns = 0;

	FOR_EACH(struct kernel *, kernel, kernels->all) {
		distribution_finish(&(*kernel)->execute);
		all_ns += (double)(*kernel)->execute.total;
	}
	FOR_EACH(struct kernel *, kernel, kernels->all)
		add_row(run, *kernel, all_ns);
	list_rank(&run->kernels.rows, &kernel_layout, offsetof(struct kernel_figures, total_ns),
		  UINT64_MAX);
}

void kernels_release(struct kernels *kernels)
{
	FOR_EACH(struct kernel *, kernel, kernels->all)
		distribution_release(&(*kernel)->execute);
	ORDERED_MAP_RELEASE(kernels->all);
}
