#include "account/causes.h"

#define NAME(id, name, culprit, phrase, meaning) name,
#define CULPRIT(id, name, culprit, phrase, meaning) culprit,
#define PHRASE(id, name, culprit, phrase, meaning) phrase,
#define MEANING(id, name, culprit, phrase, meaning) meaning,

const char *const cause_names[CAUSE_COUNT + 1] = { CAUSES(NAME) };
const enum culprit_kind cause_culprits[] = { CAUSES(CULPRIT) };
const char *const cause_phrases[] = { CAUSES(PHRASE) };
const char *const cause_meanings[] = { CAUSES(MEANING) };

const char *culprit_name(enum cause cause, const struct culprit *culprit)
{
	if (!culprit->thread)
		return culprit->timeline;
	return cause_culprits[cause] == A_THREAD ? culprit->thread->comm
						 : thread_client_name(culprit->thread);
}
