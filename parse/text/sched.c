#include "parse/text/sched.h"

/* Each of these takes something from the end of `rest`, if it is there. */
#define TAKE(rest, text) take_text(rest, text, sizeof(text) - 1)

static inline bool take_text(struct span *rest, const char *text, size_t length)
{
	if (rest->length < length || memcmp(span_end(*rest) - length, text, length) != 0)
		return false;
	rest->length -= length;
	return true;
}

static inline bool take_number(struct span *rest, uint32_t *number)
{
	const char *end = span_end(*rest), *at = end;

	*number = 0;
	for (uint32_t weight = 1; is_digit(at[-1]); weight *= 10)
		*number += (uint32_t)(*--at - '0') * weight;
	rest->length -= (size_t)(end - at);
	return at < end;
}

/* A deadline task has -1. */
static inline void take_priority(struct span *rest)
{
	while (is_digit(span_end(*rest)[-1]) || span_end(*rest)[-1] == '-')
		rest->length--;
}

/* What follows the last `sign`, which stays. */
static inline struct span take_after(struct span *rest, char sign)
{
	const char *end = span_end(*rest), *found = memrchr(rest->at, sign, rest->length);

	rest->length = found ? (size_t)(found + 1 - rest->at) : 0;
	return span_between(span_end(*rest), end);
}

/* trace-cmd has its own letters for an idle worker and for the two states of an exit. */
static inline uint8_t state_of(struct span state)
{
	uint64_t bits;

	switch (state.at[0]) {
	case 'R':
		return TASK_RUNNABLE;
	case 'D':
		return span_ends_with(state, "N") ? TASK_SLEEPING : TASK_UNINTERRUPTIBLE;
	case 'T':
	case 't':
		return TASK_STOPPED;
	case 'X':
	case 'Z':
		return TASK_EXITED;
	default:
		return is_digit(state.at[0]) && span_to_number(state, 10, &bits)
			       ? (uint8_t)task_state_of(bits)
			       : TASK_SLEEPING;
	}
}

static inline bool read_keyed_switch(struct span rest, struct catalog *catalog,
				     struct switch_event *event)
{
	uint32_t tid;

	take_priority(&rest);
	if (!TAKE(&rest, " next_prio=") || !take_number(&rest, &event->next_tid) ||
	    !TAKE(&rest, " next_pid="))
		return false;

	const char *comm_end = span_end(rest);

	do
		take_after(&rest, '=');
	while (rest.length && !TAKE(&rest, " next_comm=") && --rest.length);
	if (!rest.length)
		return false;
	event->next_comm = catalog_comm(
		catalog, span_between(span_end(rest) + strlen(" next_comm="), comm_end));
	TAKE(&rest, " ==>");
	event->previous_state = state_of(take_after(&rest, '='));
	if (!TAKE(&rest, " prev_state="))
		return false;
	take_priority(&rest);
	if (!TAKE(&rest, " prev_prio=") || !take_number(&rest, &tid) || !TAKE(&rest, " prev_pid="))
		return false;
	span_take(&rest, '=');
	event->previous_comm = catalog_comm(catalog, rest);
	event->previous_tid = tid;
	return true;
}

/* Takes ":TID [PRIORITY]". */
static bool take_short_task(struct span *rest, uint32_t *tid)
{
	if (!TAKE(rest, "]"))
		return false;
	take_priority(rest);
	return TAKE(rest, " [") && take_number(rest, tid) && TAKE(rest, ":");
}

static bool read_short_switch(struct span rest, struct catalog *catalog, struct switch_event *event)
{
	uint32_t tid;

	if (!take_short_task(&rest, &event->next_tid))
		return false;

	const char *comm_end = span_end(rest);

	while (rest.length && !TAKE(&rest, " ==> "))
		rest.length--;
	if (!rest.length)
		return false;
	event->next_comm =
		catalog_comm(catalog, span_between(span_end(rest) + strlen(" ==> "), comm_end));
	event->previous_state = state_of(take_after(&rest, ' '));
	if (!TAKE(&rest, " ") || !take_short_task(&rest, &tid))
		return false;
	event->previous_comm = catalog_comm(catalog, span_trim(rest));
	event->previous_tid = tid;
	return true;
}

static bool read_waking(struct span rest, struct waking_event *event)
{
	uint32_t cpu;

	if (!take_number(&rest, &cpu) || !(TAKE(&rest, " target_cpu=") || TAKE(&rest, " CPU:")))
		return false;
	event->target_cpu = cpu_or_unknown(cpu);
	/* Linux has dropped this field, and libtraceevent before 1.4 complains in its place. */
	if (!TAKE(&rest, " success=1") && TAKE(&rest, "<CANT FIND FIELD success>"))
		TAKE(&rest, " ");
	if (span_end(rest)[-1] == ']')
		return take_short_task(&rest, &event->tid);
	take_priority(&rest);
	return TAKE(&rest, " prio=") && take_number(&rest, &event->tid) && TAKE(&rest, " pid=");
}

/* No scan for digits passes the payload's start, as a colon stands before it. */
static inline bool read_fields(struct span payload, struct catalog *catalog, struct event *event)
{
	if (event->kind == EVENT_WAKING)
		return read_waking(payload, &event->waking);
	return span_end(payload)[-1] == ']'
		       ? read_short_switch(payload, catalog, &event->cpu_switch)
		       : read_keyed_switch(payload, catalog, &event->cpu_switch);
}

/* With -F +ip, perf prints an address and its symbol after the last field. */
static struct span before_address(struct span payload, const char *last_key)
{
	const char *key = memmem(payload.at, payload.length, last_key, strlen(last_key));
	struct span rest = span_between(key ? key + 1 : span_end(payload), span_end(payload));

	return span_between(payload.at, span_end(span_take(&rest, ' ')));
}

bool sched_read(enum event_kind kind, struct span payload, struct catalog *catalog,
		struct event *event)
{
	*event = (struct event){ .kind = (uint8_t)kind };
	while (payload.length && is_blank(span_end(payload)[-1]))
		payload.length--;
	return read_fields(payload, catalog, event) ||
	       read_fields(before_address(payload,
					  kind == EVENT_WAKING ? " target_cpu=" : " next_prio="),
			   catalog, event);
}
