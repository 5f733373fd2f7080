#!/bin/sh
test_description='--events and --trace, with made-up tracefs trees and a stand-in for perf'
. "$(dirname "$0")/lib.sh"

real_perf=$(command -v perf || true)
[ -n "$real_perf" ] && "$real_perf" record -e cpu-clock -o probe.data -- true 2>/dev/null && test_set_prereq PERF

test "$(id -u)" = 0 && test_set_prereq ROOT
unset SUDO_UID

mkdir bin tmp
ln -s "$ROOT/t/fake-perf" bin/perf
generate --seed 1 --duration 50ms --format perf-data >recording.data
PATH=$PWD/bin:$PATH TMPDIR=$PWD/tmp FAKE_RECORDING=$PWD/recording.data FAKE_LOG=$PWD/perf.log
export TMPDIR FAKE_RECORDING FAKE_LOG

tracefs() {
	folder=$1 && shift
	for event in sched/sched_switch dma_fence/dma_fence_signaled dma_fence/dma_fence_init \
		dma_fence/dma_fence_wait_start dma_fence/dma_fence_wait_end "$@"; do
		mkdir -p "$folder/events/$event" "$folder/instances"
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
	tracefs virtio virtio_gpu/virtio_gpu_cmd_queue virtio_gpu/virtio_gpu_cmd_response
	tracefs moves $scheduler amdgpu/amdgpu_bo_move xe/xe_bo_move
	mkdir -p bare/events/sched/sched_process_exit
	tracefs display $scheduler gpu_scheduler/drm_run_job sched/sched_waking drm/drm_vblank_event probes/swap
	tracefs unsafe $scheduler gpu_scheduler/drm_sched_job_unschedulable ftrace/function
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

test_expect_success 'virtio-gpu gets its commands, and the signals and waits of its fences' '
	chooses virtio "" virtio_gpu_cmd_queue,virtio_gpu_cmd_response,dma_fence_signaled,dma_fence_wait_start,dma_fence_wait_end
'

test_expect_success 'frames, phases and a page need no GPU request events, and other outputs do' '
	trace2stats --no-probes --tracefs none --report=frames --trace true >out 2>err &&
	grep "dma_fence_signaled,.*dma_fence_wait_start,.*dma_fence_wait_end,sched:sched_switch/call-graph=fp/" perf.log &&
	trace2stats --events --tracefs none --html >out && grep "perf record" out &&
	trace2stats --events --tracefs bare --report=phases >out && grep "trace-cmd record.* -e sched:sched_process_exit" out &&
	refuses 3 "no GPU request events" --events --tracefs none &&
	refuses 3 "no GPU request events" --events --tracefs none --perfetto=trace.json
'

test_expect_success 'the moves of buffers are recorded only for frames' '
	trace2stats --events --tracefs moves --report=frames >out && grep amdgpu:amdgpu_bo_move,xe:xe_bo_move out &&
	trace2stats --events --tracefs moves >out && ! grep bo_move out
'

# agrees OPTION...: --events lists the events that --trace gives perf. They are left in `listed`.
agrees() {
	trace2stats --events --no-probes --tracefs display "$@" >out &&
		grep "perf record" out | grep -o -e "-e [^ ]*" | cut -c 4- >listed &&
		trace2stats --no-probes --tracefs display "$@" --trace true >out 2>err &&
		grep "[:/]" perf.log >recorded && test_cmp recorded listed
}

test_expect_success '--events lists what --trace records for the other options' '
	agrees && ! grep "sched_switch\|vblank" listed &&
	agrees --report=frames && grep "drm_vblank_event,sched:sched_switch/call-graph=fp/,sched:sched_waking" listed && grep cpu-clock listed &&
	agrees --report=frames --no-stacks && grep sched_switch listed && ! grep -e call-graph -e cpu-clock listed &&
	agrees --frames flip && grep vblank listed && ! grep sched_switch listed &&
	agrees --frames event:swap && grep probes:swap listed &&
	agrees --perfetto=trace.json && ! grep vblank listed &&
	trace2stats --events --tracefs display --html >out && grep drm:drm_vblank_event out &&
	refuses 2 "has no event" --events --tracefs display --frames event:../../instances
'

test_expect_success '--frames adds no event that endangers the kernel, and nothing that is no event' '
	for event in drm_sched_job_unschedulable gpu_scheduler:drm_sched_job_unschedulable function ftrace:function; do
		refuses 2 "can crash or stall" --tracefs unsafe --frames event:$event --trace touch has-run || return 1
	done &&
	! test -e has-run && : >unsafe/events/gpu_scheduler/enable &&
	refuses 2 "has no event" --events --tracefs unsafe --frames event:gpu_scheduler:enable &&
	refuses 2 "has no event" --events --tracefs unsafe --frames event::gpu_scheduler
'

test_expect_success '--events names the recorder that they need, and the instance' '
	trace2stats --events --tracefs display --report=phases >out && grep trace_marker out && grep "trace-cmd record -q -C" out &&
	trace2stats --events --tracefs display --keep x.dat >out && ! grep trace_marker out && grep "trace-cmd record -q -B" out
'

test_expect_success 'probes that cannot be set cost one line, and --no-probes not even that' '
	trace2stats --tracefs stock --trace true >out 2>err && line_count_is -eq 1 err && grep "no probes.*no dynamic events" err &&
	trace2stats --no-probes --tracefs stock --trace true >out 2>err && test_must_be_empty err &&
	trace2stats --tracefs lowlevel --trace true >out 2>err && test_must_be_empty err &&
	trace2stats --events --tracefs stock >out && grep "p:gpu_probes/i915_request_execute __i915_request_submit" out &&
	trace2stats --events --no-probes --tracefs stock >out && ! grep gpu_probes out
'

# library MACHINE ADDRESS: an ELF file whose function `swap` lies 0x1000 before that address.
library() {
	/usr/bin/python3 - "$@" <<-\EOF
		import struct, sys
		machine, address = (int(word, 0) for word in sys.argv[1:])
		def section(kind, offset, size, link):
		    return struct.pack("<10I", 0, kind, 0, 0, offset, size, link, 0, 4, 16)
		sys.stdout.buffer.write(
		    struct.pack("<16sHH5I6H", b"\x7fELF\1\1\1", 3, machine, 1, 0, 52, 124, 0, 52, 32, 1, 40, 3, 0)
		    + struct.pack("<8I", 1, 0, 0x1000, 0, 0x1000, 0x1000, 5, 4)
		    + bytes(16) + struct.pack("<3IBBH", 1, address, 4, 0x12, 0, 1) + b"\0swap\0\0\0"
		    + bytes(40) + section(11, 84, 32, 2) + section(3, 116, 8, 0))
	EOF
}

I386=3 ARM=40 X86_64=62 AARCH64=183

# probed_at OFFSET KERNEL MACHINE ADDRESS: the offset is 0 for a library that gets no probe.
probed_at() {
	library "$3" "$4" >library.so && test "$(./offset "$2" <library.so)" = "$1"
}

test_expect_success 'a library of another architecture, or with Thumb code, gets no probe' '
	cat >offset.c <<-\EOF &&
	#include <stdio.h>
	#include <stdlib.h>
	#include "cli/record/libraries.h"
	int main(int argc, char **argv)
	{
		printf("%#x\n", (unsigned)libraries_offset_in(0, "swap", atoi(argv[argc - 1])));
	}
	EOF
	cc -D_GNU_SOURCE -I"$ROOT" -o offset offset.c "$ROOT/cli/record/libraries.c" "$ROOT/base/memory.c" -lelf &&
	probed_at 0x201 $X86_64 $X86_64 0x1201 && probed_at 0x201 $X86_64 $I386 0x1201 &&
	probed_at 0 $X86_64 $AARCH64 0x1200 && probed_at 0 $AARCH64 $X86_64 0x1200 && probed_at 0 $AARCH64 $ARM 0x1200 &&
	probed_at 0x200 $ARM $ARM 0x1200 && probed_at 0 $ARM $ARM 0x1201
'

test_expect_success 'marks need trace-cmd' '
	test_expect_code 2 env PATH="$PWD/bin" "$TRACE2STATS" --tracefs stock --from mark:go --trace /bin/true 2>err &&
	grep "install trace-cmd" err
'

test_expect_success 'marks are refused while somebody else is tracing' '
	cp -R stock busy && mkdir -p busy/per_cpu/cpu0 && echo "entries: 5" >busy/per_cpu/cpu0/stats &&
	set -- --no-probes --tracefs busy --report=phases --trace touch has-run &&
	refuses 2 "its buffer holds a trace" "$@" &&
	echo sched:sched_switch >busy/set_event && refuses 2 "events are enabled" "$@" &&
	echo function >busy/current_tracer && refuses 2 "a tracer is running" "$@" && ! test -e has-run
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

# resizes_names_to SIZE: the kernel keeps that many names of threads while trace-cmd records.
resizes_names_to() {
	echo 128 >shared/saved_cmdlines_size &&
		trace2stats --no-probes --tracefs shared --keep names.dat --trace cp shared/saved_cmdlines_size size >out &&
		test "$(cat size)" = "$1"
}

test_expect_success 'the names of threads are not discarded while any instance needs them' '
	cat >bin/trace-cmd <<-\EOF &&
	#!/bin/sh
	while [ "$1" != -o ]; do shift; done
	generate --format trace-dat >"$2" && shift 3 && exec "$@"
	EOF
	theirs=shared/instances/theirs && cp -R stock shared && mkdir -p $theirs/per_cpu/cpu0 &&
	resizes_names_to 32768 && grep -x 128 shared/saved_cmdlines_size &&
	echo sched:sched_switch >$theirs/set_event && resizes_names_to 128 && rm $theirs/set_event &&
	echo "entries: 5" >$theirs/per_cpu/cpu0/stats && resizes_names_to 128 && rm $theirs/per_cpu/cpu0/stats &&
	trace2stats --no-probes --tracefs shared --keep names.dat --trace sh -c "echo function >$theirs/current_tracer" >out &&
	grep -x 32768 shared/saved_cmdlines_size
'

test_expect_success 'the service takes no other option' '
	echo precious >victim && cp victim before &&
	refuses 2 "takes one argument" --recording-service x --junit=victim &&
	refuses 2 "takes one argument" "--recording-service x" --junit=victim &&
	refuses 2 "takes one argument" --recording-service && test_cmp before victim
'

test_expect_success 'it records only into a regular file that the sender may write' '
	cat >send.c <<-\EOF &&
	#include <sys/socket.h>
	#include "cli/record/channel.h"
	int main(void)
	{
		struct record_request request = { 0 };
		struct sinks sinks;
		int ends[2];

		socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends);
		channel_send_request(ends[0], &request, (struct sinks){ 0, -1 });
		return !channel_receive_request(ends[1], &request, &sinks);
	}
	EOF
	(cd "$ROOT" && cc -D_GNU_SOURCE -I. -o "$OLDPWD/send" "$OLDPWD/send.c" cli/record/channel.c base/error.c base/memory.c \
		base/span.c base/system.c) &&
	./send <>victim && test_expect_code 1 ./send <victim && test_expect_code 1 ./send <>/dev/null
