/* Why a run cannot go on. The first error sticks, so a loop may check once for many steps. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#include "base/memory.h"

enum status {
	STATUS_DONE,
	STATUS_GATE_FAILED,
	STATUS_TROUBLE, /* wrong usage, or a read, a write or the traced command failed */
	STATUS_NO_ANSWER,
};

struct error {
	enum status status;
	const char *code;
	bool has_private_hint; /* it names processes, so it goes to standard error alone */
	char message[2048];    /* the cause; then the hint, on lines that start with "hint: " */
};

/* These return false, so that a caller can fail in one statement. */
bool error_trouble(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
bool error_no_answer(struct error *error, const char *code, const char *format, ...)
	PRINTF_LIKE(3, 4);

void error_out_of_memory(struct error *error);

/* Says where an error arose, ahead of its message. */
bool error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
