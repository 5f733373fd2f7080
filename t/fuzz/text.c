#include "t/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	harness_read_trace(span_of(""), (struct span){ (const char *)data, size });
	return 0;
}
