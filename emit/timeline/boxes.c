#include "emit/timeline/boxes.h"

#include <stdlib.h>

#include "emit/writer.h"

const char *const box_names[BOX_COUNT] = { "queue", "ready", "execute", "ctxsave", "wait", "freq" };

void boxes_start(struct boxes *boxes, struct output *output,
		 void (*draw)(struct output *output, const struct request_box *box))
{
	*boxes = (struct boxes){ .output = output,
				 .draw = draw,
				 .ids.cap = output->options->max_requests };
	output->state = boxes;
}

bool boxes_take_room(struct boxes *boxes)
{
	uint64_t cap = boxes->output->options->max_items;

	if (cap && boxes->count >= cap) {
		boxes->ids.capped = true;
		return false;
	}
	boxes->count++;
	return true;
}

static void offer(struct output *output, struct request_box box)
{
	struct boxes *boxes = output->state;
	struct id_entry *entry;

	if (box_is_skipped(output->options, box.kind) ||
	    !clip_stretch(&output->overview->window, &box.stretch) ||
	    box.stretch.start_ns == box.stretch.end_ns)
		return;
	entry = id_table_admit(&boxes->ids, box.request);
	/* A wait may name a request that is long forgotten, and so has no entry. */
	if ((!entry && boxes->ids.capped) || !boxes_take_room(boxes))
		return;
	if (entry && box.kind == BOX_EXECUTE) {
		box.begins_execution = !entry->execute_ns;
		entry->execute_ns += box.stretch.end_ns - box.stretch.start_ns;
	}
	boxes->drawn_on[box.engine->index] = true;
	boxes->draw(output, &box);
}

static struct request_box box_of(const struct request_id *request, const struct engine *engine,
				 enum box kind, int64_t start_ns, int64_t end_ns)
{
	return (struct request_box){ .kind = kind,
				     .stretch = { start_ns, end_ns },
				     .request = request,
				     .engine = engine,
				     .thread = request->thread };
}

void boxes_see_slice(void *output, const struct slice *slice)
{
	if (!slice->request->selected)
		return;
	if (!slice->ctxsave)
		offer(output, box_of(slice->request, slice->engine, BOX_READY, slice->ready_ns,
				     slice->start_ns));
	offer(output,
	      box_of(slice->request, slice->engine, slice->ctxsave ? BOX_CTXSAVE : BOX_EXECUTE,
		     slice->start_ns, slice->end_ns));
}

void boxes_see_request(void *output, const struct request *request)
{
	if (request->stage_ns[STAGE_QUEUED] != UNKNOWN)
		offer(output, box_of(request->id, request->engine, BOX_QUEUE, request->id->add_ns,
				     request->submit_ns));
	if (request->stage_ns[STAGE_RUNNABLE] != UNKNOWN)
		offer(output, box_of(request->id, request->engine, BOX_READY, request->ready_ns,
				     request->done_ns));
}

void boxes_see_wait(void *output, const struct wait *wait)
{
	struct request_box box =
		box_of(wait->request, wait->engine, BOX_WAIT, wait->start_ns, wait->end_ns);

	box.thread = wait->thread;
	offer(output, box);
}

bool boxes_show_engine(const struct boxes *boxes, const struct engine *engine)
{
	return engine->device && (engine->listed || boxes->drawn_on[engine->index]);
}

void boxes_write_caveats(const struct boxes *boxes, const struct summary *summary)
{
	struct writer writer = { .stream = boxes->output->stream };

	writer_value(&writer, "capped", json_boolean(boxes->ids.capped));
	writer_row(&writer, "window", &window_layout, &summary->run->window);
	writer_list(&writer, "warnings", &message_layout, &summary->run->warnings.rows);
}

void boxes_release(struct output *output)
{
	struct boxes *boxes = output->state;

	if (boxes)
		free(boxes->ids.by_slot.items);
	free(boxes);
}
