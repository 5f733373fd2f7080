#include "cli/live/catches.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/sorted.h"
#include "cli/live/catch_files.h"
#include "emit/diagnostics.h"

/* The frames before a late one tell what is usual, when the catch is read again. */
#define BEFORE_NS (3 * NS_PER_S)
#define AFTER_NS NS_PER_S
#define BY_HAND_NS (10 * NS_PER_S)

/* Late frames that lie closer than the first are one burst, which ends after the second. */
#define BURST_GAP_NS (2 * NS_PER_S)
#define LONGEST_BURST_NS (10 * NS_PER_S)

/* A frame is told only at its end, so a longer one than this cannot be caught. */
#define HELD_NS (60 * NS_PER_S)

#define MAX_WRITERS 2

struct burst {
	struct stretch when, worst;
	char *name;
};

struct catches {
	const struct options *options;
	struct analysis *analysis;
	void (*kept)(void *self, const char *path);
	void *self;
	struct flight flight;
	int64_t settled_ns;
	ARRAY(struct burst) bursts;
	ARRAY(struct catch_files) writing, done; /* the oldest first; the worst first */
	bool reads_keys;
};

static volatile sig_atomic_t is_asked_by_hand;

static void ask_by_hand(int signal_number)
{
	(void)signal_number;
	is_asked_by_hand = true;
}

struct catches *catches_new(const struct options *options, struct analysis *analysis,
			    void (*kept)(void *self, const char *path), void *self)
{
	if (!catch_files_check(options->catch_folder, analysis->error))
		return NULL;

	/* A traced command may want the keys for itself. */
	struct catches *catches = MEMORY_NEW(struct catches, options, analysis, kept, self,
					     .reads_keys = options->command && !*options->command &&
							   isatty(STDIN_FILENO));

	analysis->trace->flight = &catches->flight;
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = ask_by_hand, .sa_flags = SA_RESTART },
		  NULL);
	if (catches->reads_keys)
		diagnostics_note("Enter catches the last seconds by hand");
	return catches;
}

void catches_see_frame(struct catches *catches, const struct frame *frame, const char *time)
{
	ARRAY_PUSH(catches->bursts) =
		(struct burst){ frame->when, frame->when,
				memory_printf("%s-%s", time, frame->stream->name) };
}

void catches_see_progress(struct catches *catches, int64_t time_ns)
{
	catches->settled_ns = max_ns(catches->settled_ns, time_ns);
}

/* One that was made by hand has no rank, and stays. */
static void take_oldest_written(struct catches *catches)
{
	struct catch_files files = catches->writing.items[0];

	ARRAY_DROP(catches->writing, 1);
	if (files.shown)
		catches->kept(catches->self, files.shown);
	if (!files.shown || !files.rank) {
		catch_files_release(&files);
		return;
	}
	ARRAY_PUSH(catches->done) = files;
	SORT_BY(catches->done.items, catches->done.count, rank, DESCENDING);
	if (catches->done.count > catches->options->reports.top) {
		catch_files_remove(&catches->done.items[--catches->done.count]);
		catch_files_release(&catches->done.items[catches->done.count]);
	}
}

static void collect(struct catches *catches, size_t most_left)
{
	while (catches->writing.count &&
	       catch_files_are_done(catches->writing.items, catches->writing.count > most_left))
		take_oldest_written(catches);
}

static void start(struct catches *catches, const char *name, struct stretch when,
		  struct stretch worst)
{
	collect(catches, MAX_WRITERS - 1);
	ARRAY_PUSH(catches->writing) = catch_files_start(&(struct catch_order){
		catches->options, &catches->flight, catches->analysis->symbols.recording_start,
		name, when, worst });
}

static bool is_among_worst(const struct catches *catches, int64_t duration_ns)
{
	uint64_t worse = 0;

	FOR_EACH(const struct catch_files, files, catches->done)
		worse += files->rank >= duration_ns;
	FOR_EACH(const struct catch_files, files, catches->writing)
		worse += files->rank >= duration_ns;
	return worse < catches->options->reports.top;
}

