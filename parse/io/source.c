#include "parse/io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/scratch.h"
#include "base/system.h"
#include "base/units.h"
#include "parse/io/unpack.h"

/* Small enough to stay in the processor's cache between the kernel's copy and our scan. */
#define READ_BYTES ((size_t)128 << 10)
#define LAG_MS 50
#define SILENT_NS (300 * NS_PER_MS)

/* After Ctrl-C, perf still empties its buffers into the pipe. tracefs just goes on recording. */
#define PIPE_DRAIN_NS (3 * NS_PER_S)
#define PIPE_DRAIN_SILENCE_NS NS_PER_S
#define TRACEFS_DRAIN_NS (100 * NS_PER_MS)

#define SHRANK                                                                            \
	"cannot read the input: it shrank, or its disk failed, while it was being read\n" \
	"hint: run again when nothing is writing to it"

/* A page for each margin, and one for a start within a page. */
static size_t region_bytes(void)
{
	return SOURCE_CAPACITY + 3 * (size_t)getpagesize();
}

static void report_bus_error(int signal_number)
{
	static const char message[] = "trace2stats: " SHRANK "\n";
	ssize_t written = write(STDERR_FILENO, message, sizeof(message) - 1);

	(void)signal_number;
	(void)written;
	scratch_remove_all();
	_exit(STATUS_TROUBLE);
}

/* Maps zeros if `fd` is -1. Unless `at` is NULL, the mapping replaces what was there. */
static char *map(char *at, size_t length, int fd, uint64_t offset)
{
	int flags = MAP_PRIVATE | (fd < 0 ? MAP_ANONYMOUS : 0) | (at ? MAP_FIXED : 0);
	char *mapped = mmap(at, length, PROT_READ | PROT_WRITE, flags, fd, (off_t)offset);

	/* cppcheck-suppress memleak ; MAP_FAILED is no mapping. */
	return mapped == MAP_FAILED ? NULL : mapped;
}

/*
 * Mapping saves the kernel's copy. The mapping moves along the file, so memory stays flat, and
 * changes to it stay private. Returns where the byte at `offset` is, or NULL on failure.
 */
static char *mapping_move(char *mapping, int fd, uint64_t offset, size_t length)
{
	size_t page = (size_t)getpagesize(), lead = (size_t)(offset % page),
	       mapped = (lead + length + page - 1) / page * page;
	char *start = mapping + page;

	/* An earlier stretch may have left pages of the file where the margin is now. */
	if (!map(start, mapped, fd, offset - lead) ||
	    (mapped <= SOURCE_CAPACITY && !map(start + mapped, page, -1, 0)))
		return NULL;
	return start + lead;
}

static void unmap(struct source *source)
{
	if (source->mapping)
		munmap(source->mapping, region_bytes());
	source->mapping = NULL;
}

static bool is_readable(const struct source *source, int timeout_ms)
{
	return poll(&(struct pollfd){ .fd = source->fd, .events = POLLIN }, 1, timeout_ms) > 0;
}

static bool is_drained(struct source *source)
{
	if (source->regular || !interrupt_has_come())
		return false;
	if (!source->interrupted) {
		source->interrupted = true;
		source->silent_ns = 0;
		source->stop_ns = system_clock_ns() +
				  (source->never_blocks ? TRACEFS_DRAIN_NS : PIPE_DRAIN_NS);
	}
	return system_clock_ns() >= source->stop_ns || source->silent_ns >= PIPE_DRAIN_SILENCE_NS;
}

/* False if the source lags. */
static bool wait_briefly(struct source *source)
{
	int64_t start_ns = system_clock_ns();

	is_readable(source, LAG_MS);

	int64_t waited_ns = system_clock_ns() - start_ns;

	source->silent_ns += waited_ns;
	source->waited_ns += waited_ns;
	source->lags = source->may_lag && source->waited_ns >= LAG_MS * NS_PER_MS;
	return !source->lags;
}

/* No read blocks, so that Ctrl-C and the clock are heeded. */
static size_t read_some(struct source *source, char *into, size_t room)
{
	while (!is_drained(source)) {
		bool ready = source->regular || source->never_blocks || is_readable(source, 0);
		ssize_t length = ready ? read(source->fd, into, room) : -1;

		if (length >= 0) {
			source->bytes_read += (size_t)length;
			source->silent_ns = 0;
			/* Ctrl-C may have ended the writer a moment ago. */
			is_drained(source);
			return (size_t)length;
		}
		if (ready && errno != EAGAIN && errno != EINTR)
			return error_trouble(source->error, "cannot read %s: %s", source->name,
					     strerror(errno));
		if (!wait_briefly(source))
			break;
	}
	return 0;
}

static size_t unpack_some(struct source *source, char *into, size_t room)
{
	for (;;) {
		size_t length = unpack_take(source->unpacker, into, room, source->error);

		if (length || source->error->status)
			return length;
		length = read_some(source, into, room);
		if (!length) {
			source->cut_short = !source->lags && !source->interrupted &&
					    !unpack_is_whole(source->unpacker);
			return 0;
		}
		unpack_give(source->unpacker, (struct span){ into, length });
	}
}

static void start_over(struct source *source, uint64_t offset)
{
	source->next = source->end = source->buffer + SOURCE_MARGIN;
	*source->end = '\n';
	source->mapped_offset = source->end_offset = offset;
	source->finished = false;
}

