#include "parse/io/mapping.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/scratch.h"
#include "parse/io/source.h"

static size_t page_bytes(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

/* A page for each margin, and one for a start within a page. */
static size_t region_bytes(void)
{
	return SOURCE_CAPACITY + 3 * page_bytes();
}

static void report_bus_error(int signal_number)
{
	static const char message[] =
		"trace2stats: cannot read the input: it shrank, or its disk failed, while it was being read\n"
		"hint: run again when nothing is writing to it\n";
	ssize_t written = write(STDERR_FILENO, message, sizeof(message) - 1);

	(void)signal_number;
	(void)written;
	scratch_remove_all();
	_exit(STATUS_TROUBLE);
}

/* Zeros, without a file. With `at`, it replaces what was there. */
static char *map(char *at, size_t length, int fd, uint64_t offset)
{
	int flags = MAP_PRIVATE | (fd < 0 ? MAP_ANONYMOUS : 0) | (at ? MAP_FIXED : 0);
	char *mapped = mmap(at, length, PROT_READ | PROT_WRITE, flags, fd, (off_t)offset);

	if (mapped == MAP_FAILED)
		mapped = NULL;
	return mapped;
}

char *mapping_new(void)
{
	sigaction(SIGBUS, &(struct sigaction){ .sa_handler = report_bus_error }, NULL);
	return map(NULL, region_bytes(), -1, 0);
}

char *mapping_move(char *mapping, int fd, uint64_t offset, size_t length)
{
	size_t page = page_bytes(), lead = (size_t)(offset % page),
	       mapped = (lead + length + page - 1) / page * page;
	char *start = mapping + page;

	/* An earlier stretch may have left pages of the file where the margin is now. */
	if (!map(start, mapped, fd, offset - lead) ||
	    (mapped <= SOURCE_CAPACITY && !map(start + mapped, page, -1, 0)))
		return NULL;
	return start + lead;
}

void mapping_free(char *mapping)
{
	if (mapping)
		munmap(mapping, region_bytes());
}
