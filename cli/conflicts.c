#include "cli/conflicts.h"

#include "base/units.h"

static const char *first_need_of_trace(const struct options *options)
{
	const struct selection *selection = &options->selection;
	const struct {
		bool given;
		const char *name;
	} needs[] = {
		{ options->command, "trace" },
		{ options->reports.count, "report" },
		{ options->request.wanted, "request" },
		{ options->interval_ns, "interval" },
		{ selection->from.kind, "from" },
		{ selection->to.kind, "to" },
		{ selection->engine, "engine" },
		{ selection->comm, "comm" },
		{ selection->ignored_rings.count, "ignore-ring" },
		{ selection->expected_engines.count, "expect-engines" },
	};

	for (size_t i = 0; i < options->outputs.count; i++)
		if (options->outputs.items[i].flag->needs_trace)
			return options->outputs.items[i].flag->name;
	for (size_t i = 0; i < COUNT_OF(needs); i++)
		if (needs[i].given)
			return needs[i].name;
	return NULL;
}

bool conflicts_check(const struct options *options, struct error *error)
{
	const struct moment *from = &options->selection.from, *to = &options->selection.to;

	if (options->input && (options->command || options->currents.count))
		return error_trouble(
			error,
			"with %s no trace is read, so '%s' is not used\nhint: leave it out%s",
			options->command ? "--trace" : "--current", options->input,
			options->command ? ""
					 : "; each run needs a --current or --baseline of its own");
	if (options->currents.count && first_need_of_trace(options))
		return error_trouble(
			error,
			"--%s needs a trace, and with --current none is read\nhint: give it when the run's JSON is written",
			first_need_of_trace(options));
	if (options->keep && !options->command)
		return error_trouble(
			error,
			"--keep goes with --trace\nhint: put it before --trace, which takes the rest of the command line");
	if (from->kind && from->kind == to->kind && from->kind != MOMENT_MARK && from->ns >= to->ns)
		return error_trouble(
			error,
			"--to is not after --from\nhint: a time with + counts from the first request, for both");
	if (options->interval_ns && options->interval_ns < 10 * NS_PER_US)
		return error_trouble(
			error, "--interval must be at least 10us\nhint: --html shows finer detail");
	for (size_t i = 0; !options->baselines.count && i < options->gates.count; i++)
		if (options->gates.items[i].on_base)
			return error_trouble(
				error,
				"the gate '%s' needs a baseline\nhint: add --baseline FILE, with a file that --json wrote",
				options->gates.items[i].text);
	return true;
}
