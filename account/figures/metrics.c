/*
 * The table of a run's figures, in the order of the JSON. A row gives a figure's key, its unit,
 * how gates treat it, the doubts that touch it, and its role in a comparison.
 */
#include "account/figures/run.h"

/* clang-format off */
#define ROW struct statistics
const struct layout statistics_layout = GROUP_LAYOUT(STATISTICS());
#undef ROW

#define ROW struct counted_figures
const struct layout counted_layout = GROUP_LAYOUT(
	FIELD(busy_ns, UNIT_NS, IS_TOTAL),
	FIELD(busy_pct, UNIT_PCT),
	FIELD(idle_pct, UNIT_PCT, IS_COMPLEMENT));
#undef ROW

#define COUNTED FIELD(counted, TYPE_GROUP, IS_OPTIONAL | IS_COUNTED | SURVIVES_ACCURACY, .layout = &counted_layout)

#define ROW struct by_cause
#define TIME_IN(id, name, ...) KEYED_FIELD(name, of[CAUSE_##id], UNIT_NS, IS_ZERO_IF_ABSENT),
#define FRAMES_THROUGH(id, name, ...) \
	KEYED_FIELD(name, of[CAUSE_##id], UNIT_NUMBER, IS_ZERO_IF_ABSENT, .role = ROLE_EVIDENCE, \
		    .what = "the number of frames late through " name),
const struct layout by_cause_layout = GROUP_LAYOUT(CAUSES(TIME_IN));
static const struct layout late_causes_layout = GROUP_LAYOUT(CAUSES(FRAMES_THROUGH));
#undef ROW

#define ROW struct window_figures
const struct layout window_layout = LAYOUT(
	FIELD(start_ns, UNIT_TIMESTAMP),
	FIELD(end_ns, UNIT_TIMESTAMP),
	FIELD(duration_ns, UNIT_NS, IS_TOTAL | IS_IN_COMPARISON),
	FIELD(unrecorded_ns, UNIT_NS));
#undef ROW

#define ROW struct gpu_figures
const struct layout gpu_layout = LAYOUT(
	FIELD(busy_ns, UNIT_NS, IS_TOTAL, &busy_doubts),
	FIELD(busy_pct, UNIT_PCT, IS_IN_COMPARISON, &busy_doubts, ROLE_EFFECT, "the GPU's busy time"),
	FIELD(idle_pct, UNIT_PCT, 0, &gpu_idle_doubts),
	FIELD(mean_busy_mhz, UNIT_MHZ, IS_IN_COMPARISON, &frequency_doubts, ROLE_CAUSE, "the GPU's mean frequency"),
	CERTAINTIES);
#undef ROW

#define ROW struct engine_figures
#define STAGE(key, stage, flags, role, what) \
	KEYED_FIELD(key, stages[stage], TYPE_GROUP, flags, &stage_doubts[stage], role, what, &statistics_layout)
const struct layout engine_layout = LAYOUT(
	FIELD(name, TYPE_TEXT, IS_KEY),
	FIELD(accuracy, TYPE_ENUM, .names = accuracy_names),
	FIELD(in_gpu, UNIT_FLAG, SURVIVES_ACCURACY),
	FIELD(requests, UNIT_NUMBER, IS_TOTAL | SURVIVES_ACCURACY | IS_IN_COMPARISON, NULL, ROLE_CAUSE, "the number of requests"),
	FIELD(requests_per_s, UNIT_NUMBER, SURVIVES_ACCURACY),
	FIELD(unfinished, UNIT_NUMBER, IS_TOTAL | IS_INCIDENT),
	FIELD(in_flight_ns, UNIT_NS, IS_INCIDENT),
	FIELD(partial, UNIT_NUMBER, IS_TOTAL | IS_INCIDENT),
	FIELD(cancelled, UNIT_NUMBER, IS_TOTAL | IS_INCIDENT | SURVIVES_ACCURACY),
	FIELD(merged, UNIT_NUMBER, IS_TOTAL),
	FIELD(preemptions, UNIT_NUMBER, IS_TOTAL, NULL, ROLE_EVIDENCE, "the number of preemptions"),
	FIELD(prompt_end_pct, UNIT_PCT),
	FIELD(busy_ns, UNIT_NS, IS_TOTAL, &busy_doubts),
	FIELD(busy_pct, UNIT_PCT, IS_IN_COMPARISON, &busy_doubts, ROLE_EFFECT, "the busy time"),
	FIELD(idle_pct, UNIT_PCT, 0, &idle_doubts),
	FIELD(idle_runnable_pct, UNIT_PCT, 0, &idle_runnable_doubts, ROLE_EVIDENCE, "the idle time with work ready"),
	FIELD(idle_blocked_pct, UNIT_PCT, 0, &idle_blocked_doubts),
	FIELD(idle_empty_pct, UNIT_PCT, 0, &idle_empty_doubts),
	FIELD(runnable_pct, UNIT_PCT, 0, &runnable_depth_doubts),
	FIELD(queued_pct, UNIT_PCT, 0, &queued_depth_doubts),
	FIELD(wait_pct, UNIT_PCT, SURVIVES_ACCURACY),
	STAGE("queued", STAGE_QUEUED, COMPARES_MEAN, ROLE_EFFECT, "queued time"),
	STAGE("runnable", STAGE_RUNNABLE, COMPARES_MEAN, ROLE_EFFECT, "runnable time"),
	STAGE("execute", STAGE_EXECUTE, COMPARES_MEAN, ROLE_CAUSE, "execute time"),
	STAGE("ctxsave", STAGE_CTXSAVE, 0, ROLE_NONE, NULL),
	STAGE("latency", STAGE_LATENCY, COMPARES_MEAN | COMPARES_P99 | SURVIVES_IF_EXACT, ROLE_EFFECT, "latency"),
	STAGE("wait", STAGE_WAIT, SURVIVES_ACCURACY, ROLE_NONE, NULL),
	FIELD(doubts, TYPE_SET, .names = doubt_names),
	CERTAINTIES,
	FIELD(possible_doubts, TYPE_SET, IS_OPTIONAL, .names = doubt_names),
	COUNTED);
#undef ROW

#define ROW struct class_figures
const struct layout class_layout = LAYOUT(
	FIELD(name, TYPE_TEXT, IS_KEY),
	FIELD(engines, UNIT_NUMBER, SURVIVES_ACCURACY),
	FIELD(busy_pct, UNIT_PCT, 0, &busy_doubts),
	CERTAINTIES,
	COUNTED);
#undef ROW

#define ROW struct event_figures
const struct layout event_layout = LAYOUT(
	FIELD(name, TYPE_TEXT, IS_KEY),
	KEYED_FIELD(NULL, count, UNIT_NUMBER));
#undef ROW

#define ROW struct input_figures
const struct layout input_layout = LAYOUT(
	FIELD(events, UNIT_NUMBER),
	FIELD(event_counts, TYPE_LIST, .layout = &event_layout),
	FIELD(malformed_lines, UNIT_NUMBER, IS_INCIDENT),
	FIELD(lost_events, UNIT_NUMBER, IS_INCIDENT),
	FIELD(suspected_loss, UNIT_NUMBER, IS_INCIDENT),
	FIELD(out_of_order, UNIT_NUMBER, IS_INCIDENT),
	FIELD(damaged, UNIT_FLAG, IS_INCIDENT));
#undef ROW

#define ROW struct machine
static const struct layout machine_layout = LAYOUT(
	FIELD(kernel, TYPE_TEXT),
	FIELD(devices, TYPE_LIST, IS_OPTIONAL, .layout = &text_layout));
#undef ROW

#define ROW struct client_figures
const struct layout client_layout = LAYOUT(
	FIELD(comm, TYPE_TEXT, IS_NAME),
	FIELD(tid, UNIT_NUMBER),
	FIELD(pid, UNIT_NUMBER),
	FIELD(engine, TYPE_TEXT),
	FIELD(requests, UNIT_NUMBER, IS_TOTAL | SURVIVES_ACCURACY),
	FIELD(busy_ns, UNIT_NS, IS_TOTAL, &client_doubts),
	FIELD(busy_pct, UNIT_PCT, 0, &client_doubts),
	KEYED_FIELD("certainty", busy_ns.certainty, TYPE_ENUM, .names = certainty_names));
#undef ROW

#define ROW struct kernel_figures
const struct layout kernel_layout = LAYOUT(
	FIELD(name, TYPE_TEXT, IS_NAME | IS_KERNEL_NAME),
	FIELD(count, UNIT_NUMBER, IS_TOTAL | SURVIVES_ACCURACY),
	FIELD(total_ns, UNIT_NS, IS_TOTAL, &stage_doubts[STAGE_EXECUTE]),
	FIELD(pct, UNIT_PCT, IS_SPREAD, &stage_doubts[STAGE_EXECUTE], .what = "share"),
	FIELD(mean_ns, UNIT_NS, 0, &stage_doubts[STAGE_EXECUTE]),
	FIELD(stddev_ns, UNIT_NS, IS_SPREAD, &stage_doubts[STAGE_EXECUTE]),
	FIELD(tail_pct, UNIT_PCT, IS_SPREAD, &stage_doubts[STAGE_EXECUTE]),
	CERTAINTIES);
#undef ROW

#define ROW struct message
const struct layout message_layout = LAYOUT(
	FIELD(code, TYPE_TEXT),
	FIELD(message, TYPE_TEXT));
#undef ROW

#define ROW struct culprit_figures
const struct layout culprit_layout = LAYOUT(
	FIELD(comm, TYPE_TEXT),
	FIELD(tid, UNIT_NUMBER),
	FIELD(engine, TYPE_TEXT),
	FIELD(ctx, UNIT_NUMBER),
	FIELD(seqno, UNIT_NUMBER),
	FIELD(cpu, UNIT_NUMBER),
	FIELD(ns, UNIT_NS),
	FIELD(request_ns, UNIT_NS),
	FIELD(function, TYPE_TEXT),
	FIELD(library, TYPE_TEXT),
	FIELD(source_line, TYPE_TEXT),
	FIELD(callee, TYPE_TEXT),
	FIELD(code_pct, UNIT_PCT),
	CERTAINTIES);
#undef ROW

#define ROW struct link_figures
const struct layout link_layout = LAYOUT(
	FIELD(start_ns, UNIT_TIMESTAMP),
	FIELD(duration_ns, UNIT_NS),
	FIELD(cause, TYPE_ENUM, .names = cause_names),
	FIELD(comm, TYPE_TEXT),
	FIELD(tid, UNIT_NUMBER),
	FIELD(ctx, UNIT_NUMBER),
	FIELD(seqno, UNIT_NUMBER),
	FIELD(waiters, TYPE_LIST, .layout = &text_layout),
	FIELD(function, TYPE_TEXT),
	FIELD(library, TYPE_TEXT));
#undef ROW

#define ROW struct loss_figures
#define LOSS_FIELDS \
	FIELD(late, UNIT_NUMBER, IS_TOTAL | IS_INCIDENT | NEEDS_SAME_TARGET), \
	FIELD(lost_ns, UNIT_NS, IS_TOTAL | NEEDS_SAME_TARGET), \
	FIELD(pct, UNIT_PCT, NEEDS_SAME_TARGET)
const struct layout loss_layout = LAYOUT(
	FIELD(cause, TYPE_ENUM, IS_NAME, .names = cause_names),
	FIELD(comm, TYPE_TEXT, IS_NAME),
	LOSS_FIELDS);

const struct layout function_layout = LAYOUT(
	FIELD(cause, TYPE_ENUM, IS_NAME, .names = cause_names),
	FIELD(function, TYPE_TEXT, IS_NAME),
	FIELD(library, TYPE_TEXT, IS_NAME),
	LOSS_FIELDS,
	CERTAINTIES);
#undef ROW

#define ROW struct frame_figures
const struct layout frame_layout = LAYOUT(
	FIELD(start_ns, UNIT_TIMESTAMP),
	FIELD(duration_ns, UNIT_NS, IS_INCIDENT | SURVIVES_ACCURACY),
	FIELD(cause, TYPE_ENUM, .names = cause_names),
	FIELD(culprit, TYPE_POINTER, .layout = &culprit_layout),
	FIELD(causes, TYPE_GROUP, .layout = &by_cause_layout),
	FIELD(detail, TYPE_TEXT),
	FIELD(path, TYPE_LIST, IS_OPTIONAL, .layout = &link_layout),
	CERTAINTIES);
#undef ROW

#define ROW struct stream_figures
const struct layout stream_layout = LAYOUT(
	FIELD(name, TYPE_TEXT, IS_KEY),
	FIELD(source, TYPE_TEXT),
	FIELD(comm, TYPE_TEXT),
	FIELD(tid, UNIT_NUMBER, SURVIVES_ACCURACY),
	FIELD(pid, UNIT_NUMBER, SURVIVES_ACCURACY),
	FIELD(process, TYPE_TEXT),
	FIELD(count, UNIT_NUMBER, IS_TOTAL | SURVIVES_ACCURACY),
	FIELD(fps, UNIT_FPS, SURVIVES_ACCURACY | IS_IN_COMPARISON, NULL, ROLE_EFFECT, "the frame rate"),
	FIELD(low_1pct_fps, UNIT_FPS, SURVIVES_ACCURACY | IS_IN_COMPARISON, NULL, ROLE_EFFECT, "the 1% low"),
	FIELD(target_ns, UNIT_NS, SURVIVES_ACCURACY),
	FIELD(refresh_ns, UNIT_NS, SURVIVES_ACCURACY),
	FIELD(late, UNIT_NUMBER, IS_TOTAL | IS_INCIDENT | SURVIVES_ACCURACY | NEEDS_SAME_TARGET),
	FIELD(lost_ns, UNIT_NS, IS_TOTAL | SURVIVES_ACCURACY | NEEDS_SAME_TARGET),
	FIELD(late_pct, UNIT_PCT, NEEDS_SAME_TARGET | IS_INCIDENT | SURVIVES_ACCURACY | IS_IN_COMPARISON, NULL, ROLE_EFFECT, "the share of late frames"),
	FIELD(time, TYPE_GROUP, SURVIVES_ACCURACY | COMPARES_P99, NULL, ROLE_EFFECT, "frame time", &statistics_layout),
	FIELD(gpu, TYPE_GROUP, COMPARES_MEAN, NULL, ROLE_EFFECT, "GPU time in a frame", &statistics_layout),
	FIELD(causes, TYPE_GROUP, IS_TOTAL, .layout = &by_cause_layout),
	FIELD(late_causes, TYPE_GROUP, NEEDS_SAME_TARGET | IS_TOTAL | IS_INCIDENT, .layout = &late_causes_layout),
	FIELD(culprits, TYPE_LIST, IS_OPTIONAL, .layout = &loss_layout),
	FIELD(functions, TYPE_LIST, IS_OPTIONAL, .layout = &function_layout),
	FIELD(late_frames, TYPE_LIST, IS_ZERO_IF_ABSENT, .layout = &frame_layout),
	CERTAINTIES);
#undef ROW

#define ROW struct blocker_figures
const struct layout blocker_layout = GROUP_LAYOUT(
	FIELD(engine, TYPE_TEXT),
	FIELD(ctx, UNIT_NUMBER),
	FIELD(seqno, UNIT_NUMBER),
	FIELD(comm, TYPE_TEXT),
	KEYED_FIELD("certainty", certainty, TYPE_CERTAINTIES, IS_OPTIONAL),
	FIELD(blocked_by, TYPE_POINTER, .layout = &blocker_layout));
#undef ROW

#define ROW struct step_figures
const struct layout step_layout = LAYOUT(
	FIELD(time_ns, UNIT_TIMESTAMP),
	FIELD(offset_ns, UNIT_NS),
	FIELD(event, TYPE_ENUM, .names = step_names),
	FIELD(detail, TYPE_TEXT));
#undef ROW

#define ROW struct stretch_figures
const struct layout slice_layout = LAYOUT(
	FIELD(engine, TYPE_TEXT),
	FIELD(start_ns, UNIT_TIMESTAMP),
	FIELD(duration_ns, UNIT_NS, 0, &stage_doubts[STAGE_EXECUTE]),
	CERTAINTIES);
const struct layout wait_layout = LAYOUT(
	FIELD(comm, TYPE_TEXT),
	FIELD(tid, UNIT_NUMBER),
	FIELD(start_ns, UNIT_TIMESTAMP),
	FIELD(duration_ns, UNIT_NS));
#undef ROW

#define ROW struct behind_figures
const struct layout behind_layout = LAYOUT(
	FIELD(ctx, UNIT_NUMBER),
	FIELD(seqno, UNIT_NUMBER),
	FIELD(comm, TYPE_TEXT),
	FIELD(ns, UNIT_NS, 0, &stage_doubts[STAGE_RUNNABLE], .what = "time"),
	CERTAINTIES);
#undef ROW

#define ROW struct request_figures
const struct layout request_layout = LAYOUT(
	FIELD(engine, TYPE_TEXT),
	FIELD(accuracy, TYPE_ENUM, .names = accuracy_names),
	FIELD(ctx, UNIT_NUMBER),
	FIELD(seqno, UNIT_NUMBER),
	FIELD(name, TYPE_TEXT, IS_OPTIONAL | IS_KERNEL_NAME),
	FIELD(comm, TYPE_TEXT),
	FIELD(tid, UNIT_NUMBER),
	FIELD(done_ns, UNIT_TIMESTAMP),
	FIELD(evidence, TYPE_TEXT),
	FIELD(partial, UNIT_FLAG),
	FIELD(cancelled, UNIT_FLAG),
	FIELD(merged, UNIT_FLAG),
	FIELD(preemptions, UNIT_NUMBER),
	REQUEST_STAGE("queued_ns", STAGE_QUEUED),
	REQUEST_STAGE("runnable_ns", STAGE_RUNNABLE),
	REQUEST_STAGE("execute_ns", STAGE_EXECUTE),
	REQUEST_STAGE("ctxsave_ns", STAGE_CTXSAVE),
	REQUEST_STAGE("latency_ns", STAGE_LATENCY),
	CERTAINTIES,
	FIELD(causes, TYPE_GROUP, .layout = &by_cause_layout),
	FIELD(blocked_by, TYPE_POINTER, .layout = &blocker_layout),
	FIELD(events, TYPE_LIST, .layout = &step_layout),
	FIELD(slices, TYPE_LIST, .layout = &slice_layout),
	FIELD(behind, TYPE_LIST, .layout = &behind_layout),
	FIELD(waits, TYPE_LIST, .layout = &wait_layout));
#undef ROW

#define ROW struct run
const struct layout run_layout = LAYOUT(
	FIELD(window, TYPE_GROUP, IS_OPTIONAL, .layout = &window_layout),
	FIELD(gpu, TYPE_GROUP, IS_OPTIONAL, .layout = &gpu_layout),
	FIELD(engines, TYPE_LIST, IS_OPTIONAL, .layout = &engine_layout),
	FIELD(classes, TYPE_LIST, IS_OPTIONAL, .layout = &class_layout),
	FIELD(input, TYPE_GROUP, IS_OPTIONAL, .layout = &input_layout),
	FIELD(machine, TYPE_GROUP, IS_OPTIONAL, .layout = &machine_layout),
	FIELD(filters, TYPE_TEXT, IS_OPTIONAL),
	FIELD(time_range, TYPE_TEXT, IS_OPTIONAL),
	FIELD(selected_pct, UNIT_PCT, SURVIVES_ACCURACY),
	FIELD(clients, TYPE_LIST, IS_OPTIONAL, .layout = &client_layout),
	FIELD(processes, TYPE_LIST, IS_OPTIONAL, .layout = &client_layout),
	FIELD(kernels, TYPE_LIST, IS_OPTIONAL, .layout = &kernel_layout),
	FIELD(findings, TYPE_LIST, IS_OPTIONAL, .layout = &message_layout),
	FIELD(warnings, TYPE_LIST, IS_OPTIONAL, .layout = &message_layout),
	FIELD(top, UNIT_NUMBER, SURVIVES_ACCURACY),
	FIELD(reports, TYPE_SECTIONS, IS_OPTIONAL),
	FIELD(frames, TYPE_LIST, IS_OPTIONAL, .layout = &stream_layout),
	FIELD(request, TYPE_LIST, IS_OPTIONAL, .layout = &request_layout),
	FIELD(label, TYPE_TEXT, IS_OPTIONAL));
#undef ROW
/* clang-format on */
