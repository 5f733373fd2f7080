#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static _Thread_local void (*exhausted)(void *data);
static _Thread_local void *exhausted_data;

void memory_set_handler(void (*handler)(void *data), void *data)
{
	exhausted = handler;
	exhausted_data = data;
}

_Noreturn void memory_exhausted(void)
{
	if (exhausted)
		exhausted(exhausted_data);
	abort();
}

void *memory_check(void *block)
{
	if (!block)
		memory_exhausted();
	return block;
}

void *memory_alloc(size_t size)
{
	return memory_check(malloc(size ? size : 1));
}

void *memory_zeroed(size_t size)
{
	return memory_check(calloc(1, size ? size : 1));
}

void *memory_large(size_t size)
{
	const size_t huge_page = CAPACITY((size_t)2 << 20),
		     rounded = (size + huge_page - 1) / huge_page * huge_page;
	void *block = memory_check(aligned_alloc(huge_page, rounded));

	madvise(block, rounded, MADV_HUGEPAGE);
	return block;
}

static void *zeroed_with_advice(size_t size, int advice)
{
	char *block = memory_zeroed(size);
	size_t lead = (uintptr_t)block % (size_t)getpagesize();

	madvise(block - lead, size + lead, advice);
	return block;
}

void *memory_large_zeroed(size_t size)
{
	return zeroed_with_advice(size, MADV_HUGEPAGE);
}

void *memory_resident(size_t size)
{
#ifdef MADV_POPULATE_WRITE
	return zeroed_with_advice(size, MADV_POPULATE_WRITE);
#else
	return memory_zeroed(size);
#endif
}

void *memory_copy(const void *block, size_t size)
{
	return memcpy(memory_alloc(size), block, size);
}

char *memory_copy_string(const char *string)
{
	return memory_check(strdup(string));
}

char *memory_copy_text(const char *text, size_t length)
{
	char *copy = memory_zeroed(length + 1);

	if (length)
		memcpy(copy, text, length);
	return copy;
}

char *memory_vprintf(const char *format, va_list arguments)
{
	char *text;

	if (vasprintf(&text, format, arguments) < 0)
		memory_exhausted();
	return text;
}

char *memory_printf(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = memory_vprintf(format, arguments);
	va_end(arguments);
	return text;
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
	size_t room = *capacity ? *capacity : 4;

	if (needed > SIZE_MAX / 2 / item_size)
		memory_exhausted();
	while (room < needed)
		room *= 2;
	items = memory_check(realloc(items, room * item_size));
	*capacity = room;
	return items;
}

void memory_extend(void *items, size_t *count, size_t new_count, size_t item_size)
{
	memset((char *)items + *count * item_size, 0, (new_count - *count) * item_size);
	*count = new_count;
}

void memory_drop(void *items, size_t *count, size_t number, size_t item_size)
{
	if (!number)
		return;
	*count -= number;
	memmove(items, (char *)items + number * item_size, *count * item_size);
}

void memory_append(char **text, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	char *added = memory_vprintf(format, arguments),
	     *whole = memory_printf("%s%s", *text ? *text : "", added);

	va_end(arguments);
	free(added);
	free(*text);
	*text = whole;
}
