#include "cli/record/marker.h"

#include <errno.h>
#include <string.h>

#include "cli/record/ftrace.h"

/*
 * Older kernels let anybody read the trace, and rely on the mode of tracefs's root to keep users
 * out. So all that is in the root is closed to others before they may pass through it.
 */
static bool open_root(const struct stat *root)
{
	struct names files = { 0 };
	struct stat status;
	bool is_closed = true;

	ftrace_glob(&files, "*");
	for (size_t i = 0; i < files.count && is_closed; i++)
		if (ftrace_stat(files.items[i], &status) && (status.st_mode & S_IRWXO))
			is_closed = settings_change_access(files.items[i], status.st_uid,
							   status.st_mode & ~(mode_t)S_IRWXO);
	names_release(&files);
	return is_closed && settings_change_access(".", root->st_uid, root->st_mode | S_IXOTH);
}

bool marker_grant(uid_t user, struct error *error)
{
	struct stat root, marker;

	if (!user || (ftrace_stat(".", &root) && ftrace_stat("trace_marker", &marker) &&
		      settings_change_access("trace_marker", user, marker.st_mode | S_IWUSR) &&
		      ((root.st_mode & S_IXOTH) || open_root(&root))))
		return true;
	return error_trouble(
		error,
		"cannot let the command write to %s/trace_marker: %s\nhint: the marks need a tracefs that root may change",
		tracefs_tracing_dir(), strerror(errno));
}
