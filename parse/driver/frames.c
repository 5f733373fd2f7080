/* Events that only frames need: the CPU scheduler's, present calls, page flips and buffer moves. */
#include "parse/driver/decode.h"

static const struct key switch_keys[] = {
	{ "prev_comm", FIELD_PREVIOUS_COMM, KEY_TEXT },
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

static const struct key move_keys[] = {
	{ "size", FIELD_BYTES, KEY_NUMBER },
	{ "bo_size", FIELD_BYTES, KEY_NUMBER },
	{ 0 },
};

static bool decode_switch(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	event->cpu_switch = (struct switch_event){
		.previous_comm = catalog_comm(catalog, fields_text(fields, FIELD_PREVIOUS_COMM)),
		.next_comm = catalog_comm(catalog, fields_text(fields, FIELD_TEXT)),
		.previous_tid = (uint32_t)fields_number(fields, FIELD_PREVIOUS_TID, 0),
		.next_tid = (uint32_t)fields_number(fields, FIELD_TID, 0),
		.previous_state = (uint8_t)task_state_of(fields_number(fields, FIELD_STATE, 0)),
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

static bool decode_move(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	(void)catalog;
	event->buffer_move.bytes = fields_number(fields, FIELD_BYTES, 0);
	return true;
}

/* clang-format off */
#define PRESENT(library, function) { library, function, EVENT_CALL, 0, no_keys, NULL }
#define WINDOW_SYSTEM(library, function) { library, function, EVENT_CALL, EVENT_OF_WINDOW_SYSTEM, no_keys, NULL }
/* clang-format on */

/* The system of a present call is its library. Its probe may be in any group. */
const struct event_type frame_events[] = {
	{ "sched", "sched_switch", EVENT_SWITCH, 0, switch_keys, decode_switch },
	{ "sched", "sched_waking", EVENT_WAKING, 0, waking_keys, decode_waking },
	{ "sched", "sched_wakeup", EVENT_WAKING, 0, waking_keys, decode_waking },
	{ "drm", "drm_vblank_event_queued", EVENT_VBLANK_QUEUED, 0, vblank_keys, vblank_decode },
	{ "drm", "drm_vblank_event_delivered", EVENT_VBLANK_DELIVERED, 0, vblank_keys,
	  vblank_decode },
	{ "amdgpu", "amdgpu_bo_move", EVENT_BUFFER_MOVE, 0, move_keys, decode_move },
	{ "xe", "xe_bo_move", EVENT_BUFFER_MOVE, 0, move_keys, decode_move },
	PRESENT("libEGL.so.1", "eglSwapBuffers"),
	PRESENT("libEGL.so.1", "eglSwapBuffersWithDamageKHR"),
	PRESENT("libEGL.so.1", "eglSwapBuffersWithDamageEXT"),
	PRESENT("libGLX.so.0", "glXSwapBuffers"),
	PRESENT("libGLX.so.0", "glXSwapBuffersMscOML"),
	PRESENT("libvulkan.so.1", "vkQueuePresentKHR"),
	WINDOW_SYSTEM("libxcb-present.so.0", "xcb_present_pixmap"),
	WINDOW_SYSTEM("libxcb-present.so.0", "xcb_present_pixmap_checked"),
	WINDOW_SYSTEM("libxcb-present.so.0", "xcb_present_pixmap_synced"),
	WINDOW_SYSTEM("libxcb-present.so.0", "xcb_present_pixmap_synced_checked"),
	WINDOW_SYSTEM("libXext.so.6", "XShmPutImage"),
	WINDOW_SYSTEM("libwayland-client.so.0", "wl_surface_attach"),
	{ 0 },
};

const struct event_type any_event = { "", "", EVENT_CALL, 0, no_keys, NULL };
