#include "cli/record/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/system.h"
#include "base/units.h"
#include "cli/record/process.h"
#include "parse/perf/records.h"

#define PERIOD_NS (200 * NS_PER_MS)
#define LAST_WAIT_MS 3000

/* A reader that has asked for the end, and reads no more, must not keep the probes in place. */
static bool await_reader(const struct relay *relay)
{
	struct pollfd awaited[] = { { relay->sinks.pipe, POLLOUT, 0 },
				    { relay->channel, POLLRDHUP, 0 } };

	return poll(awaited, 2, -1) > 0 && poll(awaited, 1, LAST_WAIT_MS) > 0;
}

/* Returns the errno of a failure, or 0. */
static int put(const struct relay *relay, int fd, struct span bytes)
{
	while (bytes.length) {
		ssize_t written = write(fd, bytes.at, bytes.length);

		if (written > 0)
			bytes = span_after(bytes, (size_t)written);
		else if (errno != EAGAIN || !await_reader(relay))
			return errno;
	}
	return 0;
}

/* If a sink has failed, the recorder must still be emptied, or it would never end. */
static void pass_on(struct relay *relay, struct span bytes)
{
	if (!relay->pipe_failure)
		relay->pipe_failure = put(relay, relay->sinks.pipe, bytes);
	if (!relay->file_failure && relay->sinks.file >= 0)
		relay->file_failure = put(relay, relay->sinks.file, bytes);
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
	struct pollfd written = { relay->control >= 0 ? relay->from : -1, POLLIN, 0 };

	if (now_ns >= *due_ns) {
		(void)!write(relay->control, "ping\n", strlen("ping\n"));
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
	fcntl(relay->sinks.pipe, F_SETFL, O_NONBLOCK);

	int failure = pthread_create(&relay->thread, NULL, run, relay);

	return !failure || process_cannot_record(error, failure);
}

void relay_end(struct relay *relay, struct error *error)
{
	atomic_store(&relay->is_ending, true);
	pthread_join(relay->thread, NULL);
	if (relay->file_failure)
		error_trouble(
			error,
			"cannot write the file of --keep, which lacks its end: %s\nhint: make room, or write elsewhere",
			strerror(relay->file_failure));
	else if (relay->pipe_failure == EAGAIN)
		error_trouble(error, "the end of the recording was dropped, as nobody read it");
}
