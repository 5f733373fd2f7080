#include "parse/base/phrase.h"

#include <stdio.h>
#include <string.h>

PRINTF_LIKE(2, 0)
static void append(struct phrase *phrase, const char *format, va_list arguments)
{
	static const char cut[] = "...";
	size_t room = sizeof(phrase->text) - phrase->length;
	int added = vsnprintf(phrase->text + phrase->length, room, format, arguments);

	if (added >= 0 && (size_t)added < room) {
		phrase->length += (size_t)added;
		return;
	}
	phrase->length = sizeof(phrase->text) - 1;
	memcpy(phrase->text + sizeof(phrase->text) - sizeof(cut), cut, sizeof(cut));
}

void phrase_add(struct phrase *phrase, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	append(phrase, format, arguments);
	va_end(arguments);
}

void phrase_list(struct phrase *phrase, const char *separator, const char *format, ...)
{
	va_list arguments;

	if (phrase->length)
		phrase_add(phrase, "%s", separator);
	va_start(arguments, format);
	append(phrase, format, arguments);
	va_end(arguments);
}
