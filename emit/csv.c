/* --csv: a row for each request, written when its record is final. */
#include <inttypes.h>

#include "emit/format.h"
#include "emit/text/safe.h"

/* It exists once the header is written. */
struct csv {
	uint32_t doubts; /* of the last row, whose stages had these certainties */
	enum certainty certainties[STAGE_WAIT];
};

static bool write_header(struct output *output, const struct summary *summary)
{
	(void)summary;
	if (output->state)
		return true;
	fputs("engine,ctx,seqno,tid,comm,add_ns,submit_ns,start_ns,done_ns,queued_ns,runnable_ns,execute_ns,ctxsave_ns,latency_ns,preemptions,certainty,name\n",
	      output->stream);
	output->state = memory_zeroed(sizeof(struct csv));
	return true;
}

static void put_number(FILE *stream, int64_t number)
{
	if (number == UNKNOWN)
		fputc(',', stream);
	else
		fprintf(stream, ",%" PRId64, number);
}

/* The row's figures that are not exact, as in "execute:estimate latency:at-most". */
static void put_certainty(struct csv *csv, FILE *stream, const struct request *request)
{
	uint32_t doubts = request_doubts(request);
	const char *separator = "";

	if (doubts != csv->doubts)
		for (size_t stage = 0; stage < STAGE_WAIT; stage++)
			csv->certainties[stage] = certainty_of(&stage_doubts[stage], doubts);
	csv->doubts = doubts;
	fputc(',', stream);
	for (size_t stage = 0; stage < STAGE_WAIT; stage++) {
		if (csv->certainties[stage] && request->stage_ns[stage] != UNKNOWN) {
			fprintf(stream, "%s%s:%s", separator, stage_names[stage],
				certainty_names[csv->certainties[stage]]);
			separator = " ";
		}
	}
}

static void see_request(void *self, const struct request *request)
{
	struct output *output = self;
	const int64_t times_ns[] = { request->id->add_ns, request->submit_ns, request->start_ns,
				     request->done_ns };

	if (!request->in_window)
		return;
	write_header(output, NULL);
	safe_put_csv(output->stream, request->engine->name);
	fprintf(output->stream, ",%" PRIu64 ",%" PRIu32, request->id->ctx, request->id->seqno);
	put_number(output->stream, thread_tid(request->id->thread));
	safe_add_csv(output->stream, thread_comm(request->id->thread));
	for (size_t i = 0; i < COUNT_OF(times_ns); i++)
		put_number(output->stream, times_ns[i]);
	for (size_t stage = 0; stage < STAGE_WAIT; stage++)
		put_number(output->stream, request->stage_ns[stage]);
	put_number(output->stream, request->preemptions);
	put_certainty(output->state, output->stream, request);
	safe_add_csv(output->stream, request->id->name);
	fputc('\n', output->stream);
}

static void release(struct output *output)
{
	free(output->state);
}

const struct output_format csv_output = {
	.flag = { .name = "csv",
		  .extension = ".csv",
		  .help = "a row for each request",
		  .needs_trace = true },
	.observer = { .request = see_request },
	.write = write_header,
	.release = release,
};
