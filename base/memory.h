/* Allocation that never returns NULL: running out calls the thread's handler instead. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* FLATTEN inlines all the calls of a hot function, but for those that are COLD or OUT_OF_LINE. */
#define FLATTEN __attribute__((flatten, noinline, hot))
#define COLD __attribute__((cold, noinline))
#define OUT_OF_LINE __attribute__((noinline))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/*
 * The length of a ring or a table. A fuzzer's inputs are small, so its build has short ones: they
 * then still fill and wrap, and a run is not spent on clearing them.
 */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define CAPACITY(items) ((items) / 128)
#else
#define CAPACITY(items) (items)
#endif

/* `handler` must not return. Without one, running out aborts. */
void memory_set_handler(void (*handler)(void *data), void *data);
_Noreturn void memory_exhausted(void);

/* Passes on what a library allocated, unless it is NULL. */
void *memory_check(void *block) __attribute__((returns_nonnull));

/* The caller frees each of these with free(). */
void *memory_alloc(size_t size) __attribute__((returns_nonnull));
void *memory_zeroed(size_t size) __attribute__((returns_nonnull));
void *memory_large(size_t size) __attribute__((returns_nonnull)); /* in huge pages, if any */
void *memory_large_zeroed(size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *block, size_t size) __attribute__((returns_nonnull));
char *memory_copy_text(const char *text, size_t length) __attribute__((returns_nonnull));
char *memory_copy_string(const char *string) __attribute__((returns_nonnull));
char *memory_printf(const char *format, ...) PRINTF_LIKE(1, 2);
char *memory_vprintf(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/*
 * As memory_zeroed(), with the pages faulted in at once. A table that is read before it is written
 * would otherwise cost two faults a page.
 */
void *memory_resident(size_t size) __attribute__((returns_nonnull));

/* Lengthens a text that may be NULL at first. */
void memory_append(char **text, const char *format, ...) PRINTF_LIKE(2, 3);

/* For a few hundred bytes, which gcc would clear with a slow string instruction if in one piece. */
static inline void memory_clear(void *block, size_t size)
{
	const size_t piece = 64;

#pragma GCC unroll 8
	for (size_t done = 0; done < size; done += piece)
		memset((char *)block + done, 0, size - done < piece ? size - done : piece);
}

/* The address need not be valid, and `block` may be NULL. */
static inline void memory_prefetch(const void *block, size_t offset)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	__builtin_prefetch((const void *)((uintptr_t)block + offset));
}

/* Makes room for `needed` items. The new room is not cleared, so that it costs no pages. */
void *memory_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
	__attribute__((returns_nonnull));

#define MEMORY_NEW(type, ...) ((type *)memory_copy(&(type){ __VA_ARGS__ }, sizeof(type)))

/* A growing array. Zero it to start, and free `items` to end. */
#define ARRAY(type)                     \
	struct {                        \
		type *items;            \
		size_t count, capacity; \
	}

#define ARRAY_RESERVE(array, needed)                                                              \
	((needed) > (array).capacity || !(array).items                                            \
		 ? (void)((array).items = memory_grow((array).items, &(array).capacity, (needed), \
						      sizeof((array).items[0])))                  \
		 : (void)0)

/* The place of a new last item, to be assigned. */
#define ARRAY_PUSH(array) \
	(*(ARRAY_RESERVE(array, (array).count + 1), &(array).items[(array).count++]))

/* The address of item `index`. An array that is too short is lengthened with zeroed items. */
#define ARRAY_AT(array, index)                                                                     \
	((index) < (array).count ? (void)0                                                         \
				 : (ARRAY_RESERVE(array, (size_t)(index) + 1),                     \
				    memory_extend((array).items, &(array).count,                   \
						  (size_t)(index) + 1, sizeof((array).items[0]))), \
	 &(array).items[index])

/* Walks an array with a pointer to each item. */
#define FOR_EACH(type, item, array) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */ \
	for (type *item = (array).items; (item) && (item) < (array).items + (array).count; (item)++)

/* Forgets the first `number` items. */
#define ARRAY_DROP(array, number) \
	memory_drop((array).items, &(array).count, (number), sizeof((array).items[0]))

void memory_extend(void *items, size_t *count, size_t new_count, size_t item_size);
void memory_drop(void *items, size_t *count, size_t number, size_t item_size);

#endif
