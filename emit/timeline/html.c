/* --html: the page's shell, then a description of the trace, then its tables. */
#include "account/account.h"
#include "account/stats/values.h"
#include "emit/timeline/literal.h"
#include "emit/timeline/page_template.h"
#include "emit/timeline/tables.h"

static bool prepare(struct output *output)
{
	if (!page_template())
		return error_trouble(
			output->error,
			"--html needs vis-timeline, which could not be had when this program was built\n"
			"hint: install npm and run make again, or offline: make VIS_TIMELINE=vis-timeline-VERSION.tgz\n"
			"hint: --perfetto and --json-timeline need nothing");
	output->state = tables_new(output);
	return true;
}

static struct tables *tables_of(const struct output *output)
{
	return output->state;
}

static void see_note(void *self, const struct event *event)
{
	tables_add_note(tables_of(self), event);
}

static void see_slice(void *self, const struct slice *slice)
{
	tables_add_slice(tables_of(self), slice);
}

static void see_request(void *self, const struct request *request)
{
	tables_add_request(tables_of(self), request);
}

static void see_wait(void *self, const struct wait *wait)
{
	tables_add_wait(tables_of(self), wait);
}

static void see_change(void *self, const struct change *change)
{
	tables_add_change(tables_of(self), change);
}

/* By the index that the tables use. */
static json_t *describe_engines(const struct engines *engines)
{
	json_t *list = json_array();

	for (const struct engine *engine = engines->all; engine < engines->all + engines->count;
	     engine++)
		values_append(list, json_pack("{ss ss}", "name", engine->info ? engine->name : "",
					      "accuracy",
					      accuracy_names[engine->info ? engine->device->accuracy
									  : ACCURACY_UPPER_BOUND]));
	return list;
}

static json_t *describe_options(const struct options *options)
{
	json_t *skipped = json_array();

	for (enum box box = 0; box < BOX_COUNT; box++)
		if (options->skipped_boxes & UINT32_C(1) << box)
			values_append(skipped, value_of_text(box_names[box]));
	return json_pack("{so so so sb sb}", "skipped", skipped, "max_items",
			 value_of_count(options->max_items), "zoom_width_ns",
			 value_of_ns(options->zoom_width_ns), "colour_contexts",
			 options->colour_contexts, "gpu_timeline", options->gpu_timeline);
}

static json_t *describe(const struct output *output, const struct summary *summary)
{
	static const char *const shown_figures[] = { "window", "gpu", "engines", "warnings" };
	json_t *description = json_object();
	json_t *figures = values_set(description, "figures", json_object());

	for (size_t i = 0; i < COUNT_OF(shown_figures); i++)
		json_object_set(figures, shown_figures[i],
				json_object_get(summary->figures, shown_figures[i]));
	values_set(description, "engines", describe_engines(&output->account->engines));
	values_set(description, "options", describe_options(output->options));
	tables_describe(tables_of(output), description);
	return description;
}

static bool write_page(struct output *output, const struct summary *summary)
{
	json_t *description = describe(output, summary);

	fputs(page_template(), output->stream);
	fputs("<script type=\"application/json\" id=\"description\">", output->stream);
	literal_value(output->stream, description);
	fputs("</script>\n", output->stream);
	json_decref(description);
	tables_write(tables_of(output), output->stream);
	fputs("</body>\n</html>\n", output->stream);
	return true;
}

static void release(struct output *output)
{
	tables_free(tables_of(output));
}

const struct output_format html_output = {
	.flag = { .name = "html",
		  .extension = ".html",
		  .help = "a timeline page in one file, which works offline",
		  .needs_trace = true,
		  .shows_marks = true },
	.prepare = prepare,
	.observer = { .note = see_note,
		      .slice = see_slice,
		      .request = see_request,
		      .wait = see_wait,
		      .change = see_change },
	.write = write_page,
	.release = release,
};
