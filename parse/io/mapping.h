/*
 * A stretch of a file in memory, which saves the kernel's copy. It is moved along the file, so
 * memory stays flat. The source's margins lie around it, and changes to it stay private.
 */
#ifndef PARSE_IO_MAPPING_H
#define PARSE_IO_MAPPING_H

#include <stddef.h>
#include <stdint.h>

/* NULL if there is no room for one. */
char *mapping_new(void);

/* Returns where the byte at `offset` is, or NULL if the file cannot be mapped. */
char *mapping_move(char *mapping, int fd, uint64_t offset, size_t length);

/* Accepts NULL. */
void mapping_free(char *mapping);

#endif
