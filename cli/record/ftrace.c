#include "cli/record/ftrace.h"

#include <errno.h>
#include <glob.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/span.h"

#define OWN_PREFIX "trace2stats_"

bool ftrace_find(const char *given, struct error *error)
{
	if (*given && tracefs_set_tracing_dir((char *)given))
		memory_exhausted();
	if (ftrace_has_file("events/."))
		return true;
	if (errno == EACCES)
		return error_trouble(error, "no permission to read %s\nhint: run it under sudo",
				     *given ? given : TRACEFS);
	return error_trouble(error,
			     "no tracefs at %s\nhint: as root, mount -t tracefs nodev " TRACEFS
			     "; or name its place with --tracefs DIR",
			     *given ? given : TRACEFS);
}

bool ftrace_is_real(const char *folder)
{
	struct statfs status;

	/* Only root may look at the one within debugfs. */
	return statfs(folder, &status) ? errno == EACCES : status.f_type == TRACEFS_MAGIC;
}

bool ftrace_stat(const char *file, struct stat *status)
{
	char *path = tracefs_get_tracing_file(file);
	bool found = path && !stat(path, status);

	tracefs_put_tracing_file(path);
	return found;
}

/* In libtracefs 1.6, tracefs_file_exists() ignores the folder that ftrace_find() has set. */
bool ftrace_has_file(const char *file)
{
	struct stat status;

	return ftrace_stat(file, &status);
}

bool ftrace_has_event(const char *system, const char *name)
{
	char *file = memory_printf("events/%s/%s", system, name);
	bool found = ftrace_has_file(file);

	free(file);
	return found;
}

void ftrace_glob(struct names *files, const char *pattern)
{
	char *path = memory_check(tracefs_get_tracing_file(pattern));
	size_t root_length = strlen(path) - strlen(pattern);
	glob_t found = { 0 };

	glob(path, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		ARRAY_PUSH(*files) = memory_copy_string(found.gl_pathv[i] + root_length);
	globfree(&found);
	tracefs_put_tracing_file(path);
}

const char *ftrace_own_name(void)
{
	static char name[32];

	snprintf(name, sizeof(name), OWN_PREFIX "%d", (int)getpid());
	return name;
}

bool ftrace_is_ours(const char *name)
{
	uint64_t pid;

	return name && span_starts_with(span_of(name), OWN_PREFIX) &&
	       span_to_number(span_of(name + strlen(OWN_PREFIX)), 10, &pid) && pid <= INT32_MAX &&
	       ((pid_t)pid == getpid() || (kill((pid_t)pid, 0) && errno == ESRCH));
}

static int remove_instance(const char *name, void *unused)
{
	struct tracefs_instance *instance =
		ftrace_is_ours(name) ? tracefs_instance_alloc(NULL, name) : NULL;

	(void)unused;
	if (instance)
		tracefs_instance_destroy(instance);
	tracefs_instance_free(instance);
	return 0;
}

/* The instances go first, because the kernel keeps a probe that is enabled in one. */
void ftrace_remove_own(void)
{
	tracefs_instances_walk(remove_instance, NULL);

	struct tracefs_dynevent **probes =
		tracefs_dynevent_get_all(TRACEFS_DYNEVENT_KPROBE | TRACEFS_DYNEVENT_UPROBE, NULL);

	for (size_t i = 0; probes && probes[i]; i++) {
		char *group = NULL;

		tracefs_dynevent_info(probes[i], &group, NULL, NULL, NULL, NULL);
		if (ftrace_is_ours(group))
			tracefs_dynevent_destroy(probes[i], false);
		free(group);
	}
	tracefs_dynevent_list_free(probes);
}
