/* Records need no events: these are made by hand, and give a table, causes and a page. */
#include <string.h>

#include "account/report/reporter.h"
#include "emit/format.h"
#include "t/unit/tap.h"

#define US NS_PER_US
#define START_NS NS_PER_S

static struct engine *add_engine(struct overview *overview)
{
	overview->devices[0] = (struct device){ .name = "card0",
						.accuracy = ACCURACY_INFERRED,
						.shows_adds = true,
						.shows_submits = true };
	overview->engines[overview->engine_count++] = (struct engine){
		.device = overview->devices,
		.name = "gfx",
		.first_name = "gfx",
		.short_name = "gfx",
		.full_name = memory_copy_string("card0/gfx"),
		.class_name = "gfx",
		.used = true,
		.selected = true,
		.listed = true,
	};
	return overview->engines;
}

/* The request is ready at once, and runs from `start_ns` to `end_ns`. */
static void give_request(struct records *records, const struct client *client, const char *name,
			 int64_t start_ns, int64_t end_ns)
{
	struct request_id id = { .number = ++records->overview.requests,
				 .ctx = 7 + client->index,
				 .seqno = 1,
				 .thread = client->thread,
				 .name = name,
				 .first_ns = START_NS,
				 .add_ns = START_NS,
				 .selected = true };
	struct slice slice = { &id,
			       client->engine,
			       client,
			       start_ns,
			       end_ns,
			       end_ns - start_ns,
			       .ready_ns = START_NS };
	struct request request = {
		.id = &id,
		.engine = client->engine,
		.client = client,
		.submit_ns = START_NS,
		.start_ns = start_ns,
		.done_ns = end_ns,
		.stage_ns = { 0, start_ns - START_NS, end_ns - start_ns, UNKNOWN,
			      end_ns - START_NS },
		.in_window = true,
	};

	RECORDS_GIVE(records, any_begin, &id, client->engine);
	RECORDS_GIVE(records, any_slice, &slice);
	RECORDS_GIVE(records, slice, &slice);
	RECORDS_GIVE(records, any_request, &request);
	RECORDS_GIVE(records, request, &request);
}

/* The game's request waits for 3 ms behind another client's, and then takes 1 ms. */
static void give_records(struct records *records, struct client clients[2])
{
	struct overview *overview = &records->overview;
	struct engine *engine = add_engine(overview);
	struct error error = { 0 };

	clients[0] =
		(struct client){ threads_add(&records->threads, 10, 10, "hog"), engine, 0, true };
	clients[1] =
		(struct client){ threads_add(&records->threads, 20, 20, "game"), engine, 1, true };
	ARRAY_PUSH(overview->clients) = &clients[0];
	ARRAY_PUSH(overview->clients) = &clients[1];
	window_see_event(&overview->window, START_NS);
	give_request(records, &clients[0], NULL, START_NS, START_NS + 3000 * US);
	give_request(records, &clients[1], "shadow pass", START_NS + 3000 * US,
		     START_NS + 4000 * US);
	window_see_event(&overview->window, START_NS + 5000 * US);
	window_close(&overview->window, &error);
	engine->usage = (struct engine_usage){ .activity_ns[ACTIVITY_BUSY] = 4000 * US,
					       .selected_busy_ns = 4000 * US };
	overview->gpu = (struct gpu_usage){ .busy_ns = 4000 * US, .selected_busy_ns = 4000 * US };
	RECORDS_GIVE(records, progress, INT64_MAX);
}

int main(void)
{
	static const struct output_format *const formats[] = { &table_output, &html_output,
							       &perfetto_output };
	static const struct selection everything;
	static const struct output_options output_options = { .zoom_width_ns = NS_PER_MS };
	struct report_options options = { .top = 10 };
	struct summary summary = { .options = &options };
	struct error error = { 0 };
	struct client clients[2];
	struct output outputs[COUNT_OF(formats)];
	char *texts[COUNT_OF(formats)];
	size_t lengths[COUNT_OF(formats)];

	names_add_words(&options.names, "causes");
	reports_choose(&options, &error);

	struct records *records = records_new(&everything);
	struct reporter *reporter =
		reporter_new(records, &options, options.wants | html_output.flag.wants);

	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		outputs[i] = (struct output){
			formats[i],	    &output_options,
			&records->overview, reporter_history(reporter),
			.error = &error,    .stream = open_memstream(&texts[i], &lengths[i])
		};
		if (formats[i]->prepare)
			formats[i]->prepare(&outputs[i]);
		records_observe(records, &formats[i]->observer, &outputs[i]);
	}
	give_records(records, clients);
	CHECK(reporter_finish(reporter, ARRAY_AT(summary.runs, 0U), &summary, &error));
	summary_of_runs(&summary, false);
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		CHECK(formats[i]->write(&outputs[i], &summary));
		fclose(outputs[i].stream);
	}

	CHECK(figure_value(run_engine(summary.run, "gfx")->busy_pct) == 80);
	CHECK(strstr(texts[0], "gfx            2  80.0%  20.0%  3.50 ms"));
	CHECK(strstr(texts[0], "gpu_contention  hog      3.00 ms   75.0%"));
	CHECK(strstr(texts[1], "\"comm\":\"hog\"") && strstr(texts[1], "</html>"));
	CHECK(strstr(texts[2], "\"name\":\"shadow pass\""));

	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		if (formats[i]->release)
			formats[i]->release(&outputs[i]);
		free(texts[i]);
	}
	summary_release(&summary);
	reporter_free(reporter);
	records_free(records);
	names_release(&options.names);
	free(options.chosen.items);
	return tap_done();
}
