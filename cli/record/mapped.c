/*
 * The user chooses these files, and we may be root. So no path of the user's is followed: map_files
 * gives the very file that is mapped, and it stays open until the kernel has it. Otherwise an
 * offset in one file could put a breakpoint in the midst of an instruction in another.
 */
#include "cli/record/mapped.h"

#include <dirent.h>
#include <fcntl.h>
#include <grp.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/span.h"

#define NOBODY 65534

static bool is_same_file(const struct stat *one, const struct stat *other)
{
	return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static bool has_copy(const struct mapped_copies *copies, const struct stat *status)
{
	for (size_t i = 0; i < copies->count; i++)
		if (is_same_file(&copies->items[i].status, status))
			return true;
	return false;
}

/* Opening a device may have effects, so the file's type is learnt first. */
static void add_copy(struct mapped_copies *copies, struct mapped_copy *copy)
{
	int handle = open(copy->path, O_PATH | O_CLOEXEC);

	if (handle < 0)
		return;
	if (!fstat(handle, &copy->status) && S_ISREG(copy->status.st_mode) &&
	    copies->count < MAX_MAPPED_COPIES && !has_copy(copies, &copy->status)) {
		char *path = memory_printf("/proc/self/fd/%d", handle);

		/* A lease on the file would otherwise hold us up. */
		copy->fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
		if (copy->fd >= 0)
			copies->items[copies->count++] = *copy;
		free(path);
	}
	close(handle);
}

/* A line is "START-END r-xp OFFSET DEVICE INODE PATH". A file's name may add to its library's. */
static void see_mapping(struct mapped_copies *copies, const struct names *libraries, uint64_t pid,
			const char *line)
{
	const char *slash = strrchr(line, '/');
	struct span rest = span_of(line);
	uint64_t start, end;

	if (!slash || !span_to_number(span_take(&rest, '-'), 16, &start) ||
	    !span_to_number(span_take(&rest, ' '), 16, &end) || !span_starts_with(rest, "r-x"))
		return;
	for (size_t i = 0; i < libraries->count; i++) {
		if (span_starts_with(span_of(slash + 1), libraries->items[i])) {
			struct mapped_copy copy = { .library = libraries->items[i] };

			snprintf(copy.path, sizeof(copy.path),
				 "/proc/%" PRIu64 "/map_files/%" PRIx64 "-%" PRIx64, pid, start,
				 end);
			add_copy(copies, &copy);
		}
	}
}

/* Another user's programs are not ours to list, and their files could fail the recording. */
static void see_process(struct mapped_copies *copies, const struct names *libraries, uint64_t pid,
			uid_t user)
{
	char *path = memory_printf("/proc/%" PRIu64 "/maps", pid), *line = NULL;
	FILE *maps = fopen(path, "re");
	struct stat status;
	size_t size = 0;

	free(path);
	if (!maps)
		return;
	if (!fstat(fileno(maps), &status) && status.st_uid == user)
		while (getline(&line, &size, maps) > 0)
			see_mapping(copies, libraries, pid, line);
	free(line);
	fclose(maps);
}

void mapped_open(struct mapped_copies *copies, const struct names *libraries, uid_t user)
{
	DIR *processes = opendir("/proc");
	uint64_t pid;

	copies->count = 0;
	if (!processes)
		return;
	/* cppcheck-suppress readdirCalled ; no other thread has this stream */
	for (const struct dirent *entry; (entry = readdir(processes));)
		if (span_to_number(span_of(entry->d_name), 10, &pid))
			see_process(copies, libraries, pid, user);
	closedir(processes);
}

static bool give_up_root(void)
{
	return geteuid() || (!setgroups(0, NULL) && !setgid(NOBODY) && !setuid(NOBODY));
}

/* A child without rights parses the file, so a fault in libelf does not give root away. */
static uint64_t offset_in(int fd, const char *function)
{
	uint64_t offset = 0;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return 0;

	pid_t child = fork();

	if (!child) {
		if (give_up_root())
			offset = libraries_offset_in(fd, function, libraries_own_machine());
		_exit(write(ends[1], &offset, sizeof(offset)) < 0 ? EXIT_FAILURE : EXIT_SUCCESS);
	}
	close(ends[1]);
	if (read(ends[0], &offset, sizeof(offset)) != sizeof(offset))
		offset = 0;
	close(ends[0]);
	if (child > 0)
		waitpid(child, NULL, 0);
	return offset;
}

static bool is_installed(const struct places *places, const struct mapped_copy *copy)
{
	struct stat status;

	for (size_t i = 0; i < places->count; i++)
		if (places->items[i].fd < 0 && !stat(places->items[i].path, &status) &&
		    is_same_file(&status, &copy->status))
			return true;
	return false;
}

void mapped_find_function(struct places *places, const struct mapped_copies *copies,
			  const char *library, const char *function)
{
	for (size_t i = 0; i < copies->count; i++) {
		const struct mapped_copy *copy = &copies->items[i];

		if (strcmp(copy->library, library) != 0 || is_installed(places, copy))
			continue;

		struct place place = { .function = function,
				       .offset = offset_in(copy->fd, function),
				       .fd = copy->fd,
				       .is_native = libraries_is_native(copy->fd) };

		span_copy_to(place.path, sizeof(place.path), span_of(copy->path));
		if (place.offset)
			ARRAY_PUSH(*places) = place;
	}
}

void mapped_close(struct mapped_copies *copies)
{
	while (copies->count)
		close(copies->items[--copies->count].fd);
}
