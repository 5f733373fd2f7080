#include "parse/dat/header.h"

#include "parse/io/unpack.h"

#define MAX_NAME_BYTES 256
#define MAX_SECTION_BYTES ((size_t)64 << 20)
#define MIN_PAGE_BYTES 64
#define MAX_PAGE_BYTES (1 << 20)
#define MAX_EXTENTS 16384
#define SECTION_IS_COMPRESSED 1
#define KEYWORD_BYTES 10

/* A section has the number of the option that points to it. */
enum option {
	OPTION_DONE = 0,
	OPTION_DATE = 1,
	OPTION_BUFFER = 3,
	OPTION_TRACE_CLOCK = 4,
	OPTION_UNAME = 5,
	OPTION_OFFSET = 7,
	OPTION_TSC2NSEC = 14,
	OPTION_HEADER_INFO = 16,
	OPTION_FTRACE_EVENTS = 17,
	OPTION_EVENT_FORMATS = 18,
	OPTION_CMDLINES = 21,
	OPTION_BUFFER_TEXT = 22,
};

struct reading {
	struct dat_header *header;
	struct dat_file *file;
	bool has_sections; /* version 7 */
	bool names_clock;
	uint32_t sections_read; /* a bit for each */
	uint64_t page_bytes, extent_bytes, next_options;
	ARRAY(uint64_t) instances;   /* of version 6: where each one's CPUs are listed */
	struct strbuf counter_clock; /* why the clock is refused, unless an option converts it */
};

/* A place in the file, or in a section that was unpacked. After an error it gives only zeros. */
struct place {
	struct reading *reading;
	uint64_t offset; /* stays at the section's start, within one that was unpacked */
	bool unpacked;
	struct cursor cursor;
	struct bytes bytes;
};

static bool failed(const struct reading *reading)
{
	return reading->file->trace->error.status;
}

static void damaged(const struct place *place, const char *what)
{
	dat_damaged(place->reading->file, place->offset, what);
}

static void refuse(const struct reading *reading, const char *what, const char *hint)
{
	struct trace *trace = reading->file->trace;

	error_no_answer(&trace->error, "unsupported", "%s is a trace.dat %s\nhint: %s", trace->name,
			what, hint);
}

static void refuse_form(const struct reading *reading, const char *what)
{
	refuse(reading, what, "trace-cmd report -t FILE | trace2stats");
}

static void refuse_latency(const struct reading *reading)
{
	refuse(reading, "of a latency tracer, which holds only text",
	       "record without trace-cmd's -p");
}

/* The bytes are lent until the place is next used. */
static struct span take(struct place *place, uint64_t size)
{
	struct span bytes = place->unpacked ? cursor_bytes(&place->cursor, size) : span_of("");

	if (place->cursor.overrun)
		damaged(place, "a section is too short for what it says it holds");
	if (place->unpacked || failed(place->reading) ||
	    !dat_read(place->reading->file, place->offset, size, &place->bytes))
		return bytes;
	place->offset += size;
	return bytes_span(&place->bytes);
}

static uint64_t take_number(struct place *place, size_t size)
{
	return cursor_number(&(struct cursor){ take(place, size), false }, size);
}

static struct span take_sized(struct place *place)
{
	return take(place, take_number(place, 8));
}

static struct strbuf take_name(struct place *place)
{
	struct strbuf name = { 0 };

	for (char c; name.length < MAX_NAME_BYTES && (c = (char)take_number(place, 1));)
		name.text[name.length++] = c;
	return name;
}

/* The width of a page's `commit` is that of the kernel's long, which trace-cmd's need not be. */
static void read_header_info(struct place *place)
{
	take_name(place);
	place->reading->header->long_bytes =
		span_contains(take_sized(place), "commit;\toffset:8;\tsize:8;") ? 8 : 4;
	take_name(place);
	take_sized(place);
}

static void read_formats(struct place *place)
{
	for (uint64_t count = take_number(place, 4); count && !failed(place->reading); count--)
		if (!formats_read_one(&place->reading->header->formats, take_sized(place)))
			damaged(place, "an event's layout cannot be read");
}

static void read_systems(struct place *place)
{
	for (uint64_t count = take_number(place, 4); count && !failed(place->reading); count--) {
		take_name(place);
		read_formats(place);
	}
}

static void read_cmdlines(struct place *place)
{
	dat_threads_read_names(&place->reading->header->tasks, take_sized(place));
}

/* Returns the section's flags. */
static uint64_t take_section_header(struct place *place, uint64_t id)
{
	if (take_number(place, 2) != id)
		damaged(place, "a section is not where the options say");

	uint64_t flags = take_number(place, 2);

	take(place, 4 + 8);
	return flags;
}

static void read_section(struct reading *reading, uint64_t offset, enum option id,
			 void (*read)(struct place *place))
{
	struct place place = { .reading = reading, .offset = offset };
	bool compressed = take_section_header(&place, id) & SECTION_IS_COMPRESSED;
	uint64_t start = place.offset;

	place.unpacked = compressed && !failed(reading) &&
			 dat_unpack(reading->file, &start, MAX_SECTION_BYTES, &place.bytes);
	place.cursor.rest = bytes_span(&place.bytes);
	if (!failed(reading))
		read(&place);
	free(place.bytes.items);
}

