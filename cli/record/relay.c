#include "cli/record/relay.h"

#include <poll.h>
#include <unistd.h>

#include "base/system.h"
#include "base/units.h"
#include "parse/perf/records.h"

#define PERIOD_NS (200 * NS_PER_MS)

/* If the reader has gone, the recorder must still be emptied, or it would never end. */
static void put(int fd, struct span bytes)
{
	for (ssize_t written; bytes.length && (written = write(fd, bytes.at, bytes.length)) > 0;)
		bytes = span_after(bytes, (size_t)written);
}

static void pass_on(const struct relay *relay, struct span bytes)
{
	put(relay->sinks.pipe, bytes);
	put(relay->sinks.file, bytes);
}

static struct span read_all(int fd, char *buffer)
{
	size_t length = 0;

	for (ssize_t got;
	     length < RELAY_BYTES && (got = read(fd, buffer + length, RELAY_BYTES - length)) > 0;)
		length += (size_t)got;
	return (struct span){ buffer, length };
}

/* perf writes only when it is woken, whereas ftrace would wake us for every event. */
static void wait_for_more(const struct relay *relay, int64_t *due_ns)
{
	int64_t now_ns = system_clock_ns();
	struct pollfd written = { relay->is_perf ? relay->from : -1, POLLIN, 0 };

	if (now_ns >= *due_ns) {
		put(relay->control, span_of("ping\n"));
		*due_ns = now_ns + PERIOD_NS;
	}
	poll(&written, 1, (int)((*due_ns - now_ns) / NS_PER_MS) + 1);
}

static void *run(void *self)
{
	struct relay *relay = self;
	char *buffer = memory_alloc(RELAY_BYTES);
	int64_t due_ns = 0;

	for (;;) {
		bool is_last = atomic_load(&relay->is_ending);
		struct span bytes = read_all(relay->from, buffer);
		bool is_full = bytes.length == RELAY_BYTES;

		if (relay->inserted.length && bytes.length >= PIPE_HEADER_BYTES) {
			pass_on(relay, span_clip(bytes, PIPE_HEADER_BYTES));
			pass_on(relay, relay->inserted);
			relay->inserted.length = 0;
			bytes = span_after(bytes, PIPE_HEADER_BYTES);
		}
		pass_on(relay, bytes);
		if (is_last && !is_full)
			break;
		if (!is_full)
			wait_for_more(relay, &due_ns);
	}
	free(buffer);
	return NULL;
}

bool relay_start(struct relay *relay, struct error *error)
{
	int failure = pthread_create(&relay->thread, NULL, run, relay);

	return !failure ||
	       error_trouble(error, "cannot start the recording: %s", strerror(failure));
}

void relay_end(struct relay *relay)
{
	atomic_store(&relay->is_ending, true);
	pthread_join(relay->thread, NULL);
}
