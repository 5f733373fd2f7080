/* Finds the copies of libraries that a user's running programs have mapped, as in a sandbox. */
#ifndef CLI_RECORD_MAPPED_H
#define CLI_RECORD_MAPPED_H

#include <stdbool.h>
#include <sys/stat.h>

#include "base/names.h"
#include "cli/record/libraries.h"

#define MAX_MAPPED_COPIES 128

struct mapped_copy {
	const char *library;
	char path[96];
	int fd;
	struct stat status;
};

struct mapped_copies {
	struct mapped_copy items[MAX_MAPPED_COPIES];
	size_t count;
};

/* It borrows the libraries' names. Without root it finds nothing. */
void mapped_open(struct mapped_copies *copies, const struct names *libraries, uid_t user);

/* Adds each copy that has the function and is no place yet. The places borrow the open files. */
void mapped_find_function(struct places *places, const struct mapped_copies *copies,
			  const char *library, const char *function);

void mapped_close(struct mapped_copies *copies);

#endif
