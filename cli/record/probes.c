#include "cli/record/probes.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "cli/record/libraries.h"
#include "cli/record/tracefs.h"

#define GROUP_PREFIX "trace2stats_"
#define GROUP_BY_HAND "gpu_probes"
#define LIST "dynamic_events"

/*
 * An engine's submit_request() runs once a request's dependencies are met. __i915_request_submit()
 * hands it to the ports or to the GuC, by when a virtual request has its engine, and a preemption
 * takes it back through __i915_request_unsubmit().
 */
static const struct kprobe {
	const char *event, *function, *argument;
} i915_probes[] = {
	{ "i915_request_submit", "execlists_submit_request", "request" },
	{ "i915_request_submit", "virtual_submit_request", "rq" },
	{ "i915_request_submit", "guc_submit_request", "rq" },
	{ "i915_request_submit", "i9xx_submit_request", "request" },
	{ "i915_request_execute", "__i915_request_submit", "request" },
	{ "i915_request_unsubmit", "__i915_request_unsubmit", "request" },
};

static struct strbuf definition_of(const struct kprobe *probe, const char *group)
{
	static const char *const fields[][2] = {
		{ "dev", "engine->i915->drm.primary->index:u32" },
		{ "class", "engine->uabi_class:u16" },
		{ "instance", "engine->uabi_instance:u16" },
		{ "ctx", "fence.context:u64" },
		{ "seqno", "fence.seqno:u64" },
	};
	struct strbuf text = { 0 };

	strbuf_addf(&text, "p:%s/%s %s", group, probe->event, probe->function);
	for (size_t i = 0; i < COUNT_OF(fields); i++)
		strbuf_addf(&text, " %s=%s->%s", fields[i][0], probe->argument, fields[i][1]);
	return text;
}

static bool is_first_of_event(size_t index)
{
	return !index || strcmp(i915_probes[index].event, i915_probes[index - 1].event) != 0;
}

/* The kernel lists each probe as "p:GROUP/NAME ...". One that is in use cannot be removed. */
static void remove_own_and_stale(const char *tracefs)
{
	char *list = tracefs_read(tracefs, LIST);

	for (struct span rest = span_of(list ? list : ""); rest.length;) {
		struct span line = span_take(&rest, '\n'), event = span_take(&line, ' ');
		struct strbuf removal = { 0 };
		uint64_t pid;

		span_take(&event, ':');
		strbuf_addf(&removal, "-:%.*s\n", (int)event.length, event.at);
		if (!span_starts_with(event, GROUP_PREFIX))
			continue;
		event = span_after(event, strlen(GROUP_PREFIX));
		if (span_to_number(span_take(&event, '/'), 10, &pid) && pid <= INT32_MAX &&
		    ((pid_t)pid == getpid() || (kill((pid_t)pid, 0) && errno == ESRCH)))
			tracefs_append(tracefs, LIST, removal.text);
	}
	free(list);
}

void probes_start(struct probes *probes, const char *tracefs)
{
	probes->tracefs = tracefs;
	snprintf(probes->group, sizeof(probes->group), GROUP_PREFIX "%d", (int)getpid());
	remove_own_and_stale(tracefs);
}

void probes_remove(const struct probes *probes)
{
	remove_own_and_stale(probes->tracefs);
}

bool probes_would_help(const struct plan *plan)
{
	return tracefs_has_event(plan->tracefs, "i915", "i915_request_add") &&
	       !tracefs_has_event(plan->tracefs, "i915", "i915_request_in") &&
	       !tracefs_has_event(plan->tracefs, "i915", "i915_request_execute");
}

/* An entry of error_log is "[TIME] PLACE: error: MESSAGE", and then the command. */
static void add_kernels_reason(struct strbuf *text, const char *tracefs, const char *function,
			       int failure)
{
	char *log = tracefs_read(tracefs, "error_log");
	const char *last = NULL;

	for (const char *found = log; found && (found = strstr(found, ": error: ")); found++)
		last = found + strlen(": error: ");
	strbuf_addf(text, "the kernel refuses one on %s: ", function);
	if (last && strstr(last, GROUP_PREFIX))
		strbuf_addf(text, "%.*s", (int)strcspn(last, "\n"), last);
	else
		strbuf_addf(text, "%s", strerror(failure));
	free(log);
}

static void explain(struct strbuf *refusal, const char *tracefs, const char *function, int failure,
		    bool needs_btf)
{
	char *list = tracefs_read(tracefs, LIST), *syntax = tracefs_read(tracefs, "README");

	if (failure == EACCES)
		strbuf_addf(refusal, "setting them needs root");
	else if (failure == EPERM)
		strbuf_addf(refusal, "the kernel is locked down, as Secure Boot may have it");
	else if (!list)
		strbuf_addf(refusal, "the kernel has no dynamic events");
	else if (needs_btf && (!syntax || !strstr(syntax, "<argname>[->field")))
		strbuf_addf(refusal, "they need Linux 6.6 or later, built with BTF");
	else
		add_kernels_reason(refusal, tracefs, function, failure);
	free(list);
	free(syntax);
}

bool probes_add_i915(const struct probes *probes, struct plan *plan, struct strbuf *refusal)
{
	for (size_t i = 0; i < COUNT_OF(i915_probes); i++) {
		const struct kprobe *probe = &i915_probes[i];
		int failure = tracefs_append(probes->tracefs, LIST,
					     definition_of(probe, probes->group).text);

		if (failure) {
			explain(refusal, probes->tracefs, probe->function, failure, true);
			probes_remove(probes);
			return false;
		}
	}
	for (size_t i = 0; i < COUNT_OF(i915_probes); i++)
		plan_add(plan, probes->group, i915_probes[i].event);
	return true;
}

bool probes_add_present(const struct probes *probes, struct plan *plan, struct strbuf *refusal)
{
	bool any = false;

	for (const struct event_type *call = frame_events; call->name; call++) {
		struct names places = { 0 };

		if (call->kind == EVENT_CALL)
			libraries_find_function(&places, call->system, call->name);
		for (size_t i = 0; i < places.count; i++) {
			char *definition = memory_printf("p:%s/%s %s", probes->group, call->name,
							 places.items[i]);
			int failure = tracefs_append(probes->tracefs, LIST, definition);

			if (failure && !refusal->length)
				explain(refusal, probes->tracefs, call->name, failure, false);
			any |= !failure && plan_add(plan, probes->group, call->name);
			free(definition);
		}
		names_release(&places);
	}
	if (!refusal->length)
		strbuf_addf(refusal, "none of libEGL, libGLX and libvulkan is installed");
	return any;
}

void probes_print_i915(FILE *stream, const char *tracefs)
{
	fprintf(stream,
		"\nFrom Linux 6.6, with BTF, --trace also sets probes that make i915's accuracy inferred.\n"
		"To do that by hand, run this first, and add -e '" GROUP_BY_HAND
		":*' to perf record:\n\n");
	for (size_t i = 0; i < COUNT_OF(i915_probes); i++)
		fprintf(stream, "  echo '%s' >>%s/" LIST "\n",
			definition_of(&i915_probes[i], GROUP_BY_HAND).text, tracefs);
	fputs("\nAfterwards, remove them:\n\n", stream);
	for (size_t i = 0; i < COUNT_OF(i915_probes); i++)
		if (is_first_of_event(i))
			fprintf(stream, "  echo '-:" GROUP_BY_HAND "/%s' >>%s/" LIST "\n",
				i915_probes[i].event, tracefs);
}
