/* Undoes, in place, what other programs did to a line. Each returns the new length. */
#ifndef PARSE_TEXT_NORMALIZE_H
#define PARSE_TEXT_NORMALIZE_H

#include <stddef.h>

#define NO_BREAK_SPACE "\xc2\xa0"

/* Takes out colours, and the byte order mark that starts each file that cat has joined. */
size_t normalize_colours(char *line, size_t length);

/* A trace that was copied from a web page or a mail has no-break spaces in place of its own. */
size_t normalize_spaces(char *line, size_t length);

#endif
