/* Small services of the operating system. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include <stdint.h>

int64_t system_clock_ns(void);
const char *system_temporary_folder(void);

/*
 * Keeps a file of ours from taking the descriptor of a standard stream that is closed. Reading or
 * writing that stream still fails.
 */
void system_hold_standard_streams(void);

#endif
