#include "emit/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/scratch.h"

#define BUFFER_BYTES ((size_t)64 << 10)

/* stdio forgets why a write failed, so the writing is ours. */
static ssize_t write_all(void *self, const char *bytes, size_t length)
{
	struct file *file = self;

	for (size_t done = 0; done < length && !file->failure;) {
		ssize_t written = write(file->fd, bytes + done, length - done);

		if (written >= 0)
			done += (size_t)written;
		else if (errno == EAGAIN)
			poll(&(struct pollfd){ .fd = file->fd, .events = POLLOUT }, 1, -1);
		else if (errno != EINTR)
			file->failure = errno;
	}
	return (ssize_t)length;
}

/* Follows links, so that a link stays a link. The last part need not exist. */
static char *resolve(const char *path)
{
	char *resolved = realpath(path, NULL);

	if (resolved)
		return resolved;

	const char *slash = strrchr(path, '/');
	char *folder = slash ? memory_copy_text(path, (size_t)(slash + 1 - path))
			     : memory_copy_string(".");
	char *real_folder = realpath(folder, NULL);

	resolved = real_folder ? memory_printf("%s/%s", real_folder, slash ? slash + 1 : path)
			       : memory_copy_string(path);
	free(real_folder);
	free(folder);
	return resolved;
}

static bool look_up(const char *path, struct stat *status)
{
	if (!path || !strcmp(path, "-"))
		return !fstat(path ? STDIN_FILENO : STDOUT_FILENO, status);
	return !stat(path, status);
}

bool files_are_same(const char *a, const char *b)
{
	struct stat of_a, of_b;
	bool a_exists = look_up(a, &of_a), b_exists = look_up(b, &of_b);

	if (a_exists || b_exists || !a || !b)
		return a_exists && b_exists && S_ISREG(of_a.st_mode) &&
		       of_a.st_dev == of_b.st_dev && of_a.st_ino == of_b.st_ino;

	char *left = resolve(a), *right = resolve(b);
	bool same = !strcmp(left, right);

	free(left);
	free(right);
	return same;
}

static int open_path(struct file *file, const char *path)
{
	struct stat status;
	bool exists = !stat(path, &status);
	mode_t mask = umask(0);

	umask(mask);
	/* Devices, pipes and files that are open as one of our streams cannot be replaced. */
	if (exists && (!S_ISREG(status.st_mode) || !strncmp(path, "/dev/std", 8) ||
		       !strncmp(path, "/dev/fd/", 8)))
		return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
	if (exists && access(path, W_OK))
		return -1;
	file->target = resolve(path);

	int fd = scratch_create(file->target, &file->temporary);

	if (fd >= 0)
		fchmod(fd, exists ? status.st_mode & 0777 : 0666 & ~mask);
	return fd;
}

bool file_open(struct file *file, const char *path, struct error *error)
{
	*file = (struct file){ .name = path ? path : "standard output" };
	/* A file size limit or a closed pipe then fails a write, and other outputs go on. */
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
	file->fd = path ? open_path(file, path) : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	if (file->fd < 0)
		return error_trouble(
			error,
			"cannot write %s: %s\nhint: name a file in a folder that exists and that you may write to",
			file->name, strerror(errno));
	file->stream =
		memory_check(fopencookie(file, "w", (cookie_io_functions_t){ .write = write_all }));
	setvbuf(file->stream, NULL, _IOFBF, BUFFER_BYTES);
	return true;
}

bool file_is_closed_pipe(const struct file *file)
{
	return file->failure == EPIPE;
}

bool file_check(const struct file *file, struct error *error)
{
	return !file->failure || file_is_closed_pipe(file) ||
	       error_trouble(error, "cannot write %s: %s\nhint: make room, or write elsewhere%s",
			     file->name, strerror(file->failure),
			     file->target ? "; a file of that name is as it was" : "");
}

bool file_flush(struct file *file, struct error *error)
{
	fflush(file->stream);
	/* Some file systems report a full disk only now. */
	if (file->temporary && !file->failure && fsync(file->fd) && errno != EINVAL)
		file->failure = errno;
	return file_check(file, error);
}

bool file_commit(struct file *file, struct error *error)
{
	if (file->temporary && !scratch_keep(file->temporary, file->target))
		file->failure = errno;
	file->temporary = NULL;
	return file_check(file, error);
}

void file_release(struct file *file)
{
	if (file->stream) {
		fclose(file->stream);
		close(file->fd);
	}
	if (file->temporary)
		scratch_remove(file->temporary);
	free(file->target);
}
