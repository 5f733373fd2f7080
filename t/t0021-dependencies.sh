#!/bin/sh
test_description='when a scheduler job was ready, and who waited for it'
. "$(dirname "$0")/lib.sh"

# waits_are NAME CTX,SEQNO,QUEUED,RUNNABLE...: in microseconds, for the jobs on gfx.
waits_are() {
	trace2stats --csv "$1.txt" 2>err |
		awk -F, '$1 == "gfx" { print $2 "," $3 "," $10 / 1000 "," $11 / 1000 }' | sort >actual &&
		shift && printf '%s\n' "$@" >expect && test_cmp expect actual
}

IDLE='.engines.gfx | [.idle_empty_pct, .idle_blocked_pct, .idle_runnable_pct]'

test_expect_success 'a job is ready at the last of its push, its dependencies and the job before it' '
	json_of named <<-EOF &&
	0 push 21/1 ring=sdma
	0 run 21/1 ring=sdma
	100 push 11/1
	100 dep 11/1 on=21/1
	100 dep 11/1 on=90/5
	200 push 11/2
	300 done 21/1
	400 signal 90/5
	600 run 11/1
	600 run 11/2
	800 done 11/1
	1000 done 11/2
	EOF
	waits_are named 11,1,300,200 11,2,200,400 &&
	figure_is named.json "$IDLE" "[10,30,20]" &&
	figure_is named.json ".engines.gfx | [.queued_pct, .runnable_pct, .certainty]" "[50,60,{}]" &&
	trace2stats --json --request 11/1 named.txt >request.json &&
	figure_is request.json ".request[0].events | map([.event, .offset_ns / 1000])" \
		"[[\"add\",0],[\"submit\",300],[\"run\",500],[\"signal\",700]]"
'

test_expect_success 'an old kernel may name a dependency long after its signal' '
	json_of late <<-EOF &&
	0 oldpush a/1 fence=1 ring=sdma
	0 oldrun a/1 fence=1 ring=sdma
	100 oldpush b/1 fence=2
	300 olddone fence=1
	700 olddep b/1 fence=1 on=21/1
	700 oldrun b/1 fence=2
	1000 olddone fence=2
	EOF
	waits_are late 2,1,200,400 && figure_is late.json "$IDLE" "[10,20,40]"
'

test_expect_success 'on its own ring a job waits for the run of another, and not at all for its own entity' '
	json_of ring <<-EOF &&
	0 push 11/1
	0 push 13/1
	0 dep 13/1 on=11/1
	0 push 13/2
	0 dep 13/2 on=13/1
	0 push 15/1 ring=sdma
	0 dep 15/1 on=10/1
	100 run 11/1
	150 run 15/1 ring=sdma
	300 done 11/1
	300 run 13/1
	400 done 13/1
	400 run 13/2
	500 done 13/2
	500 done 15/1
	EOF
	waits_are ring 11,1,0,100 13,1,100,200 13,2,100,300 &&
	figure_is ring.json .engines.sdma.queued.total_ns 100000
'

test_expect_success 'a fence whose signal is not recorded makes the split an estimate' '
	cat >script <<-EOF &&
	0 push 11/1
	0 dep 11/1 on=90/1
	10 blocked 11/1 on=90/1
	900 run 11/1
	1000 done 11/1
	EOF
	json_of blocked <script && waits_are blocked 11,1,900,0 &&
	figure_is blocked.json ".engines.gfx | [.doubts, .certainty.queued]" "[[\"unseen_signals\"],\"estimate\"]" &&
	sed "/blocked/s/.*/10 signal 77\/1/" script | json_of earlier && waits_are earlier 11,1,0,900 &&
	figure_is earlier.json .engines.gfx.certainty "{}" &&
	json_of old <<-EOF &&
	0 oldpush b/1 fence=2
	10 olddep b/1 fence=9 on=90/1
	900 oldrun b/1 fence=2
	1000 olddone fence=2
	EOF
	waits_are old 1,1,900,0 && figure_is old.json .engines.gfx.certainty.queued "\"estimate\""
