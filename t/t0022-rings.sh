#!/bin/sh
test_description='rings that are not simply engines of the GPU'
. "$(dirname "$0")/lib.sh"

BUSY='[(.engines | map_values(.busy_pct)), .gpu.busy_pct]'
SHARES='.clients | map({(.comm): .busy_pct}) | add'
XE=0000:03:00.0

# two_jobs RING RING END: game runs from 0 to 1000, and desktop from 200 to END.
two_jobs() {
	sort -ns <<-EOF
		0 push 11/1 ring=$1 comm=game
		0 run 11/1 ring=$1
		200 push 13/1 ring=$2 comm=desktop tid=43
		200 run 13/1 ring=$2
		$3 done 13/1
		1000 done 11/1
	EOF
}

test_expect_success 'the queues of panthor are one engine, however many there are' '
	seq 300 | awk "{ job = 2 * \$1 \"/1 ring=panthor-queue-\" \$1 \"-1-0\"
		print 10 * \$1, \"push\", job; print 10 * \$1, \"run\", job; print 10 * \$1 + 10, \"done\", job }" |
		json_of panthor && figure_is panthor.json "$BUSY" "[{\"panthor-queue\":100},100]"
'

test_expect_success 'jobs run side by side where the driver says so, or where their ends prove it' '
	two_jobs pan_js pan_js 1000 | json_of said && figure_is said.json "$SHARES" "{\"game\":100,\"desktop\":80}" &&
	two_jobs gfx gfx 700 | json_of proved --report=slowest &&
	figure_is proved.json "$SHARES" "{\"game\":100,\"desktop\":50}" &&
	figure_is proved.json "[$BUSY, .clients[0].certainty, .engines.gfx.certainty.busy_pct]" "[[{\"gfx\":100},100],\"estimate\",null]" &&
	figure_is proved.json "[.reports.slowest[].behind[]]" "[]"
'

test_expect_success 'ends of one time prove nothing' '
	two_jobs gfx gfx 1000 | json_of tie && figure_is tie.json ".engines.gfx.execute.total_ns" 1000000
'

test_expect_success 'side by side, the jobs of one entity still take turns, also beyond the look-ahead' '
	cat >script <<-EOF &&
	0 push 11/1 ring=pan_js
	0 run 11/1 ring=pan_js
	0 push 11/2 ring=pan_js
	0 run 11/2 ring=pan_js
	100 push 13/1 ring=pan_js
	100 run 13/1 ring=pan_js
	200 done 13/1
	300 gap
	600 done 11/1
	700 gap
	1000 done 11/2
	EOF
	grep -v gap script | json_of near && with_gaps <script | json_of far &&
	for name in near far; do
		figure_is $name.json ".engines.pan_js | [.busy_pct, .runnable_pct, .execute.total_ns, .execute.max_ns]" \
			"[100,60,1100000,600000]" || return 1
	done
'

test_expect_success 'Perfetto gets slices that do not overlap on any track' '
	trace2stats --perfetto proved.txt >perfetto.json &&
	figure_is perfetto.json "[.traceEvents[] | select(.cat == \"execute\") | .tid] | unique | length" 2
'

test_expect_success 'estimates of the two kinds do not compare' '
	two_jobs rcs5 rcs6 1000 | json_of base && two_jobs rcs5 rcs6 700 | trace >now.txt &&
	test_expect_code 3 trace2stats --baseline base.json --gate "*.execute.mean_ns <= base" now.txt >out &&
	grep "side by side" out && trace2stats --baseline base.json --gate "gpu.busy_pct <= base" now.txt
'

