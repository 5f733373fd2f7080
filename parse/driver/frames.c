/* Events that only frames need: the CPU scheduler's, the present calls, and page flips. */
#include "parse/driver/decode.h"

static const struct key switch_keys[] = {
	{ "prev_pid", FIELD_PREVIOUS_TID, KEY_NUMBER },
	{ "prev_state", FIELD_STATE, KEY_NUMBER },
	{ "next_comm", FIELD_TEXT, KEY_TEXT },
	{ "next_pid", FIELD_TID, KEY_NUMBER },
	{ 0 },
};

static const struct key waking_keys[] = {
	{ "pid", FIELD_TID, KEY_NUMBER },
	{ "target_cpu", FIELD_CPU, KEY_NUMBER },
	{ 0 },
};

static const struct key vblank_keys[] = {
	{ "file", FIELD_FILE, KEY_ADDRESS },
	{ "crtc", FIELD_CRTC, KEY_NUMBER },
	{ "seq", FIELD_SEQUENCE, KEY_NUMBER },
	{ 0 },
};

static const struct key no_keys[] = { { 0 } };

/* The CPU is no field, so the caller sets it. */
static bool decode_switch(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	event->cpu_switch = (struct switch_event){
		.next_comm = catalog_comm(catalog, fields_text(fields, FIELD_TEXT)),
		.previous_tid = (uint32_t)fields_number(fields, FIELD_PREVIOUS_TID, 0),
		.next_tid = (uint32_t)fields_number(fields, FIELD_TID, 0),
		.was_preempted = !(fields_number(fields, FIELD_STATE, 0) & SLEEPING_STATES),
	};
	return fields_have(fields, FIELD_BIT(FIELD_PREVIOUS_TID) | FIELD_BIT(FIELD_TID) |
					   FIELD_BIT(FIELD_STATE));
}

static bool decode_waking(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	(void)catalog;
	event->waking = (struct waking_event){
		.tid = (uint32_t)fields_number(fields, FIELD_TID, 0),
		.target_cpu = cpu_or_unknown((uint32_t)fields_number(fields, FIELD_CPU, MAX_CPUS)),
	};
	return fields_have(fields, FIELD_BIT(FIELD_TID));
}

/* clang-format off */
#define PRESENT(library, function) { library, function, EVENT_CALL, 0, no_keys, NULL }
/* clang-format on */

/* The system of a present call is its library. Its probe may be in any group. */
const struct event_type frame_events[] = {
	{ "sched", "sched_switch", EVENT_SWITCH, 0, switch_keys, decode_switch },
	{ "sched", "sched_waking", EVENT_WAKING, 0, waking_keys, decode_waking },
	{ "sched", "sched_wakeup", EVENT_WAKING, 0, waking_keys, decode_waking },
	{ "drm", "drm_vblank_event_queued", EVENT_VBLANK_QUEUED, 0, vblank_keys, vblank_decode },
	{ "drm", "drm_vblank_event_delivered", EVENT_VBLANK_DELIVERED, 0, vblank_keys,
	  vblank_decode },
	PRESENT("libEGL.so.1", "eglSwapBuffers"),
	PRESENT("libEGL.so.1", "eglSwapBuffersWithDamageKHR"),
	PRESENT("libEGL.so.1", "eglSwapBuffersWithDamageEXT"),
	PRESENT("libGLX.so.0", "glXSwapBuffers"),
	PRESENT("libGLX.so.0", "glXSwapBuffersMscOML"),
	PRESENT("libvulkan.so.1", "vkQueuePresentKHR"),
	{ 0 },
};

const struct event_type any_event = { "", "", EVENT_CALL, 0, no_keys, NULL };
