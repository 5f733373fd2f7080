#include "cli/effects.h"

#include "emit/diagnostics.h"

#define TIMELINES "html json-timeline perfetto"
#define GATES "gate warn gates"
#define FRAME_USERS "table json markdown benchstat frames-csv folded html perfetto " GATES

/* Each option is used by any of these outputs or other options. */
static const struct {
	const char *option, *users;
} uses[] = {
	{ "report", "table json baseline" },
	{ "request", "table json" },
	{ "interval", "table json" },
	{ "top", "table json markdown html catch" },
	{ "frames", FRAME_USERS },
	{ "frame-target", FRAME_USERS },
	{ "label", "json baseline" },
	{ "allow-damaged", GATES },
	{ "allow-unproven", GATES },
	{ "strict", GATES },
	{ "max-items", TIMELINES },
	{ "max-requests", TIMELINES },
	{ "skip-box", TIMELINES },
	{ "zoom-width-ms", "html" },
	{ "colour-contexts", "html" },
	{ "gpu-timeline", "html json-timeline" },
	{ "split-requests", "classic" },
	{ "avg-delay-stats", "classic" },
	{ "no-probes", "trace" },
	{ "no-counters", "trace" },
};

static bool is_active(const struct options *options, struct span user)
{
	bool has_table = true;

	for (size_t i = 0; i < options->outputs.count; i++) {
		if (span_equals(user, options->outputs.items[i].flag->name))
			return true;
		has_table &= options->outputs.items[i].path != NULL;
	}
	return span_equals(user, "table") ? has_table : options_have(options, user);
}

static void warn_unless_used(const struct options *options, const char *option, const char *users)
{
	struct strbuf list = { 0 };

	for (struct span rest = span_of(users); rest.length;) {
		struct span user = span_take(&rest, ' ');

		if (is_active(options, user))
			return;
		strbuf_list(&list, rest.length ? ", " : " or ", "%s%.*s",
			    span_equals(user, "table") ? "the " : "--", (int)user.length, user.at);
	}
	diagnostics_note("warning: --%s has no effect without %s", option, list.text);
}

void effects_warn(const struct options *options)
{
	const struct names *names = &options->reports.names;
	/* More outputs show frames than other reports. */
	bool only_frames = true;

	for (size_t i = 0; i < names->count; i++)
		only_frames &= !strcmp(names->items[i], "frames");
	for (size_t i = 0; i < COUNT_OF(uses); i++)
		if (options_have(options, span_of(uses[i].option)))
			warn_unless_used(options, uses[i].option,
					 only_frames && !strcmp(uses[i].option, "report")
						 ? FRAME_USERS
						 : uses[i].users);
	if (options_have(options, span_of("hotspot-width")) && !names_have(names, "hotspot") &&
	    !names_have(names, "all"))
		diagnostics_note("warning: --hotspot-width has no effect without --report=hotspot");
}
