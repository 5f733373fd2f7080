/* Finds a function in the installed copies of a shared library, for a uprobe. */
#ifndef CLI_RECORD_LIBRARIES_H
#define CLI_RECORD_LIBRARIES_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

struct place {
	const char *function;
	char path[PATH_MAX];
	uint64_t offset;
};

/* Zero it to start, and free `items` to end. */
struct places {
	struct place *items;
	size_t count, capacity;
};

/* The function's offset in the file, or 0 if a kernel for that ELF machine cannot probe it. */
uint64_t libraries_offset_of(const char *path, const char *function, uint16_t machine);

/* Adds each copy that has the function, such as those for 32 and 64 bits. It borrows the name. */
void libraries_find_function(struct places *places, const char *library, const char *function);

#endif
