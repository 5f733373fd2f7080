/* What the trace lacks: events that were lost, and completions that are missing or false. */
#ifndef ACCOUNT_TRACK_REQUEST_LOSS_H
#define ACCOUNT_TRACK_REQUEST_LOSS_H

#include "account/track/request/tracked.h"

/* For EVENT_LOST and EVENT_MALFORMED. */
void loss_see_event(struct records *records, const struct event *event);

/* For a signal with EVENT_USER_QUEUE. */
void loss_see_user_queue(struct overview *overview, int64_t time_ns);

/* Counts a request once, however many of its events are missing. */
void loss_suspect(struct records *records, struct tracked_request *request, int64_t time_ns);

/*
 * For a job whose end is lost, as a later job of its entity shows. If its run is lost too, then the
 * loss lies where it would have run, however early it was pushed.
 */
void loss_check_queue(struct records *records, struct tracked_request *job,
		      const struct tracked_request *later, int64_t now_ns);

/* These look for missing events at a request's first event, and at its completion. */
void loss_check_first_event(struct records *records, struct tracked_request *request,
			    bool needs_no_add);
void loss_check_completion(struct records *records, struct tracked_request *request,
			   bool lacks_out);

/* Whether a request that later ones have overtaken may have hung, and not lost its end. */
bool loss_may_hang_aside(const struct overview *overview, const struct tracked_request *request);

/* For a request that the trace leaves unfinished. */
void loss_check_hang(struct overview *overview, const struct tracked_request *request);

/* Once every request is final: finds a device whose ends were not recorded. */
void loss_check_ends(struct overview *overview);

/* Some drivers signal a job as soon as they dispatch it, which hides the engine's load. */
void loss_check_signal(const struct tracked_request *job, const struct event *signal);
void loss_finish_context(const struct tracked_context *context);

#endif
