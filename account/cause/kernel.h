/* What the kernel's part of a stack says that a thread does there. */
#ifndef ACCOUNT_CAUSE_KERNEL_H
#define ACCOUNT_CAUSE_KERNEL_H

#include "base/stack.h"

/* The innermost frame that is not part of every wait. NULL if there is none. */
const struct location *kernel_main_frame(const struct stack *stack);

/* As "a page fault", or else the function of that frame. NULL outside the kernel. */
const char *kernel_activity(const struct stack *stack);

/* Accepts NULL. */
bool kernel_activity_is_poll(const char *activity);

#endif
