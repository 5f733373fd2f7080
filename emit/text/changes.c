#include "emit/text/changes.h"

#include <math.h>

static struct label side_of(const json_t *change, const char *key)
{
	return figure_with_sign(json_object_get(change, key), values_text(change, "metric", ""),
				certainty_named(values_text(change, "certainty", NULL)));
}

static struct label share_of(const json_t *change)
{
	double pct = values_number(change, "change_pct");
	struct label label;

	if (isnan(values_number(change, "value")) || isnan(pct))
		snprintf(label.text, sizeof(label.text), "%s",
			 !isnan(pct)				? "gone"
			 : isnan(values_number(change, "base")) ? "new"
								: "from 0");
	else
		snprintf(label.text, sizeof(label.text), fabs(pct) < 100 ? "%+.1f%%" : "%+.0f%%",
			 pct);
	return label;
}

void view_change(struct strbuf *text, const char *lead, const json_t *change)
{
	strbuf_list(text, " ", "%s is %s, which ", lead, values_text(change, "what", ""));
	if (isnan(values_number(change, "base")))
		strbuf_addf(text, "is new, at %s.", side_of(change, "value").text);
	else if (isnan(values_number(change, "value")))
		strbuf_addf(text, "was %s and is gone.", side_of(change, "base").text);
	else
		strbuf_addf(text, "went from %s to %s (%s).", side_of(change, "base").text,
			    side_of(change, "value").text, share_of(change).text);
}

void view_changes_lead(struct strbuf *text, const json_t *figures)
{
	const json_t *changes = json_object_get(figures, "changes");
	const char *base = values_text(figures, "base_label", NULL),
		   *now = values_text(figures, "label", NULL);

	if (json_array_size(changes))
		view_change(text, "What changed most", json_array_get(changes, 0));
	else if (changes)
		strbuf_addf(text, "Nothing changed beyond the noise.");
	if (json_array_size(changes) && isnan(values_number(json_array_get(changes, 0), "p_value")))
		strbuf_addf(text, " There are too few runs to measure the noise.");
	if (values_number(figures, "incomparable") > 0)
		strbuf_addf(
			text,
			" %s figures could not be compared, as the sides differ in accuracy, certainty, filters or time range.",
			figure_of(figures, "incomparable").text);
	if (changes && base)
		strbuf_addf(text, " The baseline is %s.", base);
	if (changes && now)
		strbuf_addf(text, " The current run is %s.", now);
}

void view_changes(struct grid *grid, const json_t *figures, size_t top)
{
	static const char *const titles[] = { "<figure", "base", "now", "change", "p" };
	const json_t *changes = json_object_get(figures, "changes");
	bool is_tested = !isnan(values_number(json_array_get(changes, 0), "p_value"));

	grid_columns(grid, titles, COUNT_OF(titles) - !is_tested);
	for (size_t i = 0; i < json_array_size(changes) && i < top; i++) {
		const json_t *change = json_array_get(changes, i);

		grid_figure(grid, change, "metric");
		grid_text(grid, side_of(change, "base").text);
		grid_text(grid, side_of(change, "value").text);
		grid_text(grid, share_of(change).text);
		if (is_tested)
			grid_format(grid, "%.3f", values_number(change, "p_value"));
	}
}

void view_changes_rest(struct strbuf *text, const json_t *figures, size_t top)
{
	size_t count = json_array_size(json_object_get(figures, "changes"));

	if (count > top)
		strbuf_addf(text, "%zu more changed, which --top shows.", count - top);
	if (values_number(figures, "unchanged") > 0)
		strbuf_list(text, " ", "Figures within the noise: %s.",
			    figure_of(figures, "unchanged").text);
}
