/* A report follows the trace as an observer, and at the end hands over named values. */
#ifndef ACCOUNT_REPORT_REPORT_H
#define ACCOUNT_REPORT_REPORT_H

#include "account/frame/frames.h"
#include "account/stats/figures.h"

/* What is followed only if a report or an output asks for it. */
enum want {
	WANTS_MARKS = 1 << 0,
	WANTS_CAUSES = 1 << 1,
	WANTS_FRAMES = 1 << 2,
	WANTS_ANSWERS = 1 << 3, /* see struct summary */
};

struct report_options {
	struct names names;
	uint64_t top;
	int64_t hotspot_width_ns;
	struct request_name {
		bool wanted;
		uint64_t ctx;
		uint32_t seqno;
	} request;
	struct frame_options frames;
	bool split_requests;
};

/* The start of every report's state, the rest of which starts zeroed. */
struct report_base {
	const struct overview *overview;
	const struct stats *stats; /* to be read only for the result */
	const struct report_options *options;
	const struct history *history; /* these are followed if the report wants them */
	const struct frames *frames;
};

struct report {
	const char *name, *title;
	bool table_only; /* the JSON has it elsewhere, or it is a picture */
	bool by_engine;	 /* ranked for each engine */
	bool is_rare;	 /* most traces cannot give it, which is no news to one who asked for all */
	uint32_t wants;
	size_t state_size;
	struct observer observer;
	/* NULL if the trace cannot give it. It then lacks events of the kinds in `needs`. */
	json_t *(*result)(void *self);
	uint32_t needs;
	void (*add_hint)(const struct report_base *base,
			 struct strbuf *text); /* or this says more */
	/* These are optional. The first follows the result. */
	void (*add_warnings)(const void *self, json_t *figures);
	void (*release)(void *self);
};

extern const struct report clients_report, contexts_report, stages_report, histogram_report,
	slowest_report, gaps_report, waits_report, overlap_report, hotspot_report, warmup_report,
	freq_report, lanes_report, frames_report, causes_report, phases_report;

/* These follow the trace in the same way, for --request and --classic. */
extern const struct report request_report, classic_report;

/* Adds to "warnings" what the trace lacks or cannot tell, and what to do about it. */
void warnings_add(json_t *figures, const struct trace *trace, const struct overview *overview);

/* The few things that an engineer would want pointed out. The figures have their reports. */
void findings_add(json_t *figures, const struct stats *stats);

/* These are about the report of causes and the first MAIN_STREAMS of "frames", if there are any. */
#define MAIN_STREAMS 2
void cause_findings_add(json_t *findings, json_t *figures);
void cause_warnings_add(json_t *figures, bool has_wakings);

#endif
