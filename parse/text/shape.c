#include "parse/text/shape.h"

#include <stdlib.h>

#include "base/pattern.h"

#define MAX_HEADER_BYTES 512
#define MAX_COMM_BYTES 15

enum header_group {
	GROUP_TIME = 1,
	GROUP_SYSTEM,
	GROUP_NAME,
};

/* Between the time and the name may stand trace-cmd's time difference, or perf's period. */
static const char header_expression[] =
	"(?<![^\\s\\]])(\\d++\\.\\d{1,9}+):\\s++(?:\\(\\+\\d++\\)\\s++|\\d++\\s++)?+"
	"(?:(\\w++):(?![ukhpPGHSDIW]++:(?:\\s|$))(?=[^\\s:]++:))?+([A-Za-z_][^\\s:()]*+)(?::[ukhpPGHSDIW]++)?:(?=\\s|$)";

enum task_group {
	GROUP_COMM = 1,
	GROUP_FIRST_ID,
	GROUP_SECOND_ID,
};

/* COMM [PID/]TID [CPU] MISC DATE TIME, where each may be missing. */
static const char perf_task_expression[] =
	"^(?:(.*?)\\s+)?\?(?:(-?\\d+)/)?(-?\\d+)(?:\\s+\\[-?\\d+\\])?(?:\\s+[KUHGgMESp]{1,6})?"
	"(?:\\s+\\d{4}-\\d\\d-\\d\\d\\s+[\\d:.]+)?\\s*$";

/* COMM-TID (PID) [CPU] FLAGS, or with trace-cmd -l the CPU and the flags in one word. */
static const char ftrace_task_expression[] =
	"^(.*)-(\\d+)\\s+(?:\\(\\s*(?:(\\d+)|-+)\\)\\s+)?(?:\\[\\d+\\](?:\\s+\\S{1,8})?|\\d+[^\\s\\d]\\S{0,7})\\s*$";

/* An instance or a file name stands at the margin, ahead of a padded name. */
static const char instance_expression[] = "^(?:\\S+:\\s{2}|\\s*\\S+:\\s(?=.{16}$))";

static const char comm_only_expression[] = "^\\s*(.*?)\\s*(?:\\[\\d+\\])?\\s*$";

struct shapes {
	struct pattern *header, *perf_task, *ftrace_task, *instance, *comm_only;
};

struct shapes *shapes_new(void)
{
	struct shapes *shapes = memory_alloc(sizeof(*shapes));

	*shapes = (struct shapes){
		pattern_new(header_expression),	     pattern_new(perf_task_expression),
		pattern_new(ftrace_task_expression), pattern_new(instance_expression),
		pattern_new(comm_only_expression),
	};
	return shapes;
}

bool shapes_read_header(struct shapes *shapes, struct span line, struct header *header)
{
	struct span start = { line.at,
			      line.length < MAX_HEADER_BYTES ? line.length : MAX_HEADER_BYTES };
	const char *comm_end = span_trim(start).at + MAX_COMM_BYTES;
	bool found = false;

	/* A match short enough to lie within a task's name yields to a later one. */
	for (size_t from = 0; pattern_match_from(shapes->header, start, from);) {
		const char *end = span_end(pattern_group(shapes->header, 0));

		header->time = pattern_group(shapes->header, GROUP_TIME);
		header->task = span_between(line.at, header->time.at);
		header->name = pattern_group(shapes->header, GROUP_NAME);
		header->payload = span_between(end, span_end(line));
		header->from_perf = pattern_group(shapes->header, GROUP_SYSTEM).at != NULL;
		found = true;
		if (end > comm_end)
			break;
		from = (size_t)(end - line.at);
	}
	return found;
}

static int32_t read_id(struct span text)
{
	uint64_t id;

	return span_to_number(text, 10, &id) && id <= INT32_MAX ? (int32_t)id : -1;
}

static bool read_perf_task(struct shapes *shapes, struct span text, struct task *ids,
			   struct span *comm)
{
	if (!pattern_match(shapes->perf_task, text))
		return false;

	struct span tid = pattern_group(shapes->perf_task, GROUP_SECOND_ID);
	struct span padded = pattern_group(shapes->perf_task, GROUP_COMM);

	ids->pid = read_id(pattern_group(shapes->perf_task, GROUP_FIRST_ID));
	ids->tid = read_id(tid);
	*comm = span_trim(padded);
	/* perf makes up ":TID" for a task without a name. An empty name leaves its padding. */
	if (comm->length ? comm->at[0] == ':' && comm->length == tid.length + 1 &&
				   !memcmp(comm->at + 1, tid.at, tid.length)
			 : tid.at - text.at <= MAX_COMM_BYTES)
		*comm = (struct span){ 0 };
	return true;
}

static bool read_ftrace_task(struct shapes *shapes, struct span text, struct task *ids,
			     struct span *comm)
{
	if (!pattern_match(shapes->ftrace_task, text))
		return false;
	ids->tid = read_id(pattern_group(shapes->ftrace_task, GROUP_FIRST_ID));
	ids->pid = read_id(pattern_group(shapes->ftrace_task, GROUP_SECOND_ID));
	*comm = pattern_group(shapes->ftrace_task, GROUP_COMM);
	if (pattern_match(shapes->instance, *comm))
		*comm = span_after(*comm, pattern_group(shapes->instance, 0).length);
	*comm = span_trim(*comm);
	if (span_equals(*comm, "<...>"))
		*comm = (struct span){ 0 };
	return true;
}

const struct task *shapes_read_task(struct shapes *shapes, const struct header *header,
				    struct catalog *catalog)
{
	struct task ids = { .tid = -1, .pid = -1 };
	struct span text = header->task, comm = { 0 };
	bool read = header->from_perf ? read_perf_task(shapes, text, &ids, &comm) ||
						read_ftrace_task(shapes, text, &ids, &comm)
				      : read_ftrace_task(shapes, text, &ids, &comm) ||
						read_perf_task(shapes, text, &ids, &comm);

	if (!read && pattern_match(shapes->comm_only, text) &&
	    pattern_group(shapes->comm_only, 1).length)
		comm = pattern_group(shapes->comm_only, 1);
	return catalog_task(catalog, ids.tid, ids.pid, comm);
}

void shapes_free(struct shapes *shapes)
{
	pattern_free(shapes->header);
	pattern_free(shapes->perf_task);
	pattern_free(shapes->ftrace_task);
	pattern_free(shapes->instance);
	pattern_free(shapes->comm_only);
	free(shapes);
}
