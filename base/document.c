#include "base/document.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_DOCUMENT_BYTES ((size_t)32 << 20)
#define CHUNK_BYTES ((size_t)64 << 10)

static const char *utf16_order(struct span bytes)
{
	if (span_starts_with(bytes, "\xff\xfe") ||
	    (bytes.length > 3 && bytes.at[0] && !bytes.at[1] && !bytes.at[3]))
		return "UTF-16LE";
	if (span_starts_with(bytes, "\xfe\xff") ||
	    (bytes.length > 3 && !bytes.at[0] && bytes.at[1] && !bytes.at[2]))
		return "UTF-16BE";
	return NULL;
}

static char *convert(struct span bytes, const char *encoding, size_t *length, struct error *error)
{
	size_t room = bytes.length * 2, left = bytes.length;
	char *text = memory_zeroed(room + 1), *end = text, *from = (char *)bytes.at;
	iconv_t converter = iconv_open("UTF-8", encoding);
	bool opened = (intptr_t)converter != -1;
	bool converted = opened && iconv(converter, &from, &left, &end, &room) != (size_t)-1;

	if (opened)
		iconv_close(converter);
	*length = (size_t)(end - text);
	if (converted)
		return text;
	free(text);
	error_trouble(error, "it starts as %s but does not go on so\nhint: save it as UTF-8",
		      encoding);
	return NULL;
}

char *document_decode(struct span bytes, size_t *length, struct error *error)
{
	const char *encoding = utf16_order(bytes);
	char *text = encoding ? convert(bytes, encoding, &bytes.length, error)
			      : memory_copy_text(bytes.at, bytes.length);
	size_t mark = text && !strncmp(text, BYTE_ORDER_MARK, 3) ? 3 : 0;

	*length = bytes.length - mark;
	return text ? memmove(text, text + mark, *length + 1) : NULL;
}

bool document_read_bytes(const char *path, struct bytes *bytes, struct error *error)
{
	FILE *file = fopen(path, "rbe");
	bool is_whole = false;

	while (file && !feof(file) && !ferror(file) && bytes->count <= MAX_DOCUMENT_BYTES) {
		ARRAY_RESERVE(*bytes, bytes->count + CHUNK_BYTES);
		bytes->count += fread(bytes->items + bytes->count, 1, CHUNK_BYTES, file);
	}
	if (!file || ferror(file))
		error_trouble(error, "cannot read %s: %s", path, strerror(errno));
	else if (bytes->count > MAX_DOCUMENT_BYTES)
		error_trouble(
			error,
			"%s passes the limit of %zu MiB\nhint: is it a trace, rather than gates or a baseline?",
			path, MAX_DOCUMENT_BYTES >> 20);
	else
		is_whole = true;
	if (file)
		fclose(file);
	return is_whole;
}

char *document_read(const char *path, size_t *length, struct error *error)
{
	struct bytes bytes = { 0 };
	char *text = NULL;

	if (document_read_bytes(path, &bytes, error) &&
	    !(text = document_decode(bytes_span(&bytes), length, error)))
		error_prefix(error, "%s", path);
	free(bytes.items);
	return text;
}
