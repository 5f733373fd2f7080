/* A list of texts, which it owns. Zero it to start. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include <stdbool.h>
#include <stddef.h>

#include "base/map.h"

struct names {
	char **items;
	size_t count, capacity;
};

/* Adds each of the words between spaces. */
void names_add_words(struct names *names, const char *words);

bool names_have(const struct names *names, const char *name);

/* Leaves it empty. */
void names_release(struct names *names);

/* Adds #2 to a name that `uses` has counted once before, and so on. Its values are to be freed. */
void names_make_unique(char **name, struct map *uses);

#endif
