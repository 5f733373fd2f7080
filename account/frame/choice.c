#include "account/frame/choice.h"

/* A client is busy from so many requests, in all and in each second of the window. */
#define BUSY_FROM_REQUESTS 20
#define BUSY_FROM_PER_S 10

/* A better source is passed over if it has less than this part of the frames of a worse one. */
#define FEW_FRAMES_PART 4

struct process_frames {
	const struct thread *thread; /* the first that added a request */
	uint64_t requests, most_frames;
	int64_t execute_ns;
	uint32_t best_rank;
};

static struct process_frames *obtain(struct stream_choice *choice, const struct thread *thread)
{
	return ORDERED_MAP_OBTAIN(choice->processes, (uintptr_t)thread->process, 0);
}

static void see_request(void *self, const struct request *request)
{
	struct stream_choice *choice = self;

	if (!request_counts(request) || !request->id->thread || request->is_drivers ||
	    !engine_is_in_gpu(request->engine))
		return;

	struct process_frames *process = obtain(choice, request->id->thread);

	process->execute_ns += max_ns(request->stage_ns[STAGE_EXECUTE], 0);
	if (!process->requests++)
		process->thread = request->id->thread;
}

void choice_follow(struct stream_choice *choice, struct records *records)
{
	static const struct observer observer = { .request = see_request };

	records_observe(records, &observer, choice);
}

/*
 * A driver may call the window system from a thread of its own, for a frame that an API has
 * counted.
 */
static uint32_t rank_of(const struct frame_stream *stream)
{
	return 2 * stream->last.source - (stream->of_window_system > stream->frames / 2);
}

static uint64_t count_of(const struct frame_stream *stream)
{
	return stream->split + stream->pending.count;
}

static void find_best_sources(struct stream_choice *choice, const struct streams *all)
{
	FOR_EACH(struct frame_stream *const, stream, *all) {
		struct process_frames *process =
			(*stream)->record.thread ? obtain(choice, (*stream)->record.thread) : NULL;

		if (process)
			process->best_rank = 0;
		if (process && count_of(*stream) > process->most_frames)
			process->most_frames = count_of(*stream);
	}
	FOR_EACH(struct frame_stream *const, stream, *all) {
		struct process_frames *process =
			(*stream)->record.thread ? obtain(choice, (*stream)->record.thread) : NULL;

		if (process && count_of(*stream) > process->most_frames / FEW_FRAMES_PART &&
		    rank_of(*stream) > process->best_rank)
			process->best_rank = rank_of(*stream);
	}
}

/* Whether any is busy. Only one that is busier than all with frames may be the one that matters. */
static bool find_clients_without_frames(struct stream_choice *choice, uint64_t seconds)
{
	int64_t most_framed_ns = 0;
	bool has_any = false;

	choice->without_frames.count = 0;
	FOR_EACH(struct process_frames *, process, choice->processes)
		if ((*process)->most_frames)
			most_framed_ns = max_ns(most_framed_ns, (*process)->execute_ns);
	FOR_EACH(struct process_frames *, process, choice->processes) {
		if ((*process)->most_frames || (*process)->requests < BUSY_FROM_REQUESTS ||
		    (*process)->requests < BUSY_FROM_PER_S * seconds)
			continue;
		has_any = true;
		if ((*process)->execute_ns >= most_framed_ns)
			ARRAY_PUSH(choice->without_frames) = (*process)->thread;
	}
	return has_any;
}

struct streams choice_make(struct stream_choice *choice, const struct streams *all,
			   int64_t duration_ns)
{
	struct streams chosen = { 0 };

	find_best_sources(choice, all);

	bool needs_flips = find_clients_without_frames(choice, (uint64_t)(duration_ns / NS_PER_S));

	FOR_EACH(struct frame_stream *const, stream, *all)
		if (count_of(*stream) && (*stream)->record.thread &&
		    rank_of(*stream) == obtain(choice, (*stream)->record.thread)->best_rank)
			ARRAY_PUSH(chosen) = *stream;
	needs_flips |= !chosen.count;
	FOR_EACH(struct frame_stream *const, stream, *all)
		if (needs_flips && count_of(*stream) && !(*stream)->record.thread)
			ARRAY_PUSH(chosen) = *stream;
	return chosen;
}

void choice_release(struct stream_choice *choice)
{
	ORDERED_MAP_RELEASE(choice->processes);
	free(choice->without_frames.items);
}
