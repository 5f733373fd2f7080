#include "emit/timeline/frame_tables.h"

#include "account/cause/rows.h"
#include "emit/text/causes.h"
#include "emit/timeline/tables.h"
#include "emit/writer.h"

static void write_thread(struct writer *writer, const char *key, const struct thread *thread)
{
	writer_open(writer, key, '{');
	writer_text(writer, "comm", thread_comm(thread));
	writer_figure(writer, "tid", figure_integer(thread_tid(thread)));
	writer_close(writer, '}');
}

static void write_link(struct writer *writer, const struct frame *frame,
		       const struct path_link *link)
{
	static const struct culprit none;
	bool has_request = path_link_request(link);
	const struct culprit *request = has_request ? path_link_request(link) : &none;

	writer_open(writer, NULL, '{');
	writer_figure(writer, "offset_ns", figure_integer(link->start_ns - frame->when.start_ns));
	writer_figure(writer, "duration_ns", figure_integer(link->ns));
	writer_text(writer, "cause", cause_names[link->cause]);
	writer_text(writer, "owner", culprit_name(CAUSE_DEPENDENCY, request));
	writer_text(writer, "engine", request->engine ? request->engine->name : NULL);
	writer_figure(writer, "ctx", figure_if(has_request, figure_ctx(request->ctx)));
	writer_figure(writer, "seqno", figure_if(has_request, figure_count(request->seqno)));
	if (link->culprit.thread && cause_culprits[link->cause] == A_THREAD)
		write_thread(writer, "culprit", link->culprit.thread);
	else
		writer_text(writer, "culprit", NULL);
	writer_open(writer, "waiters", '[');
	for (size_t i = 0; i < link->waiter_count; i++)
		write_thread(writer, NULL, link->waiters[i]);
	writer_close(writer, ']');
	writer_text(writer, "function", link->function);
	writer_text(writer, "library", link->library);
	writer_close(writer, '}');
}

/* The culprit is as in the JSON, and "text" is the table's sentence. The caller frees it. */
static char *describe(const struct frame *frame)
{
	char *text = NULL;
	size_t length;
	struct writer writer = { .stream = memory_check(open_memstream(&text, &length)) };
	struct frame_figures row = figures_of_frame(frame);
	struct strbuf sentence = { 0 };

	view_culprit(&sentence, &row);
	writer_open(&writer, NULL, '{');
	if (row.culprit)
		writer_members(&writer, &culprit_layout, row.culprit);
	writer_text(&writer, "text", sentence.text);
	writer_open(&writer, "path", '[');
	for (size_t i = 0; frame->path && i < frame->path->count; i++)
		write_link(&writer, frame, &frame->path->links[i]);
	writer_close(&writer, ']');
	writer_close(&writer, '}');
	fclose(writer.stream);
	row_release(&frame_layout, &row);
	return text;
}

/* A frame has a row of "causes" for each cause, and lasts for their sum. */
void frame_tables_see_frame(void *output, const struct frame *frame)
{
	struct tables *tables = tables_of(output);
	char *text = frame->is_late ? describe(frame) : NULL;

	if (frame->stream != tables->last.stream)
		tables->last.frame_end_ns = tables_window(tables)->start_ns;
	tables_put(tables, FRAME_START, frame->when.start_ns - tables->last.frame_end_ns);
	tables_put(tables, FRAME_LATE, frame->is_late ? frame->cause + 1 : 0);
	tables_put(tables, FRAME_FLAGS,
		   (frame->is_estimate ? DOUBTED_CAUSES : 0) |
			   (frame->crosses_loss ? DOUBTED_LENGTH : 0));
	tables_put_near(tables, FRAME_GPU, frame->gpu_ns, 0);
	for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
		tables_put(tables, FRAME_CAUSES, frame->ns[cause]);
	column_put_text(&tables->columns[FRAME_CULPRIT], text ? text : "");
	free(text);
	tables->last.stream = frame->stream;
	tables->last.frame_end_ns = frame->when.end_ns;
}
