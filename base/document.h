/* Reads a small text file as any editor may have saved it. */
#ifndef BASE_DOCUMENT_H
#define BASE_DOCUMENT_H

#include "base/bytes.h"
#include "base/error.h"

/* Adds the file's bytes as they are. The caller frees them, even after an error. */
bool document_read_bytes(const char *path, struct bytes *bytes, struct error *error);

/* Gives the text without a byte order mark and, if it was UTF-16, as UTF-8. The caller frees it. */
char *document_read(const char *path, size_t *length, struct error *error);

/* The same for bytes that are already in memory. */
char *document_decode(struct span bytes, size_t *length, struct error *error);

#endif
