#include "parse/perf/chains.h"

#include <strings.h>
#include <sys/sysmacros.h>

#include "parse/catalog.h"

#define MISC_MMAP_BUILD_ID (1 << 14)
#define MISC_BUILD_ID_SIZE (1 << 15)
#define BUILD_ID_FIELD_BYTES 24

/* A process with more mappings keeps only its files, and more processes get none. */
#define MAX_MAPPINGS 4096
#define MAX_SPACES 65536

struct mapping {
	uint64_t start, end, offset;
	const struct image *image;
};

/* Its mappings are in order, and none overlaps another. A child shares it until either changes. */
struct space {
	size_t holders, count;
	struct mapping mappings[];
};

struct stack *perf_chains_read(struct perf_chains *chains, struct span words)
{
	struct chain chain;

	chain.count = chain.kernel_count = 0;
	for (; words.length >= 8; words = span_after(words, 8)) {
		uint64_t address = number_at(words.at, 8);
		bool is_kernel = is_kernel_address(address) && chain.count == chain.kernel_count;
		/* A caller's address is the one after its call, which may be another function's. */
		bool is_caller = chain.count > (is_kernel ? 0 : chain.kernel_count);

		if (address < (uint64_t)PERF_CONTEXT_MAX)
			chain_add(&chain, (struct location){ is_kernel ? &kernel_image : NULL,
							     address - is_caller, NULL });
	}
	return stacks_get(chains->stacks, &chain);
}

static struct build_id build_id_of(const char *bytes, size_t size)
{
	struct build_id id = { .size = (uint8_t)(size <= MAX_BUILD_ID_BYTES ? size : 0) };

	memcpy(id.bytes, bytes, id.size);
	return id;
}

void perf_chains_read_build_id(struct perf_chains *chains, struct record record)
{
	struct cursor cursor = { record.body, false };

	cursor_number(&cursor, 4);

	struct span id = cursor_bytes(&cursor, BUILD_ID_FIELD_BYTES), path = cursor_string(&cursor);

	if (!cursor.overrun)
		stacks_set_build_id(chains->stacks, path,
				    build_id_of(id.at, record.misc & MISC_BUILD_ID_SIZE
							       ? (uint8_t)id.at[MAX_BUILD_ID_BYTES]
							       : MAX_BUILD_ID_BYTES));
}

/* Of an MMAP2 record, which has either a build id or an inode. */
static struct image take_identity(struct cursor *cursor, uint16_t misc)
{
	struct span field = cursor_bytes(cursor, BUILD_ID_FIELD_BYTES);

	cursor_number(cursor, 8); /* the protection and the flags */
	if (cursor->overrun)
		return (struct image){ 0 };
	if (misc & MISC_MMAP_BUILD_ID)
		return (struct image){ .build_id =
					       build_id_of(field.at + 4, (uint8_t)field.at[0]) };
	return (struct image){ .device = makedev((uint32_t)number_at(field.at, 4),
						 (uint32_t)number_at(field.at + 4, 4)),
			       .inode = number_at(field.at + 8, 8) };
}

/* NULL unless it maps a program's code. */
static struct mapping *take_mapping(struct stacks *stacks, struct record record,
				    struct cursor *cursor)
{
	uint64_t start = cursor_number(cursor, 8), length = cursor_number(cursor, 8),
		 offset = cursor_number(cursor, 8);
	struct image identity = record.type == PERF_RECORD_MMAP2
					? take_identity(cursor, record.misc)
					: (struct image){ 0 };
	struct span path = cursor_string(cursor);

	if (span_equals(path, KERNEL_PATH "_text")) {
		stacks->kernel_text = offset;
		if (identity.build_id.size)
			stacks_set_build_id(stacks, span_of(KERNEL_PATH), identity.build_id);
	}
	if (cursor->overrun || (record.misc & PERF_RECORD_MISC_MMAP_DATA) ||
	    is_kernel_address(start) || start + length <= start)
		return NULL;
	return MEMORY_NEW(struct mapping, start, start + length, offset,
			  stacks_image(stacks, path, identity));
}

bool perf_chains_read_mapping(struct perf_chains *chains, struct record record, struct event *event)
{
	struct cursor cursor = { record.body, false };
	struct mapping_event *change = &event->mapping;

	*event = (struct event){ .kind = EVENT_MAPPING };
	change->pid = (uint32_t)cursor_number(&cursor, 4);

	uint32_t second_id = (uint32_t)cursor_number(&cursor, 4);

	switch (record.type) {
	case PERF_RECORD_COMM:
		return record.misc & PERF_RECORD_MISC_COMM_EXEC;
	case PERF_RECORD_FORK:
		/* perf makes one up for a process that is running already, and marks it so. */
		change->parent_pid = record.misc & PERF_RECORD_MISC_FORK_EXEC ? 0 : second_id;
		return cursor_number(&cursor, 4) == change->pid;
	case PERF_RECORD_EXIT:
		return cursor_number(&cursor, 4) == change->pid;
	default:
		change->added = take_mapping(chains->stacks, record, &cursor);
		return change->added;
	}
}

