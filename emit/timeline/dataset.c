/* --json-timeline. The items come first, since the groups are known only at the end. */
#include <inttypes.h>

#include "account/stats/counter_tracks.h"
#include "emit/literal.h"
#include "emit/timeline/boxes.h"

#define OPENING "{\"items\":["

struct dataset {
	struct boxes boxes;
	struct counter_tracks tracks;
	bool has_frequency;
};

static void begin_item(struct output *output, const char *group, const char *class_name,
		       struct stretch stretch)
{
	const struct dataset *dataset = output->state;
	int64_t origin_ns = output->overview->window.start_ns;
	uint64_t id = dataset->boxes.count;

	fprintf(output->stream, "%s\n{\"id\":%" PRIu64 ",\"group\":", id == 1 ? OPENING : ",", id);
	literal_text(output->stream, group);
	fprintf(output->stream, ",\"className\":\"%s\",\"start\":%s,\"end\":%s,", class_name,
		literal_microseconds(stretch.start_ns - origin_ns).text,
		literal_microseconds(stretch.end_ns - origin_ns).text);
}

static void draw_box(struct output *output, const struct request_box *box)
{
	uint64_t ctx = box->request->ctx;
	uint32_t seqno = box->request->seqno;

	begin_item(output, box->engine->first_name, box_names[box->kind], box->stretch);
	fprintf(output->stream,
		"\"content\":\"%" PRIu64 "/%" PRIu32 "\",\"ctx\":%" PRIu64 ",\"seqno\":%" PRIu32
		"}",
		ctx, seqno, ctx, seqno);
}

static void draw_frequency(void *self, struct stretch stretch, uint32_t mhz)
{
	struct output *output = self;
	struct dataset *dataset = output->state;

	if (box_is_skipped(output->options, BOX_FREQ) || !boxes_take_room(&dataset->boxes))
		return;
	dataset->has_frequency = true;
	begin_item(output, "freq", box_names[BOX_FREQ], stretch);
	fprintf(output->stream,
		"\"content\":\"%" PRIu32 " MHz\",\"ctx\":null,\"seqno\":null,\"mhz\":%" PRIu32 "}",
		mhz, mhz);
}

static void draw_busy(void *self, struct stretch stretch)
{
	struct output *output = self;

	if (!boxes_take_room(output->state))
		return;
	begin_item(output, "gpu", "busy", stretch);
	fputs("\"content\":\"busy\",\"ctx\":null,\"seqno\":null}", output->stream);
}

static bool prepare(struct output *output)
{
	struct dataset *dataset = memory_zeroed(sizeof(*dataset));

	boxes_start(&dataset->boxes, output, draw_box);
	dataset->tracks.frequency = draw_frequency;
	dataset->tracks.busy = output->options->gpu_timeline ? draw_busy : NULL;
	dataset->tracks.self = output;
	return true;
}

static void see_state(void *self, const struct engine_state *state)
{
	struct dataset *dataset = ((struct output *)self)->state;

	counter_tracks_see_state(&dataset->tracks, state);
}

static void see_counter(void *self, const struct counter *counter)
{
	struct dataset *dataset = ((struct output *)self)->state;

	counter_tracks_see_counter(&dataset->tracks, counter);
}

static void begin_group(FILE *stream, size_t *written, const char *id, const char *label)
{
	fprintf(stream, "%s\n{\"id\":", (*written)++ ? "," : "");
	literal_text(stream, id);
	fputs(",\"content\":", stream);
	literal_html(stream, label);
}

static void write_groups(struct output *output)
{
	const struct dataset *dataset = output->state;
	const struct overview *overview = output->overview;
	FILE *stream = output->stream;
	size_t written = 0;

	if (dataset->has_frequency) {
		begin_group(stream, &written, "freq", "frequency");
		fputc('}', stream);
	}
	if (output->options->gpu_timeline) {
		begin_group(stream, &written, "gpu", "GPU");
		fputc('}', stream);
	}
	for (const struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++) {
		if (!boxes_show_engine(&dataset->boxes, engine))
			continue;
		begin_group(stream, &written, engine->first_name, engine->name);
		fprintf(stream, ",\"accuracy\":\"%s\"}", accuracy_names[engine->device->accuracy]);
	}
}

static bool write_rest(struct output *output, const struct summary *summary)
{
	struct dataset *dataset = output->state;

	counter_tracks_finish(&dataset->tracks, output->overview->window.end_ns);
	fprintf(output->stream, "%s\n],\"groups\":[", dataset->boxes.count ? "" : OPENING);
	write_groups(output);
	fputs("\n],", output->stream);
	boxes_write_caveats(&dataset->boxes, summary);
	fputs("}\n", output->stream);
	return true;
}

const struct output_format json_timeline_output = {
	.flag = { .name = "json-timeline",
		  .extension = ".json",
		  .help = "groups and items for your own vis-timeline",
		  .needs_trace = true },
	.prepare = prepare,
	.observer = { .slice = boxes_see_slice,
		      .request = boxes_see_request,
		      .wait = boxes_see_wait,
		      .engine_state = see_state,
		      .counter = see_counter },
	.write = write_rest,
	.release = boxes_release,
};
