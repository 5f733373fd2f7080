/* Perfetto's protobuf, as its service writes it: in passes, with each CPU's bundles in turn. */
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

#include "bench/generator/options.h"
#include "bench/generator/payload.h"

#define DRAIN_PERIOD_NS (100 * MS)
#define BUNDLE_BYTES 32768
#define MOST_COMMS 64
#define IN_HARD_INTERRUPT 0x09

enum {
	TRACE_PACKET = 1
};

enum packet_field {
	PACKET_BUNDLE = 1,
	PACKET_PROCESS_TREE = 2,
	PACKET_SEQUENCE = 10,
	PACKET_CONFIG = 33,
	PACKET_FTRACE_STATS = 34,
	PACKET_PREVIOUS_DROPPED = 42,
	PACKET_DEFLATED = 50,
	PACKET_SERVICE_EVENT = 69,
	PACKET_FIRST_ON_SEQUENCE = 87,
};

enum sequence {
	OF_SERVICE = 1,
	OF_FTRACE,
	OF_PROCESSES,
	SEQUENCES
};

enum service_event {
	TRACING_STARTED = 2,
	READ_COMPLETED = 4
};

enum compact_field {
	SWITCH_TIME = 1,
	SWITCH_STATE,
	SWITCH_TID,
	SWITCH_PRIORITY,
	COMPACT_COMM,
	SWITCH_COMM,
	WAKING_TIME,
	WAKING_TID,
	WAKING_CPU,
	WAKING_PRIORITY,
	WAKING_COMM,
	WAKING_FLAGS,
	COMPACT_FIELDS,
};

/* A bundle's three lists, in the order that a reader gives to events of one instant. */
enum list {
	EVENTS,
	WAKINGS,
	SWITCHES,
	LISTS
};

struct bundle {
	struct buffer events, columns[COMPACT_FIELDS];
	const char *comms[MOST_COMMS];
	uint32_t comm_count, generic_types;
	int64_t last_ns[LISTS];
};

struct cpu {
	struct bundle open;
	struct buffer packets; /* of this pass */
	int64_t last_ns, previous_end_ns;
	enum list last_list;
	const char *comm; /* of the task that it was last switched to; NULL before that */
	uint64_t tid;
};

struct perfetto_writer {
	bool is_dense; /* or else it is in the older encodings, deflated and periodic */
	struct payload payloads[MOST_PROBES];
	struct cpu cpus[CPU_COUNT];
	struct buffer out, tree;
	struct task_set named;
	bool has_begun[SEQUENCES];
	int64_t pass_end_ns;
};

static void add_packet(struct perfetto_writer *writer, enum sequence sequence,
		       enum packet_field kind, const char *payload, size_t length)
{
	struct buffer *out = &writer->out;
	size_t packet = protobuf_begin(out, TRACE_PACKET);

	protobuf_add_bytes(out, kind, payload, length);
	protobuf_add_number(out, PACKET_SEQUENCE, sequence);
	if (sequence != OF_SERVICE && !writer->has_begun[sequence]) {
		protobuf_add_number(out, PACKET_FIRST_ON_SEQUENCE, 1);
		protobuf_add_number(out, PACKET_PREVIOUS_DROPPED, 1);
	}
	writer->has_begun[sequence] = true;
	protobuf_end(out, packet);
}

static void add_service_event(struct perfetto_writer *writer, enum service_event event)
{
	const char payload[] = { (char)(event << 3), 1 };

	add_packet(writer, OF_SERVICE, PACKET_SERVICE_EVENT, payload, sizeof(payload));
}

/* The kernel has lost nothing, and had every event that was asked for. */
static void add_ftrace_stats(struct perfetto_writer *writer)
{
	enum {
		PHASE = 1,
		START_OF_TRACE = 1,
		END_OF_TRACE = 2
	};
	const char start[] = { PHASE << 3, START_OF_TRACE }, end[] = { PHASE << 3, END_OF_TRACE };

	add_packet(writer, OF_FTRACE, PACKET_FTRACE_STATS, start, sizeof(start));
	add_packet(writer, OF_FTRACE, PACKET_FTRACE_STATS, end, sizeof(end));
}

