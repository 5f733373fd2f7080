#include "cli/record/keep.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/scratch.h"
#include "emit/diagnostics.h"
#include "parse/sniff.h"

static bool holds_something(const char *path)
{
	struct stat status;

	return !stat(path, &status) && (status.st_size || !S_ISREG(status.st_mode));
}

bool keep_check(const char *keep, struct error *error)
{
	if (!holds_something(keep))
		return true;
	if (access(keep, R_OK | W_OK))
		return error_trouble(
			error,
			"--keep: cannot replace %s: %s\nhint: name another file, or remove it",
			keep, strerror(errno));
	return sniff_is_recording(keep) ||
	       error_trouble(
		       error,
		       "--keep: %s is no recording, so it is not replaced\nhint: name another file, such as perf.data",
		       keep);
}

char *keep_beside(const char *keep, const char *scratch, struct error *error)
{
	char *name = memory_printf("%s.new", keep);
	struct stat status;

	for (uint32_t number = 2; !lstat(name, &status); number++) {
		free(name);
		name = memory_printf("%s.new%" PRIu32, keep, number);
	}
	if (scratch_keep(scratch, name))
		return name;
	error_trouble(error, "cannot keep the recording as %s: %s", name, strerror(errno));
	free(name);
	return NULL;
}

bool keep_commit(const char *keep, const char *name, bool is_good, struct error *error)
{
	/* The check is made again, since the command may have written a file of that name. */
	bool takes_name = is_good ? keep_check(keep, error) : !holds_something(keep);

	if (!takes_name)
		diagnostics_note("%s is left as it was, and this recording is in %s", keep, name);
	else if (!scratch_replace(name, keep))
		takes_name = error_trouble(error, "cannot rename %s to %s: %s", name, keep,
					   strerror(errno));
	return takes_name;
}
