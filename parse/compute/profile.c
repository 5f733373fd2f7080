#include "parse/compute/profile.h"

#include <inttypes.h>

#include "base/hardware.h"
#include "base/strbuf.h"

#define MAX_NAME_BYTES 65536
#define MAX_THREADS 100000

/* A start at 0 stands for none if all others are later than this. */
#define FAR_FROM_ZERO_NS (10 * NS_PER_S)

/* An index plus one, so that 0 marks a new key. */
static uint32_t *place_of(struct map *indexes, uint64_t a, uint64_t b)
{
	return map_obtain(indexes, a, b, sizeof(uint32_t));
}

uint32_t compute_name(struct compute_profile *profile, struct span name)
{
	name = span_clip(name, MAX_NAME_BYTES);

	uint32_t *place = place_of(&profile->name_indexes, span_hash(name), name.length);

	if (!*place) {
		char *valid = span_to_utf8(name);

		ARRAY_PUSH(profile->names) = memory_copy_string(valid);
		*place = (uint32_t)profile->names.count;
		free(valid);
	}
	return *place - 1;
}

static const char *lasting(struct compute_profile *profile, struct span text)
{
	uint32_t index = compute_name(profile, text);

	return profile->names.items[index];
}

/* Early profiles give a pthread_t for a tid, whose low bits still tell the threads apart. */
static int32_t narrowed(int64_t id)
{
	return id < 0 ? -1 : (int32_t)(id & INT32_MAX);
}

uint32_t compute_thread(struct compute_profile *profile, int64_t pid, int64_t tid)
{
	struct host_thread thread = { narrowed(pid), narrowed(tid) };
	uint32_t *place =
		place_of(&profile->thread_indexes, (uint32_t)thread.pid, (uint32_t)thread.tid);

	if (!*place) {
		ARRAY_PUSH(profile->threads) = thread;
		*place = (uint32_t)profile->threads.count;
	}
	if (profile->threads.count > MAX_THREADS)
		error_no_answer(profile->error, "limit",
				"the profile passes the limit of %d threads\n"
				"hint: profile for a shorter time",
				MAX_THREADS);
	return *place - 1;
}

uint16_t compute_stream(struct compute_profile *profile, struct stream_key key,
			const struct gpu_stream *names)
{
	uint32_t *place =
		place_of(&profile->stream_indexes, (uint64_t)key.device, (uint64_t)key.number);

	if (*place)
		return (uint16_t)(*place - 1);
	if (profile->streams.count == MAX_ENGINES)
		return error_no_answer(profile->error, "limit",
				       "the profile passes the limit of %d streams with work\n"
				       "hint: profile fewer GPUs or processes at a time",
				       MAX_ENGINES);

	struct strbuf device = { 0 }, name = { 0 };

	strbuf_addf(&device, "gpu%" PRId64, key.device);
	strbuf_addf(&name, "stream%" PRId64, key.number);
	ARRAY_PUSH(profile->streams) = (struct gpu_stream){
		lasting(profile, span_of(names ? names->device : device.text)),
		lasting(profile, span_of(names ? names->name : name.text)),
		names && names->accuracy ? lasting(profile, span_of(names->accuracy)) : NULL,
	};
	*place = (uint32_t)profile->streams.count;
	return (uint16_t)(*place - 1);
}

void compute_name_thread(struct compute_profile *profile, int64_t pid, int64_t tid,
			 struct span name)
{
	if (name.length && pid >= 0)
		map_put(&profile->thread_names, (uint32_t)narrowed(pid), (uint32_t)narrowed(tid),
			(void *)lasting(profile, name));
}

const char *compute_thread_name(const struct compute_profile *profile, struct host_thread thread)
{
	const char *own =
		map_get(&profile->thread_names, (uint32_t)thread.pid, (uint32_t)thread.tid);

	return own ? own : map_get(&profile->thread_names, (uint32_t)thread.pid, (uint32_t)-1);
}

static void cover(struct compute_profile *profile, int64_t start_ns, int64_t end_ns)
{
	if (start_ns && (!profile->first_ns || start_ns < profile->first_ns))
		profile->first_ns = start_ns;
	profile->last_ns = max_ns(profile->last_ns, end_ns);
}

