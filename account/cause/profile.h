/* The time of a critical path by cause, thread and stack, and the code that it points to. */
#ifndef ACCOUNT_CAUSE_PROFILE_H
#define ACCOUNT_CAUSE_PROFILE_H

#include "account/cause/thread_history.h"

/* Adds time that has no stack, as that of a request. `thread` may be NULL. */
void profile_add(struct profile *profile, enum cause cause, const struct thread *thread,
		 int64_t ns);

/* Adds time in which the thread ran or slept, with the stacks that the history has of it. */
void profile_add_stacks(struct profile *profile, const struct thread_history *history,
			enum cause cause, const struct thread *thread, struct stretch when);

/* Empties `gathered`. The result has each stack once, and outlasts the history. */
struct profile profile_finish(struct profile *gathered);

/* Gives each frame of its stacks its function. */
void profile_look_up(const struct profile *profile, const struct symbol_source *symbols);

/* Where the thread spent its time in one cause. The functions must have been looked up. */
struct code profile_find_code(const struct profile *profile, enum cause cause,
			      const struct thread *thread);

void profile_release(struct profile *profile);

#endif
