#include "account/frame/log.h"

/* Seven bits a byte, lowest first. */
static void put(struct frame_log *log, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		ARRAY_PUSH(log->bytes) = (uint8_t)(number | 0x80);
	ARRAY_PUSH(log->bytes) = (uint8_t)number;
}

static int64_t get(const struct frame_log *log, struct log_place *place)
{
	uint64_t number = 0;

	for (uint32_t shift = 0, byte = 0x80; (byte & 0x80) && shift < 64; shift += 7) {
		byte = log->bytes.items[place->offset++];
		number |= (uint64_t)(byte & 0x7f) << shift;
	}
	return (int64_t)number;
}

static size_t place_of(struct frame_log *log, const struct culprit *culprit)
{
	uint64_t owner = culprit->thread ? (uintptr_t)culprit->thread
					 : (uintptr_t)culprit->timeline,
		 engine = culprit->engine ? culprit->engine->index + 1U : 0;
	size_t *place = map_obtain(&log->culprit_places, owner,
				   (culprit->ctx + culprit->cpu) << 9 | engine, sizeof(*place));

	if (!*place) {
		ARRAY_PUSH(log->culprits) = *culprit;
		*place = log->culprits.count;
	}
	return *place - 1;
}

void frame_log_add(struct frame_log *log, const struct split_frame *frame)
{
	put(log, (uint64_t)(frame->when.start_ns - log->end_ns));
	put(log, (uint64_t)frame->gpu_ns);
	put(log, frame->flags);
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++) {
		const struct blame *blame = &frame->blamed[cause];

		put(log, (uint64_t)frame->ns[cause] << 1 | (blame->ns != 0));
		if (blame->ns) {
			put(log, (uint64_t)(frame->ns[cause] - blame->ns));
			put(log, (uint64_t)(blame->ns - blame->request_ns));
			put(log, place_of(log, &blame->culprit));
			put(log, blame->culprit.seqno);
		}
	}
	log->end_ns = frame->when.end_ns;
}

bool frame_log_next(const struct frame_log *log, struct log_place *place, struct split_frame *frame)
{
	if (place->offset == log->bytes.count)
		return false;
	frame->when.start_ns = place->end_ns += get(log, place);
	frame->gpu_ns = get(log, place);
	frame->flags = (enum frame_flag)get(log, place);
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++) {
		struct blame *blame = &frame->blamed[cause];
		uint64_t packed = (uint64_t)get(log, place);

		/* The causes add up to the whole. */
		place->end_ns += frame->ns[cause] = (int64_t)(packed >> 1);
		*blame = (struct blame){ 0 };
		if (packed & 1) {
			blame->ns = frame->ns[cause] - get(log, place);
			blame->request_ns = blame->ns - get(log, place);
			blame->culprit = log->culprits.items[get(log, place)];
			blame->culprit.seqno = (uint32_t)get(log, place);
		}
	}
	frame->when.end_ns = place->end_ns;
	return true;
}

void frame_log_release(struct frame_log *log)
{
	free(log->bytes.items);
	free(log->culprits.items);
	map_release(&log->culprit_places, free);
}