'

# A tracefs that cannot be read makes another user ask this sudo, which refuses.
as_user='setpriv --reuid 1234 --regid 1234 --clear-groups'
$as_user test -x "$PWD/bin" 2>/dev/null && test_set_prereq OTHER_USER

test_expect_success OTHER_USER 'no sudoers line is advised for a program that the user can change' '
	mkdir -m 0 locked && mkdir -m 755 own && cp "$TRACE2STATS" own/program && ln -s /bin/false own/sudo && chown 1234 own &&
	test_expect_code 2 $as_user env PATH=own own/program --tracefs locked/tracing --events 2>err &&
	grep "only root can change" err && ! grep NOPASSWD err
'

test_expect_success 'a test that names no tracefs does not get that of this machine' '
	test_expect_code 99 env TRACE2STATS=true trace2stats --events &&
	test_expect_code 99 env TRACE2STATS=true trace2stats --trace echo --tracefs stock
'

test_expect_success 'no tracefs, no GPU events, no perf and no permission each get their cure' '
	refuses 2 "mount -t tracefs" --events --tracefs nowhere &&
	refuses 3 "load the GPU" --tracefs none --trace true &&
	test_expect_code 2 env PATH=/nowhere "$TRACE2STATS" --tracefs stock --trace /bin/true 2>err && grep linux-perf err &&
	(FAKE_RECORDING= && refuses 2 "perf recorded nothing and failed with status 255" --tracefs stock --trace true)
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
	"$real_perf" record $(sed "s/.*:.*/cpu-clock/; /^-a$/d; /^--all-cpus$/d" perf.log) -o real.data -- true &&
	refuses 3 "no GPU request events" real.data
