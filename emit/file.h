/* Where an output goes. A file is written under another name, and renamed once complete. */
#ifndef EMIT_FILE_H
#define EMIT_FILE_H

#include <stdio.h>

#include "base/error.h"

struct file {
	FILE *stream;
	const char *name; /* for messages */
	char *target;	  /* what the temporary file replaces; NULL if there is none */
	const char *temporary;
	int fd, failure;
};

/* A NULL path is standard output. The file must not move until it is released. */
bool file_open(struct file *file, const char *path, struct error *error);

/* False if a write has failed, other than by a closed pipe. */
bool file_check(const struct file *file, struct error *error);
bool file_is_closed_pipe(const struct file *file);

bool file_flush(struct file *file, struct error *error);
bool file_commit(struct file *file, struct error *error);

/* Leaves the old file as it was, unless the new one was committed. */
void file_release(struct file *file);

/* Whether two paths name one regular file, or would. "-" is stdin, and NULL is stdout. */
bool files_are_same(const char *a, const char *b);

#endif
