#include "base/hardware.h"

#include <string.h>

#include "base/memory.h"

char *hardware_class_of(const char *engine)
{
	const char *suffix =
		strstr(engine, ANY_ENGINE) ? strstr(engine, ANY_ENGINE) : strstr(engine, "-gt");
	size_t length = suffix ? (size_t)(suffix - engine) : strlen(engine);

	while (length && strchr("0123456789._", engine[length - 1]))
		length--;
	return memory_copy_text(engine,
				length && engine[length - 1] != '/' ? length : strlen(engine));
}
