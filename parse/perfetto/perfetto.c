/* Perfetto's protobuf input: hands each packet to its reader, and the events on in time order. */
#include "parse/format.h"
#include "parse/perfetto/session.h"

#define MAX_WRITERS 1024

struct perfetto {
	struct trace *trace;
	struct packets packets;
	struct rounds rounds;
	struct bundle bundle;
	struct cpus cpus;
	struct session session;
	struct map writers; /* the sequences that carry ftrace's events */
	bool in_bundle, has_tree, has_looked_ahead, ended;
};

static void *perfetto_open(struct source *source, struct trace *trace)
{
	struct perfetto *perfetto = memory_zeroed(sizeof(*perfetto));
	struct rounds *rounds = &perfetto->rounds;

	perfetto->trace = perfetto->bundle.payloads.trace = trace;
	perfetto->packets = (struct packets){ .source = source, .error = &trace->error };
	perfetto->bundle.rounds = rounds;
	perfetto->bundle.reasons.stacks = &trace->stacks;
	perfetto->session.cpus = &perfetto->cpus;
	rounds_init(rounds, &trace->catalog, FTRACE_IDLE_NAME);
	cpus_init(&perfetto->cpus, trace, rounds);
	return perfetto;
}

/* Such a pipe may go on for ever, so it is never copied. */
static bool is_live(const struct perfetto *perfetto)
{
	return !perfetto->packets.source->regular && perfetto->session.writes_periodically;
}

/*
 * The process tree and the statistics often follow all the events, so a file is searched for them.
 * A pipe or a compressed file must first be copied, which is worth it only for the tree.
 */
static bool should_look_ahead(const struct perfetto *perfetto)
{
	const struct session *session = &perfetto->session;

	return source_can_seek(perfetto->packets.source) ||
	       (session->records_processes && !is_live(perfetto) &&
		(session->writes_periodically || !perfetto->has_tree));
}

/* The first period of a live pipe ends with the tree of the threads that were running. */
static bool awaits_tree(const struct perfetto *perfetto)
{
	const struct session *session = &perfetto->session;

	return is_live(perfetto) && session->records_processes && session->has_service_events &&
	       !session->has_whole_read;
}

/* Damage is left for the main pass to find. */
static void look_ahead(struct perfetto *perfetto)
{
	struct source *source = perfetto->packets.source;
	uint64_t offset = source_offset(source);
	struct error ignored = { 0 };
	struct packets packets = { .source = source, .error = &ignored };

	if (!source_make_seekable(source))
		return;
	for (struct packet packet; packets_next(&packets, &packet) == PACKETS_READ;) {
		if (packet.is_remote)
			continue;
		if (packet.kind == PACKET_PROCESS_TREE)
			perfetto_threads_read_tree(&perfetto->rounds.tasks, packet.payload);
		else if (packet.kind == PACKET_TRACE_STATS || packet.kind == PACKET_FTRACE_STATS)
			session_see_packet(&perfetto->session, &packet);
	}
	packets_release(&packets);
	source_seek(source, offset);
}

/* The first packet of a sequence always claims to follow a drop. */
static void see_writer(struct perfetto *perfetto, const struct packet *packet)
{
	if (map_get(&perfetto->writers, packet->sequence, 0)) {
		if (packet->follows_drop && !packet->starts_sequence)
			cpus_see_drop(&perfetto->cpus);
	} else if ((packet->kind == PACKET_BUNDLE || packet->kind == PACKET_FTRACE_STATS) &&
		   perfetto->writers.count < MAX_WRITERS) {
		map_put(&perfetto->writers, packet->sequence, 0, perfetto);
		perfetto->cpus.has_start |= packet->starts_sequence;
	}
}

static void read_packet(struct perfetto *perfetto, const struct packet *packet)
{
	see_writer(perfetto, packet);
	session_see_packet(&perfetto->session, packet);
	perfetto->cpus.awaits_tree = awaits_tree(perfetto);
	if (perfetto->trace->wants_stacks)
		blocked_reasons_see_packet(&perfetto->bundle.reasons, packet);
	if (packet->kind == PACKET_PROCESS_TREE) {
		perfetto_threads_read_tree(&perfetto->rounds.tasks, packet->payload);
		perfetto->has_tree = true;
	} else if (packet->kind == PACKET_BUNDLE) {
		bundle_open(&perfetto->bundle, packet->payload);
		cpus_await(&perfetto->cpus, &perfetto->bundle);
		perfetto->in_bundle = true;
	}
}

static void read_bundle(struct perfetto *perfetto)
{
	cpus_read(&perfetto->cpus, &perfetto->bundle);
	perfetto->in_bundle = bundle_next_ns(&perfetto->bundle) != NO_MORE_NS;
	/* The first events are handed on when the second round ends. */
	if (perfetto->in_bundle || perfetto->has_looked_ahead || !perfetto->rounds.newest_ns ||
	    !cpus_fill_round(&perfetto->cpus))
		return;
	perfetto->has_looked_ahead = true;
	if (should_look_ahead(perfetto))
		look_ahead(perfetto);
}

static void end_packets(struct perfetto *perfetto)
{
	const struct source *source = perfetto->packets.source;
	bool is_whole = session_finish(&perfetto->session) && !perfetto->packets.cut_short;

	if (!is_whole && !source->interrupted && !perfetto->trace->error.status)
		trace_cut_short(perfetto->trace, source_offset(source));
	rounds_end_all(&perfetto->rounds);
	perfetto->ended = true;
}

/* False if the source lags. */
static bool step(struct perfetto *perfetto)
{
	struct packet packet;
	enum packets_step next = packets_next(&perfetto->packets, &packet);

	if (next == PACKETS_END)
		end_packets(perfetto);
	/* The CPUs and the thread ids of another machine would be taken for this one's. */
	else if (next == PACKETS_READ && !packet.is_remote)
		read_packet(perfetto, &packet);
	return next != PACKETS_LAG;
}

static void perfetto_fill(void *self, struct batch *batch)
{
	struct perfetto *perfetto = self;
	struct rounds *rounds = &perfetto->rounds;

	while (!perfetto->trace->error.status && (rounds->taking || !perfetto->ended)) {
		if (rounds->taking)
			rounds_take(rounds, batch);
		else if (!rounds_has_room(rounds))
			rounds_end(rounds);
		else if (perfetto->in_bundle)
			read_bundle(perfetto);
		else
			batch->live = !step(perfetto);
		if (perfetto->packets.damaged)
			packets_damaged(&perfetto->packets, "a packet's content is impossible");
		else if (batch->count == BATCH_EVENTS || batch->live)
			return;
	}
	batch->last = true;
}

static void perfetto_close(void *self)
{
	struct perfetto *perfetto = self;

	packets_release(&perfetto->packets);
	bundle_release(&perfetto->bundle);
	session_release(&perfetto->session);
	rounds_release(&perfetto->rounds);
	map_release(&perfetto->writers, NULL);
	free(perfetto->cpus.all.items);
	free(perfetto);
}

const struct format perfetto_format = { perfetto_open, perfetto_fill, perfetto_close };
