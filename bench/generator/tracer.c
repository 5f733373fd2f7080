#include "bench/generator/tracer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MOST_PROBES_OF_STEP 4
#define VIRTUAL_INSTANCE 254
#define DISPLAY_PRIORITY 1026
#define XE_FIRST_SEQNO UINT32_C(4294967169)
#define FENCES UINT64_C(0xffff888100000000)
#define HARDWARE_FENCES UINT64_C(0xffff889100000000)
#define RING_NAMES UINT64_C(0xffff88b100000000)
#define ENTITIES UINT64_C(0xffff88a100000000)

struct tracer {
	const struct format *format;
	void *writer;
	struct probe probes[MOST_PROBES];
	uint32_t probe_count, type_count;
	const struct probe *by_step[STEP_COUNT][MOST_PROBES_OF_STEP + 1];
	int64_t last_ns;
	uint32_t last_cpu;
	char queue_name[16];
};

/* What fields take their values from. Only a request's steps have a request. */
struct occasion {
	const struct request *request;
	uint64_t detail;
	const char *mark;
	const struct task *own, *other;
	bool in_interrupt;
};

static const struct field vblank[] = {
	{ "crtc=", "crtc", TYPE_INT, CONSTANT(0) },
	{ ", seq=", "seq", TYPE_U32, VALUE(FROM_DETAIL) },
	{ 0 },
};

static const struct field mark[] = { { "", "buf", TYPE_STRING, VALUE(FROM_MARK) }, { 0 } };

static const struct tracepoint annotations[] = {
	{ STEP_VBLANK, "drm", "drm_vblank_event", vblank, NULL, "" },
	{ STEP_MARK, "ftrace", "tracing_mark_write", mark, NULL, "" },
	{ 0 },
};

static void add_fields(struct probe *probe, const struct field *fields)
{
	for (; fields && fields->label; fields++)
		probe->fields[probe->field_count++] = fields;
}

/* One tracepoint may fire at several steps, and is still one type of event. */
static uint32_t type_of(struct tracer *tracer, const struct tracepoint *tracepoint)
{
	for (uint32_t i = 0; i < tracer->probe_count; i++)
		if (!strcmp(tracer->probes[i].tracepoint->name, tracepoint->name))
			return tracer->probes[i].type;
	return tracer->type_count++;
}

static void add_probes(struct tracer *tracer, const struct tracepoint *tracepoint, uint32_t hidden)
{
	for (; tracepoint && tracepoint->system; tracepoint++) {
		struct probe *probe = &tracer->probes[tracer->probe_count];
		const struct probe **place = tracer->by_step[tracepoint->step];

		if (hidden & STEP_BIT(tracepoint->step))
			continue;
		*probe = (struct probe){ .tracepoint = tracepoint,
					 .type = type_of(tracer, tracepoint) };
		add_fields(probe, tracepoint->fields);
		add_fields(probe, tracepoint->more_fields);
		while (*place)
			place++;
		*place = probe;
		tracer->probe_count++;
	}
}

struct tracer *tracer_new(const struct options *options, const struct tracepoint *of_game)
{
	const struct kernel *kernel = options->kernel;
	struct tracer *tracer = allocate(1, sizeof(*tracer));
	const struct probe *types[MOST_PROBES];

	for (size_t i = 0; i < COUNT_OF(kernel->tracepoints); i++)
		add_probes(tracer, kernel->tracepoints[i], kernel->hidden_steps);
	if (options->switches)
		add_probes(tracer, of_game, 0);
	else if (options->format->has_annotations)
		add_probes(tracer, annotations, 0);
	for (uint32_t i = 0; i < tracer->probe_count; i++)
		types[tracer->probes[i].type] = &tracer->probes[i];
	tracer->format = options->format;
	tracer->writer = tracer->format->open(options, types, tracer->type_count);
	return tracer;
}

bool tracer_shows(const struct tracer *tracer, enum step step)
{
	return tracer->by_step[step][0];
}

void tracer_finish(struct tracer *tracer)
{
	tracer->format->close(tracer->writer);
	free(tracer);
}

static uint16_t short_id(const struct context *context)
{
	return (uint16_t)(context->index + 3);
}

