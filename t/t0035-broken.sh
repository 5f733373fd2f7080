#!/bin/sh
test_description='broken input passes no gate, and names survive what is done to a trace'
. "$(dirname "$0")/lib.sh"

generate --seed 1 --duration 100ms >clean.txt
generate --seed 1 --duration 100ms --format tracefs --kernel sched-6.17 >ftrace.txt
generate --seed 1 --duration 100ms --format perf-data >file.data
generate --seed 1 --duration 100ms --format perf-pipe >pipe.data
trace2stats --json clean.txt >clean.json
trace2stats --json ftrace.txt >ftrace.json

# passes_no_gate WORDS ARGUMENT...
passes_no_gate() {
	cause=$1 && shift && refuses 3 "$cause" --json --gate 'input.events >= 0' "$@"
}

# with_time LINE SECONDS: clean.txt, in which that line has other whole seconds.
with_time() {
	sed "$1s/ 86400\./ $2./" clean.txt
}

test_expect_success 'a trace in which nothing ends names the event that is missing' '
	grep -v signaled ftrace.txt >no-ends.txt && passes_no_gate "Record gpu_scheduler:drm_sched_job_done too" no-ends.txt &&
	figure_is out .gpu.busy_pct null &&
	grep request_add clean.txt >adds.txt && passes_no_gate "Record dma_fence:dma_fence_signaled too" adds.txt
'

test_expect_success 'so does one whose ends stop early' '
	generate --seed 1 --duration 300ms --kernel sched-6.17 | awk "NR < 100 || !/signaled|job_done/" >stopped.txt &&
	passes_no_gate "few or none" stopped.txt
'

test_expect_success 'a last line that is cut after the name of its system is no event' '
	sed "300s/ i915:.*/ i915:/; 300q" clean.txt | head -c -1 >system.txt && grep " i915:$" system.txt &&
	passes_no_gate "cut short" system.txt
'

test_expect_success 'a time far from both its neighbours is a damaged line, to every scanner' '
	for scanner in vectors portable none; do
		for change in "700 96400" "700 6400" "700 86402" "1 96400" "\$ 6400"; do
			with_time $change >wrong.txt &&
			(export TRACE2STATS_SCANNER=$scanner && passes_no_gate "far from both" wrong.txt) &&
			figure_is out "[.input.malformed_lines, .window.duration_ns < 2e8]" "[1,true]" || return 1
		done
	done
'

test_expect_success 'a first or last event that lies hours away damages the trace' '
	with_time 1 6400 >early.txt && passes_no_gate "very far from all others" early.txt &&
	trace2stats --from 86400 --gate "input.events >= 0" early.txt >out
'

test_expect_success 'long pauses are no fault' '
	printf "%s\n" "0 job 7/1 us=5000000" "9000000 job 7/2 us=5000000" | json_of pauses &&
	figure_is pauses.json "[.input.damaged, .engines.rcs0.busy_ns]" "[false,10000000000]"
'

test_expect_success 'text that is cut within a line is damaged, but a last newline may be missing' '
	for pattern in request_submit enable_signal; do
		number=$(grep -n $pattern clean.txt | sed -n "40s/:.*//p") &&
		for length in 12 21 35 60 100; do
			{ head -n $((number - 1)) clean.txt && sed -n ${number}p clean.txt | head -c $length; } >cut.txt &&
			passes_no_gate damaged cut.txt || return 1
		done
	done &&
	printf %s "$(cat clean.txt)" | trace2stats --json >actual && test_cmp clean.json actual
'

test_expect_success 'a stream that is cut is damaged, even between two records' '
	gzip <clean.txt | head -c 9000 >cut.gz && passes_no_gate "cut short" cut.gz &&
	head -c 100001 pipe.data >cut.data && passes_no_gate "cut short" cut.data &&
	generate --seed 1 --duration 2s --format perf-pipe |
	python3 "$ROOT/t/rewrite-perf-data.py" cut-in-round >cut.data && passes_no_gate "cut short" cut.data
'

test_expect_success 'a file that shrinks while it is read gives no figures' '
	mkfifo rows &&
	for size in 0 15M; do
		generate --seed 1 --duration 10s >shrinks.txt &&
		{ trace2stats --csv shrinks.txt >rows 2>err & } &&
		{ read -r row && truncate -s $size shrinks.txt && cat >rest; } <rows &&
		test_expect_code 2 wait $! && grep shrank err || return 1
	done
'

test_expect_success 'doubled lines are found, and not counted twice' '
	sed p clean.txt >doubled.txt && passes_no_gate "doubled lines" doubled.txt &&
	figure_is out .engines.rcs0.requests "$(jq .engines.rcs0.requests clean.json)" &&
	sed p ftrace.txt >doubled.txt && passes_no_gate "doubled lines" doubled.txt
'

test_expect_success 'a second recording after the first is refused' '
	cat file.data file.data >two.data && passes_no_gate "head -c $(wc -c <file.data) gives the first" two.data &&
	cat pipe.data pipe.data >two.data && passes_no_gate "head -c $(wc -c <pipe.data) gives the first" two.data
'

test_expect_success 'time in which nothing was recorded is not idle' '
	passes_no_gate "outside the recording" --from 1.5 clean.txt &&
	figure_is out .gpu.busy_pct "$(jq .gpu.busy_pct clean.json)" &&
	passes_no_gate "outside the recording" --to 90000 clean.txt &&
	figure_is out ".window.duration_ns < 2e8" true &&
	passes_no_gate "outside the recording" --to +500ms clean.txt
