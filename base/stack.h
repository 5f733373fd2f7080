/* Call chains. Equal ones are shared, also between threads, and last while anyone holds them. */
#ifndef BASE_STACK_H
#define BASE_STACK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define MAX_BUILD_ID_BYTES 20

struct build_id {
	uint8_t size; /* 0 if it is unknown */
	uint8_t bytes[MAX_BUILD_ID_BYTES];
};

/* A program, a library or the kernel, as it was during the recording. */
struct image {
	char *path;
	char *name; /* UTF-8 */
	bool is_c_library;
	struct build_id build_id;
	uint64_t device, inode; /* 0 if they are unknown */
	uint64_t hash;
};

/* One frame of a call chain. */
struct location {
	const struct image *image;
	uint64_t address;     /* an offset into the image's file, but absolute in the kernel */
	const char *function; /* NULL until it is looked up, and if there is no symbol */
};

struct stack {
	atomic_uint_least32_t holders;
	uint16_t count, kernel_count;
	uint64_t hash;		  /* of the frames as they were read, and the same in every run */
	struct location frames[]; /* the innermost first, and so the kernel's */
};

static inline struct stack *stack_hold(struct stack *stack)
{
	atomic_fetch_add_explicit(&stack->holders, 1, memory_order_relaxed);
	return stack;
}

/* Accepts NULL. */
static inline void stack_release(struct stack *stack)
{
	if (stack && atomic_fetch_sub_explicit(&stack->holders, 1, memory_order_acq_rel) == 1)
		free(stack);
}

#endif