'

test_expect_success 'gates work, and a failed command still gives the figures, with exit 2' '
	test_expect_code 1 trace2stats --tracefs stock --gate "gpu.busy_pct > 100" --trace true >out 2>err &&
	refuses 2 "failed with status 7" --tracefs stock --trace sh -c "exit 7" && grep rcs0 out
'

test_expect_success 'Ctrl-C ends the recording, and the result is printed' '
	trace2stats --tracefs stock --trace sh -c "kill -INT \$PPID; exec sleep 60" >out && grep rcs0 out
'

test_expect_success 'a command that crashed or was interrupted passes no gate, and every output says so' '
	passes="--no-probes --tracefs stock --gate gpu.busy_pct<=100" &&
	trace2stats $passes --json=run.json --keep run.data --trace true >out && cp run.json good.json &&
	refuses 2 run.json.new $passes --json=run.json --junit=run.xml --markdown=run.md --trace sh -c "kill -SEGV \$\$" &&
	test_cmp good.json run.json && figure_is run.json.new "[.gates[0].status, .warnings[-1].code]" "[\"unknown\",\"command_failed\"]" &&
	grep "<error.*signal" run.xml && grep signal run.md && ! grep PASS run.md && rm run.json.new &&
	refuses 3 run.data.new $passes --json=run.json --keep run.data --trace sh -c "kill -INT \$PPID; exec sleep 60" &&
	test_cmp good.json run.json && figure_is run.json.new "[.gates[0].status, .warnings[-1].code]" "[\"unknown\",\"interrupted\"]"