static void note_clock(struct reading *reading, struct span name)
{
	static const char *const counters[] = { "counter", "uptime", "x86-tsc", "ppc-tb" };

	for (size_t i = 0; i < COUNT_OF(counters); i++)
		if (span_equals(name, counters[i]) && !reading->counter_clock.length)
			strbuf_addf(&reading->counter_clock, "whose clock, %s, does not count time",
				    counters[i]);
}

/* The extents may not hold more than the file does, so none is read many times over. */
static void add_extent(struct place *place, struct dat_extent extent)
{
	struct reading *reading = place->reading;
	uint64_t size = reading->file->size, held = dat_bytes_from(reading->file, extent.offset);

	if (!extent.size)
		return;
	reading->extent_bytes += extent.size < held ? extent.size : held;
	if (extent.page_bytes < MIN_PAGE_BYTES || extent.page_bytes > MAX_PAGE_BYTES ||
	    extent.offset > INT64_MAX / 4 || extent.size > INT64_MAX / 4 ||
	    reading->extent_bytes > size || reading->header->extents.count == MAX_EXTENTS)
		damaged(place, "the place or the size of a CPU's pages is impossible");
	else
		ARRAY_PUSH(reading->header->extents) = extent;
}

static void read_buffer_option(struct place *place, struct cursor *option)
{
	struct place data = { .reading = place->reading, .offset = cursor_number(option, 8) };
	struct dat_extent extent = {
		.compressed = take_section_header(&data, OPTION_BUFFER) & SECTION_IS_COMPRESSED,
	};

	free(data.bytes.items);
	cursor_string(option);
	note_clock(place->reading, cursor_string(option));
	extent.page_bytes = (size_t)cursor_number(option, 4);
	for (uint64_t cpus = cursor_number(option, 4); cpus && !option->overrun; cpus--) {
		extent.cpu = (uint32_t)cursor_number(option, 4);
		extent.offset = cursor_number(option, 8);
		extent.size = cursor_number(option, 8);
		add_extent(place, extent);
	}
}

static uint64_t read_offset(struct span option)
{
	char text[32];

	span_copy_to(text, sizeof(text), option);
	return (uint64_t)strtoll(text, NULL, 0);
}

/* The words are the system, the host, the release and the machine. */
static void read_uname(struct trace *trace, struct span words)
{
	span_take(&words, ' ');
	span_take(&words, ' ');
	trace_set_kernel(trace, span_take(&words, ' '));
}

static void read_option(struct place *place, uint64_t id, struct span bytes)
{
	static void (*const sections[])(struct place * place) = {
		[OPTION_HEADER_INFO] = read_header_info,
		[OPTION_FTRACE_EVENTS] = read_formats,
		[OPTION_EVENT_FORMATS] = read_systems,
		[OPTION_CMDLINES] = read_cmdlines,
	};
	struct reading *reading = place->reading;
	struct dat_clock *clock = &reading->header->clock;
	struct cursor option = { bytes, false };

	reading->names_clock |= id == OPTION_TRACE_CLOCK;
	if (id == OPTION_DATE || id == OPTION_OFFSET) {
		clock->offset_ns += read_offset(bytes) * (id == OPTION_DATE ? NS_PER_US : 1);
	} else if (id == OPTION_TSC2NSEC) {
		clock->multiplier = (uint32_t)cursor_number(&option, 4);
		clock->shift = (uint32_t)cursor_number(&option, 4);
	} else if (id == OPTION_UNAME) {
		read_uname(reading->file->trace, bytes);
	} else if (id == DAT_SAVED_TGIDS) {
		dat_threads_read_pids(&reading->header->tasks, bytes);
	} else if (id == OPTION_BUFFER && !reading->has_sections) {
		ARRAY_PUSH(reading->instances) = cursor_number(&option, 8);
	} else if (id == OPTION_BUFFER) {
		read_buffer_option(place, &option);
	} else if (id == OPTION_BUFFER_TEXT) {
		refuse_latency(reading);
	} else if (reading->has_sections && id < COUNT_OF(sections) && sections[id] &&
		   !(reading->sections_read & UINT32_C(1) << id)) {
		reading->sections_read |= UINT32_C(1) << id;
		read_section(reading, cursor_number(&option, 8), (enum option)id, sections[id]);
	}
	if (option.overrun || clock->shift > 32 || reading->instances.count > MAX_EXTENTS)
		damaged(place, "an option is impossible");
}

static void read_options(struct place *place)
{
	for (uint64_t id; (id = take_number(place, 2)) != OPTION_DONE && !failed(place->reading);)
		read_option(place, id, take(place, take_number(place, 4)));
}

static void read_option_section(struct place *place)
{
	read_options(place);
	take(place, 4);
	place->reading->next_options = take_number(place, 8);
}

