#include "cli/record/probes.h"

#include <errno.h>
#include <inttypes.h>

#include "base/strbuf.h"
#include "cli/record/ftrace.h"
#include "cli/record/libraries.h"
#include "emit/diagnostics.h"

#define GROUP_BY_HAND "gpu_probes"
#define DYNAMIC_EVENTS "dynamic_events"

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

static struct strbuf fields_of(const struct kprobe *probe)
{
	static const char *const fields[][2] = {
		{ "dev", "engine->i915->drm.primary->index:u32" },
		{ "class", "engine->uabi_class:u16" },
		{ "instance", "engine->uabi_instance:u16" },
		{ "ctx", "fence.context:u64" },
		{ "seqno", "fence.seqno:u64" },
	};
	struct strbuf text = { 0 };

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		strbuf_list(&text, " ", "%s=%s->%s", fields[i][0], probe->argument, fields[i][1]);
	return text;
}

static struct places find_present_calls(void)
{
	struct places places = { 0 };

	for (const struct event_type *call = frame_events; call->name; call++)
		if (call->kind == EVENT_CALL)
			libraries_find_function(&places, call->system, call->name);
	return places;
}

/* An entry of error_log is "[TIME] PLACE: error: MESSAGE", and then the command. */
static void add_kernels_reason(struct strbuf *text, const char *function, int failure)
{
	char *entry = tracefs_error_last(NULL);
	const char *label =
		entry && strstr(entry, ftrace_own_name()) ? strstr(entry, "error: ") : NULL;
	const char *reason = label ? label + strlen("error: ") : strerror(failure);

	strbuf_addf(text, "the kernel refuses one on %s: %.*s", function,
		    (int)strcspn(reason, "\n"), reason);
	free(entry);
}

static struct strbuf explain(const char *function, int failure, bool needs_btf)
{
	char *syntax = tracefs_instance_file_read(NULL, "README", NULL);
	struct strbuf refusal = { 0 };

	if (failure == EACCES)
		strbuf_addf(&refusal, "setting them needs root, so run it under sudo");
	else if (failure == EPERM)
		strbuf_addf(&refusal, "the kernel is locked down, as Secure Boot may have it");
	else if (!ftrace_has_file(DYNAMIC_EVENTS))
		strbuf_addf(&refusal, "the kernel has no dynamic events");
	else if (needs_btf && (!syntax || !strstr(syntax, "<argname>[->field")))
		strbuf_addf(&refusal, "they need Linux 6.6 or later, built with BTF");
	else
		add_kernels_reason(&refusal, function, failure);
	free(syntax);
	return refusal;
}

/* Takes over the probe. Returns 0 or an errno. */
static int create(struct tracefs_dynevent *probe)
{
	int failure = tracefs_dynevent_create(probe) ? errno : 0;

	tracefs_dynevent_free(probe);
	return failure;
}

/* Some without the others would give wrong figures, so it is all or none. */
static void set_i915(struct plan *plan)
{
	const char *group = ftrace_own_name();

	for (size_t i = 0; i < COUNT_OF(i915_probes); i++) {
		const struct kprobe *probe = &i915_probes[i];
		int failure = create(tracefs_kprobe_alloc(group, probe->event, probe->function,
							  fields_of(probe).text));

		if (failure) {
			diagnostics_note(
				"no probes on i915, so its busy time is an upper bound: %s",
				explain(probe->function, failure, true).text);
			return;
		}
	}
	for (size_t i = 0; i < COUNT_OF(i915_probes); i++)
		plan_add(plan, group, i915_probes[i].event);
}

/* Any one of them is enough. */
static void set_present(struct plan *plan)
{
	const char *group = ftrace_own_name();
	struct places places = find_present_calls();
	struct strbuf refusal = { 0 };
	bool any = false;

	for (size_t i = 0; i < places.count; i++) {
		const struct place *place = &places.items[i];
		int failure = create(tracefs_uprobe_alloc(group, place->function, place->path,
							  place->offset, NULL));

		if (failure)
			refusal = explain(place->function, failure, false);
		else if (plan_add(plan, group, place->function))
			any = true;
	}
	if (!any)
		diagnostics_note("no probes on the present calls: %s",
				 places.count
					 ? refusal.text
					 : "none of libEGL, libGLX and libvulkan is installed");
	free(places.items);
}

void probes_set(struct plan *plan)
{
	if (plan->probes_i915)
		set_i915(plan);
	if (plan->request->present_probes)
		set_present(plan);
}

/* Several probes may feed one event, and one line removes them all. */
static void print_one(FILE *stream, struct names *events, const char *event, char *target)
{
	fprintf(stream, "  echo 'p:" GROUP_BY_HAND "/%s %s' >>%s/" DYNAMIC_EVENTS "\n", event,
		target, tracefs_tracing_dir());
	if (!names_have(events, event))
		names_add_words(events, event);
	free(target);
}

void probes_print(FILE *stream, const struct plan *plan)
{
	struct places places =
		plan->request->present_probes ? find_present_calls() : (struct places){ 0 };
	struct names events = { 0 };

	if (!plan->probes_i915 && !places.count)
		return;
	if (plan->probes_i915)
		fputs("\nFrom Linux 6.6, with BTF, --trace also sets probes that make i915's accuracy inferred.",
		      stream);
	if (places.count)
		fputs("\n--trace also sets probes on the calls that present a frame.", stream);
	fputs("\nTo do that by hand, run this first, and add -e '" GROUP_BY_HAND
	      ":*' to the recorder:\n\n",
	      stream);
	for (size_t i = 0; plan->probes_i915 && i < COUNT_OF(i915_probes); i++)
		print_one(stream, &events, i915_probes[i].event,
			  memory_printf("%s %s", i915_probes[i].function,
					fields_of(&i915_probes[i]).text));
	for (size_t i = 0; i < places.count; i++)
		print_one(stream, &events, places.items[i].function,
			  memory_printf("%s:0x%" PRIx64, places.items[i].path,
					places.items[i].offset));
	fputs("\nAfterwards, remove them:\n\n", stream);
	for (size_t i = 0; i < events.count; i++)
		fprintf(stream, "  echo '-:" GROUP_BY_HAND "/%s' >>%s/" DYNAMIC_EVENTS "\n",
			events.items[i], tracefs_tracing_dir());
	names_release(&events);
	free(places.items);
}
