#include "cli/baseline.h"

#include "cli/analysis.h"
#include "cli/stored.h"
#include "parse/sniff.h"

/* A trace gets the filters and reports of the command line, so that both sides are alike. */
bool baselines_read(struct runs *runs, const struct names *paths, const struct options *options,
		    struct error *error)
{
	for (size_t i = 0; i < paths->count; i++) {
		struct run *run = ARRAY_AT(*runs, i);

		if (!(sniff_is_trace(paths->items[i])
			      ? analysis_of_file(paths->items[i], *options, run, error)
			      : stored_read(paths->items[i], run, error)))
			return false;
	}
	return true;
}
