/* Reads a small text file as any editor may have saved it. */
#ifndef BASE_DOCUMENT_H
#define BASE_DOCUMENT_H

#include "base/error.h"
#include "base/span.h"

/* Gives the text without a byte order mark and, if it was UTF-16, as UTF-8. The caller frees it. */
char *document_read(const char *path, size_t *length, struct error *error);

/* The same for bytes that are already in memory. */
char *document_decode(struct span bytes, size_t *length, struct error *error);

#endif
