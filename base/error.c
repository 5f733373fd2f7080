#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

PRINTF_LIKE(4, 0)
static void set(struct error *error, enum status status, const char *code, const char *format,
		va_list arguments)
{
	if (error->status)
		return;
	error->status = status;
	error->code = code;
	vsnprintf(error->message, sizeof(error->message), format, arguments);
}

bool error_trouble(struct error *error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	set(error, STATUS_TROUBLE, "trouble", format, arguments);
	va_end(arguments);
	return false;
}

bool error_no_answer(struct error *error, const char *code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	set(error, STATUS_NO_ANSWER, code, format, arguments);
	va_end(arguments);
	return false;
}

void error_out_of_memory(struct error *error)
{
	error_no_answer(
		error, "memory",
		"out of memory\n"
		"hint: allow the process more (ulimit -v), or ask for less with --from, --to or --max-requests");
}

bool error_prefix(struct error *error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *place = memory_vprintf(format, arguments);
	va_end(arguments);

	char *whole = memory_printf("%s: %s", place, error->message);

	snprintf(error->message, sizeof(error->message), "%s", whole);
	free(whole);
	free(place);
	return false;
}
