#!/bin/sh
test_description='compute profiles as requests, in simulated files of each format'
. "$(dirname "$0")/lib.sh"
. "$ROOT/t/compute-lib.sh"

# run_of NAME [OPTION...]: the script on standard input gives NAME.in and NAME.json.
run_of() {
	name=$1 && shift && profile "${form:-kineto}" "$name.in" &&
		trace2stats --json "$@" "$name.in" >"$name.json" 2>"$name.err"
}

for form in 2021 nsys rocpd kineto; do
	test_expect_success "$form: work, launches, waits, kernels and gaps" '
		training | run_of a --report=kernels,gaps,waits &&
		figure_is a.json "[.window.duration_ns, .gpu.busy_ns, .input.damaged, .warnings]" "[2000000,700000,false,[]]" &&
		figure_is a.json ".engines | map_values([.requests, .latency.total_ns, .queued.total_ns, .wait.total_ns])" \
			"{\"stream7\":[4,1220000,520000,310000]}" &&
		figure_is a.json "[.clients[] | [.comm, .pid, .tid]]" "[[\"python\",40,40]]" &&
		figure_is a.json "[.reports.kernels[] | [.name, .count, .total_ns]]" \
			"[[\"gemm\",2,500000],[\"Memcpy HtoD\",1,100000],[\"relu\",1,100000]]" &&
		figure_is a.json ".reports.kernels[0] | [(.pct | round), .mean_ns, .stddev_ns, .tail_pct]" "[71,250000,50000,0]" &&
		figure_is a.json "[.reports.gaps[] | select(.engine == \"gpu\") | [.duration_ns, .cause, .during]][:2]" \
			"[[1190000,\"idle_empty\",\"DataLoader\"],[100000,null,\"forward\"]]" &&
		figure_is a.json ".findings[0].message | test(\"idle 65% of the time, mostly in DataLoader .83% \")" true
	'

	test_expect_success "$form: compressed, and through a pipe" '
		gzip <a.in >a.gz && trace2stats --json --report=kernels,gaps,waits a.gz >packed.json && test_cmp a.json packed.json &&
		cat a.in | trace2stats --json --report=kernels,gaps,waits >piped.json && test_cmp a.json piped.json
	'
done

test_expect_success 'what a profile leaves open is null or a bound' '
	figure_is a.json ".engines.stream7 | [.runnable.total_ns, .idle_runnable_pct, .preemptions, .certainty]" \
		"[null,null,null,{\"idle_blocked_pct\":\"at-most\",\"queued_pct\":\"at-most\",\"queued\":\"at-most\"}]" &&
	figure_is a.json .gpu.certainty "{\"idle_pct\":\"at-most\"}"
'

for form in nsys rocpd; do
	test_expect_success "$form: two processes on two GPUs use the same correlation ids" '
		run_of two <<-EOF &&
		call 100 101 launch id=1 pid=40
		call 150 151 launch id=1 pid=41
		kernel 200 300 k id=1 pid=40
		kernel 200 350 k id=1 pid=41 gpu=1 stream=15
		EOF
		figure_is two.json "[.gpu.busy_ns, (.engines | map_values(.latency.max_ns))]" \
			"[150000,{\"gpu0/stream7\":200000,\"gpu1/stream15\":200000}]" &&
		trace2stats --json --pid 41 two.in >one.json && figure_is one.json "[.gpu.busy_ns, .kernels[].count]" "[150000,1]"
	'
done

test_expect_success 'processes that share a stream at one time make its execute times estimates' '
	printf "%s\n" "kernel 100 300 k pid=40" "kernel 200 400 k pid=41" | run_of shared &&
	figure_is shared.json ".engines.stream7 | [.busy_ns, .execute.total_ns, .certainty.execute]" "[300000,400000,\"estimate\"]"
'
form=kineto

test_expect_success 'work without a launch counts in full, is no loss, and blames no thread' '
	training | grep -v cudaGraphLaunch | run_of bare --report=gaps &&
	figure_is bare.json "[.gpu.busy_ns, .input.damaged, .input.suspected_loss, [.processes[].requests]]" "[700000,false,0,[4]]" &&
	figure_is bare.json ".engines.stream7 | [.requests, .partial, .latency.count, .certainty.idle_empty_pct]" "[4,2,2,\"at-most\"]" &&
	figure_is bare.json ".reports.gaps[0] | [.duration_ns, .cause, .during]" "[1190000,null,null]"
'

test_expect_success 'kernels that overlap on a stream are whole, and its busy time is their union' '
	printf "%s\n" "kernel 100 300 a" "kernel 250 400 b" "kernel 260 270 c" "kernel 500 500 d" | run_of overlap &&
	figure_is overlap.json "[.gpu.busy_ns, .clients[].busy_ns, [.kernels[].total_ns]]" "[300000,300000,[200000,150000,10000,0]]"
'

