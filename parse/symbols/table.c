#include "parse/symbols/table.h"

#include "base/sorted.h"

/* Of several names for one function the shortest comes last, as pread does after __libc_pread. */
static int compare_symbols(const void *a, const void *b)
{
	const struct symbol *left = a, *right = b;

	if (left->address != right->address)
		return left->address < right->address ? -1 : 1;
	if (!left->size != !right->size)
		return left->size ? 1 : -1;
	if (left->name.length != right->name.length)
		return left->name.length < right->name.length ? 1 : -1;
	return memcmp(left->name.at, right->name.at, left->name.length);
}

void symbol_table_sort(struct symbol_table *table)
{
	ARRAY_SORT(*table, compare_symbols);
}

const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address)
{
	size_t low = 0;

	for (size_t high = table->count; low < high;) {
		size_t middle = (low + high) / 2;

		if (table->items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low && address - table->items[low - 1].address < table->items[low - 1].size
		       ? &table->items[low - 1]
		       : NULL;
}
