#include "parse/perfetto/session.h"

#include <inttypes.h>

/* TraceConfig, and the data sources in it. */
enum {
	CONFIG_DATA_SOURCE = 2,
	CONFIG_WRITE_INTO_FILE = 8,
	DATA_SOURCE_CONFIG = 1,
	DATA_SOURCE_NAME = 1,
	DATA_SOURCE_BUFFER = 2,
	DATA_SOURCE_FTRACE = 100,
	FTRACE_CONFIG_EVENT = 1,
};

/* FtraceStats, and the CPUs in it. */
enum {
	FTRACE_STATS_PHASE = 1,
	FTRACE_STATS_CPU = 2,
	FTRACE_STATS_UNKNOWN_EVENT = 6,
	FTRACE_STATS_FAILED_EVENT = 7,
	FTRACE_STATS_PARSE_ERROR = 9,
	PHASE_START = 1,
	CPU_OVERRUN = 3,
	CPU_COMMIT_OVERRUN = 4,
	CPU_DROPPED_EVENTS = 8,
};

/* TraceStats, and the buffers in it. */
enum {
	TRACE_STATS_BUFFER = 1,
	BUFFER_CHUNKS_OVERWRITTEN = 3,
	BUFFER_CHUNKS_DISCARDED = 18,
};

/* TracingServiceEvent and SystemInfo. */
enum {
	SERVICE_TRACING_STARTED = 2,
	SERVICE_READ_COMPLETED = 4,
	SYSTEM_UTSNAME = 1,
	UTSNAME_RELEASE = 3,
};

static const struct {
	enum packet_field kind;
	const char *name;
} contents[CONTENT_KINDS] = {
	{ PACKET_RENDER_STAGE, "render stages" },
	{ PACKET_GPU_COUNTERS, "GPU counters" },
	{ PACKET_FRAME_TIMELINE, "FrameTimeline events" },
	{ PACKET_TRACK_EVENT, "track events" },
	{ PACKET_CHROME_EVENTS, "Chrome events" },
	{ PACKET_PERF_SAMPLE, "stack samples" },
	{ PACKET_HEAP_PROFILE, "heap profiles" },
	{ PACKET_ANDROID_LOG, "Android logs" },
	{ PACKET_SYSTEM_STATS, "system statistics" },
	{ PACKET_PROCESS_STATS, "process statistics" },
};

/* `name` may start with its group. */
static const struct event_type *find_event(struct span name)
{
	struct span group = span_take(&name, '/');

	return decode_find(name.length ? name : group);
}

static void add_configured(struct session *session, const struct event_type *type)
{
	if (type)
		map_put(&session->configured, (uintptr_t)type, 0, (void *)type);
}

/* What a wildcard matches depends on the kernel, but the events of fences are the same in all. */
static void read_ftrace_config(struct session *session, struct wire config)
{
	for (struct wire_field event; wire_next_of(&config, FTRACE_CONFIG_EVENT, &event);) {
		add_configured(session, find_event(wire_text(event.bytes)));
		if (!span_equals(wire_text(event.bytes), "dma_fence/*"))
			continue;
		for (const struct event_type *type = fence_events; type->name; type++)
			if (!strcmp(type->system, "dma_fence"))
				add_configured(session, type);
	}
}

static void read_config(struct session *session, struct wire config)
{
	session->writes_periodically = wire_find(config, CONFIG_WRITE_INTO_FILE).value;
	for (struct wire_field field; wire_next_of(&config, CONFIG_DATA_SOURCE, &field);) {
		struct wire source = wire_find(field.bytes, DATA_SOURCE_CONFIG).bytes;
		struct span name = wire_find_text(source, DATA_SOURCE_NAME);

		if (span_equals(name, "linux.process_stats")) {
			session->records_processes = true;
		} else if (span_equals(name, "linux.ftrace")) {
			session->ftrace_buffer = wire_find(source, DATA_SOURCE_BUFFER).value;
			read_ftrace_config(session, wire_find(source, DATA_SOURCE_FTRACE).bytes);
		}
	}
}

/* Only the statistics tell which of the configured events could not be switched on. */
static void list_events(struct session *session, struct wire stats)
{
	const struct event_type *type;

	for (struct wire_field field; wire_next(&stats, &field);)
		if (field.number == FTRACE_STATS_UNKNOWN_EVENT ||
		    field.number == FTRACE_STATS_FAILED_EVENT)
			map_remove(&session->configured,
				   (uintptr_t)find_event(wire_text(field.bytes)), 0);
	for (size_t position = 0; (type = map_next(&session->configured, &position));)
		trace_list_event(session->cpus->trace, type);
	map_release(&session->configured, NULL);
}

