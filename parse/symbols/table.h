/* The functions of a kernel or of a file, by address. */
#ifndef PARSE_SYMBOLS_TABLE_H
#define PARSE_SYMBOLS_TABLE_H

#include "base/memory.h"
#include "base/span.h"

struct symbol {
	uint64_t address, size;
	struct span name; /* borrowed */
};

/* Zero it to start, and free `items` to end. */
struct symbol_table {
	struct symbol *items;
	size_t count, capacity;
};

/* Once all have been pushed. */
void symbol_table_sort(struct symbol_table *table);

/* The last that starts by the address, if it reaches that far; or else NULL. */
const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address);

#endif
