#include "emit/live.h"

#include "account/cause/rows.h"
#include "emit/text/causes.h"
#include "emit/text/safe.h"
#include "emit/writer.h"

#define SHOWN_STREAMS 2
#define SHOWN_ENGINES 2
#define SHOWN_FROM_PCT 1

static void put_line(FILE *stream, const char *text)
{
	safe_put(stream, text);
	fputc('\n', stream);
	fflush(stream);
}

void live_put_frame(FILE *stream, const struct frame *frame, const char *time)
{
	struct frame_figures row = figures_of_frame(frame);
	struct strbuf line = { 0 }, path = { 0 };

	view_culprit(&path, &row);
	strbuf_addf(&line, "%s  %s  %s late frame, %s%s%s%s", time, frame->stream->name,
		    figure_label(row.duration_ns, UNIT_NS).text,
		    certainty_signs[row.causes.certainty], cause_names[row.cause],
		    path.length ? ": " : "", path.text);
	put_line(stream, line.text);
	row_release(&frame_layout, &row);
}

void live_put_frame_json(FILE *stream, const struct frame *frame)
{
	struct frame_figures row = figures_of_frame(frame);
	struct writer writer = { .stream = stream, .style = JSON_LINE };

	writer_open(&writer, NULL, '{');
	writer_text(&writer, "stream", frame->stream->name);
	writer_members(&writer, &frame_layout, &row);
	writer_close(&writer, '}');
	put_line(stream, "");
	row_release(&frame_layout, &row);
}

void live_put_catch(FILE *stream, const char *path, const char *time)
{
	fprintf(stream, "%*s  kept ", (int)strlen(time), "");
	put_line(stream, path);
}

/* The last column stays empty, or some terminals would wrap the line. */
static void add_if_it_fits(char **line, const char *name, const char *value)
{
	char *safe = safe_copy(text_or(name, "?"), false);

	if (safe_width(span_of(*line)) + safe_width(span_of(safe)) + safe_width(span_of(value)) +
		    3 <
	    PAGE_WIDTH)
		memory_append(line, "  %s %s", safe, value);
	free(safe);
}

static void add_share(char **line, const char *name, struct figure pct)
{
	struct strbuf value = { 0 };

	strbuf_addf(&value, "%s%.0f%%", certainty_signs[pct.certainty], figure_value(pct));
	if (figure_value(pct) >= SHOWN_FROM_PCT)
		add_if_it_fits(line, name, value.text);
}

static size_t count_busier(const struct run *run, const struct engine_figures *engine)
{
	size_t count = 0;

	FOR_EACH(const struct engine_figures, other, run->engines)
		count += figure_value(other->busy_pct) > figure_value(engine->busy_pct);
	return count;
}

char *live_status(const struct run *interval, const char *time)
{
	char *line = memory_copy_string(time);
	const struct list *users =
		interval->processes.count ? &interval->processes.rows : &interval->clients.rows;

	for (size_t i = 0; i < interval->frames.count && i < SHOWN_STREAMS; i++) {
		struct strbuf rate = { 0 };

		strbuf_addf(&rate, "%.1f fps", figure_value(interval->frames.items[i].fps));
		add_if_it_fits(&line, interval->frames.items[i].name, rate.text);
	}
	FOR_EACH(const struct engine_figures, engine, interval->engines)
		if (count_busier(interval, engine) < SHOWN_ENGINES)
			add_share(&line, engine->name, engine->busy_pct);
	for (size_t i = 0; i < users->count; i++) {
		const struct client_figures *user = list_row(users, &client_layout, i);

		add_share(&line, user->comm, user->busy_pct);
	}
	return line;
}