'

test_expect_success 'an address is no blocker if an earlier or a later job has it, or another card' '
	printf "%s\n" "0 oldpush a/1 fence=1 ring=sdma" "0 oldrun a/1 fence=1 ring=sdma" "50 olddone fence=1" >first &&
	printf "%s\n" "100 oldpush b/1 fence=2" "110 olddep b/1 fence=1 on=90/1" "900 oldrun b/1 fence=2" "1000 olddone fence=2" >second &&
	cat first second | json_of earlier && waits_are earlier 2,1,800,0 &&
	{ sed "s/^/6/; s/^60/600/" first && echo "300 signal 90/1"; } | sort -ns - second | json_of later &&
	waits_are later 1,1,200,600 &&
	sed "s/ ring=sdma//; s/^50/800/" first | sort -ns - second | json_of card && waits_are card 1,1,0,0 2,1,700,100
'

test_expect_success 'a job behind one whose push is not in the trace is unsure' '
	printf "%s\n" "0 push 11/2" "0 dep 11/2 on=11/1" "500 run 11/1" "500 run 11/2" "600 done 11/1" "900 done 11/2" |
		json_of behind && figure_is behind.json .engines.gfx.certainty.queued "\"estimate\""
'

test_expect_success 'where schedulers share a name and an id, the waiter is the job that can be' '
	json_of shared <<-EOF &&
	0 oldpush c/1 fence=3 ring=pan_js
	0 oldpush a/7 fence=1 ring=pan_js
	0 oldrun a/7 fence=1 ring=pan_js
	0 oldpush b/1 fence=2 ring=pan_js
	10 olddep b/1 fence=1 on=21/1 ring=pan_js
	500 olddone fence=1
	600 oldrun b/1 fence=2 ring=pan_js
	600 oldrun c/1 fence=3 ring=pan_js
	900 olddone fence=2
	900 olddone fence=3
	EOF
	figure_is shared.json ".engines.pan_js | [.queued.total_ns, .certainty.queued]" "[500000,null]"
'

test_expect_success 'text has the dependency events if its header lists them, or once one fires' '
	printf "%s\n" "0 push 11/1" "500 run 11/1" "1000 done 11/1" | json_of bare &&
	figure_is bare.json ".engines.gfx | [.queued.total_ns, .certainty.queued]" "[500000,\"at-most\"]" &&
	{ echo "# event : name = gpu_scheduler:drm_sched_job_add_dep, , id = { 7 }, type = 2" && cat bare.txt; } |
		trace2stats --json >listed.json &&
	figure_is listed.json "[.input.damaged, (.engines.gfx | .queued.total_ns, .certainty)]" "[false,0,{}]" &&
	with_gaps <<-EOF | json_of fires &&
	0 push 11/1
	500 run 11/1
	600 done 11/1
	600 gap
	700 push 11/2
	700 dep 11/2 on=11/1
	900 run 11/2
	1000 done 11/2
	EOF
	waits_are fires 11,1,500,0 11,2,0,200 && figure_is fires.json .engines.gfx.certainty.queued "\"at-most\""
'

test_expect_success 'a job that is blocked for longer than the look-ahead is charged in full' '
	with_gaps <<-EOF | json_of long &&
	0 push 21/1 ring=sdma
	0 run 21/1 ring=sdma
	100 push 11/1
	100 dep 11/1 on=21/1
	100 push 11/2
	200 gap
	300 push 23/1 ring=vcn
	300 run 23/1 ring=vcn
	400 done 23/1
	400 gap
	600 done 21/1
	700 run 11/1
	700 run 11/2
	900 done 11/1
	1000 done 11/2
	EOF
	waits_are long 11,1,500,100 11,2,500,300 && figure_is long.json "$IDLE" "[10,50,10]" &&
	figure_is long.json ".engines.gfx | [.queued_pct, .runnable_pct]" "[100,40]"
'

