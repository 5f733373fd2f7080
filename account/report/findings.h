/* The few things that an engineer would want pointed out. */
#ifndef ACCOUNT_REPORT_FINDINGS_H
#define ACCOUNT_REPORT_FINDINGS_H

#include "account/report/report.h"

/* Findings and warnings speak of so many of a run's streams of frames. */
#define MAIN_STREAMS 2

/* The run has its reports. */
void findings_add(struct run *run, const struct stats *stats);

/* Those of the frames and of the report of causes, if the run has them. */
void findings_of_causes(struct run *run);

/* What is wrong with a run's frames, for one who did not ask for their report. */
void findings_of_unasked_frames(struct run *answers, const struct run *with_frames);

/* For a run that has not followed the frames of its trace. */
void findings_of_unread_frames(struct run *run);

/* Each thread stands for a busy client of which the trace has no frames. */
void findings_of_clients_without_frames(struct run *run, const struct thread *const *threads,
					size_t count);

#endif
