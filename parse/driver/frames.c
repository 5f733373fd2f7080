/* Events that only frames need: the CPU scheduler's, the present calls, and page flips. */
#include "parse/driver/decode.h"

static const struct key switch_keys[] = {
	{ "prev_pid", FIELD_SEQNO, KEY_NUMBER },
	{ "prev_state", FIELD_CLASS, KEY_NUMBER },
	{ "next_comm", FIELD_TEXT, KEY_TEXT },
	{ "next_pid", FIELD_VALUE, KEY_NUMBER },
	{ 0 },
};

static const struct key waking_keys[] = {
	{ "pid", FIELD_VALUE, KEY_NUMBER },
	{ "target_cpu", FIELD_CLASS, KEY_NUMBER },
	{ 0 },
};

static const struct key vblank_keys[] = {
	{ "file", FIELD_HANDLE, KEY_ADDRESS },
	{ "crtc", FIELD_VALUE, KEY_NUMBER },
	{ "seq", FIELD_SEQNO, KEY_NUMBER },
	{ 0 },
};

static const struct key no_keys[] = { { 0 } };

static bool decode_switch(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	(void)catalog;
	event_set_comm(event, fields_text(fields, FIELD_TEXT));
	if (!(fields_number(fields, FIELD_CLASS, 0) & SLEEPING_STATES))
		event->flags |= EVENT_UNFINISHED;
	return fields_have(fields, FIELD_BIT(FIELD_SEQNO) | FIELD_BIT(FIELD_VALUE) |
					   FIELD_BIT(FIELD_CLASS));
}

static bool decode_waking(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	(void)catalog;
	event_set_cpu(event, (uint32_t)fields_number(fields, FIELD_CLASS, MAX_CPUS));
	return fields_have(fields, FIELD_BIT(FIELD_VALUE));
}

/* Old kernels give a pid in place of the file. */
static bool decode_vblank(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	(void)catalog;
	(void)event;
	return fields_have(fields, FIELD_BIT(FIELD_VALUE) | FIELD_BIT(FIELD_SEQNO));
}

/* clang-format off */
#define PRESENT(library, function) { library, function, EVENT_CALL, 0, no_keys, NULL }
/* clang-format on */

/* The system of a present call is its library. Its probe may be in any group. */
const struct event_type frame_events[] = {
	{ "sched", "sched_switch", EVENT_SWITCH, 0, switch_keys, decode_switch },
	{ "sched", "sched_waking", EVENT_WAKING, 0, waking_keys, decode_waking },
	{ "sched", "sched_wakeup", EVENT_WAKING, 0, waking_keys, decode_waking },
	{ "drm", "drm_vblank_event_queued", EVENT_VBLANK_QUEUED, 0, vblank_keys, decode_vblank },
	{ "drm", "drm_vblank_event_delivered", EVENT_VBLANK_DELIVERED, 0, vblank_keys,
	  decode_vblank },
	PRESENT("libEGL.so.1", "eglSwapBuffers"),
	PRESENT("libEGL.so.1", "eglSwapBuffersWithDamageKHR"),
	PRESENT("libEGL.so.1", "eglSwapBuffersWithDamageEXT"),
	PRESENT("libGLX.so.0", "glXSwapBuffers"),
	PRESENT("libGLX.so.0", "glXSwapBuffersMscOML"),
	PRESENT("libvulkan.so.1", "vkQueuePresentKHR"),
	{ 0 },
};

const struct event_type any_event = { "", "", EVENT_CALL, 0, no_keys, NULL };