'

test_expect_success '--from 0 is the start of any trace' '
	trace2stats --json --from 0 --gate "gpu.busy_pct > 1" clean.txt >out &&
	figure_is out .gpu.busy_pct "$(jq .gpu.busy_pct clean.json)"
'

test_expect_success 'time without requests is idle while other events show that the recording ran' '
	{ cat clean.txt && echo "x 1 [000] 86401.000000: sched:sched_waking: pid=1"; } >longer.txt &&
	trace2stats --json --to 86401 --gate "gpu.busy_pct < 20" longer.txt >out 2>err && test_must_be_empty err
'

test_expect_success 'samples that a BPF filter dropped are no loss' '
	python3 "$ROOT/t/rewrite-perf-data.py" filter <pipe.data | trace2stats --json >filtered.json &&
	figure_is filtered.json ".input | [.lost_events, .damaged]" "[0,false]"
'

# Jobs of 500 us each millisecond. CPU 1, which sees them end, records only from the 30th on.
seq 1 100 | awk '{ print $1 * 1000, "push 9/" $1; print $1 * 1000, "run 9/" $1
	if ($1 >= 30) print $1 * 1000 + 500, "done 9/" $1 }' | trace | sed '/job_done/s/\[000\]/[001]/' >late.txt

test_expect_success 'the window starts where all CPUs record' '
	trace2stats --json --report=gaps late.txt >late.json 2>err && grep "window starts at 1.030500" err &&
	figure_is late.json "[.input.damaged, .engines.gfx.busy_pct, .reports.gaps[0].duration_ns]" "[false,50,500000]" &&
	passes_no_gate "with --from" --from +0s late.txt
'

test_expect_success 'but not for a CPU that was merely idle, nor if loss goes on afterwards' '
	seq 1 100 | awk "{ print \$1 * 1000, \"job 7/\" \$1, \"us=500\" }" | trace | sed "200,\$s/\[000\]/[001]/" >idle.txt &&
	trace2stats --json idle.txt >idle.json && figure_is idle.json "[.window.start_ns, .warnings]" "[1001000000,[]]" &&
	grep -v "9:70 signaled" late.txt >lossy.txt && passes_no_gate "with --from" lossy.txt
'

test_expect_success 'a recorded overrun moves the start by itself' '
	for sign in "##### CPU 1 buffer started ####" "CPU:1 [40 EVENTS DROPPED]"; do
		sed "200i $sign" idle.txt >overrun.txt && trace2stats --json overrun.txt >overrun.json 2>err &&
		figure_is overrun.json "[.window.start_ns, .input.damaged]" "[1050500000,false]" || return 1
	done
'

test_expect_success 'lost events are no idle gap, and one --from is advised' '
	sed -e "201,280d" -e "200a CPU:0 [LOST 80 EVENTS]" -e "100s/seqno=.*/seq/" idle.txt >hole.txt &&
	trace2stats --json --report=gaps hole.txt >hole.json 2>err &&
	figure_is hole.json ".reports.gaps[0].duration_ns" 500000 &&
	grep -o -e "--from [0-9.]*" err >hints && line_count_is = 1 hints &&
	trace2stats $(cat hints) --gate "rcs0.busy_pct > 45" hole.txt >out
'

test_expect_success 'a thread is one client before and after its name is known' '
	generate --seed 1 --duration 3s --format tracefs --kernel sched-6.17 >long.txt &&
	trace2stats --json long.txt | jq .clients >expect &&
	for lines in 1,200 1,$(($(wc -l <long.txt) - 400)) 300,\$; do
		sed "${lines}s/^.\{16\}-/           <...>-/" long.txt | trace2stats --json | jq .clients >actual &&
		test_cmp expect actual || return 1
	done
'

test_expect_success 'what a log, a mail or cat -n puts before each line changes nothing' '
	for name in clean ftrace; do
		for format in "2026-01-02T10:11:12.%07dZ " "%6d\\t" "> " "[10:11:12.%d] " "job %d | " "%d:"; do
			awk -v format="$format" "{ printf format, NR; print }" $name.txt | trace2stats --json >actual &&
			test_cmp $name.json actual || return 1
		done &&
		sed "s/^ */> /" $name.txt | trace2stats --json >actual && test_cmp $name.json actual || return 1
	done
'

test_expect_success 'nor where names have no padding, as with call chains' '
	for format in "10:11:%02d " "%d:" "Dec  6 10:11:%02d host perf[7]: " "test\\trun it\\t2026-01-02T10:11:%02d.1Z "; do
		sed "s/^ *//" clean.txt | awk -v format="$format" "{ printf format, NR % 60; print }" |
			trace2stats --json >actual && test_cmp clean.json actual || return 1
	done
'

test_expect_success 'nor does it hide a sign of loss' '
	sed "300a CPU:0 [LOST 8 EVENTS]" clean.txt | sed "s/^/job 7 | /" >logged.txt && passes_no_gate "8 events" logged.txt
'

test_expect_success 'a decimal comma has its own cause, and the cure works' '
	sed "s/86400\./86400,/" clean.txt >comma.txt && refuses 3 "decimal comma" comma.txt &&
	eval "$(sed -n "s/.*mend it: \(.*\) FILE.*/\1/p" err) comma.txt" >mended.txt && test_cmp clean.txt mended.txt
'

test_done
