#include "cli/options.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/nearest.h"
#include "base/units.h"
#include "cli/values.h"
#include "parse/sniff.h"

#define AT(member) offsetof(struct options, member)

const struct option_spec option_specs[] = {
	{ .help = "Selection" },
	{ "from", 0, "T", "start at T: seconds as in the trace, +1.5s, or mark:REGEX", value_moment,
	  AT(selection.from) },
	{ "to", 0, "T", "end at T", value_moment, AT(selection.to) },
	{ "engine", 0, "REGEX", "report only the engines that match", value_pattern,
	  AT(selection.engine) },
	{ "comm", 0, "REGEX", "report only the clients that match", value_pattern,
	  AT(selection.comm) },
	{ "pid", 0, "PID", "report only this process; without pids in the trace, this thread",
	  value_count, AT(selection.pid) },
	{ "ignore-ring", 'i', "RING", "leave out a ring number, class:instance or engine",
	  value_names, AT(selection.ignored_rings) },
	{ "expect-engines", 0, "NAMES", "list these engines even if they were never used",
	  value_names, AT(selection.expected_engines) },
	{ .help = "Reports" },
	{ "report", 0, "NAMES", "add reports, listed below, or all of them with 'all'", value_names,
	  AT(reports.names) },
	{ "top", 0, "N", "the length of ranked lists (10)", value_count, AT(reports.top) },
	{ "hotspot-width", 0, "DURATION",
	  "the length of the busiest stretch that --report=hotspot finds (100ms)", value_duration,
	  AT(reports.hotspot_width_ns) },
	{ "frames", 0, "SOURCE",
	  "what bounds a frame: mark:REGEX, event:NAME, present, flip or step", value_frames,
	  AT(reports.frames) },
	{ "frame-target", 0, "TARGET",
	  "the time or rate that a frame should have, as in 16.7ms or 60fps; 1.5 times as long is late",
	  value_frame_target, AT(reports.frames.target_ns) },
	{ "request", 0, "CTX/SEQNO", "show one request's events, stages, causes and waits",
	  value_request, AT(reports.request) },
	{ "interval", 0, "DURATION", "print figures for each interval, as soon as they are settled",
	  value_duration, AT(output.interval_ns) },
	{ "live", 0, NULL,
	  "print each late frame as it happens; with no input, record until Ctrl-C", value_flag,
	  AT(reports.frames.is_live) },
	{ "catch", 0, "DIR",
	  "the same, and keep the seconds around the --top worst, with their pages", value_path,
	  AT(catch_folder) },
	{ .help = "Gates and comparisons" },
	{ "gate", 0, "GATE",
	  "fail unless this holds of the figures, as in 'rcs0.latency.p99_ns <= 4ms'", value_gate,
	  AT(gates) },
	{ "warn", 0, "GATE", "report a gate without changing the exit status", value_warning_gate,
	  AT(gates) },
	{ "gates", 0, "FILE", "read gates from a file, one a line", value_gate_file, AT(gates) },
	{ "baseline", 0, "FILE",
	  "compare with a trace, its --json, or a folder of either; repeatable", value_runs,
	  AT(baselines) },
	{ "current", 0, "FILE",
	  "judge these runs, given in the same way, in place of the input; repeatable", value_runs,
	  AT(currents) },
	{ "label", 0, "TEXT", "store a commit or the like with the run", value_text, AT(label) },
	{ "allow-damaged", 0, NULL,
	  "judge gates despite lost events, a hang, a reset, unseen work or a failed command",
	  value_flag, AT(gates.allow_damaged) },
	{ "allow-unproven", 0, NULL, "let a bound or an estimate pass a fixed limit", value_flag,
	  AT(gates.allow_unproven) },
	{ "strict", 0, NULL, "make every verdict unknown unless the trace proves it", value_flag,
	  AT(gates.strict) },
	{ .help = "Timelines" },
	{ "max-items", 'm', "N", "draw at most N boxes", value_count, AT(output.max_items) },
	{ "max-requests", 0, "N", "draw at most N requests", value_count, AT(output.max_requests) },
	{ "zoom-width-ms", 'z', "MS", "the width of the page's first view (32)", value_milliseconds,
	  AT(output.zoom_width_ns) },
	{ "skip-box", 'x', "KIND", "leave out queue, ready, execute, ctxsave, wait or freq boxes",
	  value_boxes, AT(output.skipped_boxes) },
	{ "colour-contexts", 'c', NULL, "colour execution by context", value_flag,
	  AT(output.colour_contexts) },
	{ "gpu-timeline", 0, NULL, "add a row for the whole GPU", value_flag,
	  AT(output.gpu_timeline) },
	{ .help = "With --classic" },
	{ "split-requests", 's', NULL, "use the table's figures, which split coalesced requests",
	  value_flag, AT(reports.split_requests) },
	{ "avg-delay-stats", 0, NULL, "add the mean queued, runnable and ctxsave times", value_flag,
	  AT(output.delay_stats) },
	{ .help = "Recording" },
	{ "trace", 0, "[COMMAND...]", "record the rest of the command line, or else until Ctrl-C",
	  NULL, 0 },
	{ "keep", 0, "FILE", "keep the recording; a FILE.dat is made by trace-cmd", value_path,
	  AT(keep) },
	{ "no-probes", 0, NULL, "set no probes in the kernel or in libraries", value_flag,
	  AT(no_probes) },
	{ "no-counters", 0, NULL, "do not read the GPU's busy and frequency counters", value_flag,
	  AT(no_counters) },
	{ "no-stacks", 0, NULL, "neither record nor read samples and call chains", value_flag,
	  AT(reports.no_stacks) },
	{ "events", 0, NULL, "show what this kernel can trace, and how to record it", NULL,
	  ACTION_LIST_EVENTS },
	{ "tracefs", 0, "DIR", "where tracefs is mounted", value_path, AT(tracefs) },
	{ .help = "Other" },
	{ "help", 'h', NULL, "show this help", NULL, ACTION_HELP },
	{ "version", 0, NULL, "show the version", NULL, ACTION_VERSION },
	{ 0 },
};