test_expect_success 'a baseline without the split judges the other figures, and says to record again' '
	generate --kernel sched-6.17 >split.txt && grep -v _dep: split.txt | trace2stats --json >unsplit.json &&
	jq "del(.. | .certainty?, .doubts?)" unsplit.json >stored.json &&
	for base in unsplit.json stored.json; do
		test_expect_code 3 trace2stats --baseline $base --gate "*.runnable.mean_ns <= base+1%" split.txt >out &&
		tr -s "\n " " " <out | grep "record the baseline again" &&
		trace2stats --baseline $base --gate "*.latency.p99_ns == base" --gate "*.busy_pct == base" split.txt || return 1
	done
'

WAITS='.engines | map_values(.wait | [.count, .total_ns / 1000])'

test_expect_success 'a wait for a fence counts on the engine of its job, named or not' '
	cat >script <<-EOF &&
	0 init 10/1
	0 init 11/1
	0 oldpush a/40 fence=1
	0 oldrun a/40 fence=1
	100 waitstart 11/1
	200 waitstart 90/1 ring=crtc tid=7
	500 olddone fence=1
	600 waitend 11/1 ring=signaled-timeline
	700 waitend 90/1 tid=7
	EOF
	json_of named --request 1/40 <script && figure_is named.json "$WAITS" "{\"gfx\":[1,500]}" &&
	figure_is named.json ".request[0].waits[0].duration_ns" 500000 &&
	grep -v init script | json_of unnamed && figure_is unnamed.json "$WAITS" "{\"gfx\":[1,500]}" &&
	figure_is unnamed.json "[.engines.gfx.requests, .engines.gfx.partial, (.clients | length)]" "[1,0,1]"
'

test_expect_success 'jobs that are all made before any is pushed each get their own fence' '
	json_of gang --request 2/1 <<-EOF &&
	0 init 10/1 ring=pan_js
	0 init 11/1 ring=pan_js
	0 init 12/1 ring=pan_js
	0 init 13/1 ring=pan_js
	0 oldpush a/1 fence=1 ring=pan_js
	0 oldpush b/1 fence=2 ring=pan_js
	0 oldrun a/1 fence=1 ring=pan_js
	0 oldrun b/1 fence=2 ring=pan_js
	10 waitstart 13/1
	100 olddone fence=2
	100 signal 13/1
	110 waitend 13/1
	900 olddone fence=1
	900 signal 11/1
	EOF
	figure_is gang.json "[.gpu.busy_pct, .request[0].waits[0].duration_ns]" "[100,100000]"
'

test_expect_success 'a wait for a job that is long gone counts too' '
	with_gaps <<-EOF | json_of gone &&
	0 push 11/1
	0 run 11/1
	500 done 11/1
	500 gap
	600 waitstart 11/1
	602 waitend 11/1
	EOF
	figure_is gone.json "[($WAITS), .engines.gfx.requests]" "[{\"gfx\":[1,2]},1]"
'

test_expect_success 'a wait that i915 reports too counts once' '
	json_of both <<-EOF &&
	0 add 7/2
	0 signal 7/2
	10 add 7/4
	100 waitstart 7/4
	101 wait_begin 7/4
	500 signal 7/4
	599 wait_end 7/4
	600 waitend 7/4
	700 waitstart 9/2
	700 add 5/2
	800 signal 5/2
	800 waitstart 5/1
	801 wait_begin 5/1
	803 wait_end 5/1
	804 waitend 5/1
	EOF
	figure_is both.json "$WAITS" "{\"rcs0\":[2,500]}"
'

test_expect_success 'hints name the events of the driver that the trace has' '
	trace2stats --report=waits,freq bare.txt >out 2>err &&
	grep dma_fence:dma_fence_wait_start err && ! grep -i -e i915 -e intel out err &&
	printf "%s\n" "0 oldpush a/1 fence=1" "900 olddone fence=1" | trace | trace2stats >out &&
	grep "no runs" out && ! grep LOW_LEVEL out &&
	echo "0 job 7/2 us=100" | trace | trace2stats --report=waits >out 2>err &&
	grep i915:i915_request_wait_begin err && ! grep -e gem_ -e dma_fence err
'

test_done
