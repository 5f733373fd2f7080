#include "parse/sniff.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "parse/compute/chrome.h"
#include "parse/compute/nsys.h"
#include "parse/compute/rocpd.h"
#include "parse/dat/header.h"
#include "parse/perf/records.h"
#include "parse/perfetto/packets.h"

#define MAGIC_BYTES 16
#define SAMPLE_BYTES ((size_t)256 << 10)
#define UTF16 "text in UTF-16, as > writes it in Windows PowerShell"
#define PERF_SCRIPT "perf script --ns --show-lost-events -i"
#define THROUGH(command) "\nhint: " command " FILE | trace2stats"

static const struct {
	const char *magic, *what;
} foreign[] = {
	{ "2ELIFREP", "perf.data in the other byte order" THROUGH(PERF_SCRIPT) },
	{ "PERFFILE", "perf.data in its first format" THROUGH(PERF_SCRIPT) },
	{ "\xff\xfe", UTF16 THROUGH("iconv -f UTF-16 -t UTF-8") },
	{ "\xfe\xff", UTF16 THROUGH("iconv -f UTF-16 -t UTF-8") },
	{ "\xfd\x37zXZ", "compressed with xz" THROUGH("xzcat") },
	{ "BZh9", "compressed with bzip2" THROUGH("bzcat") },
	{ "\x04\x22\x4d\x18", "compressed with lz4" THROUGH("lz4cat") },
	{ "PK\x03\x04", "a zip archive" THROUGH("unzip -p") },
	{ "\x1f\x8b", "compressed twice" THROUGH("zstdcat") },
	{ "\x28\xb5\x2f\xfd", "compressed twice" THROUGH("zstdcat") },
	{ NSYS_REPORT_MAGIC,
	  "a report of Nsight Systems, which only nsys can read\n"
	  "hint: nsys export --type sqlite --output report.sqlite FILE && trace2stats report.sqlite" },
};

/* `what` ends with its hint. */
static const struct format *refuse(struct trace *trace, const char *what)
{
	error_no_answer(&trace->error, "unsupported", "%s is %s", trace->name, what);
	return NULL;
}

static bool is_compressed_atrace(struct span start)
{
	struct span banner = span_clip(start, 64);
	const char *found = memmem(banner.at, banner.length, "TRACE:", 6);
	struct span rest = found ? span_between(found + 6, span_end(start)) : span_of("");

	while (rest.length && (rest.at[0] == '\r' || rest.at[0] == '\n'))
		rest = span_after(rest, 1);
	/* A zlib header is a multiple of 31. */
	return rest.length > 1 && rest.at[0] == 0x78 && (0x7800 + (uint8_t)rest.at[1]) % 31 == 0;
}

const struct format *sniff_format(struct source *source, struct trace *trace)
{
	source_need(source, MAGIC_BYTES);
	if (span_starts_with(source_unread(source), PACKETS_FIRST_BYTE))
		source_need(source, PACKETS_SAMPLE_BYTES);
	if (chrome_begins(source))
		return &kineto_format;

	struct span start = source_unread(source);

	if (span_starts_with(start, PERF_MAGIC))
		return &perf_format;
	if (span_starts_with(start, DAT_MAGIC))
		return &dat_format;
	if (span_starts_with(start, SQL_MAGIC))
		return &database_format;
	if (packets_begin(start))
		return &perfetto_format;
	for (size_t i = 0; i < COUNT_OF(foreign); i++)
		if (span_starts_with(start, foreign[i].magic))
			return refuse(trace, foreign[i].what);
	if (start.length >= 4 && start.at[0] && !start.at[1] && start.at[2] && !start.at[3])
		return refuse(trace, UTF16 THROUGH("iconv -f UTF-16LE -t UTF-8"));
	if (is_compressed_atrace(start))
		return refuse(trace, "compressed atrace output\nhint: record without atrace's -z");
	trace->json_hint = chrome_misfit(start);
	return &text_format;
}

/* Enough of UTF-16 to tell an event's line. Returns the length that is left. */
static size_t drop_zeros(struct source *source)
{
	char *end = source->next;

	for (const char *byte = source->next; byte < source->end; byte++)
		if (*byte)
			*end++ = *byte;
	return (size_t)(end - source->next);
}

static bool is_trace(int fd, const char *path)
{
	struct trace *trace = trace_new(path);
	struct source source;

	source_init(&source, fd, path, &trace->error);

	const struct format *format = sniff_format(&source, trace);

	source_need(&source, SAMPLE_BYTES);

	/* PowerShell saves a baseline in UTF-16 too. No other form that is refused is ours. */
	bool utf16 = strstr(trace->error.message, UTF16);
	size_t length = utf16 ? drop_zeros(&source) : source_unread(&source).length;
	bool found = (format != &text_format && !utf16) ||
		     text_has_event_line(source.next, length, trace);

	source_release(&source);
	trace_free(trace);
	return found;
}

/* Opening a pipe could block, and reading it would take its bytes. */
static int open_plain_file(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) && status.st_size
		       ? open(path, O_RDONLY | O_CLOEXEC)
		       : -1;
}

bool sniff_is_trace(const char *path)
{
	int fd = open_plain_file(path);
	bool found = fd >= 0 && is_trace(fd, path);

	if (fd >= 0)
		close(fd);
	return found;
}

/* Empty unless it is a plain file. */
static struct span read_start(const char *path, char *bytes, size_t size)
{
	int fd = open_plain_file(path);
	ssize_t length = fd >= 0 ? read(fd, bytes, size) : 0;

	if (fd >= 0)
		close(fd);
	return (struct span){ bytes, length > 0 ? (size_t)length : 0 };
}

bool sniff_is_recording(const char *path)
{
	char bytes[MAGIC_BYTES] = { 0 };
	struct span start = read_start(path, bytes, sizeof(bytes));

	return span_starts_with(start, PERF_MAGIC) || span_starts_with(start, DAT_MAGIC);
}

bool sniff_is_our_database(const char *path)
{
	char *bytes = memory_zeroed(SAMPLE_BYTES);
	bool is_ours = rocpd_is_ours(read_start(path, bytes, SAMPLE_BYTES));

	free(bytes);
	return is_ours;
}