static void catch_burst(struct catches *catches, const struct burst *burst)
{
	if (!is_among_worst(catches, stretch_length(burst->worst)))
		return;
	if (burst->worst.start_ns <= catches->flight.gone_ns)
		diagnostics_note("%s is not kept, as its start is no longer in memory",
				 burst->name);
	else
		start(catches, burst->name,
		      (struct stretch){ burst->when.start_ns - BEFORE_NS,
					burst->when.end_ns + AFTER_NS },
		      burst->worst);
}

/* Takes over the later one's name. */
static void join(struct burst *burst, struct burst *later)
{
	bool is_worse = stretch_length(later->worst) > stretch_length(burst->worst);

	burst->when.end_ns = max_ns(burst->when.end_ns, later->when.end_ns);
	free(is_worse ? burst->name : later->name);
	if (is_worse) {
		burst->worst = later->worst;
		burst->name = later->name;
	}
}

/* The streams' frames come in no common order. All bursts but the last are over. */
static void catch_ended_bursts(struct catches *catches)
{
	struct burst *bursts = catches->bursts.items;
	size_t count = 0, ended = 0;

	SORT_BY(bursts, catches->bursts.count, when.start_ns, ASCENDING);
	for (size_t i = 0; i < catches->bursts.count; i++) {
		struct burst *last = count ? &bursts[count - 1] : NULL, *next = &bursts[i];

		if (last && next->when.start_ns - last->when.end_ns < BURST_GAP_NS &&
		    next->when.start_ns - last->when.start_ns < LONGEST_BURST_NS)
			join(last, next);
		else
			bursts[count++] = *next;
	}
	catches->bursts.count = count;
	for (; ended < count && (ended + 1 < count ||
				 catches->settled_ns - bursts[ended].when.end_ns >= BURST_GAP_NS);
	     ended++) {
		catch_burst(catches, &bursts[ended]);
		free(bursts[ended].name);
	}
	if (ended)
		ARRAY_DROP(catches->bursts, ended);
}

/* In the background, reading the terminal would stop us. */
static bool has_key(const struct catches *catches)
{
	char line[256];

	return catches->reads_keys && tcgetpgrp(STDIN_FILENO) == getpgrp() &&
	       poll(&(struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN }, 1, 0) > 0 &&
	       read(STDIN_FILENO, line, sizeof(line)) > 0;
}

void catches_go_on(struct catches *catches, int64_t newest_ns, const char *time)
{
	if (!catches->flight.kind) {
		if (newest_ns)
			error_trouble(
				catches->analysis->error,
				"--catch cuts only perf.data and text\n"
				"hint: use --live, and then --html with --from and --to; trace-cmd report -t -l makes text of a trace.dat");
		return;
	}
	if (has_key(catches) || is_asked_by_hand) {
		char *name = memory_printf("%s-by-hand", time);

		is_asked_by_hand = false;
		start(catches, name, (struct stretch){ newest_ns - BY_HAND_NS, newest_ns },
		      (struct stretch){ 0 });
		free(name);
	}
	catch_ended_bursts(catches);
	collect(catches, MAX_WRITERS);
	flight_forget(&catches->flight, catches->settled_ns - HELD_NS);
}

void catches_finish(struct catches *catches)
{
	catches->settled_ns = INT64_MAX;
	if (catches->flight.kind)
		catch_ended_bursts(catches);
	collect(catches, 0);
}

void catches_free(struct catches *catches)
{
	if (!catches)
		return;
	FOR_EACH(struct burst, burst, catches->bursts)
		free(burst->name);
	FOR_EACH(struct catch_files, files, catches->done)
		catch_files_release(files);
	free(catches->bursts.items);
	free(catches->writing.items);
	free(catches->done.items);
	flight_release(&catches->flight);
	free(catches);
}
