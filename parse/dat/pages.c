#include "parse/dat/pages.h"

#include <kbuffer.h>

#include "parse/binary/cursor.h"

#define READ_BYTES ((size_t)64 << 10)
#define MAX_UNPACKED_BYTES ((size_t)512 << 20)
#define MAX_CHUNK_BYTES ((size_t)16 << 20)

/* In a page's `commit`, beside the length of its records. */
#define MISSED_EVENTS (UINT64_C(1) << 31)
#define MISSED_COUNT_FOLLOWS (UINT64_C(1) << 30)

/* An absolute time stamp has room for only the low 59 bits of the clock. */
#define TIME_STAMP_RANGE (UINT64_C(1) << 59)

void dat_pages_init(struct dat_pages *pages, struct dat_file *file, struct dat_clock clock,
		    size_t long_bytes)
{
	*pages = (struct dat_pages){
		.file = file,
		.clock = clock,
		.long_bytes = long_bytes,
		.kbuffer = memory_check(kbuffer_alloc(
			long_bytes == 8 ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4,
			__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? KBUFFER_ENDIAN_BIG
							       : KBUFFER_ENDIAN_LITTLE)),
	};
}

bool dat_pages_damaged(const struct dat_pages *pages, const struct dat_cpu *cpu, const char *what)
{
	size_t within = cpu->extent.compressed ? 0 : (size_t)(cpu->page - cpu->bytes.items);

	return dat_damaged(pages->file, cpu->bytes_offset + within, what);
}

static bool cut_short(const struct dat_file *file)
{
	trace_cut_short(file->trace, file->size);
	return false;
}

static bool read_plain(struct dat_pages *pages, struct dat_cpu *cpu)
{
	struct dat_extent *extent = &cpu->extent;
	const struct dat_file *file = pages->file;
	uint64_t held = dat_bytes_from(file, extent->offset);
	uint64_t size = READ_BYTES > extent->page_bytes ? READ_BYTES : extent->page_bytes;

	size = size < extent->size ? size : extent->size;
	size = size < held ? size : held;
	size -= size % extent->page_bytes;
	if (!size)
		return extent->size && cut_short(file);
	extent->offset += size;
	extent->size -= size;
	file->source->bytes_read += size;
	return dat_read(file, cpu->bytes_offset, size, &cpu->bytes);
}

/* A count of chunks comes first. Each is a compressed block of whole pages. */
static bool read_chunk(struct dat_pages *pages, struct dat_cpu *cpu)
{
	struct dat_extent *extent = &cpu->extent;
	struct dat_file *file = pages->file;

	if (!cpu->counted && dat_read(file, extent->offset, 4, &file->packed)) {
		cpu->chunks = number_at(file->packed.items, 4);
		cpu->bytes_offset = extent->offset += 4;
		cpu->counted = true;
	}
	if (!cpu->chunks--)
		return false;
	pages->unpacked_bytes -= cpu->bytes.capacity;
	if (!dat_unpack(file, &extent->offset, MAX_CHUNK_BYTES, &cpu->bytes))
		return false;
	pages->unpacked_bytes += cpu->bytes.capacity;

	uint64_t size = extent->offset - cpu->bytes_offset;

	if (size > extent->size || !cpu->bytes.count || cpu->bytes.count % extent->page_bytes ||
	    pages->unpacked_bytes > MAX_UNPACKED_BYTES)
		return dat_damaged(file, cpu->bytes_offset, "a chunk of pages is impossible");
	extent->size -= size;
	file->source->bytes_read += size;
	return true;
}

static bool next_page(struct dat_pages *pages, struct dat_cpu *cpu)
{
	size_t page_bytes = cpu->extent.page_bytes, start = 8 + pages->long_bytes;

	if (cpu->page && cpu->page + page_bytes < cpu->bytes.items + cpu->bytes.count) {
		cpu->page += page_bytes;
	} else {
		cpu->bytes_offset = cpu->extent.offset;
		if (!(cpu->extent.compressed ? read_chunk : read_plain)(pages, cpu))
			return false;
		cpu->page = cpu->bytes.items;
	}

	uint64_t commit = number_at(cpu->page + 8, pages->long_bytes);
	size_t length = commit & (MISSED_COUNT_FOLLOWS - 1);
	size_t count_bytes = commit & MISSED_COUNT_FOLLOWS ? pages->long_bytes : 0;

	if (start + length + count_bytes > page_bytes)
		return dat_pages_damaged(pages, cpu, "a page's length is impossible");
	cpu->clock = kbuffer_subbuf_timestamp(pages->kbuffer, cpu->page);
	cpu->next = cpu->page + start;
	cpu->end = cpu->next + length;
	if (commit & MISSED_EVENTS) {
		uint32_t count = (uint32_t)number_at(cpu->end, count_bytes);

		cpu->missed += count ? count : 1;
	}
	return true;
}

static uint64_t to_ns(struct dat_clock clock, uint64_t time)
{
	if (clock.multiplier)
		time = ((time & UINT32_MAX) * clock.multiplier >> clock.shift) +
		       ((time >> 32) * clock.multiplier << (32 - clock.shift));
	return time + clock.offset_ns;
}

/* Takes the missing bits from the time before it. Only a clock such as tai has any of them set. */
static uint64_t widen_time_stamp(uint64_t stamp, uint64_t previous)
{
	uint64_t time = previous - previous % TIME_STAMP_RANGE + stamp % TIME_STAMP_RANGE;

	return time + TIME_STAMP_RANGE / 2 < previous ? time + TIME_STAMP_RANGE : time;
}

/* kbuffer's own walk would follow a length that leads backwards, so it takes one step at a time. */
bool dat_pages_next(struct dat_pages *pages, struct dat_cpu *cpu)
{
	struct kbuffer_raw_info entry;

	do {
		while (cpu->next == cpu->end)
			if (!next_page(pages, cpu))
				return false;
		entry.next = cpu->next;
		if (!kbuffer_raw_get(pages->kbuffer, cpu->page, &entry) || entry.length < 0 ||
		    ((char *)entry.next > cpu->end && entry.type != KBUFFER_TYPE_PADDING))
			return dat_pages_damaged(pages, cpu, "a record's length is impossible");
		cpu->next = (char *)entry.next < cpu->end ? entry.next : cpu->end;
		cpu->clock = entry.type == KBUFFER_TYPE_TIME_STAMP
				     ? widen_time_stamp(entry.delta, cpu->clock)
				     : cpu->clock + entry.delta;
	} while (entry.type >= KBUFFER_TYPE_PADDING);

	uint64_t time_ns = to_ns(pages->clock, cpu->clock);

	if (time_ns > LATEST_NS || (int64_t)time_ns < cpu->time_ns)
		return dat_pages_damaged(
			pages, cpu, "the time of this page, or of the one before it, is wrong");
	cpu->time_ns = (int64_t)time_ns;
	cpu->record = (struct span){ cpu->next - entry.length, (size_t)entry.length };
	return true;
}

void dat_pages_release(struct dat_pages *pages)
{
	if (pages->kbuffer)
		kbuffer_free(pages->kbuffer);
}
