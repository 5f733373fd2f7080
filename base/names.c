#include "base/names.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/span.h"

void names_add_words(struct names *names, const char *words)
{
	for (struct span rest = span_of(words); rest.length;) {
		struct span word = span_take(&rest, ' ');

		ARRAY_PUSH(*names) = memory_copy_text(word.at, word.length);
	}
}

bool names_have(const struct names *names, const char *name)
{
	for (size_t i = 0; i < names->count; i++)
		if (!strcmp(names->items[i], name))
			return true;
	return false;
}

void names_release(struct names *names)
{
	for (size_t i = 0; i < names->count; i++)
		free(names->items[i]);
	free(names->items);
	*names = (struct names){ 0 };
}

void names_make_unique(char **name, struct map *uses)
{
	uint32_t *count = map_obtain(uses, span_hash(span_of(*name)), 0, sizeof(*count));

	if (++*count > 1)
		memory_append(name, "#%" PRIu32, *count);
}
