#!/bin/sh
test_description='i915: ports, ends and stages, on traces small enough to work out by hand'
. "$(dirname "$0")/lib.sh"

test_expect_success 'a request passes through its stages' '
	json_of one <<-EOF &&
	0 add 7/1
	100 submit 7/1
	130 in 7/1
	200 wait_begin 7/1
	430 signal 7/1
	450 out 7/1
	500 wait_end 7/1
	900 retire 7/1
	EOF
	figure_is one.json ".engines.rcs0 | [.queued, .runnable, .execute, .ctxsave, .latency, .wait | .total_ns]" \
		"[100000,30000,300000,20000,430000,300000]" &&
	figure_is one.json "[.window.duration_ns, .gpu.busy_ns, .engines.rcs0.accuracy]" "[500000,320000,\"measured\"]" &&
	figure_is one.json ".engines.rcs0 | [.idle_blocked_pct, .idle_runnable_pct, .idle_empty_pct]" "[20,6,10]"
'

test_expect_success 'coalesced requests are split, and the second port is not busy' '
	json_of run <<-EOF &&
	0 add 7/1
	0 add 7/2
	0 add 8/1 comm=other tid=43
	0 in 7/1
	0 in 7/2
	0 in 8/1 port=1
	100 signal 7/1
	300 out 7/2
	700 out 8/1
	EOF
	trace2stats --csv run.txt | cut -d, -f2,3,12 >actual &&
	printf "%s\n" ctx,seqno,execute_ns 7,1,100000 7,2,200000 8,1,400000 >expect &&
	test_cmp expect actual &&
	figure_is run.json ".engines.rcs0 | [.busy_pct, .merged, .runnable_pct]" "[100,1,null]" &&
	figure_is run.json .input.damaged false
'

test_expect_success 'a lite restore is no preemption, and a preemption is' '
	json_of lite <<-EOF &&
	0 add 7/2
	0 in 7/2
	50 add 8/2
	50 in 8/2 port=1
	50 in 7/2
	50 out 7/2 completed?=0
	90 add 9/2
	100 in 7/2 port=1
	100 in 9/2
	100 out 7/2 completed?=0
	100 out 8/2 completed?=0
	150 out 9/2
	200 in 8/2
	200 out 7/2
	260 out 8/2
	EOF
	trace2stats --csv lite.txt | cut -d, -f2,12,15 >actual &&
	printf "%s\n" ctx,execute_ns,preemptions 9,50000,0 7,150000,1 8,60000,0 >expect &&
	test_cmp expect actual
'

test_expect_success 'an out that ends its request is no sign of loss' '
	json_of lone <<-EOF &&
	0 job 7/1 us=200
	600 job 7/2 us=200
	EOF
	figure_is lone.json "[.input.suspected_loss, .engines.rcs0.partial]" "[0,0]"
'

test_expect_success 'a global seqno that preemption took back ends only its new owner' '
	json_of renumber <<-EOF &&
	0 add 7/1 global=0
	0 in 7/1 global=50
	90 add 8/1 global=0
	100 in 8/1 global=50
	200 notify 50
	200 out 8/1 global=50
	200 in 7/1 global=51
	500 notify 51
	500 out 7/1 global=51
	EOF
	figure_is renumber.json ".engines.rcs0.latency.max_ns" 500000
'

test_expect_success 'on a stock kernel, the retire reveals which notify was the end' '
	json_of stock <<-EOF &&
	0 notify 98
	10 add 7/1 global=0
	200 notify 98
	460 notify 99
	700 notify 100
	99000 retire 7/1 global=99
	EOF
	figure_is stock.json ".engines.rcs0 | [.accuracy, .busy_ns, .prompt_end_pct, .queued.total_ns]" \
		"[\"upper-bound\",450000,100,null]" &&
	figure_is stock.json .window.duration_ns 450000
'

test_expect_success 'ends known only from retires get a warning that names the event' '
	json_of loose <<-EOF &&
	0 add 7/1
	5000 retire 7/1
	EOF
	grep "bound is loose.*dma_fence_signaled" loose.err
'

test_expect_success 'without out, the oldest request handed over holds the engine' '
	json_of guc <<-EOF &&
	0 add 7/2
	0 in 7/2
	10 add 8/2 comm=other tid=43
	10 in 8/2
	100 signal 7/2
	250 signal 8/2
	EOF
	figure_is guc.json "[.engines.rcs0.accuracy, .engines.rcs0.preemptions, .clients[].busy_ns]" "[\"inferred\",null,150000,100000]"
'

test_expect_success 'a virtual request counts on its real engine, or else on vcs-any' '
	json_of virtual <<-EOF &&
	0 add 7/2 engine=2:65534
	10 in 7/2 engine=2:1
	110 signal 7/2
	200 add 8/2 engine=2:65534
	200 in 8/2 engine=2:65534
	250 signal 8/2
	EOF
	figure_is virtual.json ".engines | map_values(.busy_ns)" "{\"vcs-any\":50000,\"vcs1\":100000}"
