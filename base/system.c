#include "base/system.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/span.h"
#include "base/units.h"

int64_t system_clock_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

void system_hold_standard_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 &&
		    /* cppcheck-suppress leakReturnValNotUsed ; it stays open as that stream */
		    open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd)
			return;
}

const char *system_temporary_folder(void)
{
	const char *folder = getenv("TMPDIR");

	return folder && *folder ? folder : "/tmp";
}

int64_t system_read_number(const char *path)
{
	FILE *file = fopen(path, "re");
	char line[32];
	int64_t number = file && fgets(line, sizeof(line), file) ? strtoll(line, NULL, 10) : 0;

	if (file)
		fclose(file);
	return number;
}

static bool read_id(const char *variable, uint64_t *id)
{
	const char *text = getenv(variable);

	return text && span_to_number(span_of(text), 10, id) && *id < UINT32_MAX;
}

bool system_sudo_user(uid_t *user, gid_t *group)
{
	uint64_t uid, gid;

	if (geteuid() || !read_id("SUDO_UID", &uid) || !read_id("SUDO_GID", &gid) || !uid)
		return false;
	*user = (uid_t)uid;
	*group = (gid_t)gid;
	return true;
}
