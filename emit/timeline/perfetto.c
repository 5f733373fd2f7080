/*
 * --perfetto: Chrome trace events on the trace's own clock. Each engine poses as a process, so that
 * its execution, its waiting requests and its queue depth fold into one group of tracks.
 */
#include <inttypes.h>

#include "account/cause/rows.h"
#include "emit/literal.h"
#include "emit/text/causes.h"
#include "emit/text/views.h"
#include "emit/timeline/boxes.h"
#include "emit/writer.h"

/* Linux hands out no pid above 2^22. */
#define GPU_PID 5000000
#define UNKNOWN_PID (GPU_PID - 1)
#define FRAMES_PID (GPU_PID - 1000)
#define FIRST_CONTEXT_TID (GPU_PID + MAX_ENGINES)

struct track {
	int32_t pid, tid;
};

static const struct track gpu_track = { GPU_PID, GPU_PID };

struct perfetto {
	struct boxes boxes;
	bool begun;
	const struct stream *stream; /* whose frames are being written */
	int32_t streams;
	struct map named_threads, context_tids;
	uint32_t depths[MAX_ENGINES];
};

static struct track track_of_engine(const struct engine *engine)
{
	int32_t pid = GPU_PID + 1 + engine->index;

	return (struct track){ pid, pid };
}

/* Leaves the event's object open. */
static void begin_event(struct output *output, char phase, struct track track, int64_t time_ns)
{
	struct perfetto *perfetto = output->state;

	fprintf(output->stream,
		"%s\n{\"ph\":\"%c\",\"pid\":%" PRId32 ",\"tid\":%" PRId32 ",\"ts\":%s,",
		perfetto->begun ? "," : "{\"traceEvents\":[", phase, track.pid, track.tid,
		literal_microseconds(time_ns).text);
	perfetto->begun = true;
}

static void describe(struct output *output, struct track track, const char *what, const char *key,
		     const char *text)
{
	begin_event(output, 'M', track, 0);
	fprintf(output->stream, "\"name\":\"%s\",\"args\":{\"%s\":", what, key);
	literal_text(output->stream, text);
	fputs("}}", output->stream);
}

/* Names the thread when it is first used. */
static struct track track_of_thread(struct output *output, const struct thread *thread)
{
	struct perfetto *perfetto = output->state;
	int32_t tid = thread_tid(thread) >= 0 ? thread->tid : UNKNOWN_PID;
	struct track track = { thread_pid(thread) >= 0 ? thread_pid(thread) : tid, tid };
	const char *name = thread_comm(thread) ? thread->comm : "unknown";

	if (map_put(&perfetto->named_threads, (uintptr_t)thread, 0, perfetto))
		return track;
	describe(output, track, "thread_name", "name", name);
	if (track.pid == track.tid)
		describe(output, track, "process_name", "name", name);
	return track;
}

/* Slices on a track may not overlap, so where jobs run side by side, each context gets one. */
static struct track track_of_box(struct output *output, const struct request_box *box)
{
	struct perfetto *perfetto = output->state;
	struct track track = track_of_engine(box->engine);

	if (!(box->engine->doubts & DOUBT_BIT(DOUBT_SIDE_BY_SIDE)))
		return track;

	int32_t *tid = map_obtain(&perfetto->context_tids, box->request->ctx, box->engine->index,
				  sizeof(*tid));
	struct strbuf name = { 0 };

	if (*tid)
		return (struct track){ track.pid, *tid };
	track.tid = *tid = FIRST_CONTEXT_TID + (int32_t)perfetto->context_tids.count;
	strbuf_addf(&name, "context %" PRIu64, box->request->ctx);
	describe(output, track, "thread_name", "name", name.text);
	return track;
}

static void end_with_request(FILE *stream, const struct request_id *request)
{
	fprintf(stream,
		"\"args\":{\"ctx\":%" PRIu64 ",\"seqno\":%" PRIu32 ",\"comm\":", request->ctx,
		request->seqno);
	literal_text(stream, thread_comm(request->thread));
	fputs("}}", stream);
}

static void write_slice(struct output *output, struct track track, const char *category,
			struct stretch stretch, const struct request_id *request)
{
	bool plain = !strcmp(category, box_names[BOX_EXECUTE]);

	begin_event(output, 'X', track, stretch.start_ns);
	fprintf(output->stream, "\"dur\":%s,\"cat\":\"%s\",\"name\":",
		literal_microseconds(stretch.end_ns - stretch.start_ns).text, category);
	if (plain && request->name)
		literal_text(output->stream, request->name);
	else
		fprintf(output->stream, "\"%s%s%" PRIu64 "/%" PRIu32 "\"", plain ? "" : category,
			plain ? "" : " ", request->ctx, request->seqno);
	fputc(',', output->stream);
	end_with_request(output->stream, request);
}

