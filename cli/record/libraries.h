/* Finds a function in the installed copies of a shared library, for a uprobe. */
#ifndef CLI_RECORD_LIBRARIES_H
#define CLI_RECORD_LIBRARIES_H

#include "base/names.h"

/* Adds PATH:OFFSET for each copy that has the function, such as those for 32 and 64 bits. */
void libraries_find_function(struct names *places, const char *library, const char *function);

#endif
