#include "account/track/compute/load.h"

static int64_t clipped(const struct load *load, int64_t time_ns)
{
	return min_ns(max_ns(time_ns, load->window.start_ns), load->window.end_ns);
}

static enum activity activity_of(const struct stream_load *stream)
{
	if (stream->running)
		return ACTIVITY_BUSY;
	return stream->queued ? ACTIVITY_IDLE_BLOCKED : ACTIVITY_IDLE_EMPTY;
}

static void count_time(struct load *load, uint16_t index)
{
	struct stream_load *stream = &load->streams[index];
	struct engine_usage *usage = &load->records->overview.engines[index].usage;
	int64_t elapsed_ns = clipped(load, load->now_ns) - clipped(load, stream->counted_ns);

	usage->activity_ns[activity_of(stream)] += elapsed_ns;
	usage->selected_busy_ns += stream->selected_running ? elapsed_ns : 0;
	usage->queued_ns += (double)elapsed_ns * stream->state.depth.queued;
	usage->wait_ns += (double)elapsed_ns * stream->state.depth.waiting;
	stream->counted_ns = load->now_ns;
}

/* Gives the stream, for a change to be made to it. */
static struct stream_load *change(struct load *load, const struct engine *engine)
{
	struct stream_load *stream = &load->streams[engine->index];

	count_time(load, engine->index);
	if (!stream->has_changed)
		load->changed[load->changed_count++] = engine->index;
	stream->has_changed = true;
	stream->state.engine = engine;
	return stream;
}

static void give_states(struct load *load)
{
	for (size_t i = 0; i < load->changed_count; i++) {
		struct stream_load *stream = &load->streams[load->changed[i]];
		struct engine_state state = stream->state;

		state.time_ns = clipped(load, load->now_ns);
		state.activity = activity_of(stream);
		state.selected_busy = stream->selected_running;
		state.client = stream->running ? state.client : NULL;
		stream->has_changed = false;
		if (state.engine->selected)
			records_give_state(load->records, &state);
	}
	load->changed_count = 0;
}

/* A state is given once time passes in it, so that those without length are left out. */
void load_advance(struct load *load, int64_t time_ns)
{
	if (load->records->wants_states && clipped(load, time_ns) > clipped(load, load->now_ns))
		give_states(load);
	load->now_ns = time_ns;
	gpu_meter_advance(&load->gpu, clipped(load, time_ns));
}

void load_count_queued(struct load *load, const struct client *client, int32_t more)
{
	struct stream_load *stream = change(load, client->engine);

	stream->queued += (uint32_t)more;
	if (client->selected)
		stream->state.depth.queued += (uint32_t)more;
}

void load_count_waiting(struct load *load, const struct engine *engine, int32_t more)
{
	change(load, engine)->state.depth.waiting += (uint32_t)more;
}

/* The GPU's meter counts operations for engines, as it only tells none from some. */
static void count_running(struct load *load, const struct client *client, int32_t more)
{
	struct stream_load *stream = change(load, client->engine);
	uint32_t more_selected = client->selected ? (uint32_t)more : 0;

	stream->running += (uint32_t)more;
	stream->selected_running += more_selected;
	if (client->engine->selected)
		gpu_meter_count(&load->gpu, (uint32_t)more, more_selected, 0);
}

struct stretch load_start(struct load *load, const struct client *client,
			  const struct request_id *request, int64_t end_ns)
{
	struct stream_load *stream = &load->streams[client->engine->index];
	struct stretch gap = { clipped(load, load->gpu_idle_since_ns),
			       clipped(load, load->now_ns) };

	if (load->gpu.busy_engines || !client->engine->selected)
		gap.start_ns = gap.end_ns;
	count_running(load, client, 1);
	/* Of work that overlaps, the one that ends last stands for all. */
	if (end_ns > stream->held_until_ns) {
		stream->held_until_ns = end_ns;
		stream->state.client = client;
		stream->state.ctx = request->ctx;
		stream->state.seqno = request->seqno;
		stream->state.lacks_launch = request->add_ns == UNKNOWN;
	}
	return gap;
}

void load_stop(struct load *load, const struct client *client)
{
	count_running(load, client, -1);
	if (client->engine->selected)
		load->gpu_idle_since_ns = load->now_ns;
}

void load_finish(struct load *load)
{
	load_advance(load, max_ns(load->now_ns, load->window.end_ns));
	for (size_t i = 0; i < load->records->overview.engine_count; i++)
		count_time(load, (uint16_t)i);
	load->records->overview.gpu = load->gpu.usage;
}
