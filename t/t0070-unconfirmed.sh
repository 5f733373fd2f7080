#!/bin/sh
test_description='jobs whose end lies beyond the look-ahead, and events after the window'
. "$(dirname "$0")/lib.sh"

# busy_is NAME EXPECTED: the microseconds of each engine and of the GPU. The intervals must agree.
busy_is() {
	figure_is "$1.json" '[(.engines | map_values(.busy_ns / 1000)), .gpu.busy_ns / 1000]' "$2" &&
		trace2stats --json --interval 250us "$1.txt" 2>err | jq -s . >intervals.json &&
		figure_is intervals.json 'map(.gpu.busy_ns) | add' "$(jq .gpu.busy_ns "$1.json")"
}

# executes_are NAME CTX,SEQNO,NANOSECONDS...
executes_are() {
	trace2stats --csv "$1.txt" 2>err | cut -d, -f2,3,12 | sed 1d | sort >actual && shift &&
		printf '%s\n' "$@" >expect && test_cmp expect actual
}

# two_jobs RING LINE...: 7/1 runs on gfx at 0 and 8/1 on the ring at 100. The lines follow the gap.
two_jobs() {
	ring=$1 && shift &&
		printf '%s\n' '0 push 7/1' '0 run 7/1' "100 push 8/1 ring=$ring" "100 run 8/1 ring=$ring" \
			'300 push 9/1 ring=vcn' '300 run 9/1 ring=vcn' '400 done 9/1' '450 gap' "$@" |
		with_gaps | json_of two
}

test_expect_success 'two unconfirmed jobs on two engines are both charged, whichever ends first' '
	two_jobs sdma "600 done 7/1" "1000 done 8/1" &&
	busy_is two "[{\"gfx\":600,\"sdma\":900,\"vcn\":100},1000]" &&
	two_jobs sdma "600 done 8/1" "1000 done 7/1" &&
	busy_is two "[{\"gfx\":1000,\"sdma\":500,\"vcn\":100},1000]"
'

test_expect_success 'on one engine, the second begins when the first ends' '
	two_jobs gfx "600 done 7/1" "1000 done 8/1" &&
	busy_is two "[{\"gfx\":1000,\"vcn\":100},1000]" &&
	executes_are two 7,1,600000 8,1,400000 9,1,100000 &&
	figure_is two.json "[.engines.gfx.runnable_pct, .clients[0].busy_ns, .warnings]" "[50,1000000,[]]"
'

test_expect_success 'if only the second ends, the time before its run is idle' '
	two_jobs gfx "1000 done 8/1" &&
	busy_is two "[{\"gfx\":900,\"vcn\":100},900]" &&
	figure_is two.json ".engines.gfx | [.idle_empty_pct, .requests, .partial, .unfinished]" "[10,1,1,0]"
'

test_expect_success 'if only the first ends, it gets the time that was held for both' '
	two_jobs gfx "1000 done 7/1" &&
	busy_is two "[{\"gfx\":1000,\"vcn\":100},1000]" &&
	figure_is two.json ".engines.gfx | [.idle_pct, .requests, .partial, .unfinished]" "[0,1,0,1]"
'

test_expect_success 'a job that loses its end takes nothing from an older unconfirmed one' '
	with_gaps <<-EOF | json_of older &&
	0 push 7/1
	0 run 7/1
	100 push 8/1
	100 run 8/1
	200 push 8/2
	200 run 8/2
	300 done 8/2
	450 gap
	1000 done 7/1
	EOF
	busy_is older "[{\"gfx\":1000},1000]" &&
	figure_is older.json ".engines.gfx | [.execute.total_ns, .execute.max_ns, .partial, .doubts[1]]" "[1100000,1000000,1,\"side_by_side\"]" &&
	figure_is older.json .input.suspected_loss 1
'

