/* The left side of a gate: a path to a figure of the JSON. */
#ifndef ACCOUNT_COMPARE_METRIC_H
#define ACCOUNT_COMPARE_METRIC_H

#include "base/error.h"
#include "base/span.h"

enum subject {
	SUBJECT_ENGINE,
	SUBJECT_CLASS,
	SUBJECT_CLIENT,
	SUBJECT_GPU,
	SUBJECT_INPUT,
	SUBJECT_WINDOW,
};

/* Each subject's key in the JSON. */
extern const char *const subject_keys[];

struct metric {
	enum subject subject;
	char *name;    /* a glob over engines or classes, or a client's comm */
	char *engines; /* a glob that narrows a client down; NULL takes all */
	char *group;   /* a stage or "event_counts"; NULL if the key stands alone */
	char *key;
};

/* Release the metric even if this fails. */
bool metric_parse(struct span path, struct metric *metric, struct error *error);
void metric_release(struct metric *metric);

#endif
