#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/system.h"

#define MAX_FILES 64

static char *volatile names[MAX_FILES];

void scratch_remove_all(void)
{
	for (size_t i = 0; i < MAX_FILES; i++)
		if (names[i])
			unlink(names[i]);
}

void scratch_disown(void)
{
	for (size_t i = 0; i < MAX_FILES; i++)
		names[i] = NULL;
}

void scratch_die_of(int signal_number)
{
	scratch_remove_all();
	signal(signal_number, SIG_DFL);
	raise(signal_number);
}

static void catch_signals(void)
{
	static const int fatal[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };

	for (size_t i = 0; i < COUNT_OF(fatal); i++) {
		struct sigaction action;

		if (!sigaction(fatal[i], NULL, &action) && action.sa_handler == SIG_DFL)
			sigaction(fatal[i], &(struct sigaction){ .sa_handler = scratch_die_of },
				  NULL);
	}
}

static size_t place_of(const char *name)
{
	size_t place = 0;

	while (place < MAX_FILES && names[place] != name)
		place++;
	return place;
}

static void forget(const char *name)
{
	size_t place = place_of(name);
	char *owned = names[place];

	names[place] = NULL;
	free(owned);
}

int scratch_create(const char *beside, const char **name)
{
	const char *slash = beside ? strrchr(beside, '/') : NULL;
	size_t place = place_of(NULL);

	if (place == MAX_FILES) {
		errno = EMFILE;
		return -1;
	}
	catch_signals();

	char *path = beside ? memory_printf("%.*s.trace2stats-XXXXXX",
					    slash ? (int)(slash + 1 - beside) : 0, beside)
			    : memory_printf("%s/trace2stats-XXXXXX", system_temporary_folder());
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd < 0)
		free(path);
	else
		*name = names[place] = path;
	return fd;
}

void scratch_remove(const char *name)
{
	int cause = errno;

	unlink(name);
	forget(name);
	errno = cause;
}

bool scratch_replace(const char *name, const char *path)
{
	struct stat old;

	/* This is for sudo. Others may not give a file away, which is no reason to lose it. */
	if (!stat(path, &old) || system_sudo_user(&old.st_uid, &old.st_gid))
		(void)!lchown(name, old.st_uid, old.st_gid);
	return !rename(name, path);
}

bool scratch_keep(const char *name, const char *path)
{
	bool kept = scratch_replace(name, path);

	if (kept)
		forget(name);
	else
		scratch_remove(name);
	return kept;
}
