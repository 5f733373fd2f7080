#include "account/report/report.h"

#include "base/nearest.h"

const struct report *const reports[] = {
	&frames_report,
	&causes_report,
	&phases_report,
	&kernels_report,
	&clients_report,
	&contexts_report,
	&stages_report,
	&histogram_report,
	&slowest_report,
	&gaps_report,
	&waits_report,
	&overlap_report,
	&hotspot_report,
	&warmup_report,
	&freq_report,
	&lanes_report,
	NULL,
};

static void choose(struct report_options *options, const struct report *report, bool is_named)
{
	size_t i = 0;

	while (i < options->chosen.count && options->chosen.items[i].report != report)
		i++;
	ARRAY_AT(options->chosen, i)->report = report;
	options->chosen.items[i].is_named |= is_named;
	options->wants |= report->wants;
}

static bool choose_by_name(struct report_options *options, const char *name, struct error *error)
{
	struct strbuf names = { 0 };
	struct nearest nearest;
	bool found = false;

	nearest_start(&nearest, span_of(name));
	for (const struct report *const *report = reports; *report; report++) {
		bool is_named = !strcmp(name, (*report)->field.key);

		if (is_named || !strcmp(name, "all")) {
			choose(options, *report, is_named);
			found = true;
		}
		nearest_offer(&nearest, (*report)->field.key);
		strbuf_list(&names, ", ", "%s", (*report)->field.key);
	}
	if (found)
		return true;
	nearest_offer_synonyms(
		&nearest,
		"latency=slowest idle=gaps processes=clients fps=frames why=causes frequency=freq");
	return error_trouble(error,
			     "--report: there is no report '%s'\nhint: %s%s%sThere are %s and all",
			     name, *nearest.word ? "did you mean '" : "", nearest.word,
			     *nearest.word ? "'? " : "", names.text);
}

bool reports_choose(struct report_options *options, struct error *error)
{
	options->wants = options->request.wanted ? request_report.wants : 0;
	FOR_EACH(char *, name, options->names)
		if (!choose_by_name(options, *name, error))
			return false;
	return true;
}

void reports_hint_events(struct strbuf *text, const char *events)
{
	if (*events)
		strbuf_addf(text, "; where the kernel allows, record %s", events);
	else
		strbuf_addf(text, ", as no event tells that of the chosen engines");
}

void reports_hint_adds(const struct report_base *base, struct strbuf *text)
{
	reports_hint_events(text, base->overview->input.add_events.text);
}
