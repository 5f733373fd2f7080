#include "emit/timeline/page_template.h"

#include <stddef.h>
#include <stdint.h>

static const uint8_t bytes[] = {
#include "page/template.inc"
	0
};

const char *page_template(void)
{
	return sizeof(bytes) > 1 ? (const char *)bytes : NULL;
}
