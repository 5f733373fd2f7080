/* Protobuf's wire format, as Perfetto writes it. */
#ifndef BENCH_GENERATOR_PROTOBUF_H
#define BENCH_GENERATOR_PROTOBUF_H

#include "bench/generator/buffer.h"

void protobuf_add_varint(struct buffer *out, uint64_t value);

/* These add a field of the given number. */
void protobuf_add_number(struct buffer *out, uint32_t number, uint64_t value);
void protobuf_add_bytes(struct buffer *out, uint32_t number, const void *bytes, size_t count);
void protobuf_add_text(struct buffer *out, uint32_t number, const char *text);

/* Starts a nested message. protobuf_end() fills in its length, which is padded unless it is short.
 */
size_t protobuf_begin(struct buffer *out, uint32_t number);
void protobuf_end(struct buffer *out, size_t start);

#endif