test_expect_success 'a wait is on the stream that it names, or else on the last to end' '
	run_of waits --report=waits <<-EOF &&
	call 10 11 launch id=1
	call 12 13 launch id=2
	kernel 20 100 a id=1
	kernel 20 200 b id=2 stream=9
	call 30 210 cudaStreamSynchronize id=3 stream=7
	call 220 225 cudaDeviceSynchronize id=4
	call 230 240 cudaStreamWaitEvent id=5
	EOF
	figure_is waits.json "[.reports.waits[] | [.engine, .count, .total_ns]]" "[[\"stream7\",1,180000],[\"stream9\",1,5000]]"
'

test_expect_success 'a call that waits within another of its thread is no second wait' '
	run_of nested --report=waits <<-EOF &&
	call 5 6 launch id=1
	kernel 10 200 a id=1
	call 30 210 cudaDeviceSynchronize id=2
	call 31 209 cuCtxSynchronize id=3
	call 40 205 cudaDeviceSynchronize id=4 tid=41
	EOF
	figure_is nested.json "[.reports.waits[] | [.count, .total_ns]]" "[[1,180000],[1,165000]]"
'

test_expect_success 'a gap is put down to the thread that launches, and only up to its launch' '
	run_of threads --report=gaps <<-EOF &&
	span 0 1000 main
	span 100 900 backward tid=41
	call 5 6 launch id=1
	kernel 10 20 a id=1
	call 890 891 launch id=2 tid=41
	kernel 900 910 a id=2
	EOF
	figure_is threads.json ".reports.gaps[0].during" "\"backward\"" &&
	run_of ahead <<-EOF &&
	call 5 6 launch id=1
	span 7 1000 aten::item
	kernel 900 910 a id=1
	EOF
	figure_is ahead.json ".findings[0].message | test(\"idle 99% of the time[.]\")" true
'

test_expect_success 'steps are frames with their own ends, and a slow one has its cause' '
	for step in 1 2 3 4 5 6 7 8; do
		case $step in 3) host=700 gpu=100 ;; 6) host=100 gpu=800 ;; *) host=100 gpu=100 ;; esac
		at=$((step * 1000 + host)) &&
		echo "span ${step}000 $((at + gpu + 10)) ProfilerStep#$step" &&
		echo "call $at $at launch id=$step" && echo "kernel $at $((at + gpu)) k id=$step" || return 1
	done >script && echo "kernel 9000 90000 k" >>script && run_of steps --report=frames <script &&
	figure_is steps.json ".frames.step | [.source, .count, .time.p50_ns, .late, [.late_frames[] | [.duration_ns, .cause]]]" \
		"[\"step\",8,210000,2,[[910000,\"gpu\"],[810000,\"outside_gpu\"]]]" &&
	trace2stats --frames step --gate "frames[step].time.p99_ns <= 1ms" steps.in >out &&
	refuses 1 FAIL --gate "frames[step].time.p99_ns <= 900us" steps.in &&
	grep ^span script | run_of host --report=frames && figure_is host.json "[.frames.step.count, .gpu.busy_ns]" "[8,null]" &&
	refuses 3 ProfilerActivity.CUDA host.in
'

test_expect_success 'a step of very many kernels is explained from its start' '
	awk "BEGIN { print \"span 0 1000000 ProfilerStep#1\"; for (i = 0; i < 100000; i++) print \"kernel\", i * 10, i * 10 + 8, \"k\" }" |
		run_of many --report=frames &&
	figure_is many.json ".frames.step | [.gpu.total_ns, .causes]" "[800000000,{\"gpu\":800000000,\"outside_gpu\":200000000}]"
'

test_expect_success 'annotations serve as marks, and the filters work' '
	trace2stats --json --frames mark:DataLoader a.in >out && figure_is out ".frames.step.time.total_ns" 1080000 &&
	trace2stats --json --from "mark:Step#6" --to "mark:Step#7" steps.in >out &&
	figure_is out "[.window.duration_ns, .gpu.busy_ns, .engines.stream7.requests]" "[1000000,800000,1]" &&
	trace2stats --json --from +300us --to +1700us a.in >out && figure_is out .gpu.busy_ns 210000 &&
	trace2stats --json -i 9 waits.in >out && figure_is out "[.window.duration_ns, .kernels[].name]" "[90000,\"a\"]" &&
	refuses 3 "the trace has stream7" --engine rcs0 a.in && refuses 3 "the trace has python" --comm game a.in &&
	refuses 2 "for a profile, use --html" --catch caught a.in
'

test_expect_success 'intervals add up' '
	trace2stats --json --interval 300us a.in >lines && jq -s . lines >out &&
	figure_is out "[(map(.gpu.busy_ns) | add), (map(.engines.stream7.requests) | add)]" "[700000,4]"
'

