#include "base/hardware.h"

#include <string.h>

#include "base/memory.h"
#include "base/span.h"

char *hardware_class_of(const char *engine)
{
	size_t length =
		span_before(span_of(engine), strstr(engine, ANY_ENGINE) ? ANY_ENGINE : "-gt")
			.length;

	while (length && strchr("0123456789._", engine[length - 1]))
		length--;
	return memory_copy_text(engine,
				length && engine[length - 1] != '/' ? length : strlen(engine));
}