# xe_job CTX/SEQNO RING FROM TO [PLACEMENT...]
xe_job() {
	printf '%s\n' "$3 push $1 ring=$2 comm=$2" "$3 run $1 ring=$2" &&
		{ [ $# -eq 4 ] || echo "$3 place $5 $6 guc=${2#???} xe=$XE"; } && echo "$4 done $1"
}

test_expect_success 'the balanced queues of Xe run side by side, and are placed' '
	{ xe_job 11/1 vcs5 0 900 1:0x3 && xe_job 13/1 vcs6 100 1000 1:0x3; } | sort -ns | json_of balanced &&
	figure_is balanced.json "[($SHARES), .warnings]" "[{\"vcs5\":90,\"vcs6\":90},[]]"
'

test_expect_success 'a parallel job of Xe holds each of its engines, and others wait there' '
	{ xe_job 11/1 vcs5 0 600 1:0x1 width=2 && xe_job 13/1 vcs6 100 1000 1:0x2; } | sort -ns | json_of wide &&
	figure_is wide.json "$BUSY" "[{\"vcs0\":60,\"vcs1\":100},100]" &&
	figure_is wide.json "[.engines[].requests, .engines.vcs1.runnable.total_ns, .input.damaged]" "[1,2,500000,false]" &&
	{ xe_job 11/1 vcs5 0 1000 1:0x4 width=2 && echo "5 gap"; } | sort -ns | with_gaps | json_of far &&
	figure_is far.json "$BUSY" "[{\"vcs2\":100,\"vcs3\":100},100]"
'

test_expect_success 'the TLB invalidations of Xe are no work of the GPU' '
	{ xe_job 11/1 bcs5 0 200 3:0x1 && xe_job 13/1 bcs5 200 2000; } | json_of tlb &&
	figure_is tlb.json "[$BUSY, .warnings]" "[[{\"bcs0\":10,\"tlb-invalidation\":90},10],[]]"
'

test_expect_success 'an NPU and queues on the CPU keep their rows, and stay out of the GPU' '
	for ring in v3d_cpu panthor-vm-bind msm-vm-bind fdab0000.npu amdxdna_js; do
		two_jobs "$ring device=other" gfx 300 | json_of outside --report=gaps &&
		figure_is outside.json "[.engines.gfx.busy_pct, .engines[\"$ring\"].busy_pct, .gpu.busy_pct]" "[10,100,10]" &&
		figure_is outside.json "[.reports.gaps[] | select(.engine == \"gpu\") | .duration_ns]" "[700000,200000]" || return 1
	done &&
	trace2stats --json --interval 100us outside.txt | jq -s "map(.engines.amdxdna_js.busy_ns), map(.gpu.busy_ns) | add" >actual &&
	printf "%s\n" 1000000 100000 >expect && test_cmp expect actual &&
	trace2stats outside.txt | tr "\n" " " | grep "amdxdna_js is not the GPU"
'

test_expect_success 'rings that are priorities of one engine have bounds, and the GPU has none' '
	two_jobs ring2 ring0 700 | json_of priorities &&
	figure_is priorities.json "[.engines.ring2.certainty.busy_pct, .gpu.certainty]" "[\"at-most\",{}]" &&
	two_jobs ring2 sdma 700 | json_of one && figure_is one.json .engines.ring2.certainty.busy_pct null
'

test_expect_success 'a share of times that are each bounded is only an estimate' '
	two_jobs ring2 ring0 700 | json_of shares --report=clients &&
	figure_is shares.json ".reports.clients[0].certainty | [.total_ns, .pct, .tail_pct]" \
		"[\"at-most\",\"estimate\",\"estimate\"]"
'

test_expect_success 'a ring that is known by an address gets its name from any event that has it' '
	cat >script <<-EOF &&
	0 init 11/1 ring=gfx_0.0.0
	0 oldpush a/1 fence=1 ring=ffff888300004a50
	0 oldrun a/1 fence=1 ring=ffff888300004a50
	0 event amdgpu:amdgpu_sched_run_job sched_job=1, timeline=gfx_0.0.0, context=11, seqno=1, num_ibs=1
	900 olddone fence=1
	EOF
	for lacking in init event; do
		grep -v $lacking script | json_of named && figure_is named.json "[$BUSY, .warnings]" "[[{\"gfx_0.0.0\":100},100],[]]" || return 1
	done &&
	grep old script | json_of unnamed && figure_is unnamed.json "$BUSY" "[{\"ffff888300004a50\":100},100]" &&
	grep dma_fence_init unnamed.err
'

test_expect_success 'the frequency is that of its own GPU only' '
	{ echo "0 freq 300" && echo "0 job 7/2 us=500" && echo "500 freq 900" && two_jobs gfx gfx 1000; } | sort -ns | json_of two &&
	figure_is two.json .gpu.mean_busy_mhz 300 &&
	trace2stats --json --report=freq --engine gfx two.txt >gfx.json 2>err &&
	figure_is gfx.json "[.gpu.mean_busy_mhz, .reports.freq]" "[null,null]" && ! grep intel_gpu err
'

test_expect_success 'ROCm gets a warning, also where it is all that there is' '
	echo "5 event amdkfd:kfd_map_memory_to_gpu_end pasid = 32770, StatusMsg=Success" >script &&
	two_jobs gfx gfx 1000 | sort -ns - script | json_of rocm && figure_is rocm.json "[.warnings[].code]" "[\"unseen_work\"]" &&
	trace <script >only.txt && refuses 3 ROCm only.txt
'

test_expect_success 'the signals of user queues are unseen work, within the window' '
	for us in 300 400 500; do
		echo "$us event dma_fence:dma_fence_signaled driver=some_other_fence_1 timeline=game context=80 seqno=$us" &&
		echo "$((us + 300)) event dma_fence:dma_fence_signaled driver=amdgpu_userq_fence timeline=game context=88 seqno=$us"
	done | sort -ns >script &&
	unseen() {
		codes=$1 && shift && two_jobs gfx gfx 1000 | sort -ns - script | json_of user "$@" &&
		figure_is user.json "[.warnings[].code | select(. == \"unseen_work\")] | length" "$codes"
	} &&
	unseen 1 && unseen 1 --report=causes && unseen 1 --from 1.00061 --to 1.00062 &&
	unseen 0 --to 1.00055 && unseen 0 --from 1.00085 &&
	trace <script >only.txt && refuses 3 "user queues" only.txt
'

test_expect_success 'they are found in perf.data and trace.dat too' '
	for format in perf-data trace-dat; do
		generate --kernel sched-6.17 --format $format >plain.bin &&
		trace2stats --json plain.bin >plain.json && figure_is plain.json .warnings "[]" &&
		python3 "$ROOT/t/rewrite-fences.py" <plain.bin | trace2stats --json >user.json 2>err &&
		figure_is user.json "[.warnings[].code]" "[\"unseen_work\"]" || return 1
	done
'

test_expect_success 'a queue of an Xe group is placed by the event that names the first of the group' '
	for us in 0 400 800; do
		printf "%s\n" "$us push 5/$((us + 400)) ring=ccs5" "$us run 5/$((us + 400)) ring=ccs5" \
			"$us place 5:0x1 guc=5 xe=0000:03:00.0" "$((us + 150)) done 5/$((us + 400))" \
			"$((us + 200)) push 7/$((us + 400)) ring=ccs6" "$((us + 200)) run 7/$((us + 400)) ring=ccs6" \
			"$((us + 200)) place 5:0x1 guc=5 xe=0000:03:00.0" "$((us + 350)) done 7/$((us + 400))"
	done | json_of group && figure_is group.json "[(.engines | map_values(.requests)), .warnings]" "[{\"ccs0\":6},[]]"
'

test_expect_success 'the GSC engine of i915 is other0' '
	echo "0 job 7/2 us=100 engine=65535:0" | json_of gsc && figure_is gsc.json "[(.engines, .classes) | keys[]]" "[\"other0\",\"other\"]"
'

test_done
