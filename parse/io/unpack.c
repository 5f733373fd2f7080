#include "parse/io/unpack.h"

#include <inttypes.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* Traces shrink 10 to 40 times. What swells far beyond that would only keep us busy. */
#define MAX_RATIO 200
#define RATIO_APPLIES_FROM (UINT64_C(256) << 20)

struct unpacker {
	z_stream gzip;
	ZSTD_DStream *zstd;
	ARRAY(char) packed;
	size_t used;
	uint64_t total_in, total_out;
	bool whole;
};

enum packing unpack_detect(struct span start)
{
	/* pzstd starts with a frame that is to be skipped. */
	if (span_starts_with(start, "\x28\xb5\x2f\xfd") ||
	    span_starts_with(start, "\x50\x2a\x4d\x18"))
		return PACKING_ZSTD;
	return span_starts_with(start, "\x1f\x8b") ? PACKING_GZIP : PACKING_NONE;
}

struct unpacker *unpack_new(enum packing packing)
{
	const int gzip_or_zlib_with_any_window = 32 + MAX_WBITS;
	struct unpacker *unpacker = memory_zeroed(sizeof(*unpacker));

	if (packing == PACKING_ZSTD)
		unpacker->zstd = memory_check(ZSTD_createDStream());
	else if (inflateInit2(&unpacker->gzip, gzip_or_zlib_with_any_window) != Z_OK)
		memory_exhausted();
	return unpacker;
}

void unpack_give(struct unpacker *unpacker, struct span packed)
{
	ARRAY_RESERVE(unpacker->packed, packed.length + 1);
	memcpy(unpacker->packed.items, packed.at, packed.length);
	unpacker->packed.count = packed.length;
	unpacker->used = 0;
}

/* Each step returns the library's complaint, or NULL. */
static const char *step_zstd(struct unpacker *unpacker, ZSTD_outBuffer *out)
{
	ZSTD_inBuffer in = { unpacker->packed.items, unpacker->packed.count, unpacker->used };
	size_t result = ZSTD_decompressStream(unpacker->zstd, out, &in);

	if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
		memory_exhausted();
	if (in.pos > unpacker->used || out->pos)
		unpacker->whole = !result;
	unpacker->used = in.pos;
	return ZSTD_isError(result) ? ZSTD_getErrorName(result) : NULL;
}

static const char *step_gzip(struct unpacker *unpacker, ZSTD_outBuffer *out)
{
	z_stream *stream = &unpacker->gzip;

	/* Another member may follow, or the zeros with which tape blocks are padded. */
	while (unpacker->whole && unpacker->used < unpacker->packed.count &&
	       !unpacker->packed.items[unpacker->used])
		unpacker->used++;
	if (unpacker->whole && unpacker->used == unpacker->packed.count)
		return NULL;
	if (unpacker->whole)
		inflateReset(stream);
	stream->next_in = (const Bytef *)unpacker->packed.items + unpacker->used;
	stream->avail_in = (uInt)(unpacker->packed.count - unpacker->used);
	stream->next_out = out->dst;
	stream->avail_out = (uInt)out->size;

	int result = inflate(stream, Z_NO_FLUSH);

	if (result == Z_MEM_ERROR)
		memory_exhausted();
	unpacker->whole = result == Z_STREAM_END;
	unpacker->used = unpacker->packed.count - stream->avail_in;
	out->pos = out->size - stream->avail_out;
	if (result == Z_OK || result == Z_STREAM_END || result == Z_BUF_ERROR)
		return NULL;
	return stream->msg ? stream->msg : "not gzip data";
}

size_t unpack_take(struct unpacker *unpacker, char *into, size_t room, struct error *error)
{
	ZSTD_outBuffer out = { into, room, 0 };
	const char *complaint;
	size_t used_before = unpacker->used;

	do
		complaint = unpacker->zstd ? step_zstd(unpacker, &out) : step_gzip(unpacker, &out);
	while (!complaint && !out.pos && unpacker->used < unpacker->packed.count);

	unpacker->total_in += unpacker->used - used_before;
	unpacker->total_out += out.pos;
	if (complaint)
		return error_no_answer(
			error, "damaged_input",
			"the compressed data is damaged near its offset %" PRIu64 ": %s\n"
			"hint: copy the file again, or pipe in what zcat or zstdcat can save of it",
			unpacker->total_in, complaint);
	if (unpacker->total_out > RATIO_APPLIES_FROM &&
	    unpacker->total_out / MAX_RATIO > unpacker->total_in)
		return error_no_answer(
			error, "limit",
			"the compressed data passes the limit of swelling %d times\n"
			"hint: if it really is a trace, pipe it in through zcat or zstdcat",
			MAX_RATIO);
	return out.pos;
}

bool unpack_is_whole(const struct unpacker *unpacker)
{
	return unpacker->whole;
}

void unpack_free(struct unpacker *unpacker)
{
	if (!unpacker)
		return;
	if (unpacker->zstd)
		ZSTD_freeDStream(unpacker->zstd);
	else
		inflateEnd(&unpacker->gzip);
	free(unpacker->packed.items);
	free(unpacker);
}
