#include "cli/baseline.h"

#include "cli/analysis.h"
#include "cli/stored.h"
#include "parse/sniff.h"

/* With the filters and reports of the command line, so that both sides are alike. */
static bool read_trace(const char *path, struct run *run, const struct options *options,
		       struct error *error)
{
	struct report_options asked = options->reports;
	struct analysis analysis = { 0 };
	int fd = reader_open_input(path, error);

	if (fd < 0)
		return false;
	/* That request is one of the input. */
	asked.request.wanted = false;
	analysis_start(&analysis, path, &options->selection, &asked,
		       asked.wants | (options_need_marks(options) ? WANTS_MARKS : 0), error);

	bool has_run = analysis_read(&analysis, fd, NULL, NULL) &&
		       reporter_finish(analysis.reporter, run, NULL, error);

	analysis_release(&analysis);
	return has_run || error_prefix(error, "%s", path);
}

bool baselines_read(struct runs *runs, const struct names *paths, const struct options *options,
		    struct error *error)
{
	for (size_t i = 0; i < paths->count; i++) {
		struct run *run = ARRAY_AT(*runs, i);

		if (!(sniff_is_trace(paths->items[i])
			      ? read_trace(paths->items[i], run, options, error)
			      : stored_read(paths->items[i], run, error)))
			return false;
	}
	return true;
}
