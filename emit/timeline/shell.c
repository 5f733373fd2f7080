#include "emit/timeline/shell.h"

#include <stddef.h>
#include <stdint.h>

static const uint8_t bytes[] = {
#include "page/shell.inc"
	0
};

const char *shell_of_page(void)
{
	return sizeof(bytes) > 1 ? (const char *)bytes : NULL;
}
