#include "base/strbuf.h"

#include <stdio.h>
#include <string.h>

PRINTF_LIKE(2, 0)
static void append(struct strbuf *buffer, const char *format, va_list arguments)
{
	static const char cut[] = "...";
	size_t room = sizeof(buffer->text) - buffer->length;
	int added = vsnprintf(buffer->text + buffer->length, room, format, arguments);

	if (added >= 0 && (size_t)added < room) {
		buffer->length += (size_t)added;
		return;
	}
	buffer->length = sizeof(buffer->text) - 1;
	memcpy(buffer->text + sizeof(buffer->text) - sizeof(cut), cut, sizeof(cut));
}

void strbuf_addf(struct strbuf *buffer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	append(buffer, format, arguments);
	va_end(arguments);
}

void strbuf_list(struct strbuf *buffer, const char *separator, const char *format, ...)
{
	va_list arguments;

	if (buffer->length)
		strbuf_addf(buffer, "%s", separator);
	va_start(arguments, format);
	append(buffer, format, arguments);
	va_end(arguments);
}
