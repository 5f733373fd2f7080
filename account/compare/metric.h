/* The left side of a gate: a path to a figure of the JSON. */
#ifndef ACCOUNT_COMPARE_METRIC_H
#define ACCOUNT_COMPARE_METRIC_H

#include "base/error.h"
#include "base/span.h"

enum subject {
	SUBJECT_ENGINE,
	SUBJECT_CLASS,
	SUBJECT_CLIENT,
	SUBJECT_PROCESS,
	SUBJECT_FRAMES,
	SUBJECT_GPU,
	SUBJECT_INPUT,
	SUBJECT_WINDOW,
};

/* Each subject's key in the JSON. */
extern const char *const subject_keys[];

/* Whether the subject is rows that go by a comm. */
static inline bool subject_has_comm(enum subject subject)
{
	return subject == SUBJECT_CLIENT || subject == SUBJECT_PROCESS;
}

struct metric {
	enum subject subject;
	char *name;    /* a glob over engines, classes or streams of frames, or a comm */
	char *engines; /* a glob that narrows a client or a process down; NULL takes all */
	char *group;   /* a stage or "event_counts"; NULL if the key stands alone */
	char *key;
};

/* Release the metric even if this fails. */
bool metric_parse(struct span path, struct metric *metric, struct error *error);
void metric_release(struct metric *metric);

#endif
