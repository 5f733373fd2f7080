/* A path to a figure of a run, as the left side of a gate spells it. */
#ifndef ACCOUNT_COMPARE_METRIC_H
#define ACCOUNT_COMPARE_METRIC_H

#include "account/report/report.h"

enum subject {
	SUBJECT_ENGINE,
	SUBJECT_CLASS,
	SUBJECT_CLIENT,
	SUBJECT_PROCESS,
	SUBJECT_FRAMES,
	SUBJECT_GPU,
	SUBJECT_REPORT,
	SUBJECT_KERNEL,
	SUBJECT_REQUEST,
	SUBJECT_INPUT,
	SUBJECT_WINDOW,
	SUBJECT_RUN,
};

#define MAX_PATH_STEPS 4

/* A copy borrows the texts, which only path_parse() makes. */
struct metric {
	enum subject subject;
	const struct report *report; /* of SUBJECT_REPORT */
	const char *name;	     /* of the subject's row, or a glob; NULL if it has only one */
	const char *engines;	     /* a glob that narrows a client down; NULL takes all */
	int8_t worst; /* of several rows: 1 for the largest, -1 for the smallest, 0 if none stands
			 for all */
	size_t step_count;
	struct path_step {
		const struct field *field;
		const char *row; /* the name or the number of a list's row */
	} steps[MAX_PATH_STEPS];
};

/* The figure at this offset in a row of the subject. */
struct metric metric_at(enum subject subject, const char *name, size_t offset);

#define ENGINE_METRIC(name, member) \
	metric_at(SUBJECT_ENGINE, name, offsetof(struct engine_figures, member))
#define GPU_METRIC(member) metric_at(SUBJECT_GPU, NULL, offsetof(struct gpu_figures, member))

/*
 * Walks the figures of a row that have a role in a comparison, or that are among the main ones.
 * Start with a metric that has no steps. False at the end.
 */
bool metric_next_compared(struct metric *metric);

/* That of the subject's rows. */
const struct layout *metric_layout(const struct metric *metric);

/* The subject's rows in a run. NULL if the subject is no list, or the run lacks it. */
const struct list *metric_rows(const struct metric *metric, const struct run *run);

/* It is unknown if the run lacks it. */
struct figure metric_figure(const struct metric *metric, const struct run *run);

/* The caller frees these: the path as a gate spells it, and a glob for the figure's engines. */
char *metric_path(const struct metric *metric);
char *metric_engine_glob(const struct metric *metric);

/* The path with a kernel's name shortened, which the caller frees. NULL for other subjects. */
char *metric_short_path(const struct metric *metric);

/* Whether the figure, or a group that it is in, has any of these flags. */
bool metric_is(const struct metric *metric, uint32_t flags);

/* NULL if no doubt of an engine touches the figure. */
const struct sensitivity *metric_doubts(const struct metric *metric);

static inline const struct field *metric_field(const struct metric *metric)
{
	return metric->steps[metric->step_count - 1].field;
}

/* Whether the subject is rows that go by a comm, and that are summed. */
static inline bool subject_has_comm(enum subject subject)
{
	return subject == SUBJECT_CLIENT || subject == SUBJECT_PROCESS;
}

/* Whether the subject's figures are made from those of engines. */
static inline bool subject_has_engines(enum subject subject)
{
	return subject < SUBJECT_INPUT;
}

/* A NULL glob matches all. */
bool glob_matches(const char *glob, const char *name);

/* A kernel goes by its whole name, by its short one, and by that of its function alone. */
bool glob_matches_kernel(const char *glob, const char *name);

#endif
