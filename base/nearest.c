#include "base/nearest.h"

#include <stdio.h>
#include <strings.h>

#define LONGEST 63

void nearest_start(struct nearest *nearest, struct span typed)
{
	*nearest = (struct nearest){ .typed = typed, .distance = SIZE_MAX };
	if (typed.length > LONGEST)
		nearest->typed = span_after(typed, typed.length - LONGEST);
}

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* Leaving letters out is the commonest slip, so it costs half of any other. */
static size_t distance(struct span typed, const char *word)
{
	size_t row[LONGEST + 1];

	for (size_t i = 0; i <= typed.length; i++)
		row[i] = 2 * i;
	for (; *word; word++) {
		size_t diagonal = row[0]++;

		for (size_t i = 1; i <= typed.length; i++) {
			size_t replaced =
				diagonal + ((typed.at[i - 1] | 0x20) == (*word | 0x20) ? 0 : 2);

			diagonal = row[i];
			row[i] = smaller(replaced, smaller(row[i] + 1, row[i - 1] + 2));
		}
	}
	return row[typed.length];
}

void nearest_offer(struct nearest *nearest, const char *word)
{
	size_t found = distance(nearest->typed, word);
	/* A slip or two is close, and so is the start of a word. */
	bool is_close = found <= nearest->typed.length / 2 + 1 ||
			(nearest->typed.length > 2 &&
			 !strncasecmp(word, nearest->typed.at, nearest->typed.length));

	if (is_close && found < nearest->distance) {
		nearest->distance = found;
		snprintf(nearest->word, sizeof(nearest->word), "%s", word);
	}
}

void nearest_offer_synonyms(struct nearest *nearest, const char *pairs)
{
	for (struct span rest = span_of(pairs); rest.length;) {
		struct span word = span_take(&rest, ' '), synonym = span_take(&word, '=');

		if (synonym.length == nearest->typed.length &&
		    !strncasecmp(synonym.at, nearest->typed.at, synonym.length)) {
			nearest->distance = 0;
			snprintf(nearest->word, sizeof(nearest->word), "%.*s", (int)word.length,
				 word.at);
		}
	}
}