static uint64_t number_of(const struct request *request, enum source source)
{
	const struct context *context = request->context;
	const struct engine *engine = request->engine ? request->engine : context->engine;

	switch (source) {
	case FROM_CLASS:
		return engine->class;
	case FROM_INSTANCE:
		return request->engine ? engine->instance : VIRTUAL_INSTANCE;
	case FROM_RING_NUMBER:
		return engine->ring_number;
	case FROM_RING_ADDRESS:
		return RING_NAMES + UINT64_C(0x100) * (engine->class * 2 + engine->instance);
	case FROM_RING_LOAD:
		return engine->load;
	case FROM_CTX:
		return context->ctx;
	case FROM_SCHEDULED_CTX:
		return context->ctx - 1;
	case FROM_HARDWARE_CTX:
		return context->ctx + UINT64_C(100000000);
	case FROM_SHORT_ID:
		return short_id(context);
	case FROM_ENTITY:
		return ENTITIES + UINT64_C(0x200) * context->ctx;
	case FROM_PRIORITY:
		return context->priority == PRIORITY_DISPLAY ? DISPLAY_PRIORITY : 0;
	case FROM_CLIENT_ID:
		return context->client->task.pid;
	case FROM_SEQNO:
		return request->seqno;
	case FROM_HARDWARE_SEQNO:
		return (uint32_t)(XE_FIRST_SEQNO + request->seqno - 1);
	case FROM_GLOBAL:
		return request->global;
	case FROM_JOB_ID:
		return request->job_id;
	case FROM_TAIL:
		return request->global ? request->seqno * 88 % 16384 : 0;
	case FROM_FENCE:
		return FENCES + UINT64_C(0x100) * request->slot;
	case FROM_HARDWARE_FENCE:
		return HARDWARE_FENCES + UINT64_C(0x100) * request->slot;
	case FROM_BLOCKER_CTX:
		return request->blocker->context->ctx;
	case FROM_BLOCKER_SEQNO:
		return request->blocker->seqno;
	case FROM_BLOCKER_FENCE:
		return FENCES + UINT64_C(0x100) * request->blocker->slot;
	case FROM_XE_CLASS:
		return engine->xe_class;
	case FROM_XE_MASK:
		return UINT64_C(1) << engine->instance;
	default:
		abort();
	}
}

static const char *name_queue(struct tracer *tracer, const struct context *context)
{
	snprintf(tracer->queue_name, sizeof(tracer->queue_name), "%s%" PRIu16,
		 context->engine->class_name, short_id(context));
	return tracer->queue_name;
}

static union value value_of(struct tracer *tracer, const struct field *field,
			    const struct occasion *occasion)
{
	const struct request *request = occasion->request;

	if (field->source == FROM_DETAIL)
		return (union value){ .number = occasion->detail };
	if (field->source == FROM_MARK)
		return (union value){ .text = occasion->mark };
	if (occasion->own && (field->source == FROM_OWN_COMM || field->source == FROM_OTHER_COMM))
		return (union value){ .text = (field->source == FROM_OWN_COMM ? occasion->own
									      : occasion->other)
						      ->comm };
	if (occasion->own && (field->source == FROM_OWN_TID || field->source == FROM_OTHER_TID))
		return (union value){ .number = (field->source == FROM_OWN_TID ? occasion->own
									       : occasion->other)
							->tid };
	if (field->source == FROM_CONSTANT || !request)
		return field->constant;
	if (field->source == FROM_RING_NAME)
		return (union value){ .text = request->engine->name };
	if (field->source == FROM_TIMELINE)
		return (union value){ .text = request->context->client->timeline };
	if (field->source == FROM_XE_QUEUE)
		return (union value){ .text = name_queue(tracer, request->context) };
	return (union value){ .number = number_of(request, field->source) };
}

static void fire(struct simulation *simulation, enum step step, const struct task *task,
		 const struct occasion *occasion)
{
	struct tracer *tracer = simulation->tracer;
	struct record record;

	/* Events of one instant stay on one CPU, since nothing could order them across two. */
	if (simulation->now_ns != tracer->last_ns)
		tracer->last_cpu = task->cpu;
	record.time_ns = tracer->last_ns = simulation->now_ns;
	record.cpu = occasion->own ? task->cpu : tracer->last_cpu;
	record.task = task;
	record.in_interrupt = occasion->in_interrupt || !task->tid;
	for (const struct probe **probe = tracer->by_step[step]; *probe; probe++) {
		record.probe = *probe;
		for (uint32_t i = 0; i < record.probe->field_count; i++)
			record.values[i] = value_of(tracer, record.probe->fields[i], occasion);
		tracer->format->write(tracer->writer, &record);
	}
}

void trace_request(struct simulation *simulation, enum step step, const struct task *task,
		   const struct request *request, uint64_t detail)
{
	fire(simulation, step, task, &(struct occasion){ .request = request, .detail = detail });
}

void trace_machine(struct simulation *simulation, enum step step, const struct task *task,
		   uint64_t detail)
{
	fire(simulation, step, task, &(struct occasion){ .detail = detail });
}

void trace_cpu(struct simulation *simulation, enum step step, const struct task *task,
	       const struct task *other, enum task_state state)
{
	fire(simulation, step, task,
	     &(struct occasion){ .detail = state, .own = task, .other = other });
}

void trace_timer(struct simulation *simulation, const struct task *running,
		 const struct task *woken)
{
	fire(simulation, STEP_WAKING, running,
	     &(struct occasion){ .own = running, .other = woken, .in_interrupt = true });
}

void trace_mark(struct simulation *simulation, const struct task *task, const char *text)
{
	fire(simulation, STEP_MARK, task, &(struct occasion){ .mark = text });
}