_Static_assert(COUNT_OF(option_specs) <= 64, "each option needs a bit of `given`");

struct parser {
	struct options *options;
	char *const *next;
	const struct output_flag *const *flags;
	struct error *error;
};

static const struct option_spec *find_option(struct span name, char letter)
{
	for (const struct option_spec *spec = option_specs; spec->help; spec++)
		if (spec->name && (letter ? spec->letter == letter : span_equals(name, spec->name)))
			return spec;
	return NULL;
}

bool options_have(const struct options *options, struct span name)
{
	const struct option_spec *spec = find_option(name, 0);

	return spec && options->given >> (spec - option_specs) & 1;
}

static bool reject_unknown(const struct parser *parser, struct span name)
{
	struct nearest nearest;

	nearest_start(&nearest, name);
	for (const struct option_spec *spec = option_specs; spec->help; spec++)
		if (spec->name)
			nearest_offer(&nearest, spec->name);
	for (const struct output_flag *const *flag = parser->flags; *flag; flag++)
		nearest_offer(&nearest, (*flag)->name);
	nearest_offer_synonyms(
		&nearest,
		"tid=pid process=comm name=comm ring=engine start=from begin=from end=to until=to fps=frame-target compare=baseline record=trace");
	if (!*nearest.word)
		return error_trouble(parser->error,
				     "unknown option --%.*s\nhint: --help lists the options",
				     (int)name.length, name.at);
	return error_trouble(
		parser->error,
		"unknown option --%.*s\nhint: the nearest is --%s; --help lists them all",
		(int)name.length, name.at, nearest.word);
}

static bool take_command(struct parser *parser, const char *attached)
{
	bool has_dashes = *parser->next && !strcmp(*parser->next, "--");

	parser->next += has_dashes;
	if (attached || (has_dashes && !*parser->next))
		return error_trouble(
			parser->error,
			"--trace takes its command as the words after it\nhint: trace2stats [OPTION...] --trace [COMMAND [ARGUMENT...]]");
	parser->options->command = parser->next;
	while (*parser->next)
		parser->next++;
	return true;
}

/* `value` is what was attached to the option, or NULL. */
static bool apply(struct parser *parser, const struct option_spec *spec, const char *value)
{
	parser->options->given |= UINT64_C(1) << (spec - option_specs);
	if (value && !spec->argument)
		return error_trouble(parser->error, "--%s takes no value", spec->name);
	if (!spec->read && spec->argument)
		return take_command(parser, value);
	if (!spec->read) {
		parser->options->action = (enum action)spec->offset;
		return true;
	}
	if (spec->argument && !value && !*parser->next)
		return error_trouble(parser->error, "--%s needs a value: --%s %s", spec->name,
				     spec->name, spec->argument);
	if (spec->argument && !value)
		value = *parser->next++;
	return spec->read((char *)parser->options + spec->offset, value, parser->error) ||
	       error_prefix(parser->error, "--%s", spec->name);
}

static bool is_operand(const char *argument)
{
	return argument && (argument[0] != '-' || !argument[1]);
}

