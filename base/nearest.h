/* Finds the known word that a misspelt one is most like. */
#ifndef BASE_NEAREST_H
#define BASE_NEAREST_H

#include "base/span.h"

struct nearest {
	struct span typed;
	char word[64]; /* the best so far; empty if none is close */
	size_t distance;
};

void nearest_start(struct nearest *nearest, struct span typed);
void nearest_offer(struct nearest *nearest, const char *word);

/* As in "SYNONYM=WORD SYNONYM=WORD". A synonym counts only if it is typed in full. */
void nearest_offer_synonyms(struct nearest *nearest, const char *pairs);

#endif
