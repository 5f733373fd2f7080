/* Whether a thread is stuck in the frame that the trace leaves open, or has nothing to draw. */
#ifndef ACCOUNT_FRAME_FREEZE_H
#define ACCOUNT_FRAME_FREEZE_H

#include "account/cause/breakdown.h"
#include "account/cause/history.h"

bool freeze_has_exited(const struct history *history, const struct thread *thread,
		       struct stretch frame);

/* `breakdown` is that of the frame, as walked from the thread. */
bool freeze_is_shown(const struct history *history, const struct thread *thread,
		     const struct breakdown *breakdown, struct stretch frame);

/* No wake-up says what a last sleep is for, but it may be for a busy thread of the same process. */
bool freeze_is_possible(const struct history *history, const struct thread *thread,
			struct stretch frame);

#endif