/* NULL if the address lies in none. `space` may be NULL. */
static const struct mapping *find_mapping(const struct space *space, uint64_t address)
{
	for (size_t low = 0, high = space ? space->count : 0; low < high;) {
		const struct mapping *middle = &space->mappings[(low + high) / 2];

		if (address < middle->start)
			high = (low + high) / 2;
		else if (address >= middle->end)
			low = (low + high) / 2 + 1;
		else
			return middle;
	}
	return NULL;
}

static bool is_windows_image(const struct image *image)
{
	const char *extension = image ? strrchr(image->name, '.') : NULL;

	return extension && (!strcasecmp(extension, ".dll") || !strcasecmp(extension, ".exe"));
}

/* Wine maps a DLL's header, and reads code that is not aligned in the file into the pages after. */
static void name_after_header(const struct space *space, struct mapping *mapping)
{
	const struct mapping *before = find_mapping(space, mapping->start - 1);

	if (before && is_windows_image(before->image) && mapping->image &&
	    !strcmp(mapping->image->name, "[anon]"))
		mapping->image = before->image;
}

static void keep_files(struct space *space)
{
	size_t kept = 0;

	for (size_t i = 0; i < space->count && kept < MAX_MAPPINGS / 2; i++)
		if (space->mappings[i].image && *space->mappings[i].image->name != '[')
			space->mappings[kept++] = space->mappings[i];
	space->count = kept;
}

/* No record tells of an munmap, so a new mapping takes the place of those that it overlaps. */
static struct space *with_mapping(const struct space *old, struct mapping added)
{
	size_t count = old ? old->count : 0;
	struct space *space = memory_alloc(sizeof(*space) + (count + 2) * sizeof(added));
	struct mapping *next = space->mappings;

	name_after_header(old, &added);
	for (size_t i = 0; i < count && old->mappings[i].start < added.start; i++, next++) {
		*next = old->mappings[i];
		next->end = next->end < added.start ? next->end : added.start;
	}
	*next++ = added;
	for (size_t i = 0; i < count; i++) {
		struct mapping after = old->mappings[i];
		uint64_t covered = after.start < added.end ? added.end - after.start : 0;

		if (after.end > added.end)
			*next++ = (struct mapping){ after.start + covered, after.end,
						    after.offset + covered, after.image };
	}
	space->holders = 0;
	space->count = (size_t)(next - space->mappings);
	if (space->count > MAX_MAPPINGS)
		keep_files(space);
	return space;
}

static void release_space(void *self)
{
	struct space *space = self;

	if (space && !--space->holders)
		free(space);
}

static void change_space(struct perf_chains *chains, const struct mapping_event *change)
{
	struct space *old = map_get(&chains->spaces, change->pid, 0), *space = NULL;

	if (!change->pid || (!old && chains->spaces.count == MAX_SPACES))
		return;
	space = change->added ? with_mapping(old, *change->added)
			      : map_get(&chains->spaces, change->parent_pid, 0);
	if (space) {
		space->holders++;
		map_put(&chains->spaces, change->pid, 0, space);
	} else if (old) {
		map_remove(&chains->spaces, change->pid, 0);
	}
	release_space(old);
}

static struct stack *place(struct perf_chains *chains, const struct stack *stack,
			   const struct task *task)
{
	const struct space *space = task ? map_get(&chains->spaces, (uint32_t)task->pid, 0) : NULL;
	struct chain chain;

	chain.count = chain.kernel_count = 0;
	for (const struct location *frame = stack->frames; frame < stack->frames + stack->count;
	     frame++) {
		const struct mapping *in =
			frame->image ? NULL : find_mapping(space, frame->address);

		if (!in && !frame->image)
			break;
		/* Another thread may be naming the frames of a stack that is all the kernel's. */
		chain_add(&chain,
			  in ? (struct location){ in->image,
						  frame->address - in->start + in->offset, NULL }
			     : (struct location){ frame->image, frame->address, NULL });
	}
	chain_keep_true_frames(&chain);
	return stacks_get(chains->stacks, &chain);
}

void perf_chains_place(struct perf_chains *chains, struct batch *batch, size_t first)
{
	struct event *kept = batch->events + first;

	for (struct event *event = kept; event < batch->events + batch->count; event++) {
		struct event read = *event;

		if (event->kind == EVENT_MAPPING)
			change_space(chains, &read.mapping);
		else
			*kept++ = read;
		if (event_has_stack(read.kind))
			kept[-1].stack.stack = place(chains, read.stack.stack, read.task);
		if (read.kind >= EVENT_SAMPLE)
			event_release(&read);
	}
	batch->count = (size_t)(kept - batch->events);
}

void perf_chains_release(struct perf_chains *chains)
{
	map_release(&chains->spaces, release_space);
}
