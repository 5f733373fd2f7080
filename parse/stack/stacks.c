#include "parse/stack/stacks.h"

#define RECENT_STACKS CAPACITY(8192)
#define MAX_IMAGES 65536
#define MAX_FUNCTIONS 262144
#define MAX_FUNCTION_BYTES 1024

/* Garbage seldom points at code, and hardly ever so many times in a row. */
#define SURELY_TRUE_FRAMES 4

struct recent_stack {
	uint64_t key;
	struct stack *stack;
};

const struct image kernel_image = { .path = KERNEL_PATH, .name = "kernel" };

/*
 * Without frame pointers, all but the first frame of a program are whatever a register pointed at.
 * A short chain is believed only if it leads to the C library, where every thread starts.
 */
void chain_keep_true_frames(struct chain *chain)
{
	const struct location *user = chain->frames + chain->kernel_count;
	size_t count = 0;

	while (chain->kernel_count + count < chain->count && user[count].image)
		count++;
	if (count > 1 && count < SURELY_TRUE_FRAMES && !user[count - 1].image->is_c_library)
		count = 1;
	chain->count = chain->kernel_count + count;
}

/* Stacks are sorted by this, so it must not depend on where images and names lie in memory. */
static uint64_t hash_of(const struct chain *chain)
{
	uint64_t hash = 0;

	for (const struct location *frame = chain->frames; frame < chain->frames + chain->count;
	     frame++) {
		const uint64_t parts[] = { hash, frame->image ? frame->image->hash : 0,
					   frame->address,
					   frame->function ? span_hash(span_of(frame->function))
							   : 0 };

		hash = span_hash((struct span){ (const char *)parts, sizeof(parts) });
	}
	return hash;
}

struct stack *stacks_get(struct stacks *stacks, const struct chain *chain)
{
	size_t bytes = chain->count * sizeof(*chain->frames);
	uint64_t key = span_hash((struct span){ (const char *)chain->frames, bytes });

	if (!stacks->recent)
		stacks->recent = memory_zeroed(RECENT_STACKS * sizeof(*stacks->recent));

	struct recent_stack *recent = &stacks->recent[(key >> 32) % RECENT_STACKS];

	if (!recent->stack || recent->key != key) {
		struct stack *stack = memory_alloc(sizeof(*stack) + bytes);

		atomic_init(&stack->holders, 1);
		stack->count = (uint16_t)chain->count;
		stack->kernel_count = (uint16_t)chain->kernel_count;
		memcpy(stack->frames, chain->frames, bytes);
		stack->hash = hash_of(chain);
		stack_release(recent->stack);
		*recent = (struct recent_stack){ key, stack };
	}
	return stack_hold(recent->stack);
}

/* perf script calls anonymous code after the file in which a JIT would list its symbols. */
static struct span name_of(struct span path)
{
	const char *slash = memrchr(path.at, '/', path.length);

	if (span_starts_with(path, "//anon") ||
	    (span_starts_with(path, "/tmp/perf-") && span_ends_with(path, ".map")))
		return span_of("[anon]");
	return span_without_suffix(slash ? span_between(slash + 1, span_end(path)) : path,
				   DELETED_SUFFIX);
}

static bool is_c_library(struct span name)
{
	static const char *const starts[] = { "libc.so", "libc-2.", "ld-musl",	  "libpthread",
					      "[vdso]",	 "ntdll.",  "libstdc++.", "libc++." };

	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (span_starts_with(name, starts[i]))
			return true;
	return false;
}

const struct image *stacks_image(struct stacks *stacks, struct span path, struct image identity)
{
	uint64_t version =
		identity.inode +
		span_hash((struct span){ (char *)identity.build_id.bytes, identity.build_id.size });
	struct image *image = map_get(&stacks->images, span_hash(path), version);

	if (image || stacks->images.count == MAX_IMAGES)
		return image;
	image = memory_copy(&identity, sizeof(identity));
	image->path = memory_copy_text(path.at, path.length);
	image->name = span_to_utf8(span_clip(name_of(path), MAX_FUNCTION_BYTES));
	image->is_c_library = is_c_library(name_of(path));
	image->hash = span_hash(path) + version;
	map_put(&stacks->images, span_hash(path), version, image);
	return image;
}

/* The brackets of operator() are its name, and not its parameters. */
static struct span without_parameters(struct span symbol)
{
	struct span name = span_without_suffix(span_before(symbol, " [clone "), " const");
	struct span list = span_last_brackets(name);

	if (!list.length || list.at == name.at)
		return symbol;
	name = span_between(name.at, list.at);
	return span_ends_with(name, "operator") ? symbol : name;
}

const char *stacks_function(struct stacks *stacks, struct span symbol)
{
	uint64_t hash = span_hash(symbol);
	char *name = map_get(&stacks->names, hash, 0);

	if (name || stacks->names.count == MAX_FUNCTIONS)
		return name;
	/* What follows an @ is a version, unless this is only the stub that calls the function. */
	if (!span_ends_with(symbol, "@plt"))
		symbol = without_parameters(span_take(&symbol, '@'));
	if (!symbol.length)
		return NULL;
	name = span_to_utf8(span_clip(symbol, MAX_FUNCTION_BYTES));
	map_put(&stacks->names, hash, 0, name);
	return name;
}

void stacks_set_build_id(struct stacks *stacks, struct span path, struct build_id id)
{
	if (stacks->build_ids.count < MAX_IMAGES)
		*(struct build_id *)map_obtain(&stacks->build_ids, span_hash(path), 0, sizeof(id)) =
			id;
}

struct build_id stacks_build_id(const struct stacks *stacks, const struct image *image)
{
	const struct build_id *listed =
		map_get(&stacks->build_ids, span_hash(span_of(image->path)), 0);

	return listed && !image->build_id.size ? *listed : image->build_id;
}

static void free_image(void *self)
{
	struct image *image = self;

	free(image->path);
	free(image->name);
	free(image);
}

void stacks_release(struct stacks *stacks)
{
	for (size_t i = 0; stacks->recent && i < RECENT_STACKS; i++)
		stack_release(stacks->recent[i].stack);
	free(stacks->recent);
	free(stacks->packed_kallsyms.items);
	map_release(&stacks->images, free_image);
	map_release(&stacks->names, free);
	map_release(&stacks->build_ids, free);
}
