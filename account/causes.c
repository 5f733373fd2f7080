#include "account/causes.h"

#define NAME(id, name, phrase, meaning) name,
#define PHRASE(id, name, phrase, meaning) phrase,
#define MEANING(id, name, phrase, meaning) meaning,

const char *const cause_names[CAUSE_COUNT + 1] = { CAUSES(NAME) };
const char *const cause_phrases[] = { CAUSES(PHRASE) };
const char *const cause_meanings[] = { CAUSES(MEANING) };

const char *culprit_name(enum cause cause, const struct culprit *culprit)
{
	if (!culprit->thread)
		return culprit->timeline;
	return cause == CAUSE_CPU_CONTENTION ? culprit->thread->comm
					     : thread_client_name(culprit->thread);
}
