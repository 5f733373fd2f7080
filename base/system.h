/* Small services of the operating system. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

int64_t system_clock_ns(void);
const char *system_temporary_folder(void);

/* The number at the start of a file in /proc or /sys, or 0. */
int64_t system_read_number(const char *path);

/* Whether we are root because another user has run sudo. Only then are the ids set. */
bool system_sudo_user(uid_t *user, gid_t *group);

/*
 * Keeps a file of ours from taking the descriptor of a standard stream that is closed. Reading or
 * writing that stream still fails.
 */
void system_hold_standard_streams(void);

#endif