/* Requests wait side by side, which only asynchronous events may do. */
static void write_stage(struct output *output, const struct request_box *box, enum stage stage)
{
	for (const char *phase = "be"; *phase; phase++) {
		begin_event(output, *phase, track_of_engine(box->engine),
			    *phase == 'b' ? box->stretch.start_ns : box->stretch.end_ns);
		fprintf(output->stream,
			"\"cat\":\"%s\",\"name\":\"%s\",\"id2\":{\"local\":\"0x%" PRIx64 "\"}",
			stage_names[stage], stage_names[stage], box->request->number);
		fputc(*phase == 'b' ? ',' : '}', output->stream);
		if (*phase == 'b')
			end_with_request(output->stream, box->request);
	}
}

/* A flow must start in a slice, so the add becomes one without length. */
static void write_flow(struct output *output, const struct request_box *box)
{
	const struct request_id *request = box->request;
	struct stretch add = { request->add_ns, request->add_ns };
	struct track thread;

	if (!clip_stretch(&output->overview->window, &add))
		return;
	thread = track_of_thread(output, request->thread);
	write_slice(output, thread, "submit", add, request);
	begin_event(output, 's', thread, add.start_ns);
	fprintf(output->stream, "\"cat\":\"flow\",\"name\":\"request\",\"id\":%" PRIu64 "}",
		request->number);
	begin_event(output, 'f', track_of_box(output, box), box->stretch.start_ns);
	fprintf(output->stream,
		"\"cat\":\"flow\",\"name\":\"request\",\"bp\":\"e\",\"id\":%" PRIu64 "}",
		request->number);
}

static void draw_box(struct output *output, const struct request_box *box)
{
	if (box->kind == BOX_QUEUE || box->kind == BOX_READY) {
		write_stage(output, box, box->kind == BOX_QUEUE ? STAGE_QUEUED : STAGE_RUNNABLE);
		return;
	}
	write_slice(output,
		    box->kind == BOX_WAIT ? track_of_thread(output, box->thread)
					  : track_of_box(output, box),
		    box_names[box->kind], box->stretch, box->request);
	if (box->begins_execution)
		write_flow(output, box);
}

static bool is_capped(const struct output *output)
{
	return ((const struct perfetto *)output->state)->boxes.ids.capped;
}

static void see_state(void *self, const struct engine_state *state)
{
	struct output *output = self;
	struct perfetto *perfetto = output->state;
	uint16_t index = state->engine->index;
	uint32_t depth = state->depth.runnable + state->depth.queued;

	if (is_capped(output) || depth == perfetto->depths[index])
		return;
	perfetto->depths[index] = depth;
	perfetto->boxes.drawn_on[index] = true;
	begin_event(output, 'C', track_of_engine(state->engine), state->time_ns);
	fprintf(output->stream, "\"name\":\"queue depth\",\"args\":{\"requests\":%" PRIu32 "}}",
		depth);
}

static void see_counter(void *self, const struct counter *counter)
{
	struct output *output = self;

	if (is_capped(output))
		return;
	begin_event(output, 'C', gpu_track, counter->time_ns);
	fprintf(output->stream, "\"name\":\"frequency\",\"args\":{\"MHz\":%" PRIu32 "}}",
		counter->mhz);
}

static void write_note(struct output *output, int64_t time_ns, const char *category,
		       const char *text)
{
	begin_event(output, 'i', gpu_track, time_ns);
	fprintf(output->stream, "\"cat\":\"%s\",\"name\":", category);
	literal_text(output->stream, text);
	fputs(",\"s\":\"t\"}", output->stream);
}

static void see_mark(void *self, const struct mark *mark)
{
	struct output *output = self;

	if (is_capped(output) ||
	    !clip_touches(&output->overview->window, mark->time_ns, mark->time_ns))
		return;
	if (mark->kind == MARK_TEXT) {
		write_note(output, mark->time_ns, "mark", mark->text);
	} else if (mark->kind == MARK_VBLANK) {
		begin_event(output, 'i', gpu_track, mark->time_ns);
		fprintf(output->stream,
			"\"cat\":\"vblank\",\"name\":\"vblank %" PRIu32
			"\",\"args\":{\"frame\":%" PRIu32 "},\"s\":\"t\"}",
			mark->crtc, mark->frame);
	} else if (mark->kind != MARK_FREQUENCY) {
		write_note(output, mark->time_ns, "loss",
			   mark->kind == MARK_MALFORMED_LINE   ? "malformed line"
			   : mark->kind == MARK_SUSPECTED_LOSS ? "suspected loss"
							       : "events lost");
	}
}