static void deflate_packets(struct buffer *out)
{
	uLongf length = compressBound(out->length);
	Bytef *deflated = allocate(length, 1);

	if (compress2(deflated, &length, (const Bytef *)out->bytes, out->length, Z_BEST_SPEED) !=
	    Z_OK)
		die("out of memory");
	out->length = 0;

	size_t packet = protobuf_begin(out, TRACE_PACKET);

	protobuf_add_bytes(out, PACKET_DEFLATED, deflated, length);
	protobuf_end(out, packet);
	free(deflated);
}

static void add_compact(struct buffer *out, struct bundle *bundle)
{
	enum {
		COMPACT_SCHED = 4
	};
	size_t compact = protobuf_begin(out, COMPACT_SCHED);

	for (uint32_t i = 0; i < bundle->comm_count; i++)
		protobuf_add_text(out, COMPACT_COMM, bundle->comms[i]);
	for (uint32_t number = 1; number < COMPACT_FIELDS; number++) {
		struct buffer *column = &bundle->columns[number];

		if (column->length)
			protobuf_add_bytes(out, number, column->bytes, column->length);
		buffer_release(column);
	}
	protobuf_end(out, compact);
}

/* The bundle waits for the end of the pass, behind its length. */
static void end_bundle(struct perfetto_writer *writer, struct cpu *cpu)
{
	enum {
		CPU = 1,
		PREVIOUS_END = 10
	};
	struct bundle *bundle = &cpu->open;
	struct buffer out = { 0 };

	if (!bundle->events.length && !bundle->comm_count)
		return;
	protobuf_add_number(&out, CPU, (uint64_t)(cpu - writer->cpus));
	protobuf_add_number(&out, PREVIOUS_END, (uint64_t)cpu->previous_end_ns);
	if (bundle->events.length)
		buffer_add(&out, bundle->events.bytes, bundle->events.length);
	if (bundle->comm_count)
		add_compact(&out, bundle);
	for (uint32_t type = 0; type < MOST_PROBES; type++)
		if (bundle->generic_types >> type & 1)
			payload_describe(&out, &writer->payloads[type]);
	buffer_add(&cpu->packets, &out.length, sizeof(out.length));
	buffer_add(&cpu->packets, out.bytes, out.length);
	buffer_release(&out);
	buffer_release(&bundle->events);
	*bundle = (struct bundle){ 0 };
	cpu->previous_end_ns = cpu->last_ns;
}

static void end_pass(struct perfetto_writer *writer, bool is_last)
{
	for (struct cpu *cpu = writer->cpus; cpu < writer->cpus + CPU_COUNT; cpu++) {
		end_bundle(writer, cpu);
		for (size_t at = 0, length; at < cpu->packets.length; at += length) {
			memcpy(&length, cpu->packets.bytes + at, sizeof(length));
			at += sizeof(length);
			add_packet(writer, OF_FTRACE, PACKET_BUNDLE, cpu->packets.bytes + at,
				   length);
		}
		cpu->packets.length = 0;
	}
	/* The service reads its buffer one writer after the other, at the end or periodically. */
	if (is_last || !writer->is_dense) {
		add_ftrace_stats(writer);
		if (writer->tree.length)
			add_packet(writer, OF_PROCESSES, PACKET_PROCESS_TREE, writer->tree.bytes,
				   writer->tree.length);
		writer->tree.length = 0;
		add_service_event(writer, READ_COMPLETED);
	}
	if (!writer->is_dense)
		deflate_packets(&writer->out);
	buffer_flush(&writer->out);
}

static void add_to_tree(struct buffer *tree, const struct task *task)
{
	enum {
		THREAD = 2,
		TID = 1,
		NAME = 2,
		TGID = 3
	};
	size_t thread = protobuf_begin(tree, THREAD);

	protobuf_add_number(tree, TID, task->tid);
	protobuf_add_text(tree, NAME, task->comm);
	protobuf_add_number(tree, TGID, task->pid);
	protobuf_end(tree, thread);
}

