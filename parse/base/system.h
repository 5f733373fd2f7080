/* Small services of the operating system. */
#ifndef PARSE_BASE_SYSTEM_H
#define PARSE_BASE_SYSTEM_H

#include <stdint.h>

int64_t system_clock_ns(void);
const char *system_temporary_folder(void);

#endif
