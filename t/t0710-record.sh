#!/bin/sh
test_description='--events and --trace, with made-up tracefs trees and a stand-in for perf'
. "$(dirname "$0")/lib.sh"

real_perf=$(command -v perf || true)
[ -n "$real_perf" ] && "$real_perf" record -a -e cpu-clock -o probe.data -- true 2>/dev/null && test_set_prereq PERF

mkdir bin tmp
ln -s "$ROOT/t/fake-perf" bin/perf
generate --seed 1 --duration 50ms --format perf-data >recording.data
PATH=$PWD/bin:$PATH TMPDIR=$PWD/tmp FAKE_RECORDING=$PWD/recording.data FAKE_LOG=$PWD/perf.log
export TMPDIR FAKE_RECORDING FAKE_LOG

tracefs() {
	folder=$1 && shift
	for event in sched/sched_switch dma_fence/dma_fence_signaled dma_fence/dma_fence_init \
		dma_fence/dma_fence_wait_start dma_fence/dma_fence_wait_end "$@"; do
		mkdir -p "$folder/events/$event"
	done
}

stock='i915/i915_request_add i915/i915_request_retire i915/i915_request_queue i915/i915_reg_rw'
scheduler='gpu_scheduler/drm_sched_job gpu_scheduler/drm_sched_process_job gpu_scheduler/drm_sched_job_wait_dep'
amdgpu='amdgpu/amdgpu_cs_ioctl amdgpu/amdgpu_sched_run_job'
# shellcheck disable=SC2086,SC2046 # lists of events
{
	tracefs stock $stock
	tracefs lowlevel $stock i915/i915_request_in i915/i915_request_out
	tracefs old-amdgpu $scheduler $amdgpu
	tracefs xe $scheduler $amdgpu gpu_scheduler/drm_run_job xe/xe_exec_queue_submit xe/xe_sched_job_run \
		xe/xe_sched_job_timedout
	tracefs named v3d/v3d_reset_begin $(printf 'gpu_scheduler/drm_sched_job_%s ' queue run 'done' add_dep unschedulable)
	tracefs none
}

# chooses TREE ACCURACY EVENTS
chooses() {
	trace2stats --events --tracefs "$1" >out && grep "accuracy $2" out &&
		sed -n 's/.*perf record .* -e \([^ ]*\) -- COMMAND/\1/p' out | sed 's/[a-z0-9_]*://g' >actual &&
		echo "$3" >expect && test_cmp expect actual
}

test_expect_success '--events chooses just the useful events, and tells their accuracy' '
	chooses stock upper-bound i915_request_add,i915_request_retire,dma_fence_signaled &&
	chooses lowlevel measured i915_request_add,i915_request_in,i915_request_out,i915_request_retire,dma_fence_signaled &&
	fences=dma_fence_signaled,dma_fence_init,dma_fence_wait_start,dma_fence_wait_end &&
	chooses xe inferred drm_sched_job,drm_run_job,drm_sched_process_job,drm_sched_job_wait_dep,xe_exec_queue_submit,xe_sched_job_timedout,$fences &&
	chooses old-amdgpu inferred drm_sched_job,drm_sched_process_job,drm_sched_job_wait_dep,amdgpu_cs_ioctl,amdgpu_sched_run_job,$fences &&
	chooses named inferred drm_sched_job_queue,drm_sched_job_run,drm_sched_job_done,drm_sched_job_add_dep,v3d_reset_begin,dma_fence_signaled,dma_fence_wait_start,dma_fence_wait_end
'

test_expect_success 'probes that cannot be set cost one line, and --no-probes not even that' '
	trace2stats --tracefs stock --trace true >out 2>err && line_count_is -eq 1 err && grep "no probes.*no dynamic events" err &&
	trace2stats --no-probes --tracefs stock --trace true >out 2>err && test_must_be_empty err &&
	trace2stats --tracefs lowlevel --trace true >out 2>err && test_must_be_empty err &&
	trace2stats --events --tracefs stock >out && grep "p:gpu_probes/i915_request_execute __i915_request_submit" out
'

