#include "account/compare/selections.h"

#include "account/stats/input.h"

static bool grows_with_window(const struct figure *figure)
{
	static const char *const keys[] = { "requests", "unfinished",  "partial",    "cancelled",
					    "merged",	"preemptions", "busy_ns",    "count",
					    "total_ns", "late",	       "duration_ns" };

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (!strcmp(figure->key, keys[i]))
			return true;
	return figure->group && !strcmp(figure->group, "late_causes");
}

/* Where a run has not stored the option, the requests that it leaves out must tell. */
static enum selections compare_option(const json_t *a, const json_t *b, const char *key,
				      enum selections difference)
{
	const char *of_a = values_text(a, key, NULL), *of_b = values_text(b, key, NULL);

	if (of_a && of_b)
		return strcmp(of_a, of_b) ? difference : SELECTIONS_AGREE;
	if (input_is_whole(a) == input_is_whole(b))
		return input_is_whole(a) ? SELECTIONS_AGREE : SELECTIONS_UNRECORDED;

	const char *of_smaller = input_is_whole(a) ? of_b : of_a;

	if (of_smaller)
		return *of_smaller ? difference : SELECTIONS_AGREE;
	/* Whichever option left them out, the totals lack them. */
	return difference == SELECTIONS_DIFFER_IN_TIME_RANGE ? difference : SELECTIONS_UNRECORDED;
}

static enum selections worse_of(enum selections a, enum selections b)
{
	return a > b ? a : b;
}

enum selections selections_compare(const struct run_sets *sets, const struct figure *figure)
{
	const json_t *first = runs_at(sets, 0), *run;
	enum selections worst = SELECTIONS_AGREE;

	for (size_t i = 1; figure->subject != SUBJECT_INPUT && (run = runs_at(sets, i)); i++) {
		worst = worse_of(
			worst, compare_option(first, run, "filters", SELECTIONS_DIFFER_IN_FILTERS));
		if (grows_with_window(figure))
			worst = worse_of(worst, compare_option(first, run, "time_range",
							       SELECTIONS_DIFFER_IN_TIME_RANGE));
	}
	return worst;
}
