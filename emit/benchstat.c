/*
 * --benchstat: Go's benchmark lines. A request or a frame is an operation, and each run has its own
 * lines.
 */
#include <ctype.h>
#include <math.h>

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

static void put_value(FILE *stream, double value, const char *unit)
{
	if (!isnan(value))
		fprintf(stream, "\t%.*f %s", value == floor(value) ? 0 : 3, value, unit);
}

static void put_gpu(FILE *stream, const json_t *gpu)
{
	if (isnan(values_number(gpu, "busy_ns")))
		return;
	fputs("BenchmarkGPU/busy\t1", stream);
	put_value(stream, values_number(gpu, "busy_ns"), "ns/op");
	put_value(stream, values_number(gpu, "busy_pct"), "busy-pct");
	fputc('\n', stream);
}

static void put_stage(FILE *stream, const char *name, const json_t *engine, const char *stage_name)
{
	const json_t *stage = json_object_get(engine, stage_name);

	if (!(values_number(stage, "count") > 0) || isnan(values_number(stage, "mean_ns")))
		return;
	fputs("BenchmarkEngine/", stream);
	put_name(stream, name);
	fprintf(stream, "/%s/accuracy=", stage_name);
	put_name(stream, values_text(engine, "accuracy", ""));
	fprintf(stream, "\t%.0f", values_number(stage, "count"));
	put_value(stream, values_number(stage, "mean_ns"), "ns/op");
	put_value(stream, values_number(stage, "p99_ns"), "p99-ns");
	if (!strcmp(stage_name, stage_names[STAGE_EXECUTE]))
		put_value(stream, values_number(engine, "busy_pct"), "busy-pct");
	fputc('\n', stream);
}

static void put_frames(FILE *stream, const char *name, const json_t *frames)
{
	const json_t *time = json_object_get(frames, "time");

	fputs("BenchmarkFrames/", stream);
	put_name(stream, name);
	fprintf(stream, "\t%.0f", values_number(frames, "count"));
	put_value(stream, values_number(time, "mean_ns"), "ns/op");
	put_value(stream, values_number(time, "p99_ns"), "p99-ns");
	put_value(stream, values_number(json_object_get(frames, "gpu"), "mean_ns"), "gpu-ns");
	put_value(stream, values_number(frames, "late_pct"), "late-pct");
	fputc('\n', stream);
}

static bool write_benchstat(struct output *output, const struct summary *summary)
{
	const char *name;
	json_t *run, *engine, *frames;
	size_t index;

	fputs("pkg: trace2stats\n", output->stream);
	json_array_foreach(summary->runs, index, run) {
		put_gpu(output->stream, json_object_get(run, "gpu"));
		json_object_foreach(json_object_get(run, "engines"), name, engine)
			for (size_t stage = 0; stage < STAGE_COUNT; stage++)
				put_stage(output->stream, name, engine, stage_names[stage]);
		json_object_foreach(json_object_get(run, "frames"), name, frames)
			put_frames(output->stream, name, frames);
	}
	return true;
}

const struct output_format benchstat_output = {
	.flag = { .name = "benchstat",
		  .extension = ".bench",
		  .help = "Go benchmark lines, for benchstat and its like" },
	.write = write_benchstat,
};
