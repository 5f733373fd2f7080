#include "parse/dat/header.h"
#include "t/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span magic = span_of(DAT_MAGIC);

	if (size >= magic.length)
		harness_read_trace(
			magic, span_after((struct span){ (const char *)data, size }, magic.length));
	return 0;
}
