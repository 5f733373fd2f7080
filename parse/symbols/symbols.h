/* Finds the function at an address of a perf.data, in the files of this machine. */
#ifndef PARSE_SYMBOLS_SYMBOLS_H
#define PARSE_SYMBOLS_SYMBOLS_H

#include <time.h>

#include "base/strbuf.h"
#include "parse/stack/stacks.h"

/* Why an image gives no names. */
enum symbol_trouble {
	IMAGE_CHANGED,
	IMAGE_UNVERIFIED,
	IMAGE_ABSENT,
	SYMBOL_TROUBLES,
};

/* Zero it to start, and set `stacks`. No file is opened before an address lies in it. */
struct symbols {
	struct stacks *stacks;
	struct timespec recording_start; /* if this run made the recording; or else 0 */
	struct map files, functions;
	struct kallsyms *kallsyms;
	struct troubled_images {
		const char *first;
		size_t count;
	} troubled[SYMBOL_TROUBLES];
	struct strbuf explanation;
};

/* NULL if there is no symbol, or if the file may have changed since the recording. */
const char *symbols_function_at(struct symbols *symbols, const struct location *location);

/* As "game.c:12"; NULL without debug information. The caller frees it. */
char *symbols_line_at(struct symbols *symbols, const struct location *location);

/* Why some of the addresses so far got no name, and the cure. NULL if nothing can be done. */
const char *symbols_explain_missing(struct symbols *symbols);

void symbols_release(struct symbols *symbols);

#endif
