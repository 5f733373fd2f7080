#include "parse/mapping.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "parse/base/scratch.h"
#include "parse/source.h"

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

static char *map_zeros(char *at, size_t length)
{
	char *mapped = mmap(at, length, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);

	return mapped == MAP_FAILED ? NULL : mapped;
}

char *mapping_new(void)
{
	signal(SIGBUS, report_bus_error);
	return map_zeros(NULL, region_bytes());
}

char *mapping_move(char *mapping, int fd, uint64_t offset, size_t length)
{
	size_t page = page_bytes(), lead = (size_t)(offset % page),
	       mapped = (lead + length + page - 1) / page * page;
	char *start = mapping + page;

	/* An earlier stretch may have left pages of the file where the margin is now. */
	if (mmap(start, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, fd,
		 (off_t)(offset - lead)) == MAP_FAILED ||
	    (mapped <= SOURCE_CAPACITY && !map_zeros(start + mapped, page)))
		return NULL;
	return start + lead;
}

void mapping_free(char *mapping)
{
	if (mapping)
		munmap(mapping, region_bytes());
}
