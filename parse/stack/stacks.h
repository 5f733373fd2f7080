/* Makes the stacks of a trace, and keeps the images and the names that they point at. */
#ifndef PARSE_STACK_STACKS_H
#define PARSE_STACK_STACKS_H

#include "base/bytes.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/span.h"
#include "base/stack.h"

#define MAX_STACK_FRAMES 192

/* A stack that is being read. A frame's image is NULL if its address lies in no code. */
struct chain {
	size_t count, kernel_count;
	struct location frames[MAX_STACK_FRAMES];
};

/* Zero it to start. */
struct stacks {
	struct map images, names;
	struct recent_stack *recent;

	/* What a perf.data says of its images, beside their mappings. */
	struct map build_ids;	      /* by path */
	uint64_t kernel_text;	      /* the address of _text; 0 if it is unknown */
	struct bytes packed_kallsyms; /* owned */
};

#define DELETED_SUFFIX " (deleted)"
#define KERNEL_PATH "[kernel.kallsyms]"

extern const struct image kernel_image;

static inline bool is_kernel_address(uint64_t address)
{
	return address >> 63;
}

/* The kernel's frames must come first. What does not fit is left out. */
static inline void chain_add(struct chain *chain, struct location frame)
{
	if (chain->count == MAX_STACK_FRAMES)
		return;
	chain->kernel_count += frame.image == &kernel_image;
	chain->frames[chain->count++] = frame;
}

/* Drops the frames that are likely to be garbage, which those without an image always are. */
void chain_keep_true_frames(struct chain *chain);

/* The caller releases the result. A stack that was met lately costs no allocation. */
struct stack *stacks_get(struct stacks *stacks, const struct chain *chain);

/* `identity` has the build id, the device and the inode. NULL once there are too many. */
const struct image *stacks_image(struct stacks *stacks, struct span path, struct image identity);

/* A lasting copy of a symbol, without its version and parameters. NULL once there are too many. */
const char *stacks_function(struct stacks *stacks, struct span symbol);

void stacks_set_build_id(struct stacks *stacks, struct span path, struct build_id id);

/* Its size is 0 if the recording has none. */
struct build_id stacks_build_id(const struct stacks *stacks, const struct image *image);

void stacks_release(struct stacks *stacks);

#endif
