#include "parse/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "parse/io/readahead.h"
#include "parse/sniff.h"

/* A thread costs about as much as reading this. */
#define THREAD_PAYS_FROM_BYTES (1 << 20)

struct reader {
	struct trace *trace;
	struct source source;
	const struct format *format;
	void *state;
	uint64_t total_bytes;
	struct readahead *readahead;
	struct batch batch;
};

static void explain_folder(int fd, const char *path, struct error *error)
{
	if (faccessat(fd, "data", F_OK, 0))
		error_trouble(error, "%s is a folder\nhint: name a trace file", path);
	else
		error_no_answer(error, "unsupported",
				"%s is a folder from perf record --threads\n"
				"hint: perf script --ns --show-lost-events -i FOLDER | trace2stats",
				path);
}

int reader_open_input(const char *path, struct error *error)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	struct stat status;

	if (fd < 0) {
		error_trouble(
			error, "cannot open %s: %s%s", path, strerror(errno),
			errno == EACCES
				? "\nhint: perf writes its file for root alone; use sudo, or chown the file"
				: "");
		return -1;
	}
	if (isatty(fd))
		error_trouble(error, "no trace to read: the input is a terminal\n"
				     "hint: perf script | trace2stats, or trace2stats FILE\n"
				     "hint: to record, as root: trace2stats --trace COMMAND\n"
				     "hint: trace2stats --help lists the options");
	else if (!fstat(fd, &status) && S_ISDIR(status.st_mode))
		explain_folder(fd, path, error);
	else
		return fd;
	close(fd);
	return -1;
}

static void fill(void *self, struct batch *batch)
{
	struct reader *reader = self;

	batch->count = 0;
	batch->live = false;
	batch->last = reader->trace->error.status;
	if (!batch->last)
		reader->format->fill(reader->state, batch);
	batch->bytes_read = reader->source.bytes_read;
	batch->silent_ns = reader->source.silent_ns;
	if (batch->last && reader->source.cut_short)
		trace_cut_short(reader->trace, source_offset(&reader->source));
	if (batch->last)
		source_check_size(&reader->source);
	batch->listed_kinds = reader->trace->listed_kinds;
	batch->cut_short = reader->trace->cut_short;
	batch->coverage = reader->trace->coverage;
	batch->newest_task = reader->trace->catalog.newest_task;
}

struct reader *reader_new(int fd, struct trace *trace)
{
	struct reader *reader = memory_zeroed(sizeof(*reader));
	reader->trace = trace;
	source_init(&reader->source, fd, trace->name, &trace->error);
	reader->format = sniff_format(&reader->source, trace);
	if (reader->format)
		reader->state = reader->format->open(&reader->source, trace);
	reader->total_bytes = source_size(&reader->source);
	/* Only a file: a thread that is blocked on a pipe could not be stopped. */
	if (reader->total_bytes >= THREAD_PAYS_FROM_BYTES && !trace->is_live)
		reader->readahead = readahead_start(fill, reader, &trace->error);
	return reader;
}

struct batch *reader_next(struct reader *reader)
{
	if (reader->readahead)
		return readahead_next(reader->readahead);
	fill(reader, &reader->batch);
	return &reader->batch;
}

uint64_t reader_total_bytes(const struct reader *reader)
{
	return reader->total_bytes;
}

void reader_free(struct reader *reader)
{
	if (!reader)
		return;
	readahead_stop(reader->readahead);
	if (reader->state)
		reader->format->close(reader->state);
	source_release(&reader->source);
	free(reader);
}