static bool looks_like_output_file(const struct parser *parser, const struct output_flag *flag)
{
	const char *word = *parser->next;

	return is_operand(word) && strcmp(word, "-") != 0 &&
	       (span_ends_with(span_of(word), flag->extension) || parser->options->input ||
		is_operand(parser->next[1])) &&
	       !sniff_is_trace(word);
}

static bool add_output(struct parser *parser, const struct output_flag *flag, const char *path)
{
	struct options *options = parser->options;

	if (!path && looks_like_output_file(parser, flag))
		return error_trouble(
			parser->error,
			"'%s' after --%s would be read as the trace\nhint: to write to it, use --%s=%s",
			*parser->next, flag->name, flag->name, *parser->next);
	if (path && !strcmp(path, "-"))
		path = NULL;
	if (path ? !*path : flag->needs_file)
		return error_trouble(parser->error, "--%s needs a file\nhint: --%s=FILE",
				     flag->name, flag->name);
	for (size_t i = 0; !path && i < options->outputs.count; i++)
		if (!options->outputs.items[i].path)
			return error_trouble(
				parser->error,
				"--%s and --%s cannot both go to standard output\nhint: give one a file, as in --%s=FILE",
				options->outputs.items[i].flag->name, flag->name, flag->name);
	ARRAY_PUSH(options->outputs) = (struct output_choice){ flag, path };
	/* A file that does not exist cannot be the trace either. */
	if (!path && is_operand(*parser->next) && strcmp(*parser->next, "-") != 0 &&
	    access(*parser->next, F_OK))
		return error_trouble(
			parser->error,
			"cannot open %s: %s\nhint: if it is meant as the output, use --%s=%s",
			*parser->next, strerror(errno), flag->name, *parser->next);
	return true;
}

static bool read_long(struct parser *parser, const char *text)
{
	struct span name = { text, strcspn(text, "=") };
	const char *value = text[name.length] ? span_end(name) + 1 : NULL;
	const struct option_spec *spec = find_option(name, 0);

	for (const struct output_flag *const *flag = parser->flags; *flag; flag++)
		if (span_equals(name, (*flag)->name))
			return add_output(parser, *flag, value);
	return spec ? apply(parser, spec, value) : reject_unknown(parser, name);
}

static bool read_letters(struct parser *parser, const char *letters)
{
	for (; *letters; letters++) {
		const struct option_spec *spec = find_option(span_of(""), *letters);

		if (!spec)
			return error_trouble(parser->error,
					     "unknown option -%s\nhint: --help lists the options",
					     letters);
		if (spec->argument)
			return apply(parser, spec, letters[1] ? letters + 1 : NULL);
		apply(parser, spec, NULL);
	}
	return true;
}

static bool take_input(struct parser *parser, const char *path)
{
	if (parser->options->input)
		return error_trouble(
			parser->error,
			"two inputs, '%s' and '%s'\nhint: read one trace at a time, and put quotes around a gate",
			parser->options->input, path);
	parser->options->input = path;
	return true;
}

static bool are_traces(const struct names *paths)
{
	for (size_t i = 0; i < paths->count; i++)
		if (!sniff_is_trace(paths->items[i]))
			return false;
	return true;
}

/* The later ones also work if all current runs are traces. */
static const char *first_need_of_trace(const struct options *options)
{
	static const char *const of_input[] = { "trace", "request", "interval", "live", "catch" };
	static const char *const of_any[] = { "frames",	     "frame-target",  "report", "from",
					      "to",	     "engine",	      "comm",	"pid",
					      "ignore-ring", "expect-engines" };

	for (size_t i = 0; i < options->outputs.count; i++)
		if (options->outputs.items[i].flag->needs_trace)
			return options->outputs.items[i].flag->name;
	for (size_t i = 0; i < COUNT_OF(of_input); i++)
		if (options_have(options, span_of(of_input[i])))
			return of_input[i];
	for (size_t i = 0; i < COUNT_OF(of_any); i++)
		if (options_have(options, span_of(of_any[i])) && !are_traces(&options->currents))
			return of_any[i];
	return NULL;
}

