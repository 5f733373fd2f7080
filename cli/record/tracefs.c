#include "cli/record/tracefs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/document.h"

bool tracefs_has_event(const char *folder, const char *system, const char *name)
{
	char *path = memory_printf("%s/events/%s/%s", folder, system, name);
	bool found = !access(path, F_OK);
	int cause = errno;

	free(path);
	errno = cause;
	return found;
}

const char *tracefs_find(const char *given, struct error *error)
{
	const char *const places[] = { given ? given : TRACEFS,
				       given ? NULL : "/sys/kernel/debug/tracing", NULL };
	const char *denied = NULL;

	for (const char *const *place = places; *place; place++) {
		if (tracefs_has_event(*place, ".", "."))
			return *place;
		denied = !denied && errno == EACCES ? *place : denied;
	}
	if (denied)
		error_trouble(error, "no permission to read %s\n" PERMISSION_HINT, denied, denied);
	else
		error_trouble(
			error,
			"no tracefs at %s\nhint: as root, mount -t tracefs nodev /sys/kernel/tracing; or name its place with --tracefs DIR",
			places[0]);
	return NULL;
}

char *tracefs_read(const char *folder, const char *file)
{
	char *path = memory_printf("%s/%s", folder, file);
	struct error missing = { 0 };
	size_t length;
	char *text = document_read(path, &length, &missing);

	free(path);
	return text;
}

/* The kernel may take one line at a time. */
static int put(const char *folder, const char *file, int mode, struct span text)
{
	char *path = memory_printf("%s/%s", folder, file);
	int fd = open(path, O_WRONLY | O_CLOEXEC | mode), failure = fd < 0 ? errno : 0;

	while (!failure && text.length) {
		ssize_t written = write(fd, text.at, text.length);

		failure = written < 0 ? errno : written ? 0 : EIO;
		text = span_after(text, failure ? 0 : (size_t)written);
	}
	if (fd >= 0)
		close(fd);
	free(path);
	return failure;
}

int tracefs_write(const char *folder, const char *file, const char *text)
{
	return put(folder, file, O_TRUNC, span_of(text));
}

int tracefs_append(const char *folder, const char *file, const char *text)
{
	return put(folder, file, O_APPEND, span_of(text));
}
