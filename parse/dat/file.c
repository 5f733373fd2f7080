#include "parse/dat/file.h"

#include <inttypes.h>

#include "parse/binary/cursor.h"
#include "parse/io/unpack.h"

#define MARGIN 16
#define MAX_READ_BYTES (UINT64_C(64) << 20)

bool dat_damaged(const struct dat_file *file, uint64_t offset, const char *what)
{
	return error_no_answer(&file->trace->error, "damaged_input",
			       "%s is damaged at offset %" PRIu64 " (0x%" PRIx64 "): %s\n"
			       "hint: copy or record it again",
			       file->trace->name, offset, offset, what);
}

bool dat_cut_short(const struct dat_file *file)
{
	return error_no_answer(&file->trace->error, "cut_short",
			       "%s is cut short at offset %" PRIu64
			       ", before the end of what describes its events\n"
			       "hint: copy or record it again, and let trace-cmd finish",
			       file->trace->name, file->size);
}

static void resize(struct bytes *bytes, size_t size)
{
	ARRAY_RESERVE(*bytes, size + MARGIN);
	memset(bytes->items + size, 0, MARGIN);
	bytes->count = size;
}

bool dat_read(const struct dat_file *file, uint64_t offset, uint64_t size, struct bytes *bytes)
{
	if (size > MAX_READ_BYTES)
		return dat_damaged(file, offset, "the size of what starts here is impossible");
	if (!dat_holds(file, offset, size))
		return dat_cut_short(file);
	resize(bytes, (size_t)size);
	return source_read_at(file->source, offset, bytes->items, bytes->count);
}

bool dat_unpack(struct dat_file *file, uint64_t *offset, size_t limit, struct bytes *bytes)
{
	const size_t sizes_bytes = 8;
	uint64_t start = *offset;

	if (!dat_read(file, start, sizes_bytes, &file->packed))
		return false;

	uint64_t packed_size = number_at(file->packed.items, 4);
	size_t size = (size_t)number_at(file->packed.items + 4, 4), done = 0, step;
	struct error error = { 0 };

	if (!file->unpacker || size > limit)
		return dat_damaged(file, start, "the size of a compressed block is impossible");
	if (!dat_read(file, start + sizes_bytes, packed_size, &file->packed))
		return false;
	*offset += sizes_bytes + packed_size;
	resize(bytes, size);
	unpack_give(file->unpacker, bytes_span(&file->packed));
	/* With a byte of room to spare, a block that holds too much shows. */
	while (done <= size &&
	       (step = unpack_take(file->unpacker, bytes->items + done, size + 1 - done, &error)))
		done += step;
	if (error.status && !strcmp(error.code, "limit"))
		file->trace->error = error;
	return (!error.status && done == size && unpack_is_whole(file->unpacker)) ||
	       dat_damaged(file, start, "a compressed block cannot be unpacked");
}

void dat_file_release(struct dat_file *file)
{
	unpack_free(file->unpacker);
	free(file->packed.items);
}