static void read_version_7(struct place *place)
{
	struct reading *reading = place->reading;
	struct strbuf compression = take_name(place);

	if (!strcmp(compression.text, "zstd"))
		reading->file->unpacker = unpack_new(PACKING_ZSTD);
	else if (!strcmp(compression.text, "zlib"))
		reading->file->unpacker = unpack_new(PACKING_GZIP);
	else if (strcmp(compression.text, "none") != 0)
		refuse_form(reading, "that is compressed with neither zstd nor zlib");
	take_name(place);
	/* trace-cmd fills this in last. */
	reading->next_options = take_number(place, 8);
	if (!reading->next_options)
		dat_cut_short(reading->file);
	for (uint64_t offset; (offset = reading->next_options) && !failed(reading);) {
		read_section(reading, offset, OPTION_DONE, read_option_section);
		if (reading->next_options && reading->next_options <= offset)
			dat_damaged(reading->file, offset,
				    "the sections of options lead backwards");
	}
}

static bool is_keyword(struct span bytes, const char *keyword)
{
	return bytes.length == KEYWORD_BYTES && !memcmp(bytes.at, keyword, KEYWORD_BYTES);
}

static void read_flyrecord(struct place *place, struct span keyword, uint64_t cpus)
{
	struct reading *reading = place->reading;

	if (is_keyword(keyword, "latency  "))
		refuse_latency(reading);
	if (!is_keyword(keyword, "flyrecord") || cpus > MAX_CPUS)
		damaged(place, "the list of CPUs is missing or impossible");
	for (uint32_t cpu = 0; cpu < cpus && !failed(reading); cpu++) {
		struct dat_extent extent = { .cpu = cpu,
					     .page_bytes = (size_t)reading->page_bytes };

		extent.offset = take_number(place, 8);
		extent.size = take_number(place, 8);
		add_extent(place, extent);
	}
}

static void read_version_6(struct place *place)
{
	struct reading *reading = place->reading;

	read_header_info(place);
	read_formats(place);
	read_systems(place);
	/* The kernel's symbols and the formats of printk. */
	for (size_t i = 0; i < 2; i++) {
		uint64_t size = take_number(place, 4);

		place->offset += size;
	}
	read_cmdlines(place);

	uint64_t cpus = take_number(place, 4);
	struct span keyword = take(place, KEYWORD_BYTES);

	if (is_keyword(keyword, "options  ")) {
		read_options(place);
		keyword = take(place, KEYWORD_BYTES);
	}
	read_flyrecord(place, keyword, cpus);
	if (reading->names_clock) {
		struct span clocks = take_sized(place);

		span_take(&clocks, '[');
		note_clock(reading, span_take(&clocks, ']'));
	}
	for (size_t i = 0; i < reading->instances.count; i++) {
		place->offset = reading->instances.items[i];
		if (dat_holds(reading->file, place->offset, KEYWORD_BYTES + cpus * 16))
			read_flyrecord(place, take(place, KEYWORD_BYTES), cpus);
		else
			trace_cut_short(reading->file->trace, reading->file->size);
	}
}

/* Only --trace writes this, and its files have the layouts of just the events that were on. */
static void read_appended_tgids(struct place *place)
{
	struct dat_file *file = place->reading->file;
	struct dat_header *header = place->reading->header;
	uint64_t end = file->size - 8 - sizeof(DAT_TGIDS_MARK);
	size_t position = 0;

	place->offset = end;

	uint64_t start = take_number(place, 8);
	struct span mark = take(place, sizeof(DAT_TGIDS_MARK));

	if (failed(place->reading) || memcmp(mark.at, DAT_TGIDS_MARK, mark.length) != 0)
		return;
	place->offset = start;
	take_section_header(place, DAT_SAVED_TGIDS);
	dat_threads_read_pids(&header->tasks, take(place, end - place->offset));
	for (const struct tracepoint *each; (each = map_next(&header->formats.by_id, &position));)
		trace_list_event(file->trace, each->type);
}

bool dat_header_read(struct dat_header *header, struct dat_file *file)
{
	struct reading reading = { .header = header, .file = file };
	struct place place = { .reading = &reading, .offset = strlen(DAT_MAGIC) };
	struct strbuf version = take_name(&place);

	if (take_number(&place, 1) != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
		refuse_form(&reading, "in the other byte order");
	header->long_bytes = take_number(&place, 1) == 4 ? 4 : 8;
	reading.page_bytes = take_number(&place, 4);
	reading.has_sections = !strcmp(version.text, "7");
	if (reading.has_sections)
		read_version_7(&place);
	else if (!strcmp(version.text, "6"))
		read_version_6(&place);
	else
		refuse_form(&reading, "of neither version 6 nor 7");
	if (reading.counter_clock.length && !header->clock.multiplier)
		refuse(&reading, reading.counter_clock.text, "record with trace-cmd's -C mono");
	read_appended_tgids(&place);
	free(place.bytes.items);
	free(reading.instances.items);
	return !failed(&reading);
}

void dat_header_release(struct dat_header *header)
{
	formats_release(&header->formats);
	tasks_release(&header->tasks);
	free(header->extents.items);
}
