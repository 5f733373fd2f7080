#include "parse/perf/records.h"

#define KALLSYMS_PART_BYTES 32768

void record_add(struct bytes *records, uint32_t type, uint16_t misc, struct span head,
		struct span tail)
{
	size_t size = RECORD_HEADER_BYTES + head.length + tail.length;
	struct perf_event_header header = { type, misc, (uint16_t)size };

	if (size > UINT16_MAX)
		return;
	bytes_add(records, (struct span){ (const char *)&header, sizeof(header) });
	bytes_add(records, head);
	bytes_add(records, tail);
}

void records_add_kallsyms(struct bytes *records, struct span packed)
{
	while (packed.length) {
		struct span part = span_clip(packed, KALLSYMS_PART_BYTES);

		record_add(records, RECORD_UNUSED, 0, span_of(KALLSYMS_MARK), part);
		packed = span_after(packed, part.length);
	}
}

struct span record_kallsyms(struct record record)
{
	return record.type == RECORD_UNUSED && span_starts_with(record.body, KALLSYMS_MARK)
		       ? span_after(record.body, strlen(KALLSYMS_MARK))
		       : (struct span){ 0 };
}
