#include "t/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* JSON has no magic number, so a key that only a profile has stands in for one. */
	harness_read_trace(span_of("{\"deviceProperties\": [],"),
			   (struct span){ (const char *)data, size });
	return 0;
}
