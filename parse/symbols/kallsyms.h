/* The kernel's symbols, in the form of /proc/kallsyms. */
#ifndef PARSE_SYMBOLS_KALLSYMS_H
#define PARSE_SYMBOLS_KALLSYMS_H

#include "parse/stack/stacks.h"

#define KALLSYMS_PATH "/proc/kallsyms"
#define KERNEL_NOTES_PATH "/sys/kernel/notes"

struct kallsyms;

/* Those in the recording, or else the running kernel's if it is the same. False if it is empty. */
bool kallsyms_load(const struct stacks *stacks, struct kallsyms **result);

/* Empty if no function holds the address. */
struct span kallsyms_find(const struct kallsyms *kallsyms, uint64_t address);

/* Accepts NULL. */
void kallsyms_free(struct kallsyms *kallsyms);

#endif
