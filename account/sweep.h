/* Holds the engines' changes until no claim can alter them, then gives them to the observers. */
#ifndef ACCOUNT_SWEEP_H
#define ACCOUNT_SWEEP_H

#include "account/claim.h"

struct sweep {
	ARRAY(struct change) held;
	/* Each engine's last change, and the frequency's in the last place. */
	size_t latest[MAX_ENGINES + 1]; /* 1 + its index in `held`, or 0 */
	struct change before_window[MAX_ENGINES + 1];
	bool opened;
	int64_t settled_ns;
};

void sweep_add(struct sweep *sweep, const struct change *change);

/* Gives the claimant the engine wherever the held changes have it idle. */
void sweep_fill_idle(struct sweep *sweep, const struct claim *claim);

void sweep_release_settled(struct account *account);

/* Does not wait for open claims, but presumes that a job that nothing has overtaken is running. */
void sweep_release_until(struct account *account, int64_t time_ns);

void sweep_release(struct sweep *sweep);

#endif
