/*
 * --benchstat: Go's benchmark lines. A request or a frame is an operation, and each run has its own
 * lines.
 */
#include <ctype.h>

#include "emit/format.h"

/* A name may hold no space, "/" starts a sub-benchmark, and a last "-N" means a CPU count. */
static void put_name(FILE *stream, const char *name)
{
	for (const char *c = name; *c; c++)
		fputc(isalnum((uint8_t)*c) || *c == '.' || (*c == '-' && isalpha((uint8_t)c[1]))
			      ? *c
			      : '_',
		      stream);
}

static void put_value(FILE *stream, struct figure figure, const char *unit)
{
	double value = figure_value(figure);

	if (figure_is_known(figure))
		fprintf(stream, "\t%.*f %s", value == floor(value) ? 0 : 3, value, unit);
}

static void put_gpu(FILE *stream, const struct gpu_figures *gpu)
{
	if (!figure_is_known(gpu->busy_ns))
		return;
	fputs("BenchmarkGPU/busy\t1", stream);
	put_value(stream, gpu->busy_ns, "ns/op");
	put_value(stream, gpu->busy_pct, "busy-pct");
	fputc('\n', stream);
}

static void put_stage(FILE *stream, const struct engine_figures *engine, enum stage stage)
{
	const struct statistics *times = &engine->stages[stage];

	if (!(figure_value(times->count) > 0) || !figure_is_known(times->mean_ns))
		return;
	fputs("BenchmarkEngine/", stream);
	put_name(stream, engine->name);
	fprintf(stream, "/%s/accuracy=%s\t%.0f", stage_names[stage],
		accuracy_names[engine->accuracy], figure_value(times->count));
	put_value(stream, times->mean_ns, "ns/op");
	put_value(stream, times->p99_ns, "p99-ns");
	if (stage == STAGE_EXECUTE)
		put_value(stream, engine->busy_pct, "busy-pct");
	fputc('\n', stream);
}

static void put_frames(FILE *stream, const struct stream_figures *frames)
{
	fputs("BenchmarkFrames/", stream);
	put_name(stream, frames->name);
	fprintf(stream, "\t%.0f", figure_value(frames->count));
	put_value(stream, frames->time.mean_ns, "ns/op");
	put_value(stream, frames->time.p99_ns, "p99-ns");
	put_value(stream, frames->gpu.mean_ns, "gpu-ns");
	put_value(stream, frames->late_pct, "late-pct");
	fputc('\n', stream);
}

static bool write_benchstat(struct output *output, const struct summary *summary)
{
	fputs("pkg: trace2stats\n", output->stream);
	FOR_EACH(const struct run, run, summary->runs) {
		put_gpu(output->stream, &run->gpu);
		FOR_EACH(const struct engine_figures, engine, run->engines)
			for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
				put_stage(output->stream, engine, stage);
		FOR_EACH(const struct stream_figures, frames, run->frames)
			put_frames(output->stream, frames);
	}
	return true;
}

const struct output_format benchstat_output = {
	.flag = { .name = "benchstat",
		  .extension = ".bench",
		  .help = "Go benchmark lines, for benchstat and its like" },
	.is_baseline = true,
	.write = write_benchstat,
};