'

# signalled SIGNAL ARGUMENT...: records without a command, until that signal.
signalled() {
	signal=$1 && shift && : >err &&
		{ trace2stats --no-probes --tracefs stock "$@" --trace >out 2>err & } &&
		timeout 20 sh -c 'until grep -q "until Ctrl-C" err; do sleep 0.05; done'
	kill -"$signal" $! && wait $!
}

test_expect_success 'without a command, Ctrl-C is a good ending, and SIGTERM is not' '
	set -- --gate "gpu.busy_pct <= 100" --json=desktop.json --keep desktop.data &&
	signalled INT "$@" && signalled INT "$@" && grep ^PASS out && test_cmp recording.data desktop.data &&
	! test -e desktop.data.new && ! test -e desktop.json.new &&
	test_expect_code 143 signalled TERM "$@" && figure_is desktop.json.new ".warnings[-1].code" "\"interrupted\"" &&
	refuses 2 "words after it" --tracefs stock --trace -- && refuses 2 "words after it" --tracefs stock --trace=true
'

for ending in TERM:143 HUP:129; do
	test_expect_success "SIG${ending%:*} keeps the recording and writes the outputs, and then ends the program" '
		set -- --no-probes --tracefs stock --gate "gpu.busy_pct <= 100" --junit=cut.xml &&
		trace2stats "$@" --trace true >out && ! grep "<error" cut.xml && rm -f cut.data &&
		test_expect_code ${ending#*:} env --default-signal trace2stats "$@" --keep cut.data \
			--trace sh -c "kill -${ending%:*} \$PPID; exec sleep 60" >out &&
		grep "<error.*interrupted" cut.xml && grep rcs0 out && test_cmp recording.data cut.data
	'
done

test_expect_success 'a command that ignores SIGTERM does not hold them up' '
	test_expect_code 143 trace2stats --no-probes --tracefs stock \
		--trace sh -c "trap \"\" TERM; echo \$\$ >pid; kill \$PPID; exec sleep 60" >out &&
	kill -KILL "$(cat pid)" && grep rcs0 out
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

test_expect_success '--keep replaces no file but a recording' '
	echo "int main;" >main.c && cp main.c before &&
	refuses 2 "main.c is no recording" --tracefs stock --keep main.c --trace touch has-run &&
	refuses 2 "tmp is no recording" --tracefs stock --keep tmp --trace touch has-run &&
	test_cmp before main.c && ! test -e has-run &&
	refuses 2 "is in late.c.new" --tracefs stock --keep late.c --trace cp main.c late.c &&
	test_cmp before late.c && test_cmp recording.data late.c.new &&
	{ echo "It stalls here:" && echo "0 add 7/1" | trace; } >notes.md && gzip <recording.data >packed.gz &&
	refuses 2 "notes.md is no recording" --tracefs stock --keep notes.md --trace true &&
	refuses 2 "packed.gz is no recording" --tracefs stock --keep packed.gz --trace true &&
	: >empty && trace2stats --tracefs stock --keep empty --trace true >out && test_cmp recording.data empty
'

test_expect_success ROOT 'under sudo, the command and the new files belong to the user' '
	SUDO_UID=1234 SUDO_GID=4321 trace2stats --no-probes --tracefs stock --json=mine.json --keep mine.data \
		--trace /bin/sh -c "echo \$(/usr/bin/id -u) \$(/usr/bin/id -G) \$SUDO_UID" >out 2>err &&
	test "$(cat err)" = "1234 4321" && test "$(stat -c %u:%g mine.json mine.data | uniq)" = 1234:4321
'

test_done
