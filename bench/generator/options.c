#include "bench/generator/options.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/generator/format.h"
#include "bench/generator/kernel.h"

#define LONGEST_NS (86400 * SECOND)

static const struct format *const formats[] = { &perf_script_format,   &tracefs_format,
						&perf_file_format,     &perf_pipe_format,
						&trace_dat_format,     &perfetto_format,
						&older_perfetto_format };

static const struct flag {
	char letter;
	const char *name, *argument, *help;
} flags[] = {
	{ 's', "seed", "N", "the same seed and options give the same trace (1)" },
	{ 'd', "duration", "TIME", "how long clients add requests: ns, us, ms or s (200ms)" },
	{ 'r', "requests", "N", "how many requests they add" },
	{ 'k', "kernel", "NAME", "whose events to write (i915-6.1)" },
	{ 'f', "format", "NAME", "how to write them (perf-script)" },
	{ 'n', "ns", NULL, "keep time in nanoseconds, not microseconds" },
	{ 'T', "timeslice", "TIME", "rotate contexts of equal priority this often (i915-6.1)" },
	{ 'v', "virtual", NULL, "balance video work over vcs0 and vcs1 (i915-6.1)" },
	{ 'w', "wrap", NULL, "start seqnos just below 2^32" },
	{ 'c', "contexts", "N", "spread the work over N contexts" },
	{ 'i', "in-flight", "N", "let clients run ahead until N requests are unfinished" },
	{ 'x', "scale", "FACTOR", "multiply execution times (1)" },
	{ 'p', "spread", "PERCENT", "vary execution times by this much; 0 for not at all (30)" },
	{ 'W', "warmup", "N", "make each context's first N requests three times as slow" },
	{ 'l', "long-job", "TIME", "make one early request of the copy engine take this long" },
	{ 'K', "kill", "TIME",
	  "kill the transcode after this long, with jobs queued (DRM scheduler)" },
	{ 'g', "game", "N",
	  "play a game with late frames instead, beside N context switches a frame" },
	{ 'H', "threads", "N",
	  "make those switches among N threads that wake each other, and stall the game through chains of threads" },
	{ 't', "truth", "FILE", "write what the engines really did, as JSON lines" },
	{ 'h', "help", NULL, "print this" },
};

static _Noreturn void print_help(void)
{
	puts("usage: generate [OPTION...]\n\n"
	     "Writes a simulated GPU trace of a compositor, a browser and a video transcode to\n"
	     "standard output. Every request in it finishes, or is cancelled.\n");
	for (const struct flag *flag = flags; flag < flags + COUNT_OF(flags); flag++)
		printf("  --%s %-*s%s\n", flag->name, 17 - (int)strlen(flag->name),
		       flag->argument ? flag->argument : "", flag->help);
	puts("\nKernels:");
	for (const struct kernel *kernel = kernels; kernel->name; kernel++)
		printf("  %-20s%s\n", kernel->name, kernel->summary);
	puts("\nFormats:");
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		printf("  %-20s%s\n", formats[i]->name, formats[i]->summary);
	exit(0);
}

static uint64_t parse_count(const char *text, uint64_t most)
{
	char *end;

	errno = 0;

	uint64_t count = strtoull(text, &end, 10);

	if (errno || *text < '0' || *text > '9' || *end || count > most)
		die("'%s' is not a whole number from 0 to %" PRIu64, text, most);
	return count;
}

static double parse_factor(const char *text)
{
	char *end;
	double factor = strtod(text, &end);

	if (*end || !(factor >= 0.001 && factor <= 1000))
		die("'%s' is not a factor from 0.001 to 1000", text);
	return factor;
}

static int64_t parse_time(const char *text)
{
	static const struct {
		const char *name;
		double ns;
	} units[] = { { "ns", 1 }, { "us", US }, { "ms", MS }, { "s", SECOND } };
	char *unit;
	double amount = strtod(text, &unit);

	for (size_t i = 0; i < COUNT_OF(units); i++) {
		double ns = amount * units[i].ns;

		if (!strcmp(unit, units[i].name) && ns >= US && ns <= LONGEST_NS)
			return (int64_t)(ns + 0.5);
	}
	die("'%s' is not a time from 1us to 86400s, such as 200ms", text);
}

static const struct kernel *find_kernel(const char *name)
{
	for (const struct kernel *kernel = kernels; kernel->name; kernel++)
		if (!strcmp(kernel->name, name))
			return kernel;
	die("no kernel is called '%s'; --help lists them", name);
}

static const struct format *find_format(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		if (!strcmp(formats[i]->name, name))
			return formats[i];
	die("no format is called '%s'; --help lists them", name);
}

static void apply(struct options *options, int letter, const char *argument)
{
	switch (letter) {
	case 's':
		options->seed = parse_count(argument, UINT64_MAX);
		break;
	case 'd':
		options->duration_ns = parse_time(argument);
		break;
	case 'r':
		options->requests = parse_count(argument, UINT32_MAX);
		break;
	case 'k':
		options->kernel = find_kernel(argument);
		break;
	case 'f':
		options->format = find_format(argument);
		break;
	case 'n':
		options->nanoseconds = true;
		break;
	case 'T':
		options->timeslice_ns = parse_time(argument);
		break;
	case 'v':
		options->virtual_engines = true;
		break;
	case 'w':
		options->wrap = true;
		break;
	case 'c':
		options->contexts = (uint32_t)parse_count(argument, 10000000);
		break;
	case 'i':
		options->in_flight = (uint32_t)parse_count(argument, 10000000);
		break;
	case 'x':
		options->scale = parse_factor(argument);
		break;
	case 'p':
		options->spread_pct = (uint32_t)parse_count(argument, 90);
		break;
	case 'W':
		options->warmup = (uint32_t)parse_count(argument, UINT32_MAX);
		break;
	case 'l':
		options->long_job_ns = parse_time(argument);
		break;
	case 'K':
		options->kill_ns = parse_time(argument);
		break;
	case 'g':
		options->switches = (uint32_t)parse_count(argument, 100000);
		break;
	case 'H':
		options->threads = (uint32_t)parse_count(argument, MOST_THREADS);
		break;
	case 't':
		options->truth_path = argument;
		break;
	case 'h':
		print_help();
	default:
		die("--help lists the options");
	}
}

static void complete(struct options *options)
{
	bool unbounded = options->requests == UINT64_MAX;

	if (!options->duration_ns)
		options->duration_ns = unbounded ? 200 * MS : INT64_MAX;
	if ((options->timeslice_ns || options->virtual_engines) && !options->kernel->rewrites_ports)
		die("--timeslice and --virtual need --kernel i915-6.1, i915-stock or i915-probes");
	if (options->kill_ns && options->kernel->backend != BACKEND_SCHEDULER)
		die("--kill needs a kernel with the DRM scheduler");
}

struct options options_parse(int argc, char **argv)
{
	struct option known[COUNT_OF(flags) + 1] = { 0 };
	struct options options = { .kernel = kernels,
				   .format = formats[0],
				   .seed = 1,
				   .requests = UINT64_MAX,
				   .spread_pct = 30,
				   .scale = 1 };

	for (size_t i = 0; i < COUNT_OF(flags); i++)
		known[i] = (struct option){ .name = flags[i].name,
					    .has_arg = flags[i].argument ? required_argument
									 : no_argument,
					    .val = flags[i].letter };
	for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;)
		apply(&options, letter, optarg);
	if (optind < argc)
		die("unexpected argument '%s'; --help lists the options", argv[optind]);
	complete(&options);
	return options;
}
