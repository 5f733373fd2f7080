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
	put(log, frame->is_estimate | (uint32_t)frame->showed_nothing_new << 1 |
			 (uint32_t)frame->crosses_loss << 2);
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		put(log, (uint64_t)frame->ns[cause]);
	for (size_t cause = 0; cause < CAUSES_WITH_CULPRIT; cause++) {
		put(log, (uint64_t)frame->blamed[cause].ns);
		if (frame->blamed[cause].ns) {
			put(log, place_of(log, &frame->blamed[cause].culprit));
			put(log, frame->blamed[cause].culprit.seqno);
			put(log,
			    (uint64_t)(frame->blamed[cause].ns - frame->blamed[cause].request_ns));
		}
	}
	log->end_ns = frame->when.end_ns;
	log->count++;
}

bool frame_log_next(const struct frame_log *log, struct log_place *place, struct split_frame *frame)
{
	if (place->offset == log->bytes.count)
		return false;
	frame->when.start_ns = place->end_ns += get(log, place);
	frame->gpu_ns = get(log, place);

	int64_t flags = get(log, place);

	frame->is_estimate = flags & 1;
	frame->showed_nothing_new = flags & 2;
	frame->crosses_loss = flags & 4;
	/* The causes add up to the whole. */
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		place->end_ns += frame->ns[cause] = get(log, place);
	frame->when.end_ns = place->end_ns;
	for (size_t cause = 0; cause < CAUSES_WITH_CULPRIT; cause++) {
		frame->blamed[cause].ns = get(log, place);
		if (frame->blamed[cause].ns) {
			frame->blamed[cause].culprit = log->culprits.items[get(log, place)];
			frame->blamed[cause].culprit.seqno = (uint32_t)get(log, place);
			frame->blamed[cause].request_ns = frame->blamed[cause].ns - get(log, place);
		}
	}
	return true;
}

void frame_log_release(struct frame_log *log)
{
	free(log->bytes.items);
	free(log->culprits.items);
	map_release(&log->culprit_places, free);
}
