/* Cuts a Perfetto trace into its packets, and unpacks those that are compressed. */
#ifndef PARSE_PERFETTO_PACKETS_H
#define PARSE_PERFETTO_PACKETS_H

#include "parse/io/source.h"
#include "parse/perfetto/wire.h"

/* The fields of TracePacket. */
enum packet_field {
	PACKET_BUNDLE = 1,
	PACKET_PROCESS_TREE = 2,
	PACKET_CHROME_EVENTS = 5,
	PACKET_SYSTEM_STATS = 7,
	PACKET_PROCESS_STATS = 9,
	PACKET_SEQUENCE = 10,
	PACKET_TRACK_EVENT = 11,
	PACKET_INTERNED_DATA = 12,
	PACKET_SEQUENCE_FLAGS = 13,
	PACKET_CONFIG = 33,
	PACKET_FTRACE_STATS = 34,
	PACKET_TRACE_STATS = 35,
	PACKET_HEAP_PROFILE = 37,
	PACKET_ANDROID_LOG = 39,
	PACKET_PREVIOUS_DROPPED = 42,
	PACKET_SYSTEM_INFO = 45,
	PACKET_DEFLATED = 50,
	PACKET_GPU_COUNTERS = 52,
	PACKET_RENDER_STAGE = 53,
	PACKET_DEFAULTS = 59,
	PACKET_PERF_SAMPLE = 66,
	PACKET_SERVICE_EVENT = 69,
	PACKET_FRAME_TIMELINE = 76,
	PACKET_FIRST_ON_SEQUENCE = 87,
	PACKET_MACHINE = 98,
	PACKET_ZSTD = 133,
};

/* Its bytes are lent until the source is next used. */
struct packet {
	uint32_t kind; /* the number of the payload's field; 0 if there is none */
	struct wire payload, interned;
	uint32_t sequence; /* of the packets of one writer */
	bool follows_drop, starts_sequence, clears_interned;
	bool is_remote; /* it is of another machine, such as a guest */
};

/* Zero it to start, and set the first two. */
struct packets {
	struct source *source;
	struct error *error;
	uint64_t offset; /* of the last packet, or of the compressed one that holds it */
	bool damaged;	 /* the wires of the packets set this */
	bool cut_short;

	struct unpacker *zlib, *zstd, *unpacking;
	ARRAY(char) bytes; /* unpacked, or of a packet that is too long for the source */
	size_t used;
};

enum packets_step {
	PACKETS_READ,
	PACKETS_LAG, /* the input is live, and has nothing more for now */
	PACKETS_END, /* also after an error */
};

/* If an input starts with this byte, packets_begin() should be given so many. */
#define PACKETS_FIRST_BYTE "\n"
#define PACKETS_SAMPLE_BYTES 256

/* Whether an input that starts like this is a Perfetto trace. The format has no magic number. */
bool packets_begin(struct span start);

enum packets_step packets_next(struct packets *packets, struct packet *packet);

/* Sets the error, with the last packet's offset. Returns false. */
bool packets_damaged(const struct packets *packets, const char *what);

void packets_release(struct packets *packets);

#endif
