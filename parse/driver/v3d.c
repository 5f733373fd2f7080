/* v3d. The scheduler's events show its jobs, so only its resets are read. */
#include "parse/driver/decode.h"

static const struct key keys[] = {
	{ "dev", FIELD_DEVICE, KEY_NUMBER },
	{ 0 },
};

const struct event_type v3d_events[] = {
	{ "v3d", "v3d_reset_begin", EVENT_RESET, 0, keys, NULL },
	{ 0 },
};
