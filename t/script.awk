# Writes a trace, as perf script would print it, from lines of
#
#   MICROSECONDS STEP [CTX/SEQNO] [KEY=VALUE...]
#
# Time counts from 1 s. The steps are i915's, and signal, notify, freq, mark, lost, and the
# scheduler's push, run and done (by name) or oldpush, oldrun and olddone (by the key `fence`).
# "dep" and "blocked" name a job and, by the key `on`, a fence; "olddep" names the job by its seqno
# and the fence by `on` and `fence`. "init", "waitstart" and "waitend" are those of a job's fence.
# "count NAME INCREASE" is a reading of a counter, and "event NAME TEXT" any other event.
# "job" stands for a whole lone i915 request that takes `us`. The keys comm, tid, dev and engine
# have defaults; any other key goes into the payload.
function emit(us, event, payload) {
	printf "%16s %5s [000] %d.%06d: %s: %s\n", key["comm"], key["tid"], 1 + us / 1000000,
		us % 1000000, event, payload
}

function i915(us, step, more) {
	emit(us, "i915:i915_request_" step, sprintf("dev=%d, engine=%s, ctx=%s, seqno=%s%s", key["dev"],
		key["engine"], name[1], name[2], more))
}

function job(event, identity) {
	emit($1, "gpu_scheduler:" event, identity ", ring=" key["ring"] ", job count:0, hw job count:0")
}

BEGIN {
	fence_steps["init"] = "init"
	fence_steps["waitstart"] = "wait_start"
	fence_steps["waitend"] = "wait_end"
}

NF {
	split("", key)
	key["comm"] = "app"
	key["tid"] = 42
	key["engine"] = "0:0"
	key["ring"] = "gfx"
	key["device"] = "0000:03:00.0"
	key["xe"] = "0000:00:02.0"
	key["width"] = 1
	split($3, name, "/")
	extra = ""
	for (i = 3; i <= NF; i++) {
		if (!(at = index($i, "=")))
			continue
		key[substr($i, 1, at - 1)] = substr($i, at + 1)
		if ($i ~ /^(global|port|completed\?)=/)
			extra = extra ", " $i
	}
	split(key["on"], on, "/")
	waiter = "fence=" name[1] ":" name[2]
	blocker = "fence=" on[1] ":" on[2]
	named = "dev=" key["device"] ", fence=" name[1] ":" name[2]
	addressed = "entity=0xffff" name[1] ", id=" name[2] ", fence=0xffff" key["fence"]

	if ($2 == "job") {
		i915($1, "add")
		i915($1, "submit")
		i915($1, "in", ", port=0")
		i915($1 + key["us"], "out")
	} else if ($2 == "signal")
		emit($1, "dma_fence:dma_fence_signaled",
			"driver=i915 timeline=signaled context=" name[1] " seqno=" name[2])
	else if ($2 == "notify")
		emit($1, "i915:intel_engine_notify", "dev=0, engine=" key["engine"] ", seqno=" $3)
	else if ($2 == "freq")
		emit($1, "i915:intel_gpu_freq_change", "new_freq=" $3)
	else if ($2 == "mark")
		emit($1, "tracing_mark_write", $3)
	else if ($2 == "lost")
		printf "app 42 [000] 1.%06d: PERF_RECORD_LOST lost %d\n", $1, $3
	else if ($2 == "push" || $2 == "run")
		job($2 == "push" ? "drm_sched_job_queue" : "drm_sched_job_run", named)
	else if ($2 == "done")
		emit($1, "gpu_scheduler:drm_sched_job_done", "fence=" name[1] ":" name[2] " signaled")
	else if ($2 == "oldpush" || $2 == "oldrun")
		job($2 == "oldpush" ? "drm_sched_job" : "drm_run_job", addressed)
	else if ($2 == "olddone")
		emit($1, "gpu_scheduler:drm_sched_process_job", "fence=0xffff" key["fence"] " signaled")
	else if ($2 == "dep")
		emit($1, "gpu_scheduler:drm_sched_job_add_dep", waiter " depends on " blocker)
	else if ($2 == "blocked")
		emit($1, "gpu_scheduler:drm_sched_job_unschedulable", waiter " depends on unsignalled " blocker)
	else if ($2 == "olddep")
		emit($1, "gpu_scheduler:drm_sched_job_wait_dep", "job ring=" key["ring"] ", id=" name[2] \
			", depends fence=0xffff" key["fence"] ", context=" on[1] ", seq=" on[2])
	else if ($2 in fence_steps)
		emit($1, "dma_fence:dma_fence_" fence_steps[$2],
			"driver=drm_sched timeline=" key["ring"] " context=" name[1] " seqno=" name[2])
	else if ($2 == "count")
		emit($1, $4 " " $3, " ffffffff860ef28f pv_native_safe_halt+0xf ([kernel.kallsyms])")
	else if ($2 == "event")
		emit($1, $3, substr($0, index($0, $3) + length($3) + 1))
	else if ($2 == "place")
		emit($1, "xe:xe_exec_queue_submit",
			"dev=" key["xe"] ", " $3 ", gt=0, width=" key["width"] ", guc_id=" key["guc"] ", flags=0x0")
	else
		i915($1, $2, $2 == "in" && !("port" in key) ? extra ", port=0" : extra)
}
