/* The stretches of a trace in which events are missing. */
#ifndef ACCOUNT_LOSSES_H
#define ACCOUNT_LOSSES_H

#include "account/window.h"

/* Zero it to start, and free `items` to end. The stretches are in order, and apart. */
struct losses {
	struct stretch *items;
	size_t count, capacity;
};

void losses_add(struct losses *losses, struct stretch loss);

/* A loss that ends at the stretch's start counts, and one that starts at its end does not. */
bool losses_overlap(const struct losses *losses, struct stretch stretch);

#endif
