#include "parse/flight/flight.h"

#include <zstd.h>

#include "base/units.h"
#include "parse/flight/sideband.h"
#include "parse/perf/records.h"

#define CHUNK_BYTES ((size_t)256 << 10)
#define CHUNK_NS (500 * NS_PER_MS)
#define MAX_HELD_BYTES ((size_t)32 << 20)
#define MAX_HEADER_BYTES ((size_t)16 << 20)

/* This level packs a recording to a fifth, at about a gigabyte a second. */
#define PACKING_LEVEL (-1)

void flight_add_header(struct flight *flight, struct span bytes)
{
	if (flight->header.count + bytes.length <= MAX_HEADER_BYTES)
		bytes_add(&flight->header, bytes);
}

static void free_chunk(const struct chunk *chunk)
{
	free(chunk->bytes.items);
	free(chunk->sideband.items);
}

static void drop_oldest(struct flight *flight)
{
	const struct chunk *oldest = flight->chunks.items;

	bytes_add(&flight->sideband, bytes_span(&oldest->sideband));
	if (flight->sideband.count > 2 * flight->compacted_bytes + CHUNK_BYTES) {
		sideband_compact(&flight->sideband);
		flight->compacted_bytes = flight->sideband.count;
	}
	flight->held_bytes -= oldest->bytes.count + oldest->sideband.count;
	flight->gone_ns = max_ns(flight->gone_ns, oldest->last_ns);
	free_chunk(oldest);
	ARRAY_DROP(flight->chunks, 1);
}

static void seal(struct flight *flight)
{
	struct chunk *open = &flight->open, sealed = *open;
	size_t room = ZSTD_compressBound(open->bytes.count);
	char *packed = memory_alloc(room);

	if (!flight->packer)
		flight->packer = memory_check(ZSTD_createCCtx());
	sealed.size = open->bytes.count;
	sealed.bytes.count = ZSTD_compressCCtx(flight->packer, packed, room, open->bytes.items,
					       open->bytes.count, PACKING_LEVEL);
	/* With so much room, only memory can have been short. */
	sealed.bytes.items = memory_copy(
		memory_check(ZSTD_isError(sealed.bytes.count) ? NULL : packed), sealed.bytes.count);
	free(packed);
	ARRAY_PUSH(flight->chunks) = sealed;
	open->bytes.count = 0;
	open->sideband = (struct bytes){ 0 };
	flight->held_bytes += sealed.bytes.count + sealed.sideband.count;
	while (flight->held_bytes > MAX_HELD_BYTES)
		drop_oldest(flight);
}

static void add(struct flight *flight, struct span bytes, int64_t first_ns, int64_t last_ns)
{
	struct chunk *open = &flight->open;

	open->first_ns = open->bytes.count ? min_ns(open->first_ns, first_ns) : first_ns;
	open->last_ns = open->bytes.count ? max_ns(open->last_ns, last_ns) : last_ns;
	bytes_add(&open->bytes, bytes);
	if (open->bytes.count >= CHUNK_BYTES || open->last_ns - open->first_ns >= CHUNK_NS)
		seal(flight);
}

void flight_add_lines(struct flight *flight, struct span lines, int64_t first_ns, int64_t last_ns)
{
	if (lines.length)
		add(flight, lines, max_ns(first_ns, 0), max_ns(last_ns, 0));
}

/* UNKNOWN unless it is a sample. */
static int64_t time_of(const struct flight *flight, struct record record)
{
	uint64_t time_ns =
		record.type == PERF_RECORD_SAMPLE && record.size >= flight->time_offset + 8
			? number_at(record_span(record).at + flight->time_offset, 8)
			: UINT64_MAX;

	return time_ns > LATEST_NS ? UNKNOWN : (int64_t)time_ns;
}

void flight_add_records(struct flight *flight, struct span records)
{
	const char *start = records.at;
	int64_t first_ns = LATEST_NS, last_ns = 0;

	for (struct record record; record_take(&records, &record);) {
		int64_t time_ns = time_of(flight, record);

		if (time_ns != UNKNOWN) {
			first_ns = min_ns(first_ns, time_ns);
			last_ns = max_ns(last_ns, time_ns);
		} else if (record_is_sideband(record)) {
			bytes_add(&flight->open.sideband, record_span(record));
		}
	}
	if (records.at > start)
		add(flight, span_between(start, records.at), first_ns, last_ns);
}

void flight_forget(struct flight *flight, int64_t before_ns)
{
	while (flight->chunks.count && flight->chunks.items[0].last_ns < before_ns)
		drop_oldest(flight);
}

static void put(struct span bytes, FILE *stream)
{
	if (bytes.length)
		fwrite(bytes.at, 1, bytes.length, stream);
}

/* perf's records are not in the order of time, so each sample is judged by itself. */
static void put_records(const struct flight *flight, struct span records, int64_t from_ns,
			int64_t to_ns, FILE *stream)
{
	for (struct record record; record_take(&records, &record);) {
		int64_t time_ns = time_of(flight, record);

		if (time_ns == UNKNOWN || (time_ns >= from_ns && time_ns <= to_ns))
			put(record_span(record), stream);
	}
}

static void put_chunk(const struct flight *flight, const struct chunk *chunk, int64_t from_ns,
		      int64_t to_ns, FILE *stream)
{
	struct span bytes = bytes_span(&chunk->bytes);
	char *unpacked = NULL;

	if (!bytes.length || chunk->first_ns > to_ns || chunk->last_ns < from_ns) {
		put(bytes_span(&chunk->sideband), stream);
		return;
	}
	if (chunk != &flight->open) {
		unpacked = memory_alloc(chunk->size);
		ZSTD_decompress(unpacked, chunk->size, bytes.at, bytes.length);
		bytes = (struct span){ unpacked, chunk->size };
	}
	if (flight->kind == FLIGHT_OF_PERF)
		put_records(flight, bytes, from_ns, to_ns, stream);
	else
		put(bytes, stream);
	free(unpacked);
}

void flight_write(const struct flight *flight, int64_t from_ns, int64_t to_ns, FILE *stream)
{
	const struct perf_event_header round = { RECORD_FINISHED_ROUND, 0, sizeof(round) };

	from_ns = max_ns(from_ns, flight->gone_ns);
	put(bytes_span(&flight->header), stream);
	put(bytes_span(&flight->sideband), stream);
	FOR_EACH(const struct chunk, chunk, flight->chunks)
		put_chunk(flight, chunk, from_ns, to_ns, stream);
	put_chunk(flight, &flight->open, from_ns, to_ns, stream);
	if (flight->kind == FLIGHT_OF_PERF)
		fwrite(&round, sizeof(round), 1, stream);
}

void flight_release(struct flight *flight)
{
	FOR_EACH(const struct chunk, chunk, flight->chunks)
		free_chunk(chunk);
	free_chunk(&flight->open);
	free(flight->chunks.items);
	free(flight->header.items);
	free(flight->sideband.items);
	ZSTD_freeCCtx(flight->packer);
}
