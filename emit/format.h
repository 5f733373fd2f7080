/* An output is one file in emit/, with one of these, and a row in the table in cli/outputs.c. */
#ifndef EMIT_FORMAT_H
#define EMIT_FORMAT_H

#include <stdio.h>

#include "account/report/summary.h"

enum box {
	BOX_QUEUE,
	BOX_READY,
	BOX_EXECUTE,
	BOX_CTXSAVE,
	BOX_WAIT,
	BOX_FREQ,
	BOX_COUNT,
};

extern const char *const box_names[BOX_COUNT];

/* What the command line needs to know of an output. */
struct output_flag {
	const char *name, *extension, *help;
	bool needs_file, needs_trace;
	bool needs_frames; /* it implies --report=frames */
	uint32_t wants;	   /* what it shows if the trace has it */
};

struct output_options {
	int64_t interval_ns;
	bool delay_stats;
	uint64_t max_items, max_requests; /* 0 for no cap */
	int64_t zoom_width_ns;
	struct stretch shown_frame; /* on which the page opens; zero to leave that to it */
	uint32_t skipped_boxes;	    /* a bit for each enum box */
	bool colour_contexts, gpu_timeline;
};

static inline bool box_is_skipped(const struct output_options *options, enum box box)
{
	return options->skipped_boxes >> box & 1;
}

struct output {
	const struct output_format *format;
	const struct output_options *options;
	const struct overview *overview; /* NULL if no trace is read */
	const struct history *history;	 /* the same; it is followed if the output wants causes */
	uint32_t wants;			 /* of the whole run */
	struct error *error;
	FILE *stream;		    /* the caller checks it for failed writes, and closes it */
	const char *temporary_path; /* the empty file behind `stream`; NULL if not a file */
	bool on_terminal;
	bool follows_live_lines;
	void *state;
};

/* What an output does when the run fails. */
enum on_failure {
	FAILURE_UNTOLD,
	FAILURE_TOLD_IF_NO_ANSWER,
	FAILURE_TOLD, /* in any case, or CI would show the last run's results */
};

/* All but `flag` and `write` are optional. What returns false has set `output->error`. */
struct output_format {
	struct output_flag flag;
	enum on_failure on_failure;
	bool shows_gates;
	bool is_baseline; /* so no run with a flaw replaces a good file */
	/* Runs before the trace is read. It must not write, as there may be no answer. */
	bool (*prepare)(struct output *output);
	/* Its `self` is the struct output. A callback that sets the error ends the run. */
	struct observer observer;
	void (*interval)(struct output *output, const struct run *run);
	bool (*write)(struct output *output, const struct summary *summary);
	/* Called in any case, also if `prepare` was not. */
	void (*release)(struct output *output);
};

extern const struct output_format table_output, json_output, classic_output, csv_output,
	frames_csv_output, folded_output, markdown_output, junit_output, benchstat_output,
	html_output, json_timeline_output, perfetto_output, rocpd_output;

#endif