static union value value_named(const struct record *record, const char *name)
{
	uint32_t index = 0;

	while (strcmp(record->probe->fields[index]->name, name) != 0)
		index++;
	return record->values[index];
}

static uint32_t intern(struct bundle *bundle, const char *comm)
{
	uint32_t index = 0;

	while (index < bundle->comm_count && bundle->comms[index] != comm)
		index++;
	if (index == bundle->comm_count)
		bundle->comms[bundle->comm_count++] = comm;
	return index;
}

static void add_switch(struct bundle *bundle, const struct record *record)
{
	struct buffer *columns = bundle->columns;

	protobuf_add_varint(&columns[SWITCH_TIME],
			    (uint64_t)(record->time_ns - bundle->last_ns[SWITCHES]));
	protobuf_add_varint(&columns[SWITCH_STATE], value_named(record, "prev_state").number);
	protobuf_add_varint(&columns[SWITCH_TID], value_named(record, "next_pid").number);
	protobuf_add_varint(&columns[SWITCH_PRIORITY], value_named(record, "next_prio").number);
	protobuf_add_varint(&columns[SWITCH_COMM],
			    intern(bundle, value_named(record, "next_comm").text));
}

static void add_waking(struct bundle *bundle, const struct record *record)
{
	struct buffer *columns = bundle->columns;

	protobuf_add_varint(&columns[WAKING_TIME],
			    (uint64_t)(record->time_ns - bundle->last_ns[WAKINGS]));
	protobuf_add_varint(&columns[WAKING_TID], value_named(record, "pid").number);
	protobuf_add_varint(&columns[WAKING_CPU], value_named(record, "target_cpu").number);
	protobuf_add_varint(&columns[WAKING_PRIORITY], value_named(record, "prio").number);
	protobuf_add_varint(&columns[WAKING_COMM],
			    intern(bundle, value_named(record, "comm").text));
	protobuf_add_varint(&columns[WAKING_FLAGS], record->in_interrupt ? IN_HARD_INTERRUPT : 0);
}

static void add_event(struct perfetto_writer *writer, struct bundle *bundle,
		      const struct record *record)
{
	enum {
		EVENT = 2,
		TIME = 1,
		TID = 2
	};
	const struct payload *payload = &writer->payloads[record->probe->type];
	struct buffer *out = &bundle->events;
	size_t event = protobuf_begin(out, EVENT);

	protobuf_add_number(out, TIME, (uint64_t)record->time_ns);
	protobuf_add_number(out, TID, record->task->tid);
	if (payload->is_generic && !writer->is_dense) {
		payload_add_with_names(out, record);
	} else {
		payload_add(out, payload, record);
		bundle->generic_types |= (uint32_t)payload->is_generic << record->probe->type;
	}
	protobuf_end(out, event);
}

/* The compact lists leave out the task that runs, so they serve only where a reader can know it. */
static enum list list_for(const struct perfetto_writer *writer, const struct cpu *cpu,
			  const struct record *record)
{
	enum step step = record->probe->tracepoint->step;

	if (!writer->is_dense || !cpu->comm || cpu->tid != record->task->tid)
		return EVENTS;
	if (step == STEP_WAKING)
		return WAKINGS;
	return step == STEP_SWITCH ? SWITCHES : EVENTS;
}

