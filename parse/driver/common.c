/* Events that belong to no one driver: vblanks, marks and frequencies. */
#include "parse/driver/decode.h"

const struct key no_keys[] = { { 0 } };

const struct key mhz_keys[] = {
	{ "new_freq", FIELD_FREQUENCY, KEY_NUMBER },
	{ "freq", FIELD_FREQUENCY, KEY_NUMBER },
	{ 0 },
};

const struct key vblank_keys[] = {
	{ "file", FIELD_FILE, KEY_ADDRESS },
	{ "crtc", FIELD_CRTC, KEY_NUMBER },
	{ "seq", FIELD_SEQUENCE, KEY_NUMBER },
	{ 0 },
};

/* As text, a mark's whole payload stands for this field. */
static const struct key mark_keys[] = {
	{ "buf", FIELD_TEXT, KEY_TEXT },
	{ 0 },
};

static const struct key devfreq_keys[] = {
	{ "dev_name", FIELD_DEVICE, KEY_TEXT },
	{ "freq", FIELD_FREQUENCY, KEY_NUMBER },
	{ 0 },
};

/* Qualcomm's kgsl has its own name for the frequency. */
static const struct key android_keys[] = {
	{ "state", FIELD_FREQUENCY, KEY_NUMBER },
	{ "gpu_freq", FIELD_FREQUENCY, KEY_NUMBER },
	{ "gpu_id", FIELD_DEVICE, KEY_NUMBER },
	{ 0 },
};

bool vblank_decode(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	(void)catalog;
	event->vblank = (struct vblank_event){
		.file = fields_number(fields, FIELD_FILE, UNKNOWN_FILE),
		.crtc = (uint32_t)fields_number(fields, FIELD_CRTC, 0),
		.sequence = (uint32_t)fields_number(fields, FIELD_SEQUENCE, 0),
	};
	return fields_have(fields, FIELD_BIT(FIELD_CRTC) | FIELD_BIT(FIELD_SEQUENCE));
}

/* Memory and buses have these events too. A GPU is told by its name in the device tree. */
static bool decode_devfreq(const struct fields *fields, struct catalog *catalog,
			   struct event *event)
{
	const uint64_t hz_per_mhz = 1000000;
	struct span device = fields_text(fields, FIELD_DEVICE);

	(void)catalog;
	if (span_contains(device, "gpu") || span_contains(device, "mali"))
		event->frequency.driver = &scheduler_driver;
	event->frequency.mhz =
		(uint32_t)((fields_number(fields, FIELD_FREQUENCY, 0) + hz_per_mhz / 2) /
			   hz_per_mhz);
	return fields_have(fields, FIELD_BIT(FIELD_DEVICE) | FIELD_BIT(FIELD_FREQUENCY));
}

/* Vendors print this in many ways, so one that cannot be read is no damage. */
static bool decode_android_frequency(const struct fields *fields, struct catalog *catalog,
				     struct event *event)
{
	const uint64_t khz_per_mhz = 1000;

	(void)catalog;
	/* A run has one frequency, and some drivers give a GPU's further clocks an id each. */
	if (fields_have(fields, FIELD_BIT(FIELD_FREQUENCY)) &&
	    !fields_number(fields, FIELD_DEVICE, 0))
		event->frequency.driver = &scheduler_driver;
	event->frequency.mhz =
		(uint32_t)((fields_number(fields, FIELD_FREQUENCY, 0) + khz_per_mhz / 2) /
			   khz_per_mhz);
	return true;
}

static bool decode_mark(const struct fields *fields, struct catalog *catalog, struct event *event)
{
	const size_t longest = 1024;
	struct span text = span_trim(fields_text(fields, FIELD_TEXT)), rest = text;
	struct span caller = span_take(&rest, ':');
	uint64_t address;

	(void)catalog;
	/* trace-cmd puts the writing function, or its address, before the text. */
	if (span_equals(caller, "tracing_mark_write") ||
	    (span_starts_with(caller, "0x") && span_to_number(caller, 16, &address)))
		text = span_trim(rest);
	text = span_clip(text, longest);
	event->mark.text = span_to_utf8(span_take(&text, '\n'));
	return true;
}

const struct event_type common_events[] = {
	{ "drm", "drm_vblank_event", EVENT_VBLANK, 0, vblank_keys, vblank_decode },
	{ "devfreq", "devfreq_frequency", EVENT_FREQUENCY, 0, devfreq_keys, decode_devfreq },
	{ "devfreq", "devfreq_monitor", EVENT_FREQUENCY, 0, devfreq_keys, decode_devfreq },
	{ "power", "gpu_frequency", EVENT_FREQUENCY, 0, android_keys, decode_android_frequency },
	{ "ftrace", "print", EVENT_MARK, 0, mark_keys, decode_mark },
	{ "ftrace", "tracing_mark_write", EVENT_MARK, 0, mark_keys, decode_mark },
	{ 0 },
};