void compute_add_operation(struct compute_profile *profile, struct operation operation)
{
	cover(profile, operation.start_ns, operation.end_ns);
	ARRAY_PUSH(profile->operations) = operation;
}

void compute_add_call(struct compute_profile *profile, struct sync_call call, bool waits)
{
	if (!compute_is_interval(call.start_ns, call.end_ns))
		return;
	cover(profile, call.start_ns, call.end_ns);
	if (waits)
		ARRAY_PUSH(profile->syncs) = call;
	else if (call.correlation >= 0)
		ARRAY_PUSH(profile->calls) =
			(struct api_call){ call.correlation, call.start_ns,
					   profile->threads.items[call.thread].pid, call.thread };
}

void compute_add_span(struct compute_profile *profile, struct host_span span)
{
	if (!compute_is_interval(span.start_ns, span.end_ns))
		return;
	cover(profile, span.start_ns, span.end_ns);
	ARRAY_PUSH(profile->spans) = span;
}

bool compute_call_waits(struct span function)
{
	return span_contains(function, "Synchronize") || span_equals(function, "urQueueFinish") ||
	       span_equals(function, "urEventWait");
}

void compute_add_synced_stream(struct compute_profile *profile, int64_t pid, int64_t correlation,
			       struct stream_key key)
{
	if (correlation >= 0)
		*(struct stream_key *)map_obtain(&profile->synced_streams, (uint64_t)correlation,
						 (uint32_t)narrowed(pid), sizeof(key)) = key;
}

int32_t compute_synced_stream(const struct compute_profile *profile, const struct sync_call *sync)
{
	const struct stream_key *key =
		map_get(&profile->synced_streams, (uint64_t)sync->correlation,
			(uint32_t)profile->threads.items[sync->thread].pid);

	if (!key)
		key = map_get(&profile->synced_streams, (uint64_t)sync->correlation, (uint32_t)-1);

	const uint32_t *place = key ? map_get(&profile->stream_indexes, (uint64_t)key->device,
					      (uint64_t)key->number)
				    : NULL;

	return place ? (int32_t)*place - 1 : -1;
}

uint64_t compute_drop_untimed(struct compute_profile *profile)
{
	size_t kept = 0, count = profile->operations.count;

	if (profile->first_ns < FAR_FROM_ZERO_NS)
		return 0;
	FOR_EACH(const struct operation, operation, profile->operations)
		if (operation->start_ns)
			profile->operations.items[kept++] = *operation;
	profile->operations.count = kept;
	FOR_EACH(struct api_call, call, profile->calls)
		if (!call->start_ns)
			call->correlation = UNKNOWN;
	profile->unreadable_work += count - kept;
	return count - kept;
}

void compute_shift(struct compute_profile *profile, int64_t by_ns)
{
	FOR_EACH(struct operation, operation, profile->operations) {
		operation->start_ns += by_ns;
		operation->end_ns += by_ns;
	}
	FOR_EACH(struct api_call, call, profile->calls)
		call->start_ns += by_ns;
	FOR_EACH(struct sync_call, sync, profile->syncs) {
		sync->start_ns += by_ns;
		sync->end_ns += by_ns;
	}
	FOR_EACH(struct host_span, span, profile->spans) {
		span->start_ns += by_ns;
		span->end_ns += by_ns;
	}
	profile->first_ns += by_ns;
	profile->last_ns += by_ns;
}

void compute_free(struct compute_profile *profile)
{
	if (!profile)
		return;
	FOR_EACH(char *, name, profile->names)
		free(*name);
	free(profile->names.items);
	free(profile->threads.items);
	free(profile->streams.items);
	free(profile->operations.items);
	free(profile->calls.items);
	free(profile->syncs.items);
	free(profile->spans.items);
	map_release(&profile->name_indexes, free);
	map_release(&profile->thread_indexes, free);
	map_release(&profile->stream_indexes, free);
	map_release(&profile->thread_names, NULL);
	map_release(&profile->synced_streams, free);
	free(profile);
}
