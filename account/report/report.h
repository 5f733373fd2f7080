/* A report follows the records as an observer, and at the end gives rows of figures. */
#ifndef ACCOUNT_REPORT_REPORT_H
#define ACCOUNT_REPORT_REPORT_H

#include "account/cause/history.h"
#include "account/stats/figures.h"

/* What is followed only if a report or an output asks for it. */
enum want {
	WANTS_MARKS = 1 << 0,
	WANTS_CAUSES = 1 << 1,
	WANTS_FRAMES = 1 << 2,
	WANTS_FRAMES_REPORT = 1 << 3, /* and not only a drawing of those that the trace has */
	WANTS_ANSWERS = 1 << 4,	      /* see struct summary */
	WANTS_CLASSIC = 1 << 5,
	WANTS_PROFILES = 1 << 6, /* of late frames, even in a trace without stacks */
};

struct report_options {
	struct names names; /* as they were asked for */
	ARRAY(struct chosen_report) chosen;
	uint32_t wants; /* of those, and of --request */
	uint64_t top;
	int64_t hotspot_width_ns;
	struct request_name {
		bool wanted;
		uint64_t ctx;
		uint32_t seqno;
	} request;
	struct frame_options frames;
	bool split_requests, no_stacks;
};

struct chosen_report {
	const struct report *report;
	bool is_named; /* and not only one of all */
};

/* The start of every report's state, the rest of which starts zeroed. */
struct report_base {
	const struct overview *overview;
	const struct report_options *options;
	const struct history *history; /* which is followed if the report wants causes */
	/* These are to be read only for the result. The run has its engines by then. */
	const struct stats *stats;
	const struct run *run;
};

struct report {
	struct field field; /* its name and its rows, as REPORT_FIELD() gives them */
	const char *title;
	bool by_engine; /* it is ranked for each engine, which its rows start with */
	bool is_whole;	/* --top cuts none of its rows */
	bool is_rare;	/* most traces cannot give it, which is no news to one who asked for all */
	uint32_t wants;
	size_t state_size; /* 0 for only the base */
	struct observer observer;
	bool (*result)(void *self, struct list *rows); /* false if the trace cannot give it */
	/* These are optional. The first says what to record where there is no result. */
	void (*add_hint)(const struct report_base *base, struct strbuf *text);
	const char *profile_hint; /* the same for a profile, if one can give the report */
	void (*add_warnings)(const void *self, struct run *run);
	void (*release)(void *self);
};

/* clang-format off */
#define REPORT_FIELD(name, row_layout, field_flags) \
	.field = { name, offsetof(struct section, rows), TYPE_LIST, field_flags, .layout = &(row_layout) }
/* clang-format on */

/* Those that --report takes. It ends with NULL. */
extern const struct report *const reports[];

extern const struct report clients_report, contexts_report, stages_report, histogram_report,
	slowest_report, gaps_report, waits_report, overlap_report, hotspot_report, warmup_report,
	freq_report, lanes_report, frames_report, causes_report, phases_report, kernels_report;

/* These follow the trace in the same way, for --request and --classic. */
extern const struct report request_report, classic_report;

/* Sets `chosen` and `wants` from the names. */
bool reports_choose(struct report_options *options, struct error *error);

#define HINT_OF_CALLS "; record the calls of CUDA or HIP too"

/* The hint of a report that needs these events, which may be none that the kernel has. */
void reports_hint_events(struct strbuf *text, const char *events);
void reports_hint_adds(const struct report_base *base, struct strbuf *text);

#endif