test_expect_success 'a backfill is clipped to the window, and follows --comm and --engine' '
	two_jobs sdma "600 done 7/1" "1000 done 8/1" &&
	trace2stats --json --from +200us --to +350us two.txt >clipped.json &&
	figure_is clipped.json "[.engines.gfx.busy_ns, .gpu.busy_ns, ([.clients[].busy_ns] | add)]" "[150000,150000,350000]" &&
	trace2stats --json --engine sdma two.txt >engine.json &&
	figure_is engine.json .gpu.busy_ns 900000 &&
	sed "/fence=8:1/s/ app / other /" two.txt | trace2stats --json --comm other >comm.json &&
	figure_is comm.json "[.gpu.busy_ns, .gpu.idle_pct, .engines.sdma.busy_ns, .engines.gfx.busy_ns]" "[900000,0,900000,0]"
'

test_expect_success 'a request is confirmed by the end of a later one of its context' '
	with_gaps <<-EOF | json_of later &&
	0 in 7/1
	0 in 7/2
	200000 in 8/1
	300000 signal 8/1
	400000 gap
	500000 signal 7/2
	EOF
	busy_is later "[{\"rcs0\":500000},500000]" &&
	executes_are later 7,1,400000000 7,2,0 8,1,100000000
'

# outwaits LINE...: after the lines, more jobs run on sdma than intervals can be held back for.
outwaits() {
	{
		printf '%s\n' "$@" &&
			seq 1 60000 | awk '{ print $1 * 100, "run 9/" $1, "ring=sdma"; print $1 * 100 + 50, "done 9/" $1 }'
	} | json_of held --interval 1s && jq -s . held.json >intervals.json
}

test_expect_success 'intervals that cannot wait presume that a job runs, and warn if it never ends' '
	outwaits "0 run 7/1" &&
	figure_is intervals.json ".[0].engines.gfx.busy_pct" 100 && grep "could not wait for the end of 1 job" held.err
'

test_expect_success 'they do not presume so of a job that a later one has overtaken' '
	outwaits "0 run 7/1" "10 run 8/1" "20 done 8/1" &&
	figure_is intervals.json ".[0].engines.gfx.busy_ns" 10000 && ! grep "could not wait" held.err
'

test_expect_success 'changes of frequency after the window add no busy time' '
	for changes in 1 5000; do
		{
			printf "%s\n" "0 freq 300" "0 job 7/1 us=100" "200 add 7/2" "200 submit 7/2" "200 in 7/2" \
				"500 freq 900" "1000 add 7/3" &&
			seq 1 $changes | awk "{ print 5000 + \$1, \"freq\", 1000 + \$1 % 2 }"
		} | json_of after &&
		busy_is after "[{\"rcs0\":900},900]" &&
		figure_is after.json "[.window.duration_ns, .gpu.busy_pct, .gpu.idle_pct, (.gpu.mean_busy_mhz | round)]" \
			"[1000000,90,10,633]" || return 1
	done
'

test_expect_success 'nor does an ignored engine, even with an unconfirmed job' '
	with_gaps <<-EOF | json_of ignored -i sdma &&
	0 push 7/1
	0 run 7/1
	100 done 7/1
	150 push 8/1 ring=sdma
	150 run 8/1 ring=sdma
	1000 push 7/2
	3000 push 8/2 ring=sdma
	4000 gap
	5000 done 8/1
	EOF
	figure_is ignored.json "[.window.duration_ns, .gpu.busy_pct, .gpu.idle_pct, .engines.gfx.idle_pct]" "[1000000,10,90,90]"
'

test_expect_success 'nor does it while a request of another engine is unfinished' '
	json_of running -i vcs0 <<-EOF &&
	0 job 7/1 us=100
	200 in 7/2
	1000 add 7/3
	5000 job 8/1 us=100 engine=2:0
	EOF
	figure_is running.json "[.window.duration_ns, .gpu.busy_pct, .engines.rcs0.busy_pct]" "[1000000,90,90]"
'

test_done
