/* The forms in which programs write the begin and the end of a phase to trace_marker. */
#ifndef ACCOUNT_STATS_PHASE_MARKS_H
#define ACCOUNT_STATS_PHASE_MARKS_H

#include "base/span.h"

struct phase_mark {
	enum {
		PHASE_NONE,
		PHASE_PUSH, /* these two nest within their thread */
		PHASE_POP,
		PHASE_BEGIN, /* these two are paired by their key */
		PHASE_END,
		PHASE_WHOLE,
	} kind;
	struct span name; /* part of the text; may be empty in an end */
	uint64_t key;
	bool key_is_global;  /* and not only the writing process's */
	int64_t duration_ns; /* of a whole phase; negative if it ends at the mark */
};

struct phase_mark marks_read_phase(const char *text);

#endif