static bool prepare(struct output *output)
{
	struct perfetto *perfetto = memory_zeroed(sizeof(*perfetto));

	boxes_start(&perfetto->boxes, output, draw_box);
	return true;
}

/* Perfetto's importer drops labels and "otherData", so what a reader must know is drawn. */
static void write_notes(struct output *output, const struct run *run)
{
	int64_t start_ns = output->overview->window.start_ns;
	struct strbuf doubts = { 0 };

	view_doubts(&doubts, run);
	if (doubts.length)
		write_note(output, start_ns, "certainty", doubts.text);
	if (is_capped(output))
		write_note(output, start_ns, "warning",
			   "--max-items or --max-requests cut this timeline short");
	FOR_EACH(const struct message, warning, run->warnings)
		write_note(output, start_ns, "warning", warning->message);
}

static void describe_engine(struct output *output, const struct engine *engine,
			    const struct engine_figures *figures)
{
	const char *accuracy = accuracy_names[engine->device->accuracy];
	struct strbuf line = { 0 };

	if (figures)
		view_engine_line(&line, figures);
	else
		strbuf_addf(&line, "%s: %s", engine->name, accuracy);
	describe(output, track_of_engine(engine), "process_name", "name", engine->name);
	describe(output, track_of_engine(engine), "thread_name", "name", line.text);
	describe(output, track_of_engine(engine), "process_labels", "labels", accuracy);
}

static void write_frame(struct output *output, struct track track, const struct frame *frame)
{
	struct frame_figures row = figures_of_frame(frame);
	struct strbuf culprit = { 0 };

	view_culprit(&culprit, &row);
	begin_event(output, 'X', track, frame->when.start_ns);
	fprintf(output->stream,
		"\"dur\":%s,\"cat\":\"frame\",\"name\":\"%s%s\",\"args\":{\"culprit\":",
		literal_microseconds(frame->when.end_ns - frame->when.start_ns).text,
		frame->is_late ? "late: " : "frame",
		frame->is_late ? cause_names[frame->cause] : "");
	literal_text(output->stream, culprit.length ? culprit.text : NULL);
	fputs(",\"causes_ns\":", output->stream);
	writer_row(&(struct writer){ .stream = output->stream }, NULL, &by_cause_layout,
		   &row.causes);
	fputs("}}", output->stream);
	row_release(&frame_layout, &row);
}

static void see_frame(void *self, const struct frame *frame)
{
	struct output *output = self;
	struct perfetto *perfetto = output->state;
	bool is_first = frame->stream != perfetto->stream;

	if (!(output->wants & WANTS_FRAMES_REPORT))
		return;
	perfetto->stream = frame->stream;
	perfetto->streams += is_first;

	struct track track = { FRAMES_PID, FRAMES_PID + perfetto->streams - 1 };

	if (is_first && perfetto->streams == 1)
		describe(output, track, "process_name", "name", "frames");
	if (is_first)
		describe(output, track, "thread_name", "name", frame->stream->name);
	write_frame(output, track, frame);
}

static bool write_rest(struct output *output, const struct summary *summary)
{
	const struct overview *overview = output->overview;

	describe(output, gpu_track, "process_name", "name", "GPU");
	describe(output, gpu_track, "thread_name", "name", "events");
	for (const struct engine *engine = overview->engines;
	     engine < overview->engines + overview->engine_count; engine++)
		if (boxes_show_engine(output->state, engine))
			describe_engine(output, engine, run_engine(summary->run, engine->name));
	write_notes(output, summary->run);
	fputs("\n],\"displayTimeUnit\":\"ns\",\"otherData\":{", output->stream);
	boxes_write_caveats(output->state, summary);
	fputs("}}\n", output->stream);
	return true;
}

static void release(struct output *output)
{
	struct perfetto *perfetto = output->state;

	if (perfetto) {
		map_release(&perfetto->named_threads, NULL);
		map_release(&perfetto->context_tids, free);
	}
	boxes_release(output);
}

const struct output_format perfetto_output = {
	.flag = { .name = "perfetto",
		  .extension = ".json",
		  .help = "Chrome trace events, for Perfetto",
		  .needs_trace = true,
		  .wants = WANTS_MARKS },
	.prepare = prepare,
	.observer = { .mark = see_mark,
		      .slice = boxes_see_slice,
		      .request = boxes_see_request,
		      .wait = boxes_see_wait,
		      .engine_state = see_state,
		      .counter = see_counter,
		      .frame = see_frame },
	.write = write_rest,
	.release = release,
};