/* Each flush writes the kernel's totals twice: as they were at the start, and as they are. */
static void read_ftrace_stats(struct session *session, struct wire stats)
{
	bool is_start = wire_find(stats, FTRACE_STATS_PHASE).value == PHASE_START;
	uint64_t lost = 0;

	session->has_parse_errors |= wire_find(stats, FTRACE_STATS_PARSE_ERROR).number != 0;
	for (struct wire_field cpu; wire_next_of(&stats, FTRACE_STATS_CPU, &cpu);)
		lost += wire_find(cpu.bytes, CPU_OVERRUN).value +
			wire_find(cpu.bytes, CPU_COMMIT_OVERRUN).value +
			wire_find(cpu.bytes, CPU_DROPPED_EVENTS).value;
	if (is_start)
		session->lost_at_start = lost;
	else
		session->lost_at_end = lost;
}

static void read_trace_stats(struct session *session, struct wire stats)
{
	struct cpus *cpus = session->cpus;
	struct wire_field buffer;

	for (uint64_t index = 0; wire_next_of(&stats, TRACE_STATS_BUFFER, &buffer); index++) {
		if (index != session->ftrace_buffer)
			continue;
		session->has_discarded = wire_find(buffer.bytes, BUFFER_CHUNKS_DISCARDED).value;
		session->has_overwritten = wire_find(buffer.bytes, BUFFER_CHUNKS_OVERWRITTEN).value;
	}
	/* Before version 44, nothing else shows that a ring buffer has lost its start. */
	session->has_overwritten &= cpus->all.count && !cpus->has_start && !cpus->tells_ends;
	if (session->has_overwritten)
		cpus->trace->overwritten = cpus->trace->coverage.overrun = true;
}

/* The service ends each read of its buffers with an event, so a cut between packets shows too. */
static void read_service_event(struct session *session, struct wire event)
{
	session->has_service_events |= wire_find(event, SERVICE_TRACING_STARTED).value != 0;
	if (wire_find(event, SERVICE_READ_COMPLETED).value) {
		session->has_whole_read |= session->has_open_read;
		session->has_open_read = false;
	}
}

void session_see_packet(struct session *session, const struct packet *packet)
{
	switch (packet->kind) {
	case PACKET_BUNDLE:
		session->has_open_read = session->has_service_events;
		break;
	case PACKET_CONFIG:
		read_config(session, packet->payload);
		break;
	case PACKET_FTRACE_STATS:
		list_events(session, packet->payload);
		read_ftrace_stats(session, packet->payload);
		break;
	case PACKET_TRACE_STATS:
		read_trace_stats(session, packet->payload);
		break;
	case PACKET_SERVICE_EVENT:
		read_service_event(session, packet->payload);
		break;
	case PACKET_SYSTEM_INFO:
		trace_set_kernel(session->cpus->trace,
				 wire_find_text(wire_find(packet->payload, SYSTEM_UTSNAME).bytes,
						UTSNAME_RELEASE));
		break;
	default:
		for (size_t i = 0; i < CONTENT_KINDS; i++)
			session->content[i] += contents[i].kind == packet->kind;
	}
}

static void add_kernel_losses(const struct session *session)
{
	struct trace *trace = session->cpus->trace;
	uint64_t lost = session->lost_at_end > session->lost_at_start
				? session->lost_at_end - session->lost_at_start
				: session->has_parse_errors;

	/* A bundle tells when events were lost, but not how many. */
	if (lost && !trace->lost_events)
		cpus_add_loss(session->cpus, lost, UNKNOWN);
	else if (lost > trace->lost_events)
		trace_add_lost(trace, lost - trace->lost_events);
}

static void describe_content(const struct session *session, struct trace *trace)
{
	for (size_t i = 0; i < CONTENT_KINDS; i++)
		if (session->content[i])
			strbuf_list(&trace->other_content, ", ", "%s (%" PRIu64 ")",
				    contents[i].name, session->content[i]);
	trace->recording_hint =
		"for requests, configure Perfetto's data source linux.ftrace with the ftrace_events of gpu_scheduler or i915, and of dma_fence; docs/perfetto.md has the whole configuration";
}

bool session_finish(struct session *session)
{
	struct cpus *cpus = session->cpus;

	describe_content(session, cpus->trace);
	if (session->has_overwritten)
		cpus_add_loss(cpus, 1, cpus->trace->coverage.last_cpu_ns);
	add_kernel_losses(session);
	/* A buffer that stops when it is full has only some of the CPUs of its last pass. */
	if (session->has_discarded)
		cpus_add_loss(cpus, 1,
			      max_ns(cpus->whole_until_ns, cpus->trace->coverage.first_ns));
	return !session->has_open_read;
}

void session_release(struct session *session)
{
	map_release(&session->configured, NULL);
}
