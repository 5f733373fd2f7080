/* Ctrl-C, where it is the way to end an input that has no end of its own. */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H

#include <stdbool.h>

/* From now on the first Ctrl-C is only noted, and the second ends the process, unless a
 * recording takes it already. */
void interrupt_catch(void);
bool interrupt_has_come(void);

#endif
