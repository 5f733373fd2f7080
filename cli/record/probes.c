#include "cli/record/probes.h"

#include <errno.h>
#include <inttypes.h>

#include "base/strbuf.h"
#include "cli/record/ftrace.h"
#include "cli/record/libraries.h"
#include "cli/record/mapped.h"
#include "emit/diagnostics.h"

#define GROUP_BY_HAND "gpu_probes"
#define FILTERED_GROUP_BY_HAND "gpu_filtered"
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

/*
 * A frame attaches one buffer, whereas Mesa may commit twice for it, and a program without any.
 * wl_surface_attach() is inline, so the probe is on the function that sends every request. Its
 * first argument is a proxy, which starts with its interface, and that with its name.
 */
#define ATTACH_EVENT "wl_surface_attach"
#define ATTACH_FUNCTION "wl_proxy_marshal_flags"
#define ATTACH_FILTER "opcode == 1 && interface == \"wl_surface\""
#if defined(__x86_64__)
#define ATTACH_FIELDS "opcode=%si:u32 interface=+0(+0(+0(%di))):string"
#elif defined(__aarch64__)
#define ATTACH_FIELDS "opcode=%x1:u32 interface=+0(+0(+0(%x0))):string"
#else
#define ATTACH_FIELDS ""
#endif

struct present_calls {
	struct names libraries;
	struct mapped_copies copies;
	struct places places;
};

static bool is_attach(const struct place *place)
{
	return !strcmp(place->function, ATTACH_FUNCTION);
}

static const char *event_of(const struct place *place)
{
	return is_attach(place) ? ATTACH_EVENT : place->function;
}

/* The kernel follows only pointers of its own size, so it cannot pick out a 32-bit attach. */
static void drop_unreadable_attaches(struct places *places)
{
	size_t kept = 0;

	for (size_t i = 0; i < places->count; i++)
		if (!is_attach(&places->items[i]) || (*ATTACH_FIELDS && places->items[i].is_native))
			places->items[kept++] = places->items[i];
	places->count = kept;
}

static void find_present_calls(struct present_calls *calls, uid_t user)
{
	for (const struct event_type *call = frame_events; call->name; call++)
		if (call->kind == EVENT_CALL && !names_have(&calls->libraries, call->system))
			names_add_words(&calls->libraries, call->system);
	mapped_open(&calls->copies, &calls->libraries, user);
	for (const struct event_type *call = frame_events; call->name; call++) {
		const char *function =
			strcmp(call->name, ATTACH_EVENT) ? call->name : ATTACH_FUNCTION;

		if (call->kind == EVENT_CALL) {
			libraries_find_function(&calls->places, call->system, function);
			mapped_find_function(&calls->places, &calls->copies, call->system,
					     function);
		}
	}
	drop_unreadable_attaches(&calls->places);
}

static void release_present_calls(struct present_calls *calls)
{
	free(calls->places.items);
	mapped_close(&calls->copies);
	names_release(&calls->libraries);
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

static int create_uprobe(const char *group, const struct place *place)
{
	char *path = place->fd < 0 ? memory_copy_string(place->path)
				   : memory_printf("/proc/self/fd/%d", place->fd);
	int failure = create(tracefs_uprobe_alloc(group, event_of(place), path, place->offset,
						  is_attach(place) ? ATTACH_FIELDS : NULL));

	free(path);
	return failure;
}

/* Any one of them is enough. */
static void set_present(struct plan *plan)
{
	const char *group = ftrace_own_name();
	struct present_calls calls = { 0 };
	struct strbuf refusal = { 0 };
	bool any = false;

	find_present_calls(&calls, plan->request->user);
	for (size_t i = 0; i < calls.places.count; i++) {
		const struct place *place = &calls.places.items[i];
		int failure = create_uprobe(group, place);

		if (failure)
			refusal = explain(place->function, failure, false);
		else if (plan_add_filtered(plan, group, event_of(place),
					   is_attach(place) ? ATTACH_FILTER : NULL))
			any = true;
	}
	if (!any)
		diagnostics_note(
			"no probes on the present calls: %s",
			calls.places.count
				? refusal.text
				: "no library of EGL, GLX, Vulkan, X11 or Wayland is installed");
	release_present_calls(&calls);
}

void probes_set(struct plan *plan)
{
	if (plan->probes_i915)
		set_i915(plan);
	if (plan->request->present_probes)
		set_present(plan);
}

/* Several probes may feed one event, and one line removes them all. Takes over the target. */
static void print_one(FILE *stream, struct names *events, const char *group, const char *name,
		      char *target)
{
	char *event = memory_printf("%s/%s", group, name);

	fprintf(stream, "  echo 'p:%s %s' >>%s/" DYNAMIC_EVENTS "\n", event, target,
		tracefs_tracing_dir());
	if (!names_have(events, event))
		names_add_words(events, event);
	free(event);
	free(target);
}

static void print_all(FILE *stream, const struct plan *plan, const struct places *places)
{
	struct names events = { 0 };

	if (plan->probes_i915)
		fputs("\nFrom Linux 6.6, with BTF, --trace also sets probes that make i915's accuracy inferred.",
		      stream);
	if (places->count)
		fputs("\n--trace also sets probes on the calls that present a frame.", stream);
	fputs("\nTo do that by hand, run this first, and add -e '" GROUP_BY_HAND
	      ":*' to the recorder:\n\n",
	      stream);
	for (size_t i = 0; plan->probes_i915 && i < COUNT_OF(i915_probes); i++)
		print_one(stream, &events, GROUP_BY_HAND, i915_probes[i].event,
			  memory_printf("%s %s", i915_probes[i].function,
					fields_of(&i915_probes[i]).text));
	for (size_t i = 0; i < places->count; i++) {
		const struct place *place = &places->items[i];

		print_one(stream, &events,
			  is_attach(place) ? FILTERED_GROUP_BY_HAND : GROUP_BY_HAND,
			  event_of(place),
			  memory_printf("%s:0x%" PRIx64 "%s", place->path, place->offset,
					is_attach(place) ? " " ATTACH_FIELDS : ""));
	}
	if (names_have(&events, FILTERED_GROUP_BY_HAND "/" ATTACH_EVENT))
		fprintf(stream,
			"\nWayland's probe sees every request, so add it with its filter:\n\n"
			"  -e " FILTERED_GROUP_BY_HAND ":" ATTACH_EVENT " %s '" ATTACH_FILTER "'\n",
			plan->request->uses_trace_cmd ? "-f" : "--filter");
	fputs("\nAfterwards, remove them:\n\n", stream);
	for (size_t i = 0; i < events.count; i++)
		fprintf(stream, "  echo '-:%s' >>%s/" DYNAMIC_EVENTS "\n", events.items[i],
			tracefs_tracing_dir());
	names_release(&events);
}

void probes_print(FILE *stream, const struct plan *plan)
{
	struct present_calls calls = { 0 };

	if (plan->request->present_probes)
		find_present_calls(&calls, plan->request->user);
	if (plan->probes_i915 || calls.places.count)
		print_all(stream, plan, &calls.places);
	release_present_calls(&calls);
}
