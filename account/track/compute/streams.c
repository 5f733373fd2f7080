#include "account/track/compute/streams.h"

#include "account/filters.h"

#define MAX_CONTEXTS 4096

static void add_threads(struct gpu_streams *streams, const struct compute_profile *profile,
			struct records *records)
{
	FOR_EACH(const struct host_thread, host, profile->threads) {
		const struct thread *thread = NULL;

		if (host->pid >= 0 || host->tid >= 0) {
			thread = threads_add(&records->threads, host->tid, host->pid,
					     compute_thread_name(profile, *host));
			thread->process->has_selected_thread |=
				selection_takes_thread(records->overview.selection, thread);
			if (!thread->process->name)
				thread->process->name = compute_thread_name(
					profile, (struct host_thread){ host->pid, -1 });
		}
		ARRAY_PUSH(streams->threads) = thread;
	}
}

static enum accuracy accuracy_of(const struct gpu_stream *stream)
{
	for (enum accuracy accuracy = 0; stream->accuracy && accuracy < ACCURACY_MEASURED;
	     accuracy++)
		if (!strcmp(stream->accuracy, accuracy_names[accuracy]))
			return accuracy;
	return ACCURACY_MEASURED;
}

/* Equal names of a profile have one address. */
static struct device *obtain_device(struct overview *overview, const struct gpu_stream *stream,
				    const struct compute_profile *profile)
{
	uint16_t index = 0;

	while (overview->devices[index].name && overview->devices[index].name != stream->device)
		index++;
	overview->several_gpus |= index > 0;
	overview->devices[index] = (struct device){
		.index = index,
		.name = stream->device,
		.accuracy = accuracy_of(stream),
		.doubts = DOUBT_BIT(DOUBT_NO_READY_TIMES) | DOUBT_BIT(DOUBT_OTHER_PROCESSES),
		.is_profiled = true,
		.shows_submits = true,
		.shows_wait_begins = profile->syncs.count,
		.shows_wait_ends = profile->syncs.count,
	};
	if (accuracy_of(stream) == ACCURACY_UPPER_BOUND)
		overview->devices[index].doubts |= DOUBT_BIT(DOUBT_NO_DISPATCHES);
	return &overview->devices[index];
}

static void add_engines(struct gpu_streams *streams, const struct compute_profile *profile,
			struct overview *overview)
{
	FOR_EACH(const struct gpu_stream, stream, profile->streams) {
		const struct device *device = obtain_device(overview, stream, profile);
		const char *class_name = ARRAY_PUSH(streams->class_names) =
			hardware_class_of(stream->name);
		const char *number = stream->name + strlen(class_name);
		uint16_t index = (uint16_t)overview->engine_count++;

		overview->engines[index] = (struct engine){
			.index = index,
			.device = device,
			.short_name = stream->name,
			.full_name = memory_printf("%s/%s", device->name, stream->name),
			.class_name = class_name,
			.ring = strcmp(class_name, "stream") ? stream->name : number,
			.class_instance = "",
			.is_virtual = strstr(stream->name, ANY_ENGINE),
			.doubts = device->doubts,
		};
	}
	for (size_t i = 0; i < overview->engine_count; i++) {
		struct engine *engine = &overview->engines[i];

		engine->name = overview->several_gpus ? engine->full_name : engine->short_name;
		filters_use_engine(overview->selection, engine);
	}
}

static uint32_t obtain_context(struct gpu_streams *streams, struct engine *engine, int32_t pid)
{
	uint32_t *ctx =
		map_obtain(&streams->context_indexes, (uint32_t)pid, engine->index, sizeof(*ctx));

	if (!*ctx) {
		ARRAY_PUSH(streams->contexts) = (struct stream_context){ engine, .pid = pid };
		*ctx = (uint32_t)streams->contexts.count;
	}
	return *ctx - 1;
}

static void add_client(struct gpu_streams *streams, const struct operation *operation, int32_t pid,
		       struct overview *overview)
{
	struct engine *engine = &overview->engines[operation->stream];
	const struct thread *thread = streams->threads.items[operation->thread];
	struct stream_client *client = map_add_zeroed(&streams->clients, operation->thread,
						      operation->stream, sizeof(*client));

	*client = (struct stream_client){ { thread, engine, (uint32_t)overview->clients.count,
					    selection_takes_thread(overview->selection, thread) },
					  obtain_context(streams, engine, pid) };
	ARRAY_PUSH(overview->clients) = &client->client;
}

bool streams_add_all(struct gpu_streams *streams, const struct compute_profile *profile,
		     struct records *records, struct error *error)
{
	struct overview *overview = &records->overview;

	add_threads(streams, profile, records);
	add_engines(streams, profile, overview);
	FOR_EACH(const struct operation, operation, profile->operations) {
		uint16_t device = overview->engines[operation->stream].device->index;

		overview->devices[device].shows_adds |= operation->launch_ns != UNKNOWN;
		if (!streams_client(streams, operation))
			add_client(streams, operation,
				   profile->threads.items[operation->thread].pid, overview);
	}
	return streams->contexts.count <= MAX_CONTEXTS ||
	       error_no_answer(error, "limit",
			       "the profile passes the limit of %d pairs of process and stream\n"
			       "hint: profile fewer processes at a time",
			       MAX_CONTEXTS);
}

void streams_release(struct gpu_streams *streams)
{
	free(streams->threads.items);
	free(streams->contexts.items);
	map_release(&streams->clients, free);
	map_release(&streams->context_indexes, free);
	names_release(&streams->class_names);
}
