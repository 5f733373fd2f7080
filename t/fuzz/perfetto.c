#include "t/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* The format has no magic number, so a packet with only a sequence id stands in for one. */
	harness_read_trace(span_of("\n\x02\x50\x01"), (struct span){ (const char *)data, size });
	return 0;
}