static void write_record(void *opened, const struct record *record)
{
	struct perfetto_writer *writer = opened;
	struct cpu *cpu = &writer->cpus[record->cpu];
	struct bundle *bundle = &cpu->open;
	enum list list = list_for(writer, cpu, record);

	if (record->time_ns >= writer->pass_end_ns) {
		end_pass(writer, false);
		writer->pass_end_ns = record->time_ns + DRAIN_PERIOD_NS;
	}
	/* A real clock moves on between events. Here only a new bundle keeps their order. */
	if ((record->time_ns == cpu->last_ns && list < cpu->last_list) ||
	    bundle->events.length > BUNDLE_BYTES || bundle->comm_count == MOST_COMMS)
		end_bundle(writer, cpu);
	if (task_set_add(&writer->named, record->task) && record->task->tid)
		add_to_tree(&writer->tree, record->task);
	if (list == SWITCHES)
		add_switch(bundle, record);
	else if (list == WAKINGS)
		add_waking(bundle, record);
	else
		add_event(writer, bundle, record);
	if (record->probe->tracepoint->step == STEP_SWITCH) {
		cpu->tid = value_named(record, "next_pid").number;
		cpu->comm = value_named(record, "next_comm").text;
	}
	cpu->last_ns = bundle->last_ns[list] = record->time_ns;
	cpu->last_list = list;
}

static void add_ftrace_config(struct buffer *out, const struct probe *const *types, uint32_t count)
{
	enum {
		FTRACE_CONFIG = 100,
		EVENT = 1
	};
	size_t config = protobuf_begin(out, FTRACE_CONFIG);

	for (uint32_t type = 0; type < count; type++) {
		const struct tracepoint *tracepoint = types[type]->tracepoint;
		size_t name = protobuf_begin(out, EVENT);

		buffer_add(out, tracepoint->system, strlen(tracepoint->system));
		buffer_add(out, "/", 1);
		buffer_add(out, tracepoint->name, strlen(tracepoint->name));
		protobuf_end(out, name);
	}
	protobuf_end(out, config);
}

/* A source of ftrace's events has at least one type. */
static void add_data_source(struct buffer *out, const char *name, const struct probe *const *types,
			    uint32_t count)
{
	enum {
		DATA_SOURCE = 2,
		CONFIG = 1,
		NAME = 1
	};
	size_t source = protobuf_begin(out, DATA_SOURCE), config = protobuf_begin(out, CONFIG);

	protobuf_add_text(out, NAME, name);
	if (count)
		add_ftrace_config(out, types, count);
	protobuf_end(out, config);
	protobuf_end(out, source);
}

static void add_config(struct perfetto_writer *writer, const struct probe *const *types,
		       uint32_t count)
{
	enum {
		WRITE_INTO_FILE = 8
	};
	struct buffer out = { 0 };

	add_data_source(&out, "linux.ftrace", types, count);
	add_data_source(&out, "linux.process_stats", NULL, 0);
	protobuf_add_number(&out, WRITE_INTO_FILE, !writer->is_dense);
	add_packet(writer, OF_SERVICE, PACKET_CONFIG, out.bytes, out.length);
	buffer_release(&out);
}

static void *open_perfetto(const struct options *options, const struct probe *const *types,
			   uint32_t count)
{
	struct perfetto_writer *writer = allocate(1, sizeof(*writer));

	writer->is_dense = options->format == &perfetto_format;
	for (uint32_t type = 0; type < count; type++)
		writer->payloads[type] = payload_of(types[type]);
	add_config(writer, types, count);
	add_service_event(writer, TRACING_STARTED);
	return writer;
}

static void close_perfetto(void *opened)
{
	struct perfetto_writer *writer = opened;

	end_pass(writer, true);
	for (size_t cpu = 0; cpu < CPU_COUNT; cpu++)
		buffer_release(&writer->cpus[cpu].packets);
	buffer_release(&writer->tree);
	buffer_release(&writer->out);
	free(writer);
}

const struct format perfetto_format = {
	.name = "perfetto",
	.summary = "Perfetto's protobuf, with compact sched and descriptors",
	.has_pids = true,
	.has_annotations = true,
	.open = open_perfetto,
	.write = write_record,
	.close = close_perfetto,
};

const struct format older_perfetto_format = {
	.name = "perfetto-older",
	.summary = "the same without those, deflated, and written periodically",
	.has_pids = true,
	.has_annotations = true,
	.open = open_perfetto,
	.write = write_record,
	.close = close_perfetto,
};
