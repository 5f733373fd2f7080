/* The limits and the names of hardware, on which events and records agree. */
#ifndef BASE_HARDWARE_H
#define BASE_HARDWARE_H

#include <stdint.h>

#define MAX_ENGINES 256
#define MAX_CPUS 8192

/* Follows the class in the name of an engine that stands for any of several. */
#define ANY_ENGINE "-any"

/* As the fences' own events give it, with only the low half of the context. */
struct fence_name {
	uint32_t context, seqno;
};

/* For a name that no driver explains: "gfx" for gfx_0.0.0. The caller frees it. */
char *hardware_class_of(const char *engine);

#endif
