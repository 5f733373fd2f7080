/* virtio-gpu. The guest sees a command go to the host and its answer come, and nothing between. */
#include <inttypes.h>

#include "base/strbuf.h"
#include "parse/driver/decode.h"

#define SUBMIT_3D 0x207
#define FENCED 0x1

static const struct driver virtio_driver = {
	.name = "virtio_gpu",
	.frequency_hint = "on the host, as a guest is not told of it",
	.skips_ids = true,
};

/* Responses overtake each other, and their type is a status. Each has its command's fence. */
static const struct key keys[] = {
	{ "vdev", FIELD_DEVICE, KEY_NUMBER },
	{ "dev", FIELD_DEVICE, KEY_NUMBER },
	{ "type", FIELD_TYPE, KEY_ADDRESS },
	{ "flags", FIELD_FLAGS, KEY_ADDRESS },
	{ "fence_id", FIELD_HANDLE, KEY_NUMBER },
	{ "ctx_id", FIELD_CTX, KEY_NUMBER },
	{ 0 },
};

static bool decode_command(const struct fields *fields, struct catalog *catalog,
			   struct event *event)
{
	uint64_t device = fields_number(fields, FIELD_DEVICE, 0);

	if (!fields_have(fields, FIELD_BIT(FIELD_TYPE) | FIELD_BIT(FIELD_FLAGS) |
					 FIELD_BIT(FIELD_HANDLE) | FIELD_BIT(FIELD_CTX)))
		return false;
	if (!(fields->number[FIELD_FLAGS] & FENCED) ||
	    (event->kind == EVENT_ADD && fields->number[FIELD_TYPE] != SUBMIT_3D)) {
		*event = (struct event){ .kind = EVENT_IGNORED };
		return true;
	}
	event->gpu.seqno = (uint32_t)event->gpu.handle;
	event->gpu.handle ^= device << 48;
	if (event->kind != EVENT_ADD)
		return true;

	const struct engine_info *engine =
		catalog_find_engine(catalog, (uintptr_t)&virtio_driver, device);

	if (!engine) {
		struct strbuf name = { 0 };

		strbuf_addf(&name, "virtio%" PRIu64, device);
		engine = catalog_add_engine(catalog, (uintptr_t)&virtio_driver, device,
					    &(struct engine_spec){ .driver = &virtio_driver,
								   .device = span_of(name.text),
								   .name = span_of("virtio") });
	}
	event->engine = (uint8_t)engine->index;
	return true;
}

const struct event_type virtio_events[] = {
	{ "virtio_gpu", "virtio_gpu_cmd_queue", EVENT_ADD, EVENT_JOB | EVENT_BY_HANDLE, keys,
	  decode_command },
	{ "virtio_gpu", "virtio_gpu_cmd_response", EVENT_SIGNAL, EVENT_JOB | EVENT_BY_HANDLE, keys,
	  decode_command },
	{ 0 },
};