pad=$(printf "%02000d" 0)
long="void at::native::(anonymous namespace)::gemm<(int)4, at::Add<float>, T$pad"
two_kernels() {
	printf '%s\n' "kernel 0 1000 '$long, 1>(int)'" "kernel 5000 $1 '$long, 2>(int)'" "kernel 9000 $2 =tiny"
}

test_expect_success 'long names are short for people, and whole for programs' '
	two_kernels 6000 9002 | run_of before --report=kernels --top 1 --csv=rows --request 1/1 &&
	figure_is before.json "[.reports.kernels[].name, .request[0].name] | unique" "[\"$long, 1>(int)\"]" &&
	grep -F ",\"$long, 2>(int)\"" rows && grep -F ",\"$(printf "\047")=tiny\"" rows && head -1 rows | grep "certainty,name$" &&
	trace2stats --report=kernels --request 1/1 before.in >out && ! grep ".\{130\}" out &&
	test "$(grep -c "\(^\| \)gemm<4, Add<float>, T0*[.][.][.]$" out)" = 3
'

test_expect_success 'a gate judges each kernel that matches, in a profile or a stored run' '
	two_kernels 6500 9020 | run_of after &&
	for runs in "before.in after.in" "before.json --current after.json"; do
		refuses 1 "kernel[gemm<4, Add<float>" --json --gate "kernel[gemm].total_ns <= base+10%" --baseline $runs &&
		figure_is out "[.gates[] | [.status, .proven, .metric[-17:]]] | sort" \
			"[[\"fail\",true,\"2>(int)].total_ns\"],[\"pass\",true,\"1>(int)].total_ns\"]]" || return 1
	done &&
	trace2stats --gate "kernel[*, 1>*].mean_ns <= 1ms" --gate "kernel[*].count == 1" after.in >out &&
	refuses 3 "matches no kernel" --gate "kernel[conv*].count > 0" after.in &&
	refuses 3 "lacks that kernel" --baseline a.in --gate "kernel[relu].count <= base" after.in &&
	refuses 2 "did you mean" --gate "kernel[gemm].totl_ns < 1" after.in
'

test_expect_success 'a comparison names the kernel whose time changed most' '
	trace2stats --json --baseline before.json after.in >out &&
	figure_is out ".changes[0] | [.metric, .base, .value, .is_cause]" "[\"kernel[$long, 2>(int)].total_ns\",1000000,1500000,true]" &&
	trace2stats --baseline before.in after.in >out && head -2 out | grep "gemm<4"
'

test_expect_success 'the JSON of a profile keeps to the schema, and every output is written' '
	trace2stats --json=all.json --report=all --request 1/2 --baseline a.in --gate "kernel[*].count > 0" --html=page \
		--perfetto=events --json-timeline=items --classic=classic --markdown=summary a.in >out 2>err &&
	/usr/bin/python3 -m jsonschema -i all.json "$ROOT/docs/trace2stats.schema.json" 2>err &&
	trace2stats --perfetto=events a.in >out 2>err &&
	figure_is events "[.traceEvents[] | select(.cat == \"execute\") | .name]" "[\"Memcpy HtoD\",\"gemm\",\"gemm\",\"relu\"]" &&
	grep "^Ring7: 4 batches" classic && grep stream7 page >found
'

test_expect_success 'where the host runs far ahead, a step ends with its work' '
	for i in 0 1 2 3 4 5; do
		printf "%s\n" "span $((1000 + i * 1000)) $((2000 + i * 1000)) ProfilerStep#$i" \
			"call $((1010 + i * 1000)) $((1015 + i * 1000)) cudaLaunchKernel id=$((i + 1))" \
			"kernel $((1020 + i * 20000)) $((21020 + i * 20000)) gemm id=$((i + 1))"
	done | run_of ahead --report=frames &&
	figure_is ahead.json ".frames.step | [.count, .time.p50_ns, .causes.gpu]" "[6,20000000,120000000]"
'

test_expect_success 'a gate on a kernel blames no other' '
	training | run_of before && training | sed "s/2600 2900 gemm/2600 2610 gemm/; s/3000 relu/3100 relu/" | run_of after &&
	refuses 1 "kernel[relu]" --json --baseline before.in --gate "kernel[relu].mean_ns <= base+5%" after.in && ! grep gemm err
'

test_expect_success 'a trace of the kernel has no kernels to report' '
	generate --requests 20 >trace.txt && refuses 0 "requests have no names" --json --report=kernels,gaps trace.txt &&
	figure_is out "[has(\"kernels\"), .reports.kernels, .reports.gaps[0].during]" "[false,null,null]"
'

test_expect_success 'the example of the manual is real' '
	"$ROOT/bench/profile" | gzip >profile.json.gz && trace2stats --report=kernels,gaps profile.json.gz >out &&
	/usr/bin/python3 "$ROOT/t/manual.py" "$ROOT/docs/compute.md" text 0 | grep -vx "[.][.][.]" >shown &&
	line_count_is -gt 5 shown && ! grep -vxFf out shown
'

test_done
