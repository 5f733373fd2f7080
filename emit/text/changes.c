#include "emit/text/changes.h"

static struct label side_of(const struct change *change, struct figure side)
{
	side.certainty = change->certainty;
	return figure_label(side, change->unit);
}

static struct label share_of(const struct change *change)
{
	double pct = figure_value(change->change_pct);
	struct label label;

	if (isnan(pct) && figure_is_known(change->base))
		return (struct label){ "from 0" };
	if (isnan(pct))
		return (struct label){ "new" };
	if (!figure_is_known(change->value))
		return (struct label){ "gone" };
	snprintf(label.text, sizeof(label.text), fabs(pct) < 100 ? "%+.1f%%" : "%+.0f%%", pct);
	return label;
}

void view_change(struct strbuf *text, const char *lead, const struct change *change)
{
	struct label base = side_of(change, change->base), now = side_of(change, change->value);

	strbuf_list(text, " ", "%s is %s, which ", lead, change->what);
	if (!figure_is_known(change->base))
		strbuf_addf(text, "is new, at %s.", now.text);
	else if (!figure_is_known(change->value))
		strbuf_addf(text, "was %s and is gone.", base.text);
	else
		strbuf_addf(text, "went from %s to %s (%s).", base.text, now.text,
			    share_of(change).text);
}

static bool are_tested(const struct changes *changes)
{
	return changes->changes.count && figure_is_known(changes->changes.items->p_value);
}

void view_changes_lead(struct strbuf *text, const struct changes *changes, const char *label)
{
	if (!changes->changes.is_present)
		return;
	if (changes->changes.count)
		view_change(text, "What changed most", changes->changes.items);
	else
		strbuf_addf(text, "Nothing changed beyond the noise.");
	if (changes->changes.count && !are_tested(changes))
		strbuf_addf(text, " There are too few runs to measure the noise.");
	if (changes->incomparable.integer)
		strbuf_addf(
			text,
			" %s figures could not be compared, as the sides differ in accuracy, certainty, filters or time range.",
			figure_label(changes->incomparable, UNIT_NUMBER).text);
	if (changes->base_label)
		strbuf_addf(text, " The baseline is %s.", changes->base_label);
	if (label)
		strbuf_addf(text, " The current run is %s.", label);
}

void view_changes(struct grid *grid, const struct changes *changes, size_t top)
{
	static const char *const titles[] = { "<figure", "base", "now", "change", "p" };

	grid_columns(grid, titles, are_tested(changes) ? COUNT_OF(titles) : COUNT_OF(titles) - 1);
	for (size_t i = 0; i < changes->changes.count && i < top; i++) {
		const struct change *change = &changes->changes.items[i];

		grid_text(grid, text_or(change->short_metric, change->metric));
		grid_text(grid, side_of(change, change->base).text);
		grid_text(grid, side_of(change, change->value).text);
		grid_text(grid, share_of(change).text);
		if (are_tested(changes))
			grid_format(grid, "%.3f", figure_value(change->p_value));
	}
}

void view_changes_rest(struct strbuf *text, const struct changes *changes, size_t top)
{
	if (changes->changes.count > top)
		strbuf_addf(text, "%zu more changed, which --top shows.",
			    changes->changes.count - top);
	if (changes->unchanged.integer)
		strbuf_list(text, " ", "Figures within the noise: %s.",
			    figure_label(changes->unchanged, UNIT_NUMBER).text);
}