/* Options that are each fine may not go together. */
static bool check_conflicts(const struct options *options, struct error *error)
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
			"--%s needs a trace as the input, and not a --current run\nhint: give it when the run's JSON is written",
			first_need_of_trace(options));
	if (options->keep && !options->command)
		return error_trouble(
			error,
			"--keep goes with --trace\nhint: put it before --trace, which takes the rest of the command line");
	if (options->reports.frames.is_live && options_keep_dat(options))
		return error_trouble(
			error,
			"a trace.dat cannot be read while it is made\nhint: with --live, give --keep a name that does not end in .dat");
	if (from->kind && from->kind == to->kind && from->kind != MOMENT_MARK && from->ns >= to->ns)
		return error_trouble(
			error,
			"--to is not after --from\nhint: a time with + counts from the first request, for both");
	if (options->output.interval_ns && options->output.interval_ns < 10 * NS_PER_US)
		return error_trouble(
			error, "--interval must be at least 10us\nhint: --html shows finer detail");
	FOR_EACH(const struct gate, gate, options->gates)
		if (gate->metric.subject == SUBJECT_REQUEST && !options->reports.request.wanted &&
		    !options->currents.count)
			return error_trouble(
				error,
				"the gate '%s' needs a request\nhint: add --request CTX/SEQNO",
				gate->text);
	for (size_t i = 0; !options->baselines.count && i < options->gates.count; i++)
		if (options->gates.items[i].on_base)
			return error_trouble(
				error,
				"the gate '%s' needs a baseline\nhint: add --baseline FILE, with a trace or a file that --json wrote",
				options->gates.items[i].text);
	return true;
}

/* A gate on a report's figure, or an option for frames, needs no --report beside it. */
static void add_implied_reports(struct options *options)
{
	const struct frame_options *frames = &options->reports.frames;
	bool has_frames = frames->source || frames->target_ns || frames->is_live;

	FOR_EACH(const struct output_choice, choice, options->outputs)
		has_frames |= choice->flag->needs_frames;
	FOR_EACH(const struct gate, gate, options->gates) {
		has_frames |= gate->metric.subject == SUBJECT_FRAMES;
		if (gate->metric.subject == SUBJECT_REPORT)
			names_add_words(&options->reports.names, gate->metric.report->field.key);
	}
	if (has_frames)
		names_add_words(&options->reports.names, "frames");
}

/* Neither a terminal nor /dev/null has a trace, so --live then records the machine. */
static void complete_live(struct options *options)
{
	static char *const no_words[] = { NULL };
	struct stat status;

	options->reports.frames.is_live |= options->catch_folder != NULL;
	if (!options->reports.frames.is_live || options->input || options->command ||
	    options->currents.count || fstat(STDIN_FILENO, &status) || !S_ISCHR(status.st_mode))
		return;
	options->command = no_words;
	options->given |= UINT64_C(1) << (find_option(span_of("trace"), 0) - option_specs);
}

bool options_parse(struct options *options, char *const *argv,
		   const struct output_flag *const *flags, struct error *error)
{
	struct parser parser = { options, *argv ? argv + 1 : argv, flags, error };
	struct error later_error = { 0 };
	bool operands_only = false;

	*options = (struct options){ .reports.top = 10,
				     .reports.hotspot_width_ns = 100 * NS_PER_MS,
				     .output.zoom_width_ns = 32 * NS_PER_MS };
	while (*parser.next) {
		const char *word = *parser.next++;

		if (operands_only || is_operand(word))
			take_input(&parser, word);
		else if (!strcmp(word, "--"))
			operands_only = true;
		else if (word[1] == '-')
			read_long(&parser, word + 2);
		else
			read_letters(&parser, word + 1);
		/* The rest is still read, for the outputs that can tell of the error. */
		if (error->status)
			parser.error = &later_error;
	}
	complete_live(options);
	add_implied_reports(options);
	return !error->status &&
	       (options->action != ACTION_ANALYSE || check_conflicts(options, error)) &&
	       reports_choose(&options->reports, error);
}

bool options_keep_dat(const struct options *options)
{
	return options->keep && span_ends_with(span_of(options->keep), ".dat");
}

bool options_need_marks(const struct options *options)
{
	return options->selection.from.mark || options->selection.to.mark ||
	       options->reports.frames.mark || names_have(&options->reports.names, "phases");
}

uint32_t options_wants(const struct options *options)
{
	uint32_t wants = options->reports.wants | (options_need_marks(options) ? WANTS_MARKS : 0);

	for (size_t i = 0; i < options->outputs.count; i++)
		wants |= options->outputs.items[i].flag->wants;
	return wants;
}

void options_release(struct options *options)
{
	struct selection *selection = &options->selection;

	pattern_free(selection->from.mark);
	pattern_free(selection->to.mark);
	pattern_free(selection->engine);
	pattern_free(selection->comm);
	pattern_free(options->reports.frames.mark);
	names_release(&selection->ignored_rings);
	names_release(&selection->expected_engines);
	names_release(&options->reports.names);
	names_release(&options->baselines);
	names_release(&options->currents);
	gates_release(&options->gates);
	free(options->reports.chosen.items);
	free(options->label);
	free(options->outputs.items);
}