test_expect_success 'marks need trace-cmd' '
	test_expect_code 2 env PATH="$PWD/bin" "$TRACE2STATS" --tracefs stock --from mark:go --trace true 2>err &&
	grep "install trace-cmd" err
'

test_expect_success 'a recorder that ends before the command gives exit 2' '
	cat >bin/trace-cmd <<-\EOF &&
	#!/bin/sh
	while [ "$1" != -o ]; do shift; done
	generate --format trace-dat >"$2" && echo >&0
	exit 1
	EOF
	chmod +x bin/trace-cmd &&
	refuses 2 "trace-cmd failed while it recorded" --no-probes --tracefs stock --keep early.dat --trace true && grep rcs0 out
'

test_expect_success 'no tracefs, no GPU events, no perf and no permission each get their cure' '
	refuses 2 "mount -t tracefs" --events --tracefs nowhere &&
	refuses 3 "load the GPU" --tracefs none --trace true &&
	test_expect_code 2 env PATH=/nowhere "$TRACE2STATS" --tracefs stock --trace true 2>err && grep linux-perf err &&
	(FAKE_RECORDING= && refuses 2 "run as root" --tracefs stock --trace true)
'

test_expect_success 'a tracefs that cannot be read asks for root' '
	mkdir -m 0 closed &&
	without_privilege=$([ "$(id -u)" != 0 ] || echo setpriv --bounding-set -dac_override,-dac_read_search) &&
	test_expect_code 2 $without_privilege trace2stats --events --tracefs closed 2>err && grep sudo err
'

test_expect_success 'arguments reach the command untouched, and its output stays off ours' '
	trace2stats --json --no-probes --tracefs stock --trace printf "<%s>" "a b" "\$HOME;*" --json "" >traced.json 2>err &&
	printf "%s" "<a b><\$HOME;*><--json><>" >expect && test_cmp expect err &&
	trace2stats --json recording.data >expect && test_cmp expect traced.json
'

test_expect_success PERF 'the real perf takes those arguments' '
	"$real_perf" record $(sed "s/.*:.*/cpu-clock/" perf.log) -o real.data -- true &&
	refuses 3 "no GPU request events" real.data
'

test_expect_success 'gates work, and a failed command still gives the figures, with exit 2' '
	test_expect_code 1 trace2stats --tracefs stock --gate "gpu.busy_pct > 100" --trace true >out 2>err &&
	refuses 2 "failed with status 7" --tracefs stock --trace sh -c "exit 7" && grep rcs0 out
'

test_expect_success 'Ctrl-C ends the recording, and the result is printed' '
	trace2stats --tracefs stock --trace sh -c "kill -INT \$PPID; exec sleep 60" >out && grep rcs0 out
'

test_expect_success 'only --keep leaves a recording behind' '
	trace2stats --tracefs stock --keep kept.data --trace true >out &&
	cmp recording.data kept.data &&
	test_must_fail sh -c "trace2stats --tracefs stock --trace sh -c \"kill \\\$PPID; exec sleep 60\" || exit 1" &&
	test -z "$(ls -A tmp)" && test -z "$(find . -name ".trace2stats*")"
'

test_expect_success 'only a good recording replaces the one that was kept' '
	cp recording.data good.data && generate --seed 2 --duration 20ms --format perf-data >other.data &&
	refuses 2 "cannot run ./typo" --tracefs stock --keep good.data --trace ./typo &&
	(FAKE_RECORDING=$PWD/other.data && refuses 2 "is in good.data.new" --tracefs stock --keep good.data --trace false) &&
	test_cmp other.data good.data.new && echo nothing >nothing.txt &&
	(FAKE_RECORDING=$PWD/nothing.txt && refuses 3 "nothing used the GPU" --tracefs stock --keep good.data --trace true) &&
	grep "is in good.data.new2" err && mv good.data.new2 good.data.new &&
	! grep -e --trace err && test_cmp recording.data good.data &&
	FAKE_RECORDING=$PWD/other.data trace2stats --tracefs stock --keep good.data --trace true >out &&
	test_cmp other.data good.data && test_cmp nothing.txt good.data.new && ! test -e good.data.new2
'

test_done