'

test_expect_success 'seqnos wrap, and a fence gives only the low half of its context' '
	json_of wrap <<-EOF &&
	0 add 4294967303/4294967294
	10 add 4294967303/0
	100 signal 7/0
	EOF
	figure_is wrap.json "[.engines.rcs0.requests, .input.suspected_loss]" "[2,0]"
'

test_expect_success 'a second add of a name starts a new request' '
	json_of again <<-EOF &&
	0 job 7/1 us=100
	500 job 7/1 us=300
	EOF
	figure_is again.json ".engines.rcs0 | [.requests, .busy_ns, .partial]" "[2,400000,0]"
'

test_expect_success 'a capture that starts and stops within requests is not damaged' '
	json_of cut <<-EOF &&
	0 out 7/1
	50 retire 6/9
	100 job 7/2 us=100
	300 add 7/3
	300 submit 7/3
	300 in 7/3
	1000 add 7/4
	EOF
	figure_is cut.json ".engines.rcs0 | [.requests, .partial, .unfinished, .busy_ns, .execute.count]" "[3,2,2,800000,1]" &&
	figure_is cut.json .input.damaged false
'

test_expect_success 'a request whose end was lost does not pin its engine' '
	{
		echo 0 add 6/2 && echo 0 in 6/2 &&
		for i in $(seq 1 50); do
			echo "${i}0000 add 7/$i" && echo "${i}0000 in 7/$i" && echo "${i}1000 signal 7/$i"
		done
	} | json_of pinned &&
	figure_is pinned.json ".engines.rcs0 | [.busy_ns, .partial]" "[50000000,1]"
'

test_expect_success '--from and --to clip time exactly, and count whole requests' '
	json_of window --from +50us --to 1.000350 <<-EOF &&
	0 job 7/1 us=100
	200 job 7/2 us=200
	EOF
	figure_is window.json ".engines.rcs0 | [.busy_ns, .requests, .execute.total_ns]" "[200000,1,100000]" &&
	refuses 3 "leave nothing" --from 9 window.txt
'

test_expect_success '--expect-engines lists an unused engine, which lowers its class' '
	echo "0 job 7/1 us=100 engine=2:0" | json_of expected --expect-engines vcs0,vcs1 &&
	figure_is expected.json "[.engines.vcs1.idle_pct, .classes.vcs]" "[100,{\"engines\":2,\"busy_pct\":50,\"certainty\":{}}]"
'

test_expect_success '-i takes a name, a class and instance, or a ring number' '
	printf "%s\n" "0 job 7/1 us=100" "200 job 8/1 us=100 engine=2:0" | trace >two.txt &&
	sed "s/engine=0:0/ring=0/; s/engine=2:0/ring=2/" two.txt >rings.txt &&
	for choice in "vcs0 two.txt" "2:0 two.txt" "2 rings.txt" "2:0 rings.txt"; do
		trace2stats --json -i $choice >ignored.json &&
		figure_is ignored.json "[(.engines | keys), .window.duration_ns]" "[[\"rcs0\"],100000]" || return 1
	done
'

test_expect_success '--classic counts the second port twice, and -s does not' '
	trace >classic.txt <<-EOF &&
	0 add 7/1
	0 add 8/1
	100 submit 7/1
	100 submit 8/1
	200 in 7/1 global=1
	200 in 8/1 global=2 port=1
	580 notify 1
	600 out 7/1 global=1
	1000 out 8/1 global=2
	EOF
	trace2stats --classic --avg-delay-stats classic.txt >actual &&
	trace2stats --classic -s classic.txt >>actual &&
	cat >expect <<-EOF &&
	Ring0:0: 2 batches, 590.00 (600.00) avg batch us, 20.00% idle, 120.00% busy, 20.00% runnable, 20.00% queued, 0.00% wait, submit/execute/save-avg=(100.00/100.00/10.00)
	GPU: 20.00% idle, 80.00% busy
	Ring0:0: 2 batches, 390.00 (400.00) avg batch us, 20.00% idle, 80.00% busy, 60.00% runnable, 20.00% queued, -% wait
	GPU: 20.00% idle, 80.00% busy
	EOF
	test_cmp expect actual
'

test_expect_success '--classic lets a batch with no end cut its ring short, as trace.pl does' '
	printf "%s\n" "0 in 7/1 global=1" "1 in 8/1 global=2 port=1" "4000 out 7/1 global=1" | trace >quirk.txt &&
	trace2stats --classic quirk.txt >out && grep "75.00% idle" out
'

test_expect_success '--classic ends a batch that was lengthened at its signal, not at its early out' '
	printf "%s\n" "0 in 7/2" "100 in 7/4" "100 out 7/2 completed?=0" "400 signal 7/2" "700 out 7/4" | trace >lite.txt &&
	trace2stats --classic lite.txt >out && grep -F "500.00 (500.00) avg" out
'

test_done