/* Moves the mapped stretch on, to start with the unread bytes. False if the rest must be read. */
static bool map_more(struct source *source)
{
	uint64_t offset = source_offset(source), size = source_size(source);
	size_t length = size - offset < SOURCE_CAPACITY ? (size_t)(size - offset) : SOURCE_CAPACITY;

	source->finished = size <= source->end_offset;
	if (source->finished)
		return true;

	char *start = mapping_move(source->mapping, source->fd,
				   (uint64_t)source->file_start + offset, length);

	if (!start) {
		unmap(source);
		source_seek(source, offset);
		return false;
	}
	source->next = start;
	source->mapped_offset = offset;
	source->end = start + length;
	source->bytes_read = source->end_offset = offset + length;
	*source->end = '\n';
	return true;
}

bool source_refill(struct source *source)
{
	if (source->finished || source_unread(source).length == SOURCE_CAPACITY)
		return false;
	if (source->mapping && map_more(source))
		return !source->finished;

	size_t unread = source_unread(source).length, room = SOURCE_CAPACITY - unread;
	source->next = memmove(source->buffer + SOURCE_MARGIN, source->next, unread);
	source->end = source->next + unread;
	room = room < READ_BYTES ? room : READ_BYTES;

	size_t length = source->unpacker ? unpack_some(source, source->end, room)
					 : read_some(source, source->end, room);

	source->end += length;
	source->end_offset += length;
	*source->end = '\n';
	source->finished = !length && !source->lags;
	return length > 0;
}

bool source_need(struct source *source, size_t length)
{
	while (source_unread(source).length < length)
		if (!source_refill(source))
			return false;
	return true;
}

bool source_skip(struct source *source, uint64_t length)
{
	while (source_unread(source).length < length) {
		length -= source_unread(source).length;
		source->next = source->end;
		if (!source_refill(source))
			return false;
	}
	source->next += length;
	return true;
}

void source_init(struct source *source, int fd, const char *name, struct error *error)
{
	const size_t magic_bytes = 4;
	struct stat status;

	*source = (struct source){ .fd = fd, .name = name, .error = error };

	bool is_file = !fstat(fd, &status) && S_ISREG(status.st_mode);

	/* tracefs's files have no size, and poll() waits until their buffers are half full. */
	source->regular = is_file && status.st_size;
	source->never_blocks =
		is_file && !status.st_size && !fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
	if (!source->regular)
		interrupt_catch();
	source->file_start = source->regular ? lseek(fd, 0, SEEK_CUR) : 0;
	source->first_size = source_size(source);
	source->buffer = memory_zeroed(SOURCE_CAPACITY + (size_t)2 * SOURCE_MARGIN);
	start_over(source, 0);
	source_need(source, magic_bytes);

	enum packing packing = unpack_detect(source_unread(source));

	if (packing != PACKING_NONE) {
		source->unpacker = unpack_new(packing);
		unpack_give(source->unpacker, source_unread(source));
		start_over(source, 0);
	} else if (source_size(source) > SOURCE_CAPACITY) {
		sigaction(SIGBUS, &(struct sigaction){ .sa_handler = report_bus_error }, NULL);
		source->mapping = map(NULL, region_bytes(), -1, 0);
	}
}

bool source_refill_or_lag(struct source *source)
{
	source->may_lag = true;
	source_refill(source);

	bool lags = source->lags;

	source->may_lag = source->lags = false;
	source->waited_ns = lags ? 0 : source->waited_ns;
	return lags;
}

bool source_is_silent(const struct source *source)
{
	return source->silent_ns >= SILENT_NS;
}

static bool copy_rest(struct source *source, int fd)
{
	do {
		while (source->next < source->end) {
			ssize_t written = write(fd, source->next, source_unread(source).length);

			if (written < 0)
				return false;
			source->next += written;
		}
	} while (source_refill(source));
	return true;
}

bool source_make_seekable(struct source *source)
{
	if (source_can_seek(source))
		return true;

	uint64_t offset = source_offset(source);
	const char *path;
	int fd = scratch_create(NULL, &path);

	if (fd >= 0)
		scratch_remove(path);
	if (fd < 0 || !copy_rest(source, fd))
		error_trouble(
			source->error,
			"cannot copy %s to %s: %s\n"
			"hint: name the plain file on the command line, or set TMPDIR to a folder with room",
			source->name, system_temporary_folder(), strerror(errno));
	unpack_free(source->unpacker);
	source->unpacker = NULL;
	source->fd = fd;
	source->owns_fd = fd >= 0;
	source->regular = true;
	source->file_start = -(int64_t)offset;
	source->first_size = 0;
	return !source->error->status && source_seek(source, offset);
}

bool source_seek(struct source *source, uint64_t offset)
{
	if (source->mapping && offset >= source->mapped_offset && offset < source->end_offset) {
		source->next = source->end - (source->end_offset - offset);
		return true;
	}
	if (offset > INT64_MAX / 2 ||
	    lseek(source->fd, source->file_start + (int64_t)offset, SEEK_SET) < 0)
		return false;
	start_over(source, offset);
	source->bytes_read = offset;
	return true;
}

bool source_read_at(struct source *source, uint64_t offset, char *into, size_t length)
{
	ssize_t got = pread(source->fd, into, length, source->file_start + (int64_t)offset);

	return got == (ssize_t)length ||
	       error_trouble(source->error, "cannot read %s: %s", source->name,
			     got < 0 ? strerror(errno) : "it ends before its size says");
}

uint64_t source_size(const struct source *source)
{
	struct stat status;

	return source->regular && !fstat(source->fd, &status)
		       ? (uint64_t)max_ns(status.st_size - source->file_start, 0)
		       : 0;
}

void source_check_size(struct source *source)
{
	if (source_size(source) >= source->first_size)
		return;
	/* Whatever else went wrong follows from this. */
	source->error->status = STATUS_DONE;
	error_trouble(source->error, SHRANK);
}

void source_release(struct source *source)
{
	if (source->owns_fd)
		close(source->fd);
	unpack_free(source->unpacker);
	unmap(source);
	free(source->buffer);
}
