/* Finds a function in the installed copies of a shared library, for a uprobe. */
#ifndef CLI_RECORD_LIBRARIES_H
#define CLI_RECORD_LIBRARIES_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct place {
	const char *function;
	char path[PATH_MAX];
	uint64_t offset;
	int fd; /* the open file, if its path cannot be trusted, or else -1 */
	bool is_native;
};

/* Zero it to start, and free `items` to end. */
struct places {
	struct place *items;
	size_t count, capacity;
};

/* The function's offset in the file, or 0 if a kernel for that ELF machine cannot probe it. */
uint64_t libraries_offset_in(int fd, const char *function, uint16_t machine);

uint16_t libraries_own_machine(void);

/* Whether the file's functions take their arguments as ours do. */
bool libraries_is_native(int fd);

/* Adds each copy that has the function, such as those for 32 and 64 bits. It borrows the name. */
void libraries_find_function(struct places *places, const char *library, const char *function);

#endif
