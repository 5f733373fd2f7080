/*
 * The lines of the CPU scheduler, which may be most of a trace. Their names may hold anything, so
 * they are read from the right, in any of these forms:
 *
 *   prev_comm=A prev_pid=1 prev_prio=120 prev_state=S ==> next_comm=B next_pid=2 next_prio=120
 *   prev_comm=A prev_pid=1 prev_prio=120 prev_state=0x1 next_comm=B next_pid=2 next_prio=120
 *   A:1 [120] S ==> B:2 [120]
 *   comm=B pid=2 prio=120 target_cpu=001
 *   B:2 [120] CPU:001
 */
#ifndef PARSE_TEXT_SCHED_H
#define PARSE_TEXT_SCHED_H

#include "base/span.h"
#include "parse/catalog.h"
#include "parse/event.h"

/*
 * Sets all but the time, the task and the origin. `kind` is EVENT_SWITCH or EVENT_WAKING. The line
 * must lie in the source's buffer, with its margins.
 */
bool sched_read(enum event_kind kind, struct span payload, struct catalog *catalog,
		struct event *event);

#endif
